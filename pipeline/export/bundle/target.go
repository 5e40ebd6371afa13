package bundle

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/target"
	"github.com/wug/wug/pipeline/internal/layout"
)

// place is where a bundle may be written.
type place struct {
	// path is absolute, and has no links.
	path  string
	isZip bool
}

func (b *Bundle) place(ctx context.Context, name string) (place, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return place{}, err
	}
	e, t := b.experiment, place{realpath.Future(path), strings.EqualFold(filepath.Ext(path), ".zip")}
	if isWithin(e.Dir, t.path) {
		return t, problem.Errorf("%s holds the experiment itself", name).Hintf("name a zip, or a new folder")
	}
	for _, own := range []string{e.Path(layout.ResultsName), e.Path(layout.BundledDir), e.Store.Dir()} {
		if isWithin(t.path, realpath.Future(own)) {
			return t, problem.Errorf("%s is in %s, which is wug's own", name, e.ShowOrigin(own)).Hintf("write the bundle elsewhere")
		}
	}
	for _, written := range t.files(b.Members) {
		if input := e.WouldRead(written); input != "" {
			return t, problem.Errorf("%s would become part of the input %s, and make the results stale", name, input).
				Hintf("write the bundle outside the experiment's folder")
		}
	}
	kind := target.Kind{Name: "a bundle", Folder: !t.isZip, Earlier: func(string) error { return t.checkEarlier(ctx) }}
	if info, err := os.Stat(t.path); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return t, problem.Errorf("%s is a device or a pipe", name).Hintf("name a zip, or a new folder")
	}
	return t, kind.Check(name)
}

func isWithin(path, dir string) bool {
	_, ok := realpath.Below(dir, path)
	return ok
}

// files lists what would appear on the disk, with one member for each extension
// in each folder: enough for a glob to tell.
func (t place) files(members []Member) (paths []string) {
	if t.isZip {
		return []string{t.path}
	}
	seen := map[string]bool{}
	for _, m := range members {
		if kind := filepath.Dir(m.Path) + "/" + filepath.Ext(m.Path); !seen[kind] {
			seen[kind], paths = true, append(paths, filepath.Join(t.path, filepath.FromSlash(m.Path)))
		}
	}
	return paths
}

// checkEarlier fails if anything would be lost but a bundle as wug wrote it.
func (t place) checkEarlier(ctx context.Context) error {
	if !t.isZip {
		return checkUnchanged(ctx, os.DirFS(t.path))
	}
	archive, err := zip.OpenReader(t.path)
	if err != nil {
		return target.ErrOther
	}
	defer archive.Close()
	return checkUnchanged(ctx, archive)
}

// checkUnchanged is stricter than a reader, which passes over what a run in the
// bundle has left: that too would be lost.
func checkUnchanged(ctx context.Context, old fs.FS) error {
	_, errInfo := fs.Stat(old, payloadDir+layout.BundledInfo)
	payload, errPayload := fs.ReadFile(old, layout.ManifestName)
	tags, errTags := fs.ReadFile(old, layout.TagManifestName)
	if errors.Join(errInfo, errPayload, errTags) != nil {
		return target.ErrOther
	}
	listed := map[string]bool{}
	for line := range strings.Lines(string(payload) + string(tags)) {
		listed[line] = true
	}
	return fs.WalkDir(old, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == layout.TagManifestName || entry.Name() == ".DS_Store" {
			return err
		}
		changed := fmt.Errorf("its %s was added or edited", name)
		if !entry.Type().IsRegular() {
			return changed
		}
		file, err := old.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		if content, err := artifacts.Copy(ctx, io.Discard, file); err != nil || !listed[manifestLine(name, content.Digest)] {
			return changed
		}
		return nil
	})
}

// replace moves a fresh bundle into place. A folder cannot be renamed over
// another, so the old one first goes aside.
func (t place) replace(fresh, aside string) error {
	if t.isZip {
		return os.Rename(fresh, t.path)
	}
	if err := os.Rename(t.path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := os.Rename(fresh, t.path)
	if err != nil {
		_ = os.Rename(aside, t.path) // there may have been none
	}
	return err
}
