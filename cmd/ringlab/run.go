package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/ringlab-suite/ringlab/experiments"
	"github.com/ringlab-suite/ringlab/internal/text"
)

func runCommand() *cobra.Command {
	var config experiments.Config
	var specs []string
	cmd := &cobra.Command{
		Use:   "run [EXPERIMENT…]",
		Short: "Regenerate the data, the plots and the report",
		Example: `  ringlab run                    # everything, into results/
  ringlab run balance            # one experiment; the report stays whole
  ringlab run --quick            # a smaller sweep, into results-quick/
  ringlab run migration -s ring:vnodes=400 -s maglev --out mine
  ringlab run --check            # exit 1 if results/ is stale`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if config.Strategies, err = parseSpecs(specs); err != nil {
				return err
			}
			if config.Check && cmd.Flags().Changed("seed") {
				return errors.New("--check takes the seed from the manifest; leave out --seed")
			}
			debug.SetGCPercent(400) // most placements live for a millisecond
			debug.SetMemoryLimit(750 << 20)
			config.Experiments, config.Progress = args, cmd.ErrOrStderr()
			if err := experiments.Run(cmd.Context(), config); err != nil {
				return err
			}
			done := "The report is " + filepath.Join(config.Folder(), "README.md")
			if config.Check {
				done = "A fresh run gives the data in " + config.Folder()
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), text.Printable(done))
			return err
		},
	}
	for name, question := range experiments.All() {
		cmd.ValidArgs = append(cmd.ValidArgs, name+"\t"+question)
	}
	specFlag(cmd, &specs, "a `SPEC` to run in place of the default strategies; may be repeated")
	flags := cmd.Flags()
	flags.BoolVar(&config.Quick, "quick", false, "run a smaller sweep, marked as such")
	flags.StringVar(&config.Out, "out", "", "the results `DIR` (default results, or results-quick with --quick)")
	flags.Uint64Var(&config.Seed, "seed", 0, "the `N` that seeds node names and keys (default 0)")
	flags.BoolVar(&config.Check, "check", false, "recompute all but timings and memory, write nothing, and exit 1 if the stored data differ")
	return cmd
}
