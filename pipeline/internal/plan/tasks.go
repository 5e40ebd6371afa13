package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wug/wug/pipeline/internal/spec"
)

// Task is one run of a stage: a row with a value for each of its axes.
type Task struct {
	// ID is the task's folder below results/, such as train/seed=1.
	ID    string
	Stage *Stage
	// Values has one for each of Stage.Axes.
	Values []*Value
	// Reads has a group for each of Stage.Upstream.
	Reads  []*Group
	Params spec.Params
}

// Group is the tasks of one stage whose outputs some tasks of another read as one
// input. It stands between the two so that a gather costs their sum, not their product.
type Group struct {
	Input   *Upstream
	Writers []*Task
}

// Tasks has the tasks of each stage that has been expanded, sorted by their values.
// Those of any other stage are not known yet.
type Tasks map[*Stage][]*Task

// Expand finds the tasks of each stage in turn.
func (p *Plan) Expand() (Tasks, error) {
	tasks := make(Tasks, len(p.Stages))
	for _, s := range p.Stages {
		if err := tasks.expand(s); err != nil {
			return nil, err
		}
	}
	return tasks, nil
}

// expand joins the tasks of a stage's inputs, and the values of the axes under each,
// on the axes that they share.
func (known Tasks) expand(s *Stage) error {
	table := newTable(s)
	for _, input := range s.Upstream {
		table.join(groupsOf(input, known[input.Stage], s.Axes))
	}
	for _, axis := range s.Each {
		table.join(valuesOf(axis, s.Axes))
	}
	tasks := table.sorted()
	folders, settings := []string{s.Name}, []spec.Setting(nil)
	for _, t := range tasks {
		folders, settings = folders[:1], settings[:0]
		for i, v := range t.Values {
			if folders = append(folders, v.Folder); s.takes[i] {
				settings = append(settings, spec.Setting{Name: s.Axes[i].Name, Value: v.Node})
			}
		}
		t.ID = strings.Join(folders, "/")
		var err error
		if t.Params, err = s.Params(settings); err != nil {
			return err
		}
	}
	known[s] = tasks
	return nil
}

// Gathered returns the AXIS=VALUE folders that tell a writer from the others of its group.
func (g *Group) Gathered(writer *Task) string {
	var folders []string
	for i, axis := range writer.Stage.Axes {
		if slices.Contains(g.Input.Gathers, axis) {
			folders = append(folders, writer.Values[i].Folder)
		}
	}
	return strings.Join(folders, "/")
}

// OwnSources returns the files that the task's files axes give it.
func (t *Task) OwnSources() []Source {
	var sources []Source
	for i, v := range t.Values {
		if v.Source != nil && slices.Contains(t.Stage.Each, t.Stage.Axes[i]) {
			sources = append(sources, *v.Source)
		}
	}
	return sources
}

// Marks passes a label, such as a stage's name, from a task to all downstream of it. Tasks must be
// visited in the order of their stages.
type Marks struct {
	tasks  map[*Task]string
	groups map[*Group]string
}

// Pass returns the first mark that reaches a task from above, or "". It marks the
// task with own, or else with that.
func (m *Marks) Pass(t *Task, own string) (above string) {
	if m.tasks == nil {
		m.tasks, m.groups = map[*Task]string{}, map[*Group]string{}
	}
	for _, g := range t.Reads {
		mark, known := m.groups[g]
		for i := 0; !known && mark == "" && i < len(g.Writers); i++ {
			mark = m.tasks[g.Writers[i]]
		}
		m.groups[g], above = mark, cmp.Or(above, mark)
	}
	m.tasks[t] = cmp.Or(own, above)
	return above
}
