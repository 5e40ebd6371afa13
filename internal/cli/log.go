package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wug/wug/pipeline"
)

func newLog() *cobra.Command {
	return &cobra.Command{
		Use:   "log TASK [DIR]",
		Short: "Print what a task printed",
		Long: `Print the standard output and error of a task, or of each task of a stage. For a task
that is running or has failed, it is that attempt's; else that of its present results.`,
		Example: "  wug log fit/seed=3\n  wug log fit study",
		Args:    takes(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := open(args[1:], nil)
			if err != nil {
				return err
			}
			tasks, err := e.Find(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return e.WriteLogs(cmd.Context(), cmd.OutOrStdout(), tasks, func(t *pipeline.Task) {
				if len(tasks) > 1 {
					fmt.Fprintf(cmd.OutOrStdout(), "==> %s <==\n", t.ID)
				}
			})
		},
	}
}
