package readset

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/internal/packages"
)

// Environment is what some tasks used besides their inputs, less the base system.
type Environment struct {
	Programs []Program `json:"programs,omitempty"`
	// Packages are in the order of kinds, and then of names.
	Packages []packages.Package `json:"packages,omitempty"`
	// Files are the user's own. Each path is as Item.Name gives it.
	Files []artifacts.File `json:"files,omitempty"`
	// Unnamed says that more was read, whose names stayed on their machine.
	Unnamed bool `json:"unnamed,omitempty"`
	// Partial says that some of it could not be watched.
	Partial bool `json:"partial,omitempty"`
}

// Program is a file that was run, by its name alone.
type Program struct {
	Name    string           `json:"name"`
	Package packages.Package `json:"package,omitzero"`
}

// kinds has first the packages that a researcher chooses, and last those that come with them.
var kinds = []packages.Kind{packages.Interpreter, packages.Python, packages.R, packages.Conda, packages.Debian}

func comparePackages(p, q packages.Package) int {
	return cmp.Or(slices.Index(kinds, p.Kind)-slices.Index(kinds, q.Kind), cmp.Compare(strings.ToLower(p.Name), strings.ToLower(q.Name)),
		cmp.Compare(p.Name, q.Name), cmp.Compare(p.Version, q.Version), cmp.Compare(p.Build, q.Build))
}

// Distinct returns each set once, as many tasks share theirs.
func (sets Sets) Distinct() (distinct Sets) {
	seen := map[artifacts.Digest]bool{}
	for _, s := range sets {
		if !seen[s.digest] {
			seen[s.digest], distinct = true, append(distinct, s)
		}
	}
	return distinct
}

// Environment sums up the sets. name says what to call a file.
func (sets Sets) Environment(name func(Item) string) Environment {
	e := Environment{Partial: len(sets) > 0 && sets.Partial()}
	programs, used, files := map[Program]bool{}, map[packages.Package]bool{}, map[artifacts.File]bool{}
	for item := range sets.Distinct().Items {
		if e.Unnamed = e.Unnamed || item.Is == Unknown && item.Path == ""; item.Is != File {
			continue
		}
		if item.Ran {
			programs[Program{path.Base(item.Path), item.Package}] = true
		}
		if item.Package.Name != "" {
			used[item.Package] = true
		} else if item.IsOwn() && item.From != OnPath {
			files[artifacts.File{Path: name(item), Content: item.Content()}] = true
		}
	}
	e.Programs = slices.SortedFunc(maps.Keys(programs), func(p, q Program) int {
		return cmp.Or(cmp.Compare(p.Name, q.Name), comparePackages(p.Package, q.Package))
	})
	e.Packages = slices.SortedFunc(maps.Keys(used), comparePackages)
	e.Files = slices.SortedFunc(maps.Keys(files), func(f, g artifacts.File) int {
		return cmp.Or(cmp.Compare(f.Path, g.Path), slices.Compare(f.Digest[:], g.Digest[:]))
	})
	return e
}

// scaffolding matches what an installer writes around packages, and no package owns.
var scaffolding = regexp.MustCompile(`(^|/)((site-packages|dist-packages|conda-meta)/|pyvenv\.cfg$|bin/activate$)`)

// IsOwn reports whether the item is the contents of a file that is the user's, and no installer's.
func (i Item) IsOwn() bool {
	return i.Is == File && i.How == Contents && i.Package.Name == "" && !scaffolding.MatchString(i.Path) &&
		(i.From != System || strings.HasPrefix(i.Path, "usr/local/"))
}

// Content is the size and digest of a file that was read.
func (a Answer) Content() artifacts.Content { return artifacts.Content{Digest: a.Digest, Size: a.Size} }

// Of returns the packages of one kind.
func (e Environment) Of(kind packages.Kind) []packages.Package {
	return slices.DeleteFunc(slices.Clone(e.Packages), func(p packages.Package) bool { return p.Kind != kind })
}

// IsPartOfR reports whether a package comes with R itself, and has R's version.
func IsPartOfR(p packages.Package) bool {
	return p.Kind == packages.R && slices.Contains([]string{"base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods",
		"parallel", "splines", "stats", "stats4", "tcltk", "tools", "translations", "utils"}, p.Name)
}

// List is one part of an environment, in words.
type List struct {
	Name  string
	Items []string
	// Minor marks the libraries that came with the rest, which a reader seldom looks for.
	Minor bool
}

// Lists returns the parts that are not empty.
func (e Environment) Lists() []List {
	lists := []List{{Name: "ran"}}
	for _, p := range e.Programs {
		lists[0].Items = append(lists[0].Items, p.String())
	}
	names := map[packages.Kind]string{packages.Python: "Python", packages.R: "R", packages.Conda: "conda", packages.Debian: "Debian"}
	for _, ofKind := range fold.Group(e.Packages, func(p packages.Package) packages.Kind { return p.Kind }) {
		kind := ofKind[0].Kind
		list := List{Name: names[kind], Minor: isMinor(kind)}
		for _, p := range ofKind {
			if kind != packages.Interpreter && !IsPartOfR(p) { // those are among the programs
				list.Items = append(list.Items, p.Name+" "+p.Version)
			}
		}
		list.Items = slices.Compact(list.Items)
		lists = append(lists, list)
	}
	files := List{Name: "watched"}
	for _, f := range e.Files {
		files.Items = append(files.Items, f.Path+" ("+f.Digest.Short()+")")
	}
	if e.Unnamed {
		files.Items = append(files.Items, "files or folders that are not named here")
	}
	lists = slices.DeleteFunc(append(lists, files), func(l List) bool { return len(l.Items) == 0 })
	return MinorLast(lists, func(l List) bool { return l.Minor })
}

func (p Program) String() string {
	switch p.Package.Name {
	case "":
		return p.Name
	case p.Name:
		return p.Name + " " + p.Package.Version
	}
	return p.Name + " (" + p.Package.Name + " " + p.Package.Version + ")"
}

// Libraries returns the names of the packages that only came with others: those of the
// system or of conda from which no program was run, and the parts of R.
func (sets Sets) Libraries() map[string]bool {
	is := map[string]bool{}
	for _, s := range sets.Distinct() {
		for _, g := range s.Groups {
			p := g.Package
			if was, seen := is[p.Name]; p.Name != "" && (was || !seen) {
				is[p.Name] = (isMinor(p.Kind) || IsPartOfR(p)) && !slices.ContainsFunc(g.Reads, func(r Read) bool { return r.Ran })
			}
		}
	}
	return is
}

func isMinor(kind packages.Kind) bool { return kind == packages.Conda || kind == packages.Debian }

// MinorLast moves some items to the end, so that in a short list the forty libraries that
// differ on another machine do not hide numpy or a file of the user's.
func MinorLast[T any](items []T, isMinor func(T) bool) []T {
	first := slices.DeleteFunc(slices.Clone(items), isMinor)
	return append(first, slices.DeleteFunc(items, func(item T) bool { return !isMinor(item) })...)
}

// Causes is Between with the libraries last.
func Causes(earlier, later Sets, dir string) []Change {
	isLibrary := slices.Concat(earlier, later).Libraries()
	return MinorLast(Between(earlier, later, dir), func(c Change) bool { return c.Package && isLibrary[c.Name] })
}
