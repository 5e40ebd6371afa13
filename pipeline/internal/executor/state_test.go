package executor

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/internal/ledger"
)

func TestTidyKeepsOnlyWhatMayBeResumed(t *testing.T) {
	l := newLocal(t)
	now, earlier := artifacts.Key{1}, artifacts.Key{2}
	done, failing, gone := stateOf(l.StateDir, "done"), stateOf(l.StateDir, "failing"), stateOf(l.StateDir, "gone")
	stays := map[string]bool{
		done.failed(): false, done.checkpoint(now): false, done.checkpoint(earlier): true,
		failing.failed(): true, failing.checkpoint(now): true, gone.failed(): false,
	}
	for dir := range stays {
		must(t, safefile.Create(filepath.Join(dir, "half"), 0o666, safefile.Bytes(nil)))
	}
	tasks := maps.All(ledger.Ledger{"done": {Key: now}, "failing": nil})
	l.Tidy(tasks, false)
	_, err := os.Stat(gone.failed()) // it may yet turn out to be a task
	must(t, err)
	l.Tidy(tasks, true)
	for dir, want := range stays {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: want it kept: %v; got %v", filepath.Base(dir), want, err)
		}
	}
}

func newLocal(t *testing.T) *Local {
	t.Helper()
	t.Setenv("WUG_STORE", t.TempDir())
	store, err := artifacts.Locate(t.TempDir())
	must(t, err)
	session, err := store.Begin(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return &Local{Session: session, Workplace: Workplace{StateDir: t.TempDir()}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
