package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newFork() *cobra.Command {
	var set []string
	cmd := &cobra.Command{
		Use:   "fork SRC DST",
		Short: "Copy an experiment, to change it without rerunning what it has",
		Long: `Copy an experiment with its results and lock. Running the copy repeats nothing that
the source has. Relative paths that leave the folder, under inputs, axes and private, are adjusted.`,
		Example: "  wug fork thesis faster --set train.learning_rate=0.05\n  wug run faster\n  wug diff thesis faster",
		Args:    takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := open(args, set)
			if err != nil {
				return err
			}
			fork, err := source.Fork(cmd.Context(), args[1])
			if err != nil {
				return err
			}
			fork.Edits = source.Edits
			printEdits(fork, true)
			if len(fork.Publish) > 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "the fork publishes inside its own folder, and leaves the source's copies alone")
			}
			fmt.Fprintf(cmd.OutOrStdout(), "forked %s to %s\nnext: %s\n", args[0], args[1], commandLine("run", args[1]))
			return nil
		},
	}
	addSetFlag(cmd, &set, "change a value in the copy")
	return cmd
}
