package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/internal/readset"
)

// followLinksIn follows those links of a path that lie in a folder. Any beyond it stay in
// the path, since they may lead elsewhere when it is checked.
func followLinksIn(dir, onDisk string) string {
	const mostLinks = 40 // the kernel's limit
	for range mostLinks {
		name, inside := cutDir(onDisk, dir)
		next := ""
		for at, rest := dir, name; inside && rest != "" && next == ""; {
			var part string
			part, rest, _ = strings.Cut(rest, "/")
			if target, err := os.Readlink(filepath.Join(at, part)); err != nil {
				at = filepath.Join(at, part)
			} else if filepath.IsAbs(target) {
				next = filepath.Join(target, rest)
			} else {
				next = filepath.Join(at, target, rest)
			}
		}
		if next == "" {
			break
		}
		onDisk = next
	}
	return onDisk
}

// targetOf returns where a link of the user's leads, or "" for any other path.
func targetOf(onDisk string) string {
	if readset.IsInstalled(onDisk) {
		return ""
	}
	if _, err := os.Readlink(onDisk); err != nil {
		return ""
	}
	return realpath.Of(onDisk)
}

// throughLinks repeats each question by way of the links that the command looked at. One
// that resolves a link, as Python's Path.resolve and R's normalizePath do, opens only the
// target, and yet would read another if the link were changed.
func (r *Recorder) throughLinks(asked []question) []question {
	direct := slices.Clip(asked)
	for link, rec := range r.paths {
		if rec.target == "" || rec.written {
			continue
		}
		for _, q := range direct {
			if name, ok := cutDir(q.onDisk, rec.target); ok && !q.written {
				q.onDisk, q.program = filepath.Join(link, name), ""
				if known := r.paths[q.onDisk]; known == nil || !known.read {
					asked = append(asked, q)
				}
			}
		}
	}
	return asked
}
