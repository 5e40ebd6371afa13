package readset

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// Disk answers questions about files as they are now.
type Disk struct {
	Stamps *stamps.Cache
	// Dir is the experiment's folder, whose listing leaves out what a run changes.
	Dir string
}

// Ask answers a question about a path on the disk. modules are those of its set.
func (d Disk) Ask(ctx context.Context, q Question, onDisk string, modules []string) Answer {
	if onDisk == "" {
		return Answer{Is: Missing}
	}
	if IsBaseProgram(onDisk) {
		return Answer{Is: Base}
	}
	if q.How == Contents && filepath.Base(onDisk) != venvFile {
		if content, err := d.Stamps.Examine(ctx, onDisk); err == nil {
			return Answer{Size: content.Size, Digest: content.Digest}
		}
	}
	switch info, err := os.Stat(onDisk); {
	case err != nil:
		return Answer{Is: Missing}
	case info.IsDir() && q.How == Listing:
		return d.List(q, onDisk, Names(onDisk), modules)
	case info.IsDir():
		return Answer{Is: Folder}
	case q.How == Contents && filepath.Base(onDisk) == venvFile && info.Mode().IsRegular():
		return askVenv(onDisk)
	default:
		return Answer{Size: info.Size()}
	}
}

// Names returns those in a folder, or none if it cannot be read.
func Names(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(-1)
	return names
}

// List is the answer for a folder that has some names.
func (d Disk) List(q Question, dir string, names, modules []string) Answer {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		switch q.Filter {
		case OnlyModules:
			stem, extension, _ := strings.Cut(name, ".")
			_, isImported := slices.BinarySearch(modules, stem)
			return !isImported || extension != "" && !IsModule(name)
		case "":
			return glob.IsLitter(name) || dir == d.Dir && (name == "results" || name == "rescued" || name == "experiment.lock")
		}
		return path.Ext(name) != q.Filter || glob.IsLitter(name)
	})
	slices.Sort(names)
	return Answer{Is: Folder, Digest: artifacts.Sum([]byte(strings.Join(names, "\x00")))}
}

// IsModule reports whether Python could import a file.
func IsModule(name string) bool {
	extension := path.Ext(name)
	return extension == ".py" || extension == ".pyc" || extension == ".so"
}

const venvFile = "pyvenv.cfg"

// askVenv leaves out the lines of a virtual environment's settings that only say where and
// how it was made, so that one which is rebuilt elsewhere is the same.
func askVenv(onDisk string) Answer {
	text, _ := os.ReadFile(onDisk) // unreadable is as good as empty
	var kept []byte
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("include-system-site-packages")) || bytes.HasPrefix(line, []byte("version")) {
			kept = append(kept, line...)
		}
	}
	return Answer{Digest: artifacts.Sum(kept)}
}
