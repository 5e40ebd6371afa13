package realpath

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wug/wug/internal/testenv"
)

func TestLinksAreFollowed(t *testing.T) {
	testenv.NeedLinks(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	link := filepath.Join(dir, "link")
	if err := os.Symlink(dir, link); err != nil {
		t.Fatal(err)
	}
	absent := filepath.Join(link, "not", "yet")
	for _, c := range []struct{ path, of, future string }{
		{link, dir, dir},
		{absent, absent, filepath.Join(dir, "not", "yet")},
	} {
		if of, future := Of(c.path), Future(c.path); of != c.of || future != c.future {
			t.Errorf("%s gives %s and %s, want %s and %s", c.path, of, future, c.of, c.future)
		}
	}
}
