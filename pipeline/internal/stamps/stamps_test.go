package stamps

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wug/wug/artifacts"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, c *Cache, path, text string) {
	t.Helper()
	got, err := c.Examine(t.Context(), path)
	check(t, err)
	if got.Digest != artifacts.Sum([]byte(text)) || got.Size != int64(len(text)) {
		t.Errorf("%s: got %v, want the content of %q", path, got, text)
	}
}

func wantSaved(t *testing.T, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(Load("cache").saved)); !slices.Equal(got, want) {
		t.Errorf("the cache holds %q, want %q", got, want)
	}
}

func changed(t *testing.T, path string) time.Time {
	t.Helper()
	stamp, err := Of(path)
	check(t, err)
	return time.Unix(0, stamp.Changed)
}

// at runs a test on a clock that stands at a moment, since no call can backdate a file's change time.
func at(moment time.Time, test func(*testing.T)) func(*testing.T) {
	return func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(moment))
			test(t)
		})
	}
}

func TestCache(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"edited", "kept"} {
		check(t, os.WriteFile(name, []byte("old"), 0o666))
	}
	last := changed(t, "kept")
	early, settled := changed(t, "edited").Add(settleTime), last.Add(settleTime+1)
	c := Load("cache")
	t.Run("a new file is not remembered", at(early, func(t *testing.T) {
		wantText(t, c, "kept", "old")
		c.Wrote("edited")
		check(t, c.Save(t.Context(), "cache", true))
		wantSaved(t)
	}))
	t.Run("one that has settled since is", at(settled, func(t *testing.T) {
		check(t, c.Save(t.Context(), "cache", true))
		wantSaved(t, "edited", "kept")
	}))
	t.Run("an unchanged file is not read", func(t *testing.T) {
		c := Load("cache")
		wantText(t, c, "kept", "old")
		c.saved["kept"].digest = artifacts.Sum([]byte("lie"))
		wantText(t, c, "kept", "lie")
	})
	t.Run("damage empties the cache", func(t *testing.T) {
		sound, err := os.ReadFile("cache")
		check(t, err)
		for i := range sound {
			flipped := slices.Clone(sound)
			flipped[i] ^= 1
			for _, bad := range [][]byte{flipped, sound[:i]} {
				check(t, os.WriteFile("bad", bad, 0o666))
				if len(Load("bad").saved) > 0 {
					t.Fatalf("damage at byte %d was believed", i)
				}
			}
		}
	})
	t.Run("only pruning forgets", at(settled, func(t *testing.T) {
		c := Load("cache")
		wantText(t, c, "./kept", "old")
		wantText(t, c, "edited", "old")
		check(t, c.Save(t.Context(), "cache", false))
		wantSaved(t, "./kept", "edited", "kept")
		check(t, c.Save(t.Context(), "cache", true))
		wantSaved(t, "./kept", "edited")
	}))
	t.Run("an edit that keeps size and time is seen", at(settled, func(t *testing.T) {
		info, err := os.Stat("edited")
		check(t, err)
		for !changed(t, "edited").After(last) { // the file system's clock has yet to tick
			check(t, os.WriteFile("edited", []byte("old"), 0o666))
		}
		for _, text := range []string{"new", "now"} {
			check(t, os.WriteFile("edited", []byte(text), 0o666))
			check(t, os.Chtimes("edited", info.ModTime(), info.ModTime()))
			wantText(t, c, "edited", text)
			wantText(t, Load("cache"), "edited", text)
		}
	}))
}

func TestOnlyFilesAreExamined(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]error{dir: ErrNotFile, filepath.Join(dir, "absent"): fs.ErrNotExist} {
		if _, err := Load("").Examine(t.Context(), path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
