package pipeline

import (
	"slices"
	"strings"

	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
)

// Task is one run of a stage, for one value of each of its axes.
type Task struct {
	// ID is the task's folder below results/, such as train/seed=1.
	ID    string
	Stage *spec.Stage
	// Values has one for each of Stage.Axes.
	Values []*spec.Value

	index        int
	params       any
	axisParams   []ledger.Pair
	needs, feeds []*group
}

// group is the tasks of one stage whose outputs some tasks of another read as
// one input. It stands between the two so that a gather costs their sum in
// edges, not their product.
type group struct {
	index            int
	input            *spec.Upstream
	writers, readers []*Task
}

type graph struct {
	// Tasks are in the order of their stages, and then of their axes.
	Tasks []*Task

	byStage [][]*Task
	// params are, by stage, those that no axis sets.
	params [][]ledger.Pair
	groups int
}

func expand(e *spec.Experiment) (graph, error) {
	var g graph
	for _, s := range e.Stages {
		if err := g.addTasks(s); err != nil {
			return graph{}, err
		}
		for _, input := range s.Upstream {
			g.link(s, input)
		}
	}
	return g, nil
}

func (g *graph) addTasks(s *spec.Stage) error {
	tasks, first := make([]Task, s.Tasks()), len(g.Tasks)
	values := make([]*spec.Value, len(tasks)*len(s.Axes))
	folders := append(make([]string, 0, 1+len(s.Axes)), s.Name)
	for n := range tasks {
		t := &tasks[n]
		*t = Task{Stage: s, Values: values[n*len(s.Axes):][:len(s.Axes)], index: first + n}
		for i, rest := len(s.Axes)-1, n; i >= 0; i-- { // the last axis varies fastest
			axis := s.Axes[i]
			t.Values[i], rest = axis.Values[rest%len(axis.Values)], rest/len(axis.Values)
		}
		folders = folders[:1]
		for _, v := range t.Values {
			folders = append(folders, v.Folder)
		}
		t.ID = strings.Join(folders, "/")

		params, err := s.Params(t.Values)
		if err != nil {
			return err
		}
		t.params, t.axisParams = params.Typed, params.ByAxis
		if n == 0 {
			g.params = append(g.params, params.Common)
		}
		g.Tasks = append(g.Tasks, t)
	}
	g.byStage = append(g.byStage, g.Tasks[first:])
	return nil
}

// link joins the tasks of s to those of one input, on the axes that they share.
func (g *graph) link(s *spec.Stage, input *spec.Upstream) {
	shared := slices.DeleteFunc(slices.Clone(input.Stage.Axes), func(a *spec.Axis) bool { return !slices.Contains(s.Axes, a) })
	count := 1
	for _, axis := range shared {
		count *= len(axis.Values)
	}
	groups := make([]group, count)
	for i := range groups {
		groups[i] = group{index: g.groups + i, input: input}
	}
	g.groups += count
	for n, t := range g.byStage[input.Stage.Index] {
		to := &groups[project(n, input.Stage.Axes, shared)]
		to.writers, t.feeds = append(to.writers, t), append(t.feeds, to)
	}
	for n, t := range g.byStage[s.Index] {
		from := &groups[project(n, s.Axes, shared)]
		from.readers, t.needs = append(from.readers, t), append(t.needs, from)
	}
}

// project maps the nth combination of axes to its position among the
// combinations of kept, which are some of them.
func project(n int, axes, kept []*spec.Axis) int {
	position, stride := 0, 1
	for _, axis := range slices.Backward(axes) {
		size := len(axis.Values)
		if slices.Contains(kept, axis) {
			position, stride = position+n%size*stride, stride*size
		}
		n /= size
	}
	return position
}

// gathered returns the AXIS=VALUE folders that tell a writer from the others of its group.
func (g *group) gathered(writer *Task) string {
	var folders []string
	for i, axis := range writer.Stage.Axes {
		if !slices.Contains(g.readers[0].Stage.Axes, axis) {
			folders = append(folders, writer.Values[i].Folder)
		}
	}
	return strings.Join(folders, "/")
}

// ownSources returns the files that the task's files axes give it.
func (t *Task) ownSources() []spec.Source {
	var sources []spec.Source
	for i, v := range t.Values {
		if v.Source != nil && slices.Contains(t.Stage.Each, t.Stage.Axes[i]) {
			sources = append(sources, *v.Source)
		}
	}
	return sources
}

// variables returns what the task's axes add to a command's environment.
func (t *Task) variables() []ledger.Pair {
	var variables []ledger.Pair
	for i, axis := range t.Stage.Axes {
		value := t.Values[i]
		variables = append(variables, ledger.Pair{Name: axis.Name, Value: spec.VariableText(&value.Node)})
		if value.Source != nil && slices.Contains(t.Stage.Each, axis) {
			variables = append(variables, ledger.Pair{Name: filePrefix + axis.Name, Value: value.Source.Path})
		}
	}
	return variables
}
