package cli

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/export/graphview"
)

func newGraph() *cobra.Command {
	formats := map[string]func(*graphview.Graph) string{
		"text":    (*graphview.Graph).Text,
		"dot":     (*graphview.Graph).DOT,
		"mermaid": (*graphview.Graph).Mermaid,
		"svg":     (*graphview.Graph).SVG,
	}
	names := slices.Sorted(maps.Keys(formats))
	var format string
	cmd := &cobra.Command{
		Use:   "graph [DIR]",
		Short: "Show the stages, and what each reads",
		Long: `Show each stage with what it uses, its axes and number of tasks, and the stages and
files that it reads. Many files fold into their folder; --json lists them all.`,
		Example: `  wug graph
  wug graph --format svg > graph.svg
  wug graph --format dot | dot -Tpdf > graph.pdf`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			render := formats[strings.ToLower(format)]
			if render == nil {
				return problem.Errorf("there is no format %q", format).Hintf("use one of %s, or --json", strings.Join(names, ", "))
			}
			e, err := open(args, nil)
			if err != nil {
				return err
			}
			graph, err := graphview.Read(cmd.Context(), e)
			if err != nil {
				return err
			}
			if wantsJSON(cmd) {
				return printJSON(cmd.OutOrStdout(), graph)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), render(graph))
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "print as `FORMAT`: text, dot (Graphviz), mermaid or svg")
	withJSON(cmd).MarkFlagsMutuallyExclusive("format", "json")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}
