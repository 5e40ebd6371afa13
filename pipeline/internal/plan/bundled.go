package plan

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/layout"
)

// root returns where on the disk an input's files are.
func (p *Plan) root(input, pattern string) (layout.Root, error) {
	if filepath.IsLocal(pattern) {
		return layout.Root{Dir: p.Dir, Pattern: pattern}, nil
	}
	var root layout.Root
	if p.Bundled == nil {
		root.Dir, root.Pattern = p.outside(pattern)
	} else if copied, ok := p.Bundled.Outside[input]; ok {
		root = layout.Root{Dir: p.Path(copied.Dir), Pattern: copied.Pattern}
	} else {
		return root, problem.Errorf("%s is outside this bundle", input).Hintf("put the file in the experiment's folder, and name it there")
	}
	return root, nil
}

// withheld lists the private files of a bundle that a root covers and the disk
// lacks, by their paths below the root. Whoever has them can put them back.
func (p *Plan) withheld(root layout.Root, found []string) map[string]*artifacts.Content {
	if p.Bundled == nil {
		return nil
	}
	dir, _ := filepath.Rel(p.Dir, root.Dir) // a bundle's roots are all inside it
	prefix := strings.TrimPrefix(path.Clean(filepath.ToSlash(dir))+"/", "./")
	found = slices.Sorted(slices.Values(found))
	absent := map[string]*artifacts.Content{}
	for i, file := range p.Bundled.Withheld {
		name, below := strings.CutPrefix(file.Path, prefix)
		if first, _, _ := strings.Cut(name, "/"); !below || prefix == "" && (first == layout.BundledDir || first == layout.ResultsName) {
			continue
		}
		if _, present := slices.BinarySearch(found, name); !present && glob.Covers(root.Pattern, name) {
			absent[name] = &p.Bundled.Withheld[i].Content
		}
	}
	return absent
}

// Pack lays out a bundle of the experiment. It returns where the outside inputs
// go, and each file that the experiment names, by its path in the bundle.
func (p *Plan) Pack() (*layout.Bundled, map[string]Source) {
	b := &layout.Bundled{Format: layout.BundleFormat, Outside: map[string]layout.Root{}}
	sources, copies := map[string]Source{}, map[string]string{}
	for _, l := range p.Listings() {
		from, to := p.Dir, "."
		if l.Outside {
			if copies[l.Dir] == "" {
				copies[l.Dir] = path.Join(layout.BundledOutside, strconv.Itoa(len(copies)+1))
			}
			from, to = l.Dir, copies[l.Dir]
			b.Outside[l.Input] = layout.Root{Dir: to, Pattern: l.Pattern}
		}
		for _, source := range l.Sources {
			name, _ := filepath.Rel(from, source.Origin) // an origin is below its root
			sources[path.Join(to, filepath.ToSlash(name))] = source
		}
	}
	return b, sources
}
