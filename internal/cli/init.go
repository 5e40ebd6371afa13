package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wug/wug/experiments"
	"github.com/wug/wug/internal/problem"
)

func newInit() *cobra.Command {
	names := strings.Join(experiments.Names(), ", ")
	return &cobra.Command{
		Use:   "init NAME [DIR]",
		Short: "Write a copy of an experiment that ships with wug",
		Long: "Write a copy of a shipped experiment into DIR, or the current folder.\nThe names are: " + names + ".\n" +
			"blank, sample-sheet, model-selection and participants are small studies to start your own from;\n" +
			"the others rerun or extend a paper.",
		Example: "  wug init blank study\n  wug init tourigny2010 thesis",
		Args:    takes(0, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return problem.Errorf("init needs the name of an experiment").Hintf("choose from %s", names)
			}
			dir := folder(args[1:])
			if err := experiments.Write(args[0], dir); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "wrote %s to %s\nnext: %s\n", args[0], dir, commandLine("run", dir))
			return nil
		},
	}
}
