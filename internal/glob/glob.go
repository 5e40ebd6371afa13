// Package glob finds the files that an input or output names: a file, a folder, or a
// pattern as in a shell, with ** for any depth.
package glob

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
)

// Base returns the part of a pattern before its first wildcard's folder level,
// or all of it if it has none.
func Base(pattern string) string {
	i := strings.IndexAny(pattern, "*?[{")
	if i < 0 {
		return pattern
	}
	return path.Dir(pattern[:i] + "x")
}

// Covers reports whether the pattern names the file, or a folder above it.
func Covers(pattern, file string) bool {
	covers, _ := match(split(pattern), split(file))
	return covers
}

func split(p string) []string {
	if p == "." {
		return nil
	}
	return strings.Split(p, "/")
}

// match also reports whether something below names could be covered.
func match(pattern, names []string) (covers, below bool) {
	switch {
	case len(pattern) == 0:
		return true, true
	case len(names) == 0:
		return false, true
	case pattern[0] == names[0]: // also for a name with brackets in it
		return match(pattern[1:], names[1:])
	case pattern[0] == "**":
		covers, below = match(pattern[1:], names)
		if !covers && names[0][0] != '.' {
			deepCovers, deepBelow := match(pattern, names[1:])
			return deepCovers, below || deepBelow
		}
		return covers, below
	case names[0][0] == '.' && pattern[0][0] != '.': // a wildcard passes over hidden files
		return false, false
	case doublestar.MatchUnvalidated(pattern[0], names[0]):
		return match(pattern[1:], names[1:])
	}
	return false, false
}

// Expand lists the regular files below root that the pattern covers, relative
// to root. It follows symbolic links, and passes over each file or folder on
// the disk for which skip, which may be nil, is true.
func Expand(root, pattern string, skip func(onDisk string) bool) ([]string, error) {
	files, _, err := ExpandLinks(root, pattern, skip)
	return files, err
}

// ExpandLinks is Expand, and also lists on the disk all by which it may have
// left root: where it began, and each symbolic link that it followed.
func ExpandLinks(root, pattern string, skip func(onDisk string) bool) (files, links []string, err error) {
	w := walker{root: root, pattern: split(pattern), skip: skip}
	start := pattern
	info, err := os.Stat(w.onDisk(start))
	if err != nil && Base(pattern) != pattern {
		start = Base(pattern)
		info, err = os.Stat(w.onDisk(start))
	}
	switch {
	case absent(err):
		return nil, nil, w.checkLinksTo(start)
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		err = w.walk(path.Clean(start), []fs.FileInfo{info})
	case start == pattern && info.Mode().IsRegular():
		w.found = []string{start}
	}
	return w.found, append(w.links, w.onDisk(start)), err
}

// absent also holds for a path that leads through a file.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

type walker struct {
	root    string
	pattern []string
	skip    func(string) bool
	found   []string
	links   []string
}

func (w *walker) onDisk(name string) string { return filepath.Join(w.root, filepath.FromSlash(name)) }

func (w *walker) walk(dir string, above []fs.FileInfo) error {
	entries, err := os.ReadDir(w.onDisk(dir))
	if err != nil {
		return err
	}
	// A folder may have a million files, so all that they share is worked out once.
	const separator = string(filepath.Separator)
	prefix, onDisk := strings.TrimPrefix(dir+"/", "./"), strings.TrimSuffix(w.onDisk(dir), separator)+separator
	if onDisk == "."+separator {
		onDisk = ""
	}
	coversAll, _ := match(w.pattern, split(dir))
	for _, entry := range entries {
		name, covers, below := prefix+entry.Name(), true, true
		if !coversAll {
			covers, below = match(w.pattern, split(name))
		}
		if !below || w.skip != nil && w.skip(onDisk+entry.Name()) {
			continue
		}
		isFile := entry.Type().IsRegular()
		if entry.Type() == fs.ModeSymlink {
			w.links = append(w.links, w.onDisk(name))
		}
		if !isFile {
			if isFile, err = w.enter(name, above); err != nil {
				return err
			}
		}
		if isFile && covers {
			w.found = append(w.found, name)
		}
		if len(w.found) > filename.MostFiles {
			return filename.TooMany()
		}
	}
	return nil
}

// enter walks name if it leads to a folder, and reports whether it leads to a
// regular file.
func (w *walker) enter(name string, above []fs.FileInfo) (isFile bool, err error) {
	info, err := os.Stat(w.onDisk(name))
	switch {
	case absent(err):
		return false, w.checkLinksTo(name)
	case err != nil:
		return false, err
	case !info.IsDir():
		return info.Mode().IsRegular(), nil
	case slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
		return false, problem.Errorf("%s links to a folder above itself", name).Hintf("remove the link, or name narrower inputs")
	}
	return false, w.walk(name, append(above, info))
}

// checkLinksTo refuses a name that is absent because it, or a folder above it, is a
// broken link. To pass over one would shrink a sample whose disk is not mounted.
func (w *walker) checkLinksTo(name string) error {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		target, err := os.Readlink(w.onDisk(name))
		if _, statErr := os.Stat(w.onDisk(name)); err == nil && statErr != nil {
			return problem.Errorf("%s is a link to %s, which is not there", name, target).
				Hintf("mount or fetch what it leads to, or remove the link")
		}
	}
	return nil
}
