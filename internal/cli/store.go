package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/store"
)

func newStore() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "store",
		Short:   "Check, trim or share the store of cached results",
		Example: "  wug store check\n  wug store gc --dry-run\n  wug store push --remote /mnt/lab/wug",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newStoreCheck(), newStoreGC(), newStorePush(), newStorePull())
	return cmd
}

func newStoreCheck() *cobra.Command {
	return withJSON(&cobra.Command{
		Use:   "check [DIR]",
		Short: "Read all that the store has, and set damage aside",
		Long: `Read every object and record in the store that DIR uses. Damage is set aside, and
repaired from the results where they are intact. Exit status 1 says that there was some.`,
		Example: "  wug store check\n  wug store check thesis --json",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			keeper, err := store.Open(folder(args))
			if err != nil {
				return err
			}
			report, err := keeper.Check(cmd.Context())
			if report == nil {
				return err
			}
			if wantsJSON(cmd) {
				err = cmp.Or(err, printJSON(cmd.OutOrStdout(), report))
			} else {
				printCheck(cmd.OutOrStdout(), report)
			}
			return answer(len(report.Faults) == 0, err)
		},
	})
}

func printCheck(w io.Writer, report *store.CheckReport) {
	costs := map[store.Cost]string{
		store.Repaired:  "repaired",
		store.Recompute: "its task runs again when that result is next needed",
		store.Log:       "only a task's log is lost",
		store.Nothing:   "no record names it, so nothing is lost",
		store.Doubt:     "wug store gc keeps everything until that is settled, and says how",
	}
	fmt.Fprintf(w, "%s: %s\n", nearPath(report.Store), describeUsage(report.Usage))
	for _, fault := range report.Faults {
		state, of := "damaged", ""
		if fault.Missing {
			state = "missing"
		}
		if fault.Of != "" {
			of = " (" + nearPath(fault.Of) + ")"
		}
		fmt.Fprintf(w, "%s %s %.12s%s: %s\n", state, fault.Kind, fault.Name, of, costs[fault.Cost])
	}
	if len(report.Faults) == 0 {
		fmt.Fprintln(w, "no damage")
	} else {
		fmt.Fprintf(w, "%s found; the store is safe to use\n", count(len(report.Faults), "fault"))
	}
}

func describeUsage(u store.Usage) string {
	text := fmt.Sprintf("%s and %s, %s", count(u.Records, "record"), count(u.Objects, "object"), byteSize(u.Bytes))
	if saved := u.PlainBytes - u.Bytes; saved > 0 {
		text += fmt.Sprintf("; compression saved %s (%d%%)", byteSize(saved), 100*saved/u.PlainBytes)
	}
	return text
}

func byteSize(n int64) string { return humanize.Bytes(uint64(n)) }

// nearPath shortens a path that is below the current folder.
func nearPath(path string) string {
	here, _ := os.Getwd() // without it, the path stays whole
	if name, ok := realpath.Below(here, path); ok {
		return filepath.FromSlash(name)
	}
	return path
}
