package safefile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wug/wug/internal/safefile"
)

func TestAMissingFolderIsNoObstacle(t *testing.T) {
	root := t.TempDir()
	check(t, os.Mkdir(filepath.Join(root, "folder"), 0o777))
	check(t, os.WriteFile(filepath.Join(root, "folder", "file"), nil, 0o666))
	for name, want := range map[string]string{
		"new":               "",
		"new/a/b":           "",
		"folder/new/a":      "",
		"folder/file":       "",
		"folder/file/a":     "folder/file",
		"folder/file/a/b/c": "folder/file",
	} {
		if got, found := safefile.Obstacle(root, name); got != want || found != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", name, got, found, want)
		}
	}
}
