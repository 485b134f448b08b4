package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ringlab-suite/ringlab/internal/diagnose"
)

func checkCommand() *cobra.Command {
	var cluster clusterFlags
	var keys keyFlags
	var out outputFlags
	var copies int
	target := fraction(diagnose.DefaultTarget)
	cmd := &cobra.Command{
		Use:   "check CLUSTER",
		Short: "What does each node get, and why?",
		Example: `  ringlab check nodes.txt --max-peak 1.10
  ringlab check nginx.conf --pool cache --keys access.log --keys-format access-log
  ringlab check nodes.txt --copies 3 --down cache-02:11211 --plot load.png`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if target < 1 {
				return fmt.Errorf("--max-peak %g cannot be met: the busiest node has at least its fair share, so give a ratio such as 1.25", target)
			}
			p, err := cluster.place(cmd, args[0])
			if err != nil {
				return err
			}
			source, err := keys.open(cmd, &p.Cluster)
			if err := cmp.Or(err, checkCopies(copies, p.strategy), checkEnoughNodes(copies, p.Nodes)); err != nil {
				return err
			}
			d, err := diagnose.Check(cmd.Context(), diagnose.Request{
				Strategy: p.strategy, Placement: p.placement, Copies: copies, Target: float64(target), Keys: source,
			})
			if keys.task.End(); err == nil {
				err = out.output(cmd, p.Notes).Check(d)
			}
			return outcome(err, d.Missed && cmd.Flags().Changed("max-peak"))
		},
	}
	cluster.register(cmd, oneSpec)
	keys.register(cmd, true)
	out.register(cmd, true)
	cmd.Flags().Var(&target, "max-peak", "the target of the findings; if it is given and missed, exit 1")
	cmd.Flags().IntVar(&copies, "copies", 1, "count the load of `N` copies of each key")
	return cmd
}
