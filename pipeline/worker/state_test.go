package worker

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/wug/wug/artifacts"
)

func TestOnlyAnUntouchedCheckpointIsPassedOn(t *testing.T) {
	for name, test := range map[string]struct {
		use    func(dir string) error
		reused bool
	}{
		"untouched": {func(string) error { return nil }, true},
		"written":   {func(dir string) error { return os.WriteFile(filepath.Join(dir, "half"), nil, 0o666) }, false},
		"read-only": {func(dir string) error { return os.Chmod(dir, 0o500) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "read-only" && runtime.GOOS == "windows" {
				t.Skip("Windows has no read-only folders")
			}
			w := newWorker(t)
			first, second := filepath.Join(w.stateDir, "first"), filepath.Join(w.stateDir, "second")
			must(t, w.takeCheckpoint(first))
			must(t, test.use(first))
			w.returnCheckpoint(first)
			if _, err := os.Lstat(first); err == nil || (len(w.spare) == 1) != test.reused {
				t.Fatalf("%d spare; the old folder: %v", len(w.spare), err)
			}
			must(t, w.takeCheckpoint(second))
			if !isLikeNew(second, w.session.TempDir()) {
				t.Error("the next task did not get an empty folder")
			}
		})
	}
}

func TestASpareFolderReplacesNoCheckpoint(t *testing.T) {
	w := newWorker(t)
	done, resumed := filepath.Join(w.stateDir, "done"), filepath.Join(w.stateDir, "resumed")
	must(t, w.takeCheckpoint(resumed))
	must(t, os.WriteFile(filepath.Join(resumed, "half"), nil, 0o666))
	must(t, w.takeCheckpoint(done))
	w.returnCheckpoint(done)
	must(t, w.takeCheckpoint(resumed))
	if _, err := os.Stat(filepath.Join(resumed, "half")); err != nil {
		t.Error(err)
	}
}

func newWorker(t *testing.T) *Worker {
	t.Helper()
	t.Setenv("WUG_STORE", t.TempDir())
	store, err := artifacts.Locate(t.TempDir())
	must(t, err)
	session, err := store.Begin(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return New(session, t.TempDir())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
