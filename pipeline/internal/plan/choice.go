package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/spec"
	"github.com/wug/wug/pipeline/stage"
)

// Choice names tasks by the values of some of their axes. An empty one names all.
type Choice []Clause

// Clause is the values that one axis may have.
type Clause struct {
	Axis   *Axis
	Values map[string]bool
}

func (c Choice) axes() []*Axis {
	axes := make([]*Axis, len(c))
	for i, clause := range c {
		axes[i] = clause.Axis
	}
	return axes
}

// fits reports whether some values of some axes agree with the choice, and whether those
// are all the axes that it names.
func (c Choice) fits(axes []*Axis, values []*Value) (agrees, wholly bool) {
	wholly = true
	for _, clause := range c {
		if i := slices.Index(axes, clause.Axis); i < 0 {
			wholly = false
		} else if !clause.Values[values[i].Text] {
			return false, false
		}
	}
	return true, wholly
}

// Has reports whether the choice names a task, as far as the task has its axes.
func (c Choice) Has(t *Task) bool {
	agrees, _ := c.fits(t.Stage.Axes, t.Values)
	return agrees
}

// cutSelector splits the AXIS=VALUE folders that name the stage's own axes from the start of a path.
func (s *Stage) cutSelector(name string) (choice Choice, rest string) {
	for rest = name; ; {
		folder, after, _ := strings.Cut(rest, "/")
		axis, value, ok := stage.ParseAxisFolder(folder)
		i := slices.IndexFunc(s.Axes, func(a *Axis) bool { return a.Name == axis })
		if !ok || i < 0 {
			return choice, rest
		}
		choice, rest = append(choice, Clause{s.Axes[i], map[string]bool{value: true}}), cmp.Or(after, ".")
	}
}

// noTask is the error for a choice that names none of a stage's tasks.
func (c Choice) noTask(s *Stage, tasks []*Task) *problem.Error {
	name := s.Name
	for _, clause := range c {
		for value := range clause.Values {
			name += "/" + stage.AxisFolder(clause.Axis.Name, value)
		}
	}
	ids := make([]string, len(tasks))
	for i, t := range tasks {
		ids[i] = t.ID
	}
	return problem.Errorf("the experiment has no task %s", name).Suggest(name, ids)
}

// filter is a stage's only and except.
type filter struct{ only, except []Choice }

// admits reports whether some values of some axes can be those of a task that remains.
func (f filter) admits(axes []*Axis, values []*Value) bool {
	for _, c := range f.except {
		if _, wholly := c.fits(axes, values); wholly {
			return false
		}
	}
	return f.only == nil || slices.ContainsFunc(f.only, func(c Choice) bool {
		agrees, _ := c.fits(axes, values)
		return agrees
	})
}

func (p *Plan) findFilter(s *Stage) (err error) {
	axes := slices.Clone(s.Axes)
	for _, input := range s.Upstream {
		axes = append(axes, input.Gathers...)
	}
	if s.filter.only, err = p.findChoices(s, s.Only, axes); err != nil {
		return err
	}
	s.filter.except, err = p.findChoices(s, s.Except, axes)
	return err
}

// findChoices refuses a value that an axis does not have, since a misspelt one would change the sample.
// A range only has to meet the axis, so that a trial run with fewer seeds needs no other edit.
func (p *Plan) findChoices(s *Stage, declared []spec.Choice, axes []*Axis) (choices []Choice, err error) {
	known := map[*Axis]map[string]bool{}
	for _, named := range declared {
		var choice Choice
		for _, listed := range named {
			axis, err := p.axis(yamlfile.At[string]{Place: listed.Place, Value: listed.Name})
			if err != nil {
				return nil, err
			}
			if !slices.Contains(axes, axis) {
				return nil, listed.Errorf("%s neither has nor gathers the axis %s", s.Name, axis.Name).Hintf("add each: [%s], or name another", axis.Name)
			}
			if known[axis] == nil {
				known[axis] = make(map[string]bool, len(axis.Values))
				for _, v := range axis.Values {
					known[axis][v.Text] = true
				}
			}
			clause := Clause{axis, map[string]bool{}}
			meets := listed.Range != nil && slices.ContainsFunc(listed.Listed, func(v *yamlfile.Node) bool { return known[axis][v.Text] })
			for _, value := range listed.Listed {
				if clause.Values[value.Text] = true; axis.Writer == nil && !meets && !known[axis][value.Text] {
					return nil, value.Errorf("axis %s has no value %q", axis.Name, value.Text).Suggest(value.Text, slices.Collect(maps.Keys(known[axis])))
				}
			}
			choice = append(choice, clause)
		}
		choices = append(choices, choice)
	}
	return choices, nil
}
