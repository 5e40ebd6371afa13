package glob_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/testenv"
)

func write(t *testing.T, tree fstest.MapFS) string {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestExpandAndCoversAgree(t *testing.T) {
	files := strings.Fields(".git/d.csv .hidden.csv a.csv b.txt data/.keep data/b.csv data/deep/c.csv run[1].log")
	tree := fstest.MapFS{}
	for _, name := range files {
		tree[name] = &fstest.MapFile{}
	}
	root := write(t, tree)
	for pattern, names := range map[string]string{
		".":             strings.Join(files, " "),
		"a.csv":         "a.csv",
		"data":          "data/.keep data/b.csv data/deep/c.csv",
		"dat":           "",
		"*.csv":         "a.csv",
		".*.csv":        ".hidden.csv",
		"*/*.csv":       "data/b.csv",
		"data/*":        "data/b.csv data/deep/c.csv",
		"**/*.csv":      "a.csv data/b.csv data/deep/c.csv",
		"data/**/c.csv": "data/deep/c.csv",
		"?.{csv,txt}":   "a.csv b.txt",
		"[b-z].*":       "b.txt",
		"run[1].log":    "run[1].log",
		"absent/*":      "",
		"a.csv/*":       "",
		"a.csv/b":       "",
	} {
		want := strings.Fields(names)
		if got, err := glob.Expand(root, pattern, nil); err != nil || !slices.Equal(got, want) {
			t.Errorf("Expand(%q) = %q, %v; want %q", pattern, got, err, want)
		}
		for _, file := range files {
			if got := glob.Covers(pattern, file); got != slices.Contains(want, file) {
				t.Errorf("Covers(%q, %q) = %v", pattern, file, got)
			}
		}
	}
}

func TestLinksAndSkips(t *testing.T) {
	testenv.NeedLinks(t)
	link := func(to string) *fstest.MapFile { return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(to)} }
	root := write(t, fstest.MapFS{
		"real/a": {}, "in/skipped/b": {},
		"in/file": link("../real/a"), "in/folder": link("../real"),
		"broken/a.csv": {}, "broken/dangling.txt": link("absent"), "broken/through.tsv": link("../real/a/b"),
		"loop/a/up": link(".."),
	})
	got, err := glob.Expand(root, "in", func(p string) bool { return filepath.Base(p) == "skipped" })
	if want := []string{"in/file", "in/folder/a"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := glob.Expand(root, "loop", nil); err == nil || !strings.Contains(err.Error(), "loop/a/up links to a folder above") {
		t.Errorf("a loop gave %v", err)
	}
	for _, pattern := range []string{"broken", "broken/*.txt", "broken/*.tsv", "broken/**/*.csv", "broken/dangling.txt", "broken/dangling.txt/*"} {
		if _, err := glob.Expand(root, pattern, nil); err == nil || !strings.Contains(err.Error(), "which is not there") {
			t.Errorf("the broken link in %s gave %v", pattern, err)
		}
	}
	if got, err := glob.Expand(root, "broken/*.csv", nil); err != nil || !slices.Equal(got, []string{"broken/a.csv"}) {
		t.Errorf("beside broken links that it does not match, a glob gave %q, %v", got, err)
	}
}

func TestLitter(t *testing.T) {
	for name := range strings.SplitSeq("a.csv~|#a.R#|.#a.R|.a.py.swp|fit.asv|.ipynb_checkpoints|.Rhistory|~$d.xlsx|.~lock.d.csv#|._a.csv|"+
		"__MACOSX|Icon\r|Thumbs.db|desktop.ini|$RECYCLE.BIN|a.csv:Zone.Identifier|__pycache__|.git", "|") {
		if !glob.IsLitter(name) {
			t.Errorf("%q is not litter", name)
		}
	}
	for name := range strings.FieldsSeq("a.csv .here .env .Rprofile __init__.py _site.yml #1.csv ~tilde.csv trials.db setup.ini fit.RData Icon") {
		if glob.IsLitter(name) {
			t.Errorf("%q is litter", name)
		}
	}
}

func TestBase(t *testing.T) {
	for pattern, want := range map[string]string{"a/b.csv": "a/b.csv", "*.csv": ".", "a/b*/c": "a", "a/b/**": "a/b", "a/{b,c}": "a"} {
		if got := glob.Base(pattern); got != want {
			t.Errorf("Base(%q) = %q, want %q", pattern, got, want)
		}
	}
}
