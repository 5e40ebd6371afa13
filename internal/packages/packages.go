// Package packages says which installed package owns a file. It reads the
// package managers' own metadata and runs no program. Metadata that is missing
// or damaged gives no owner, which is safe: the file then stands for itself.
package packages

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/wug/wug/internal/realpath"
)

// Kind is the family of names and versions to which a package belongs.
type Kind string

// The kinds of package. A Python distribution or an R package has its
// language's kind, whoever installed it. Interpreter is a Python or R that no
// package manager owns.
const (
	Python      Kind = "python"
	R           Kind = "r"
	Conda       Kind = "conda"
	Debian      Kind = "debian"
	Interpreter Kind = "interpreter"
)

// Package is an installed package. No field holds a path, a URL or a user name.
type Package struct {
	Kind    Kind   `json:"kind"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Build tells builds of one version apart where the manager has such a
	// thing: conda's build string or, for a Python or R package that Debian
	// installed, Debian's version of it.
	Build string `json:"build,omitempty"`
	// Indexed says that it came from an index (PyPI, CRAN, Bioconductor, a conda
	// channel, Debian), so that its version stands for its contents.
	Indexed bool `json:"indexed,omitempty"`
}

// word matches what a name, a version or a build may be. It admits no path or URL.
var word = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.+~:!=-]*$`)

// checked returns p, or no package if its metadata was not fit to record.
func (p Package) checked() Package {
	if !word.MatchString(p.Name) || !word.MatchString(p.Version) || p.Build != "" && !word.MatchString(p.Build) {
		return Package{}
	}
	return p
}

// installedBy notes that a Python or R package came in a conda or Debian one.
// Those patch and compile it their own way, so its version alone says too little.
func (p Package) installedBy(system Package) Package {
	switch system.Kind {
	case Conda:
		p.Build, p.Indexed = system.Build, system.Indexed
	case Debian:
		p.Build, p.Indexed = system.Version, system.Indexed
	}
	return p
}

// Finder finds the owners of files. The zero value is ready, and it is safe for
// concurrent use. It keeps what it has read until a package is installed or removed.
type Finder struct {
	// root is where the system's files lie, if not at the top of the file system.
	root string

	mu    sync.Mutex
	cache *cache
}

// Owners returns the owner of each of the paths, which are absolute, or the zero
// Package for a file that none owns. Folders have no owner, as anyone may add to
// them. Compiled Python in __pycache__ has the owner of its source.
func (f *Finder) Owners(paths []string) []Package {
	f.mu.Lock()
	if f.cache == nil || f.cache.outdated() {
		f.cache = &cache{root: f.root}
	}
	s := &search{cache: f.cache}
	f.mu.Unlock()
	return each(paths, s.owner)
}

// search is one call of Owners. It holds the answers that are too cheap to keep
// for longer, and that no single file's time would show to be outdated.
type search struct {
	*cache
	realFolders memo[string]
	places      memo[place]
	scriptSites memo[[]string]
	pythons     memo[Package]
	rs          memo[Package]
}

// place is what encloses a folder. Each field is empty if nothing of its kind does.
type place struct {
	site     string // a site-packages folder
	prefix   string // a conda environment
	rPackage Package
}

func (s *search) place(dir string) place {
	return s.places.get(dir, func() (p place) {
		if parent := filepath.Dir(dir); parent != dir {
			p = s.place(parent)
		}
		if name := filepath.Base(dir); name == "site-packages" || name == "dist-packages" {
			p.site = dir
		}
		if _, err := os.Stat(filepath.Join(dir, "conda-meta")); err == nil {
			p.prefix = dir
		}
		if r := s.rPackage(dir, p.prefix); r.Kind != "" {
			p.rPackage = r
		}
		return p
	})
}

func (s *search) owner(path string) Package {
	if !filepath.IsAbs(path) {
		return Package{}
	}
	dir, name := filepath.Split(path)
	dir = s.realFolders.get(dir, func() string { return realpath.Future(filepath.Clean(realpath.Of(dir))) })
	if filepath.Base(dir) == "__pycache__" && strings.HasSuffix(name, ".pyc") {
		module, _, _ := strings.Cut(name, ".")
		dir, name = filepath.Dir(dir), module+".py"
	}
	// A link's contents are its target's, so the target is asked first. The link
	// itself counts where an installer links to files in a cache of its own.
	inFolder := filepath.Join(dir, name)
	names := []string{inFolder}
	info, err := os.Lstat(inFolder)
	if err == nil && info.Mode()&os.ModeSymlink != 0 {
		names = []string{realpath.Of(inFolder), inFolder}
		info, err = os.Stat(inFolder)
	}
	if err == nil && info.IsDir() {
		return Package{}
	}
	for _, file := range names {
		if p := s.installed(file); p.Kind != "" {
			return p
		}
	}
	// A manager may list the file under a folder that is a link.
	if given := filepath.Clean(path); given != inFolder && !strings.Contains(path, "..") {
		if p := s.system(given, s.place(filepath.Dir(given)).prefix); p.Kind != "" {
			return p
		}
	}
	return s.interpreter(names[0])
}

// installed asks the managers about one name of a file, the languages' first.
func (s *search) installed(file string) Package {
	at := s.place(filepath.Dir(file))
	if at.rPackage.Kind != "" {
		return at.rPackage
	}
	if p := s.python(file, at); p.Kind != "" {
		return p
	}
	return s.system(file, at.prefix)
}

// system returns the conda or Debian package that installed a file. The prefix is
// the conda environment around it, if any.
func (c *cache) system(file, prefix string) Package {
	if prefix != "" {
		if p := c.conda(file, prefix); p.Kind != "" {
			return p
		}
	}
	return c.debian(file)
}
