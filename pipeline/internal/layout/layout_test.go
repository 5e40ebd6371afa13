package layout_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/internal/layout"
)

func folderWith(t *testing.T, text string, names ...string) string {
	dir, files := realpath.Of(t.TempDir()), fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFind(t *testing.T) {
	t.Setenv("WUG_STORE", t.TempDir())
	for _, c := range []struct{ files, name, want string }{
		{"experiment.yaml", ".", "."},
		{"a/experiment.yaml", "a/experiment.yaml", "a"},
		{"", "not/yet", "not/yet"},
		{"bagit.txt data/experiment.yaml", ".", "data"},
		{"data/wug-bundle/bundle.json", ".", "data"},
		{"bagit.txt experiment.yaml", ".", "."},
	} {
		dir := folderWith(t, "", strings.Fields(c.files)...)
		if got, err := layout.Find(filepath.Join(dir, c.name)); err != nil || got.Dir != filepath.Join(dir, c.want) {
			t.Errorf("%+v: got %s, %v", c, got.Dir, err)
		}
	}
}

func TestIsZip(t *testing.T) {
	dir := folderWith(t, "", "download", "folder.zip/file", "experiment.yaml")
	for name, want := range map[string]bool{"download": true, "absent.ZIP": true, "absent": false, "folder.zip": false, "experiment.yaml": false} {
		if got := layout.IsZip(filepath.Join(dir, name)); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestReadBundled(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 1, "withheld": [{"path": "results/s/out"}, {"path": "in"}]}`: "map[s/out:true] <nil>",
		`{"format": 3}`: "this is format 3",
		`{"format": 1`:  "bundle.json",
		`{"format": 1, "outside": {"x": {"dir": "../up", "pattern": "x"}}}`: "bundle.json",
	} {
		b, err := layout.Folder{Dir: folderWith(t, text, layout.BundledInfo)}.ReadBundled()
		if got := fmt.Sprint(b.WithheldResults(), err); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
