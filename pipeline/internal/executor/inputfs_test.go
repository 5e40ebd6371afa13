package executor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/stage"
)

// inputSet puts a file with the same text on the disk for each path.
func inputSet(t *testing.T, from, text string, paths ...string) *Inputs {
	t.Helper()
	set := &Inputs{Set: &ledger.Set{From: from}}
	for _, p := range paths {
		origin := filepath.Join(t.TempDir(), "origin")
		if err := os.WriteFile(origin, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		content := artifacts.Content{Digest: artifacts.Sum([]byte(text)), Size: int64(len(text))}
		set.Files, set.Origins = append(set.Files, artifacts.File{Path: p, Content: content}), append(set.Origins, origin)
	}
	return set
}

func mount(t *testing.T, sets ...*Inputs) *inputFS {
	t.Helper()
	in, err := newInputFS(sets)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestInputFSIsAFileSystem(t *testing.T) {
	own, upstream := []string{".hidden", "a-b", "a.csv", "a/x", "a0"}, []string{"a/seed=1/y", "a/seed=10/y", "a/x"}
	in := mount(t, inputSet(t, "", "text", own...), inputSet(t, "a", "text", upstream...))
	want := slices.Compact(slices.Sorted(slices.Values(slices.Concat(own, upstream))))
	if err := errors.Join(fstest.TestFS(in, want...), in.finish(), fstest.TestFS(mount(t))); err != nil {
		t.Error(err)
	}
	got, err := stage.Files(in)
	if slices.Sort(got); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := in.Open("a/seed"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the start of a name gave %v", err)
	}
}

func TestChangedInputFailsEvenIfTheStageIgnoresIt(t *testing.T) {
	for want, change := range map[string]func(string) error{
		"a changed while wug was running": func(p string) error { return os.WriteFile(p, []byte("texT"), 0o666) },
		"origin":                          os.Remove,
	} {
		set := inputSet(t, "", "text", "a")
		in := mount(t, set)
		if err := change(set.Origins[0]); err != nil {
			t.Fatal(err)
		}
		if f, err := in.Open("a"); err == nil {
			_, _ = f.Read(make([]byte, 1))
		}
		if err := in.finish(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCollidingInputsAreRefused(t *testing.T) {
	for other, want := range map[string]string{"a": "two different inputs", "a/b": "both a file and a folder", "A": "letter case"} {
		_, err := newInputFS([]*Inputs{inputSet(t, "", "one", "a"), inputSet(t, "up", "two", other)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a beside %s: got %v, want %q", other, err, want)
		}
	}
}
