package plan

import (
	"cmp"
	"slices"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/spec"
)

// Stage is a stage with its axes and inputs found.
type Stage struct {
	*spec.Stage
	// Private says that the stage's results never leave this machine.
	Private bool
	// Axes are the columns of its tasks, sorted by name. Each are those among them
	// that the stage names itself.
	Axes, Each []*Axis
	// Upstream are the inputs that other stages write.
	Upstream []*Upstream
	// Sources are the user's files that every task reads, sorted by path.
	Sources []Source

	// takes tells for each of Axes whether it sets a parameter.
	takes []bool
}

// Upstream is an input that another stage writes.
type Upstream struct {
	spec.Input
	Stage *Stage
	// Gathers are the axes of that stage which the reader does not have.
	Gathers []*Axis
}

// AllSources yields the user's files that any task of the stage reads, each with the
// axis that it is a value of, or nil.
func (s *Stage) AllSources(yield func(Source, *Axis) bool) {
	for _, source := range s.Sources {
		if !yield(source, nil) {
			return
		}
	}
	for _, axis := range s.Each {
		for _, v := range axis.Values {
			if v.Source != nil && !yield(*v.Source, axis) {
				return
			}
		}
	}
}

func (p *Plan) findInputs() error {
	for _, declared := range p.Spec.Stages {
		s := &Stage{Stage: declared}
		for _, input := range s.Inputs {
			if input.From != nil {
				s.Upstream = append(s.Upstream, &Upstream{Input: input, Stage: p.Stages[input.From.Index]})
				continue
			}
			sources, err := p.list(input.Pattern, input.Name)
			if err != nil {
				return problem.At(input.Place, err)
			}
			s.Sources = append(s.Sources, sources...)
		}
		if err := s.tidySources(); err != nil {
			return problem.At(s.Keys.Inputs.Place, err)
		}
		p.Stages = append(p.Stages, s)
	}
	return nil
}

// tidySources sorts the sources, drops repeats, and refuses those that collide.
func (s *Stage) tidySources() error {
	slices.SortFunc(s.Sources, func(a, b Source) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Origin, b.Origin)) })
	s.Sources = slices.Compact(s.Sources)
	tree := make(filename.Tree, len(s.Sources))
	for i, source := range s.Sources {
		again, err := tree.Add(source.Path)
		if err != nil {
			return err
		}
		if again {
			return problem.Errorf("both %s and %s would appear as %s", s.Sources[i-1].Origin, source.Origin, source.Path).
				Hintf("give one another name, as NAME: SOURCE")
		}
	}
	return nil
}

// assignAxes gives each stage its axes, and refuses too many tasks before any is made.
func (p *Plan) assignAxes() error {
	total := 0
	for _, s := range p.Stages {
		if err := p.inherit(s); err != nil {
			return err
		}
		tasks := 1
		for _, axis := range s.Axes {
			takes, err := s.Takes(axis.Axis)
			if err != nil {
				return err
			}
			s.takes, tasks = append(s.takes, takes), min(tasks*axis.size(), spec.MostTasks+1)
		}
		if total += tasks; total > spec.MostTasks {
			return s.Errorf("with stage %s, the experiment has more than the limit of %d tasks", s.Name, spec.MostTasks).
				Hintf("use fewer values, or gather an axis")
		}
	}
	for _, axis := range p.Axes {
		if axis.Range != nil {
			if err := axis.add(axis.Range.Values()); err != nil {
				return err
			}
		}
	}
	return nil
}

// inherit finds a stage's axes: its own, plus its inputs', minus the gathered.
func (p *Plan) inherit(s *Stage) error {
	var inherited, gathered []*Axis
	for _, input := range s.Upstream {
		inherited = append(inherited, input.Stage.Axes...)
	}
	for _, name := range s.Keys.Each {
		axis, err := p.axis(name)
		if err != nil {
			return err
		}
		if !slices.Contains(s.Each, axis) {
			s.Each = append(s.Each, axis)
		}
	}
	for _, name := range s.Keys.Gather {
		axis, err := p.axis(name)
		switch {
		case err != nil:
			return err
		case slices.Contains(s.Each, axis):
			return name.Errorf("axis %s is under both each and gather", axis.Name).Hintf("keep one of the two")
		case !slices.Contains(inherited, axis):
			return name.Errorf("no input of %s has the axis %s to gather", s.Name, axis.Name).
				Hintf("remove it from gather, or add each: [%s] to a stage above", axis.Name)
		}
		gathered = append(gathered, axis)
	}
	s.Axes = without(among(p.Axes, append(inherited, s.Each...)), gathered)
	for _, input := range s.Upstream {
		input.Gathers = among(input.Stage.Axes, gathered)
	}
	return nil
}

func among(axes, others []*Axis) []*Axis {
	return slices.DeleteFunc(slices.Clone(axes), func(a *Axis) bool { return !slices.Contains(others, a) })
}

func without(axes, others []*Axis) []*Axis {
	return slices.DeleteFunc(slices.Clone(axes), func(a *Axis) bool { return slices.Contains(others, a) })
}
