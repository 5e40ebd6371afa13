package target_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/target"
)

func TestOnlyAnEarlierOutputIsReplaced(t *testing.T) {
	note := target.Kind{Name: "a note", Earlier: func(path string) error {
		if data, _ := os.ReadFile(path); !strings.HasPrefix(string(data), "note") {
			return target.ErrOther
		}
		return nil
	}}
	for before, after := range map[string]string{"": "note 2", "note 1": "note 2", "data": "data"} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(before), 0o666); err != nil {
			t.Fatal(err)
		}
		_, refused := errors.AsType[*problem.Error](note.WriteFile(path, []byte("note 2")))
		if got, _ := os.ReadFile(path); string(got) != after || refused != (before == after) {
			t.Errorf("%q became %q, and was refused: %v", before, got, refused)
		}
		if dir := filepath.Dir(path); note.Check(dir) == nil || target.NewFolder.Check(dir) == nil || target.NewFolder.Check(path) == nil {
			t.Error("a folder with a file in it, or a file in a folder's place, would be replaced")
		}
	}
	if err := target.NewFolder.Check(t.TempDir()); err != nil {
		t.Error(err)
	}
}
