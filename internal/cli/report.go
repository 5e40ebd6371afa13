package cli

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/version"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/export/report"
)

func newReport() *cobra.Command {
	var output string
	var anonymous bool
	cmd := &cobra.Command{
		Use:   "report [DIR] -o FILE",
		Short: "Write the results as one offline HTML page",
		Long: `Write one page with the figures and tables, the graph of stages, the parameters and the
digests. It needs no other file and no network. Of what is private it has only digests.

The caption of NAME.csv or NAME.png is the text of NAME.md, if the task wrote one, or else
the stage's parameter captions.NAME or caption. Results that are stale are refused.`,
		Example: `  wug report -o report.html
  wug report thesis -o review.html --anonymous`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(output))) {
				return problem.Errorf("a report is an HTML page, and %s does not end in .html", output).
					Hintf("for a PDF, print the page from a browser")
			}
			e, err := open(args, nil)
			if err != nil {
				return err
			}
			view, err := e.View(cmd.Context(), pipeline.StatusOptions{})
			if err != nil {
				return err
			}
			var page bytes.Buffer
			options := report.Options{Anonymous: anonymous, Version: version.Wug()}
			if err := report.Write(cmd.Context(), &page, view, options); err != nil {
				return err
			}
			if err := report.Kind.WriteFile(output, page.Bytes()); err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "wrote", output)
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the page to `FILE`")
	cmd.Flags().BoolVar(&anonymous, "anonymous", false, "leave out the list of authors")
	_ = cmd.MarkFlagRequired("output") // the flag exists
	return cmd
}
