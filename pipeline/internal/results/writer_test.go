package results_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/testenv"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/results"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// texts holds files' contents by path.
type texts map[string]string

// fixture works on the task "fit" of an experiment in the current folder.
type fixture struct {
	*testing.T
	session *artifacts.Session
}

func newFixture(t *testing.T) *fixture {
	t.Chdir(t.TempDir())
	f := &fixture{T: t}
	f.check(os.Mkdir("results", 0o777))
	f.newStore()
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) newStore() {
	session, err := artifacts.At(f.TempDir()).Begin(f.Context())
	f.check(err)
	f.Cleanup(func() { f.check(session.Close()) })
	f.session = session
}

func (f *fixture) entry(outputs texts) *ledger.Entry {
	entry := &ledger.Entry{ID: "fit", Recipe: &ledger.Recipe{Stage: "fit"}, Key: artifacts.Key{1}}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		content, err := f.session.Put(f.Context(), strings.NewReader(outputs[name]))
		f.check(err)
		entry.Outputs = append(entry.Outputs, artifacts.File{Path: name, Content: content})
	}
	return entry
}

func (f *fixture) writer() *results.Writer {
	return results.Read("results").Write(f.session, stamps.Load(""), nil, "rescued")
}

// run is a whole run in which the task writes outputs or, given nil, is gone.
func (f *fixture) run(outputs texts) {
	f.Helper()
	w := f.writer()
	if outputs != nil {
		f.check(w.Place(f.Context(), f.entry(outputs)))
	}
	_, pruneErr := w.Prune(f.Context(), func(string) bool { return outputs != nil })
	_, closeErr := w.Close()
	f.check(errors.Join(pruneErr, closeErr))
}

func (f *fixture) edit(name, text string) { f.check(os.WriteFile(name, []byte(text), 0o666)) }

// want compares all files but the hidden ones.
func (f *fixture) want(want texts) {
	f.Helper()
	got := texts{}
	f.check(fs.WalkDir(os.DirFS("."), ".", func(p string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() || strings.Contains(p, "/.") {
			return err
		}
		data, err := os.ReadFile(p)
		got[p] = string(data)
		return err
	}))
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Error(diff)
	}
}

func TestOnlyOwnFilesAreRemoved(t *testing.T) {
	f := newFixture(t)
	f.run(texts{"a": "1", "b": "1"})
	f.edit("results/fit/notes", "mine")
	f.run(texts{"a/deep": "2"})
	f.want(texts{"results/fit/a/deep": "2", "results/fit/notes": "mine"})
	f.run(texts{"a": "3"})
	f.want(texts{"results/fit/a": "3", "results/fit/notes": "mine"})
	f.run(nil)
	f.want(texts{"results/fit/notes": "mine"})
}

func TestEachEditIsRescued(t *testing.T) {
	f := newFixture(t)
	f.run(texts{"a": "1"})
	f.edit("results/fit/a", "first")
	f.run(texts{"a/b": "2"})
	f.edit("results/fit/a/b", "second")
	f.run(texts{"a": "3"})
	f.edit("results/fit/a", "third")
	f.run(nil)
	f.want(texts{"rescued/fit/a": "first", "rescued/fit.2/a/b": "second", "rescued/fit.3/a": "third"})
}

func TestMissLeavesTheOldResultWhole(t *testing.T) {
	f := newFixture(t)
	f.run(texts{"a": "1", "b": "1"})
	entry, w := f.entry(texts{"a": "2", "b": "2"}), f.writer()
	entry.Outputs[1].Digest[0]++
	if err := w.Place(t.Context(), entry); !errors.Is(err, artifacts.ErrMiss) {
		t.Errorf("got %v, want a miss", err)
	}
	f.want(texts{"results/fit/a": "1", "results/fit/b": "1"})
}

func TestFilesOfAnUnfinishedRunAreStillOwn(t *testing.T) {
	f := newFixture(t)
	killed := f.writer()
	f.check(killed.Place(t.Context(), f.entry(texts{"a": "1", "b": "1"})))
	f.check(killed.Abandon())
	f.run(texts{"a": "2"})
	f.want(texts{"results/fit/a": "2"})
}

func TestReplacedResultEntersAStoreThatLackedIt(t *testing.T) {
	f := newFixture(t)
	f.run(texts{"a": "1"})
	f.newStore()
	f.run(texts{"a": "2"})
	record, err := f.session.Record(artifacts.Key{1})
	f.check(err)
	var old strings.Builder
	f.check(f.session.Get(t.Context(), record.Outputs[0].Digest, &old))
	if old.String() != "1" {
		t.Errorf("the store gave back %q", &old)
	}
}

func TestPruneStaysInsideTheFolder(t *testing.T) {
	testenv.NeedLinks(t)
	f := newFixture(t)
	f.run(texts{"a": "1"})
	f.check(os.Rename("results/fit", "archive"))
	f.check(os.Symlink("../archive", "results/fit"))
	f.run(nil)
	f.want(texts{"archive/a": "1"})
}

func TestClaimKeepsASecondRunOut(t *testing.T) {
	f := newFixture(t)
	for range 2 {
		release, err := results.Claim("results")
		f.check(err)
		if _, err := results.Claim("results"); err == nil || !strings.Contains(err.Error(), "another run") {
			t.Errorf("a second claim gave %v", err)
		}
		release()
	}
}
