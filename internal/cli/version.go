package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/wug/wug/internal/version"
)

func newVersion() *cobra.Command {
	return withJSON(&cobra.Command{
		Use:     "version",
		Short:   "Say which wug this is: its commit, and the Go that built it",
		Example: "  wug version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			v := struct {
				Wug      string `json:"wug"`
				Go       string `json:"go"`
				Platform string `json:"platform"`
			}{version.Wug(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
			if wantsJSON(cmd) {
				return printJSON(cmd.OutOrStdout(), v)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "wug %s, %s, %s\n", v.Wug, v.Go, v.Platform)
			if v.Wug == version.Unknown {
				fmt.Fprintln(cmd.ErrOrStderr(), "hint: this build recorded no commit, as with GOFLAGS=-buildvcs=false; make install in a clone does")
			}
			return nil
		},
	})
}
