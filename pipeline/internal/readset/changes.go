package readset

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/packages"
	"github.com/wug/wug/internal/realpath"
)

// Change is a package or a file that is not as a task read it. Old is empty for what
// was added, and New for what was removed. For a package they are its versions.
type Change struct {
	Package        bool
	Name, Old, New string
}

// packageChange tells two builds of one version apart. Either package may be zero.
func packageChange(was, now packages.Package) Change {
	c := Change{true, cmp.Or(was.Name, now.Name), was.Version, now.Version}
	if was.Version == now.Version && was.Build != now.Build {
		c.Old, c.New = fmt.Sprintf("%s (%s)", was.Version, was.Build), fmt.Sprintf("%s (%s)", now.Version, now.Build)
	}
	return c
}

// fileChange names a file as the user would, for the experiment in dir.
func fileChange(was, now Item, dir string) Change {
	c := Change{Name: cmp.Or(now.OnDisk(), was.OnDisk(), was.Name()), Old: was.Answer.token(), New: now.Answer.token()}
	home, _ := os.UserHomeDir() // "" is above nothing
	if name, ok := realpath.Below(dir, c.Name); ok && filepath.IsAbs(c.Name) {
		c.Name = name
	} else if name, ok := realpath.Below(home, c.Name); ok && filepath.IsAbs(c.Name) {
		c.Name = "~/" + name
	}
	if was.How == Listing {
		c.Name = "the listing of " + c.Name
	}
	return c
}

func (a Answer) token() string {
	switch {
	case a.Is == Missing:
		return ""
	case a.Digest != artifacts.Digest{}:
		return a.Digest.String()
	case a.Is == File:
		return fmt.Sprint(a.Size, " bytes")
	}
	return string(a.Is)
}

// tidy drops repeats, and puts packages first: they explain most other changes.
func tidy(changes []Change) []Change {
	slices.SortFunc(changes, func(a, b Change) int {
		switch {
		case a.Package == b.Package:
			return cmp.Compare(a.Name, b.Name)
		case a.Package:
			return -1
		}
		return 1
	})
	return slices.CompactFunc(changes, func(a, b Change) bool { return a.Package == b.Package && a.Name == b.Name })
}

// Between lists how what a task read differs from what it read in an earlier run, of the
// experiment in dir. What only one of them asked about follows from some other change, and
// is left out, as is a package that was only built or installed anew on another machine.
func Between(earlier, later Sets, dir string) (changes []Change) {
	type place struct {
		from string
		Question
	}
	type name struct {
		kind packages.Kind
		name string
	}
	items, used := map[place]Item{}, map[name]packages.Package{}
	for was := range earlier.Items {
		items[place{was.From, was.Question}], used[name{was.Package.Kind, was.Package.Name}] = was, was.Package
	}
	for now := range later.Items {
		p := now.Package
		before, wasUsed := used[name{p.Kind, p.Name}]
		switch was, wasAsked := items[place{now.From, now.Question}]; {
		case wasUsed && (before.Version != p.Version || before.Build != p.Build):
			changes = append(changes, packageChange(before, p))
		case !wasAsked || was.Answer == now.Answer || now.Filter == OnlyModules && now.From != Experiment:
		case p.Name == "" && was.Package.Name == "":
			changes = append(changes, fileChange(was, now, dir))
		case p.Name == "":
			changes = append(changes, packageChange(was.Package, p))
		case was.Dir == now.Dir || !p.Indexed || !wasUsed:
			changes = append(changes, packageChange(before, p))
		}
	}
	return tidy(changes)
}
