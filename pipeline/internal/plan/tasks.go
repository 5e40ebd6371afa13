package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/spec"
)

// Task is one run of a stage: a row with a value for each of its axes.
type Task struct {
	// ID is the task's folder below results/, such as train/seed=1.
	ID    string
	Stage *Stage
	// Values has one for each of Stage.Axes.
	Values []*Value
	// Rows has one for each of Stage.Each that has rows.
	Rows []*Row
	// Reads has a group for each of Stage.Upstream, and then for each axis that a stage gave values to.
	Reads  []*Group
	Params spec.Params
}

// Group is the tasks of one stage whose outputs some tasks of another read as one
// input. It stands between the two so that a gather costs their sum, not their product.
type Group struct {
	Input   *Upstream
	Writers []*Task
	// Outputs are those of the one writer that a row stands for. Unless it is set, the input's pattern chooses.
	Outputs *[]string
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

// OwnSources returns the files that the task's axes give it.
func (t *Task) OwnSources() []Source {
	if len(t.Rows) == 1 {
		return t.Rows[0].Sources
	}
	var sources []Source
	for _, row := range t.Rows {
		sources = append(sources, row.Sources...)
	}
	return sources
}

// Marks passes a label, such as a stage's name, from a task to all downstream of it. A task must be
// visited after those that it reads.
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

// Choose returns those of a writer's outputs that the group's readers see.
func (g *Group) Choose(outputs []artifacts.File) (chosen []artifacts.File) {
	switch {
	case g.Outputs != nil:
		for _, name := range *g.Outputs {
			f, _ := ledger.Lookup(outputs, name) // the names came from these outputs
			chosen = append(chosen, f)
		}
		return chosen
	case g.Input.Pattern == ".":
		return outputs
	}
	return slices.DeleteFunc(slices.Clone(outputs), func(f artifacts.File) bool { return !glob.Covers(g.Input.Pattern, f.Path) })
}
