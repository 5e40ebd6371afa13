package bundle

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/internal/packages"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/readset"
)

// environment returns the files that say what the commands used, from read sets that were exported.
func (b *Bundle) environment() (members []Member) {
	stages := map[string]readset.Environment{}
	for _, tasks := range fold.Group(b.tasks.Sorted(), func(e *ledger.Entry) string { return e.Stage }) {
		if used := ledger.Reads(tasks).Environment(readset.Item.Name); !reflect.ValueOf(used).IsZero() {
			stages[tasks[0].Stage] = used
		}
	}
	if len(stages) == 0 {
		return nil
	}
	members = []Member{made(layout.BundledEnvironment+"/stages.json", indented(stages))}
	all := ledger.Reads(b.tasks.Sorted()).Environment(readset.Item.Name)
	for _, list := range packageLists {
		used := all.Of(list.kind)
		if len(used) == 0 {
			continue
		}
		// No installer takes two versions of one package.
		var chosen []packages.Package
		for _, versions := range fold.Group(used, sameName) {
			last := versions[len(versions)-1]
			if chosen = append(chosen, last); versions[0].Version != last.Version {
				b.warnf("the stages used several versions of %s: %s has %s, and stages.json says which used which", last.Name, list.name, last.Version)
			}
		}
		members = append(members, made(layout.BundledEnvironment+"/"+list.name, list.write(chosen)))
	}
	return members
}

var separators = regexp.MustCompile(`[-_.]+`)

// sameName spells a Python package's name as pip compares it.
func sameName(p packages.Package) string {
	if p.Kind == packages.Python {
		return separators.ReplaceAllString(strings.ToLower(p.Name), "-")
	}
	return p.Name
}

// packageLists has a file for each installer, in the form that it reads.
var packageLists = []struct {
	kind  packages.Kind
	name  string
	write func([]packages.Package) []byte
}{
	{packages.Python, "requirements.txt", lines(func(p packages.Package) string {
		if !p.Indexed {
			return fmt.Sprintf("# %s did not come from an index, where its name may be another's\n%[1]s==%s", p.Name, p.Version)
		}
		return p.Name + "==" + p.Version
	})},
	{packages.R, "renv.lock", renvLock},
	{packages.Conda, "conda.txt", lines(func(p packages.Package) string {
		return strings.TrimSuffix(p.Name+"="+p.Version+"="+p.Build, "=")
	})},
	{packages.Debian, "debian.txt", lines(func(p packages.Package) string { return p.Name + "=" + p.Version })},
}

func lines(line func(packages.Package) string) func([]packages.Package) []byte {
	return func(used []packages.Package) (text []byte) {
		for _, p := range used {
			text = append(text, line(p)+"\n"...)
		}
		return text
	}
}

// renvLock names no repository, since none is on record: renv then looks in the reader's own.
func renvLock(used []packages.Package) []byte {
	type record struct{ Package, Version, Source string }
	var lock struct {
		R struct {
			Version string `json:",omitempty"`
		}
		Packages map[string]record
	}
	if i := slices.IndexFunc(used, readset.IsPartOfR); i >= 0 {
		lock.R.Version = used[i].Version
	}
	lock.Packages = map[string]record{}
	for _, p := range used {
		switch {
		case readset.IsPartOfR(p):
		case p.Indexed:
			lock.Packages[p.Name] = record{p.Name, p.Version, "Repository"}
		default:
			lock.Packages[p.Name] = record{p.Name, p.Version, "unknown"}
		}
	}
	return indented(lock)
}
