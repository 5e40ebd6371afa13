package watch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/pipeline/internal/readset"
)

// listedFolders tells the folders that Python lists, to find modules, from folders of data.
type listedFolders struct {
	paths map[string]*record
	// imported has the names in each listed folder that led to a module.
	imported map[string]map[string]bool
	// extensions has those of the other files that were read in each.
	extensions map[string]map[string]bool
}

func (r *Recorder) moduleFolders() *listedFolders {
	f := &listedFolders{paths: r.paths, imported: map[string]map[string]bool{}, extensions: map[string]map[string]bool{}}
	add := func(to map[string]map[string]bool, dir, name string) {
		if r.isListed(dir) {
			if to[dir] == nil {
				to[dir] = map[string]bool{}
			}
			to[dir][name] = true
		}
	}
	searchPath := filepath.SplitList(os.Getenv("PYTHONPATH"))
	for onDisk, rec := range r.paths {
		switch {
		case !rec.read || rec.first.is != readset.File || rec.own:
		case readset.IsModule(onDisk) || rec.ran:
			// An import lists each folder from the search path down, but for a package's own.
			child := strings.TrimSuffix(onDisk, "/__init__.py")
			add(f.imported, child, "")
			for ; child != filepath.Dir(child) && r.isListed(filepath.Dir(child)); child = filepath.Dir(child) {
				stem, _, _ := strings.Cut(filepath.Base(child), ".")
				add(f.imported, filepath.Dir(child), stem)
			}
		case filepath.Ext(onDisk) == ".pth" && readset.IsInstalled(onDisk):
			text, _ := os.ReadFile(onDisk) // its lines are folders to search
			searchPath = append(searchPath, strings.Split(string(text), "\n")...)
		default:
			add(f.extensions, filepath.Dir(onDisk), filepath.Ext(onDisk))
		}
	}
	for _, dir := range searchPath {
		add(f.imported, filepath.Clean(strings.TrimSpace(dir)), "")
	}
	return f
}

func (r *Recorder) isListed(dir string) bool {
	rec := r.paths[dir]
	return rec != nil && rec.listed
}

func (f *listedFolders) isPackage(dir string) bool {
	rec := f.paths[filepath.Join(dir, "__init__.py")]
	return rec != nil && rec.first.is == readset.File
}

// filters returns those under which a folder's listing counts: none, all of it, or a part.
func (f *listedFolders) filters(dir string, rec *record) (filters []string) {
	// A program on PATH counts when it is looked for, although pyenv lists them all.
	installed := readset.IsInstalled(dir) || isInEnvironment(dir) || slices.Contains(pathDirs(), dir)
	hasModules := f.imported[dir] != nil || strings.HasSuffix(dir, "-packages")
	switch {
	case !installed && (!hasModules || !rec.listedByPython || f.extensions[dir][""]):
		return []string{""}
	case filepath.Ext(dir) == ".d" && isInEnvironment(dir): // settings, such as conda's activate.d
		return []string{""}
	case !installed:
		filters = slices.Collect(maps.Keys(f.extensions[dir]))
	}
	if hasModules && rec.listedByPython && !f.isPackage(dir) {
		filters = append(filters, readset.OnlyModules)
	}
	return filters
}

// isInEnvironment reports whether a folder is within a conda or virtual environment.
func isInEnvironment(dir string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if look(filepath.Join(dir, "conda-meta")).is == readset.Folder || look(filepath.Join(dir, "pyvenv.cfg")).is == readset.File {
			return true
		}
	}
	return false
}

// modules returns the top-level ones that were imported, or that Python imports unasked if it finds them.
func (f *listedFolders) modules() []string {
	names := []string{"sitecustomize", "usercustomize"}
	for dir, imported := range f.imported {
		if f.paths[dir].listedByPython && !f.isPackage(dir) {
			names = slices.AppendSeq(names, maps.Keys(imported))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
