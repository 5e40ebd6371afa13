package plan

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/spec"
	"github.com/wug/wug/pipeline/stage"
)

// Axis is a name with the values that tasks are run for.
type Axis struct {
	*spec.Axis
	// Values are unique and sorted, numbers as numbers.
	Values []*Value
}

// Value is one value of an axis.
type Value struct {
	*yamlfile.Node
	// Folder is AXIS=VALUE.
	Folder string
	// Source is the file that a value of a files axis stands for.
	Source *Source

	number float64
	// rank is its position among the axis's values.
	rank int
}

// findAxes leaves a lone range for later: to spell it out takes time, and an
// experiment with too many tasks is refused first.
func (p *Plan) findAxes() error {
	for _, declared := range p.Spec.Axes {
		a := &Axis{Axis: declared}
		if p.Axes = append(p.Axes, a); a.Range != nil {
			continue
		}
		if a.Files.Value != "" {
			sources, err := p.list(a.Files.Value, "")
			if err != nil {
				return problem.At(a.Files.Place, err)
			}
			for i := range sources {
				node := &yamlfile.Node{Place: a.Files.Place, Kind: yamlfile.String, Text: stem(sources[i].Path)}
				a.Values = append(a.Values, &Value{Node: node, Source: &sources[i]})
			}
		}
		if err := a.add(a.Listed); err != nil {
			return err
		}
	}
	return nil
}

// stem is a file's name without its extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func (a *Axis) size() int {
	if a.Range != nil {
		return a.Range.Len()
	}
	return len(a.Values)
}

// add takes in further values. It sorts them all, drops repeats, and names their folders.
func (a *Axis) add(nodes []*yamlfile.Node) error {
	for _, node := range nodes {
		a.Values = append(a.Values, &Value{Node: node})
	}
	if len(a.Values) == 0 {
		return a.Errorf("axis %s has no values", a.Name).Hintf("write, for instance, %s: 1..3", a.Name)
	}
	seen := make(map[string]*Value, len(a.Values))
	unique := a.Values[:0]
	for _, v := range a.Values {
		v.Folder = stage.AxisFolder(a.Name, v.Text)
		folded := filename.Fold(v.Folder)
		switch other := seen[folded]; {
		case len(v.Folder) > filename.Longest:
			return v.Errorf("the value %.40q… is too long to name a folder", v.Text).Hintf("keep %s=VALUE within %d bytes", a.Name, filename.Longest)
		case other == nil:
			seen[folded], unique = v, append(unique, v)
		case other.Text != v.Text:
			return problem.At(v.Place, filename.Collision(other.Text, v.Text))
		case v.Source != nil:
			return v.Errorf("%s and %s both give the value %q", other.Source.Path, v.Source.Path, v.Text).Hintf("rename one, or narrow the glob")
		}
		if v.Kind == yamlfile.Number {
			v.number, _ = strconv.ParseFloat(v.Text, 64) // one that overflows sorts as infinite
		}
	}
	slices.SortFunc(unique, func(v, w *Value) int {
		if c := cmp.Or(cmp.Compare(v.Kind, w.Kind), cmp.Compare(v.number, w.number)); c != 0 {
			return c
		}
		return filename.Compare(v.Text, w.Text)
	})
	for i, v := range unique {
		v.rank = i
	}
	a.Values = unique
	return nil
}

func (p *Plan) axis(name yamlfile.At[string]) (*Axis, error) {
	names := make([]string, len(p.Axes))
	for i, a := range p.Axes {
		if a.Name == name.Value {
			return a, nil
		}
		names[i] = a.Name
	}
	return nil, name.Errorf("there is no axis %q", name.Value).
		Hintf("declare it at the top: axes: {%s: 1..3}", name.Value).Suggest(name.Value, names)
}

// SpellAsIn gives each value the folder that it has in a lock, and must come before
// Expand. A lock of 0.1.0 has ratio=1:2 where a run now writes ratio=1%3A2, and its
// results can be checked only by tasks that see the paths they saw then.
func (p *Plan) SpellAsIn(lock ledger.Ledger) {
	locked := map[string]bool{}
	for id := range lock {
		for folder := range strings.SplitSeq(id, "/") {
			locked[folder] = true
		}
	}
	for folder := range locked {
		name, value, ok := stage.ParseAxisFolder(folder)
		if !ok || stage.AxisFolder(name, value) == folder {
			continue
		}
		for _, a := range p.Axes {
			if i := slices.IndexFunc(a.Values, func(v *Value) bool { return a.Name == name && v.Text == value }); i >= 0 {
				a.Values[i].Folder = folder
			}
		}
	}
}
