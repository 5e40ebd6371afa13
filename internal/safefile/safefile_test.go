package safefile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"testing"

	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
	}
}

func TestCreateLeavesAWholeFileOrNone(t *testing.T) {
	t.Chdir(t.TempDir())
	create := func(fill func(io.Writer) error) error { return safefile.Create("a/b/c", safefile.Mode(false), fill) }
	if err := create(func(io.Writer) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v, want the error of the write", err)
	}
	check(t, create(safefile.Bytes([]byte("first"))))
	if err := create(safefile.Bytes([]byte("second"))); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, want a refusal to overwrite", err)
	}
	wantText(t, "a/b/c", "first")
}

func TestReplaceKeepsLinkAndPermissions(t *testing.T) {
	testenv.NeedLinks(t)
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("real", []byte("old"), 0o600))
	check(t, os.WriteFile(".real"+safefile.TempSuffix, []byte("left by a kill"), 0o666))
	check(t, os.Symlink("real", "link"))
	old, err := os.Stat("real")
	check(t, err)
	check(t, safefile.Replace("link", []byte("new")))
	wantText(t, "real", "new")
	info, err := os.Stat("real")
	check(t, err)
	if entries, _ := os.ReadDir("."); info.Mode() != old.Mode() || len(entries) != 2 {
		t.Errorf("the mode is %v, and the folder holds %v", info.Mode(), entries)
	}
}
