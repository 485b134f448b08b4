package main

import (
	"github.com/spf13/cobra"

	"github.com/ringlab-suite/ringlab/experiments"
	"github.com/ringlab-suite/ringlab/internal/present"
)

func listCommand() *cobra.Command {
	var out outputFlags
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Which strategies, options, hashes and experiments are there?",
		Example: "  ringlab list\n  ringlab list --format json",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var list []present.Experiment
			for name, question := range experiments.All() {
				list = append(list, present.Experiment{Name: name, Question: question})
			}
			return out.output(cmd).List(list)
		},
	}
	out.register(cmd, false)
	return cmd
}
