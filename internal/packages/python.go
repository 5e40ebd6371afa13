package packages

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/realpath"
)

// site is a folder of installed Python distributions. Metadata elsewhere does
// not count: an egg-info beside sources describes files that their author edits.
type site struct {
	distributions []*distribution
	// claimants has the distributions that may own files under a top-level name.
	claimants memo[[]*distribution]
}

func (c *cache) site(dir, prefix string) *site {
	return c.sites.get(dir, func() *site {
		c.dependOn(dir)
		s := new(site)
		for _, name := range names(dir) {
			if ext := filepath.Ext(name); ext == ".dist-info" || ext == ".egg-info" {
				s.distributions = append(s.distributions, c.newDistribution(dir, name, prefix))
			}
		}
		return s
	})
}

// python returns the distribution that owns a module, its data or its script.
func (s *search) python(file string, at place) Package {
	if at.site != "" {
		name, _ := realpath.Below(at.site, file)
		return s.inSite(file, name, at)
	}
	dir := filepath.Dir(file)
	if name := filepath.Base(dir); name != "bin" && name != "Scripts" {
		return Package{}
	}
	for _, site := range s.sitesBeside(dir) {
		at.site = site
		name, _ := filepath.Rel(site, file) // both lie under one folder
		if p := s.inSite(file, filepath.ToSlash(name), at); p.Kind != "" {
			return p
		}
	}
	return Package{}
}

// sitesBeside returns the sites whose scripts go in the given folder.
func (s *search) sitesBeside(bin string) []string {
	return s.scriptSites.get(bin, func() []string {
		top := filepath.Dir(bin)
		sites := []string{filepath.Join(top, "Lib", "site-packages"), filepath.Join(top, "site-packages")}
		for _, lib := range []string{filepath.Join(top, "lib"), filepath.Join(top, "lib64")} {
			for _, name := range names(lib) {
				if strings.HasPrefix(name, "py") {
					sites = append(sites, filepath.Join(lib, name, "site-packages"), filepath.Join(lib, name, "dist-packages"))
				}
			}
		}
		return slices.DeleteFunc(sites, func(site string) bool { return !exists(site) })
	})
}

// inSite finds the owner of a file, given its slash-separated name from the site.
func (c *cache) inSite(file, name string, at place) Package {
	s := c.site(at.site, at.prefix)
	top, _, _ := strings.Cut(name, "/")
	if top == ".." {
		top = path.Base(name)
	}
	module, _, _ := strings.Cut(top, ".")
	// Most modules are named after their distribution, which spares reading the rest.
	namesakes := s.claimants.get("named "+module, func() []*distribution {
		normal := normalName(module)
		return s.where(func(d *distribution) bool { return d.name == normal })
	})
	system := func() Package { return c.system(file, at.prefix) }
	if p := soleOwner(namesakes, func(d *distribution) bool { return d.lists(name) }); p.Kind != "" {
		return p
	}
	claimants := s.claimants.get("listing "+top, func() []*distribution {
		return s.where(func(d *distribution) bool {
			return d.folder == top || strings.Contains(d.list(), top) || d.declares(top) || d.hasScript(top)
		})
	})
	if p := soleOwner(claimants, func(d *distribution) bool { return d.lists(name) }); p.Kind != "" {
		return p
	}
	// Where the list is missing, or a system package may have rearranged the
	// files, the declared names decide, among files that came the same way.
	return soleOwner(claimants, func(d *distribution) bool {
		from := d.origin().system
		if from != system() || from.Kind == "" && d.list() != "" {
			return false
		}
		if strings.HasPrefix(name, "../") {
			return d.hasScript(top)
		}
		return d.declares(top)
	})
}

func (s *site) where(keep func(*distribution) bool) (kept []*distribution) {
	for _, d := range s.distributions {
		if keep(d) {
			kept = append(kept, d)
		}
	}
	return kept
}

// soleOwner returns the package that owns a file, or none if several claim it,
// as when an upgrade left the old version's metadata behind.
func soleOwner(distributions []*distribution, owns func(*distribution) bool) (owner Package) {
	for _, d := range distributions {
		if !owns(d) || d.origin().Kind == "" {
			continue
		}
		if owner.Kind != "" && owner != d.origin().Package {
			return Package{}
		}
		owner = d.origin().Package
	}
	return owner
}
