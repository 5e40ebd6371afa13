package plan

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/layout"
)

// Selection is the tasks that a command covers. A stage that is absent has none.
type Selection struct {
	// Named are those that the user asked for, and Needed has those that they read as well.
	Named, Needed Choices
}

// Choices has, for some stages, those that name their tasks.
type Choices map[*Stage][]Choice

// Has reports whether a task is among them.
func (c Choices) Has(t *Task) bool {
	return slices.ContainsFunc(c[t.Stage], func(choice Choice) bool { return choice.Has(t) })
}

// HasAll reports whether all of a stage's tasks are.
func (c Choices) HasAll(s *Stage) bool {
	return slices.ContainsFunc(c[s], func(choice Choice) bool { return len(choice) == 0 })
}

func (c Choices) add(s *Stage, choice Choice) {
	isSame := func(other Choice) bool {
		return slices.EqualFunc(choice, other, func(a, b Clause) bool { return a.Axis == b.Axis && maps.Equal(a.Values, b.Values) })
	}
	if !c.HasAll(s) && !slices.ContainsFunc(c[s], isSame) {
		c[s] = append(c[s], choice)
	}
}

// Select takes the tasks that are named, each as STAGE or STAGE/AXIS=VALUE, or all if none is.
func (p *Plan) Select(names []string) (Selection, error) {
	chosen := Selection{Named: Choices{}, Needed: Choices{}}
	for _, name := range names {
		first, selector, _ := strings.Cut(strings.TrimPrefix(path.Clean(name), layout.ResultsName+"/"), "/")
		s, err := p.Stage(first)
		if err != nil {
			return chosen, err
		}
		choice, rest := s.cutSelector(cmp.Or(selector, "."))
		if rest != "." {
			return chosen, s.noSuchSelector(name)
		}
		chosen.Named.add(s, choice)
	}
	for _, s := range slices.Backward(p.Stages) {
		if len(names) == 0 {
			chosen.Named.add(s, nil)
		}
		for _, choice := range chosen.Named[s] {
			chosen.Needed.add(s, choice)
		}
		for _, choice := range chosen.Needed[s] {
			for _, input := range s.Upstream {
				shared := without(input.Stage.Axes, slices.Concat(input.Gathers, input.Selects.axes()))
				above := slices.DeleteFunc(slices.Clone(choice), func(c Clause) bool { return !slices.Contains(shared, c.Axis) })
				chosen.Needed.add(input.Stage, append(above, input.Selects...))
			}
			for _, axis := range s.Each {
				if axis.Writer != nil {
					chosen.Needed.add(axis.Writer, nil)
				}
			}
		}
	}
	return chosen, nil
}

func (s *Stage) noSuchSelector(name string) error {
	err := problem.Errorf("the experiment has no task %s", name)
	if len(s.Axes) == 0 {
		return err.Hintf("%s has no axes: name it alone", s.Name)
	}
	return err.Hintf("name tasks by the stage's axes, as in %s/%s=VALUE", s.Name, s.Axes[0].Name)
}

// Check refuses a name that matches none of a stage's tasks.
func (s Selection) Check(stage *Stage, tasks []*Task) error {
	for _, choice := range s.Named[stage] {
		if len(choice) > 0 && !slices.ContainsFunc(tasks, choice.Has) {
			return choice.noTask(stage, tasks)
		}
	}
	return nil
}
