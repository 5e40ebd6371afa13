// Package realpath gives a file one name, whichever symbolic links led to it.
package realpath

import "path/filepath"

// Of follows the links in a path. It returns the path as it is if it cannot, as
// when the file is absent.
func Of(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Future is Of for a file that may not exist yet: it follows the links in as much
// of an absolute path as exists.
func Future(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Future(parent), filepath.Base(path))
	}
	return path
}

// Below returns the slash-separated path of a file from a folder, and whether it is
// that folder or within it. It follows no links.
func Below(dir, file string) (name string, ok bool) {
	name, err := filepath.Rel(dir, file)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}
