package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wug/wug"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/export/reference"
)

func newStages() *cobra.Command {
	var asSchema bool
	cmd := &cobra.Command{
		Use:   "stages [NAME]",
		Short: "List the built-in stages, or the parameters of one",
		Example: `  wug stages
  wug stages tourigny/train
  wug stages --schema > experiment.schema.json`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch out := cmd.OutOrStdout(); {
			case asSchema && len(args) > 0:
				return problem.Errorf("--schema describes a whole experiment file").Hintf("leave out %s", args[0])
			case asSchema:
				schema, err := reference.Schema(wug.Stages())
				if err == nil {
					_, err = out.Write(schema)
				}
				return err
			case len(args) > 0:
				return printBuiltin(out, args[0], wantsJSON(cmd))
			default:
				return printBuiltins(out, wantsJSON(cmd))
			}
		},
	}
	cmd.Flags().BoolVar(&asSchema, "schema", false, "print a JSON Schema of experiment.yaml, for editors")
	return withJSON(cmd)
}

func printBuiltin(w io.Writer, name string, asJSON bool) error {
	s, err := reference.Lookup(wug.Stages(), name)
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(w, s)
	}
	_, err = io.WriteString(w, s.Text())
	return err
}

func describeBuiltins() []reference.Stage {
	var stages []reference.Stage
	for _, s := range wug.Stages() {
		stages = append(stages, reference.Describe(s))
	}
	return stages
}

func printBuiltins(w io.Writer, asJSON bool) error {
	if asJSON {
		return printJSON(w, map[string][]reference.Stage{"stages": describeBuiltins()})
	}
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, s := range describeBuiltins() {
		fmt.Fprintf(columns, "%s\t%s\n", s.Name, s.Summary)
	}
	fmt.Fprintln(columns, "\nfor the parameters of one: wug stages NAME")
	return columns.Flush()
}
