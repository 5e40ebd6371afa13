package bag_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/bag"
)

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text), Mode: 0o644} }

func sound() fstest.MapFS {
	files := fstest.MapFS{"bagit.txt": file("BagIt-Version: 1.0\n"), "data/a": file("a"), "data/wug-bundle/bundle.json": file(`{"format": 1}`)}
	list := func(manifest string, names ...string) {
		var text strings.Builder
		for _, name := range names {
			fmt.Fprintf(&text, "%s  %s\n", artifacts.Sum(files[name].Data), name)
		}
		files[manifest] = file(text.String())
	}
	list("manifest-sha256.txt", "data/a", "data/wug-bundle/bundle.json")
	list("tagmanifest-sha256.txt", "bagit.txt", "manifest-sha256.txt")
	return files
}

func TestDamageIsFoundZippedOrNot(t *testing.T) {
	for want, harm := range map[string]func(fstest.MapFS){
		"[]":                                  func(fstest.MapFS) {},
		"[data/a does not match":              func(f fstest.MapFS) { f["data/a"] = file("b") },
		"[data/a is missing":                  func(f fstest.MapFS) { delete(f, "data/a") },
		"[data/b was added":                   func(f fstest.MapFS) { f["data/b"] = file("b") },
		"[manifest-sha256.txt does not match": func(f fstest.MapFS) { f["manifest-sha256.txt"] = file("") },
		"[tagmanifest-sha256.txt is damaged":  func(f fstest.MapFS) { f["tagmanifest-sha256.txt"] = file("?\n") },
	} {
		files, dir := sound(), t.TempDir()
		harm(files)
		var zipped bytes.Buffer
		w, archive := zip.NewWriter(&zipped), filepath.Join(t.TempDir(), "paper.zip")
		if err := errors.Join(os.CopyFS(dir, files), w.AddFS(files), w.Close(), os.WriteFile(archive, zipped.Bytes(), 0o666)); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{dir, archive} {
			b, err := bag.Open(t.Context(), name)
			if err != nil {
				t.Fatal(err)
			}
			if len(b.Damage) > 1 || !strings.HasPrefix(fmt.Sprint(b.Damage), want) || b.Members != len(files) {
				t.Errorf("%s: %d members with %v, want %s", name, b.Members, b.Damage, want)
			}
			b.Close()
			if _, err := os.Stat(b.Payload()); (err == nil) != (name == dir) {
				t.Errorf("%s: Close must remove what was unpacked, and nothing else: %v", name, err)
			}
		}
	}
}
