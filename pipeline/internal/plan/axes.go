package plan

import (
	"cmp"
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
	// Writer is the stage whose outputs give the values. If there is one, the rest is
	// empty, and an Expansion learns it.
	Writer *Stage
	// Sheet is the user's table that gives them.
	Sheet *Source
	// Values are unique and sorted, numbers as numbers.
	Values []*Value
	// Rows has what comes with each value, unless that is nothing. Columns names their cells.
	Rows    []*Row
	Columns []Column
}

// Value is one value of an axis.
type Value struct {
	*yamlfile.Node
	// Folder is AXIS=VALUE.
	Folder string

	number float64
	// rank is its position among the axis's values.
	rank int
}

// findAxes leaves a lone range for later: to spell it out takes time, and an
// experiment with too many tasks is refused first.
func (p *Plan) findAxes() (err error) {
	for _, declared := range p.Spec.Axes {
		a := &Axis{Axis: declared}
		p.Axes = append(p.Axes, a)
		switch {
		case a.Range != nil:
			continue
		case a.From != nil:
			err = p.refuseAmbiguous(a)
		case a.Files.Value != "":
			err = p.findFiles(a)
		case a.Table.Value != "" && !p.isUnderEach(a):
			continue // a bundle has no sheet that nothing needs
		case a.Table.Value != "":
			err = p.findSheet(a)
		case a.Axis.Rows != nil:
			a.addNamedRows()
		}
		if err == nil && a.From == nil {
			err = cmp.Or(a.add(a.Listed), a.refuseEmpty(), p.findPaths(a))
		}
		if err != nil {
			return problem.At(cmp.Or(a.Source().Place, a.Place), err)
		}
	}
	return nil
}

func (p *Plan) isUnderEach(a *Axis) bool {
	return slices.ContainsFunc(p.Spec.Stages, func(s *spec.Stage) bool {
		return slices.ContainsFunc(s.Keys.Each, func(each yamlfile.At[string]) bool { return each.Value == a.Name })
	})
}

// refuseAmbiguous refuses an axis that could mean a stage's outputs or the user's own files.
func (p *Plan) refuseAmbiguous(a *Axis) error {
	if l, _ := p.find(a.Source().Value, ""); l == nil || len(l.Sources) == 0 {
		return nil
	}
	return problem.Errorf("%s could mean the outputs of the stage %s, or your own files", a.Source().Value, a.From.Name).
		Hintf("write ./%s for your files, or else rename the stage or the folder", a.Source().Value)
}

func (a *Axis) refuseEmpty() error {
	if len(a.Values) > 0 {
		return nil
	}
	if a.Sheet != nil {
		return problem.Errorf("%s has no rows below its header", a.Table.Value).Hintf("add a row for each value of %s", a.Name)
	}
	return a.Errorf("axis %s has no values", a.Name).Hintf("write, for instance, %s: 1..3", a.Name)
}

func (a *Axis) size() int {
	if a.Range != nil {
		return a.Range.Len()
	}
	return len(a.Values)
}

// add gives the axis some values and those of its rows: unique, sorted, and with their folders named.
func (a *Axis) add(nodes []*yamlfile.Node) error {
	seen := make(map[string]*Value, len(nodes)+len(a.Rows))
	intern := func(node *yamlfile.Node) (*Value, error) {
		folder := stage.AxisFolder(a.Name, node.Text)
		folded := filename.Fold(folder)
		switch other := seen[folded]; {
		case len(folder) > filename.Longest:
			return nil, node.Errorf("the value %.40q… is too long to name a folder", node.Text).Hintf("keep %s=VALUE within %d bytes", a.Name, filename.Longest)
		case other != nil && other.Text != node.Text:
			return nil, problem.At(node.Place, filename.Collision(other.Text, node.Text))
		case other != nil:
			return other, nil
		}
		v := &Value{Node: node, Folder: folder}
		if v.Kind == yamlfile.Number {
			v.number, _ = strconv.ParseFloat(v.Text, 64) // one that overflows sorts as infinite
		}
		seen[folded], a.Values = v, append(a.Values, v)
		return v, nil
	}
	for _, node := range nodes {
		if _, err := intern(node); err != nil {
			return err
		}
	}
	last := make(map[*Value]*Row, len(a.Rows))
	for _, row := range a.Rows {
		v, err := intern(row.name)
		if err != nil {
			return err
		}
		// The rows of one writer come together.
		if other := last[v]; other != nil && other.writer == row.writer {
			return row.name.Errorf("%s %q is there twice, also at %s", a.Name, v.Text, other.name.Place).Hintf("give each row a name of its own, or choose another column with key")
		}
		row.Value, last[v] = v, row
	}
	slices.SortFunc(a.Values, func(v, w *Value) int {
		if c := cmp.Or(cmp.Compare(v.Kind, w.Kind), cmp.Compare(v.number, w.number)); c != 0 {
			return c
		}
		return filename.Compare(v.Text, w.Text)
	})
	for i, v := range a.Values {
		v.rank = i
	}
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
