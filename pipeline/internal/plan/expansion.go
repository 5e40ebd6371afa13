package plan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/spec"
)

// Expansion has the tasks of each stage, as far as they are known. A stage with an axis
// from another's outputs is not known until those are.
type Expansion struct {
	// Tasks are sorted by their values. A stage that is absent is not known yet.
	Tasks map[*Stage][]*Task

	plan *Plan
	// learnt has, for an axis with a Writer, a copy with its values.
	learnt map[*Axis]*Axis
	count  int
}

// Expand finds the tasks that are known before any has run.
func (p *Plan) Expand() (*Expansion, error) {
	x := &Expansion{Tasks: make(map[*Stage][]*Task, len(p.Stages)), plan: p, learnt: map[*Axis]*Axis{}}
	_, err := x.expandAll()
	return x, err
}

// Clone returns a copy that can learn on its own.
func (x *Expansion) Clone() *Expansion {
	return &Expansion{maps.Clone(x.Tasks), x.plan, maps.Clone(x.learnt), x.count}
}

// Known returns an axis with its values, or nil if they are not known yet.
func (x *Expansion) Known(a *Axis) *Axis {
	if a.Writer == nil {
		return a
	}
	return x.learnt[a]
}

// KnownAfter returns the stage that must settle before a stage's tasks are known, or nil if they are.
func (x *Expansion) KnownAfter(s *Stage) *Stage {
	if _, known := x.Tasks[s]; known {
		return nil
	}
	for _, axis := range s.Each {
		if x.Known(axis) == nil {
			return axis.Writer
		}
	}
	for above := range s.Needs {
		if first := x.KnownAfter(above); first != nil {
			return first
		}
	}
	return nil
}

// Awaited returns the axes that some stage waits for, and whose writers' tasks are known.
func (x *Expansion) Awaited() (axes []*Axis) {
	for _, s := range x.plan.Stages {
		for _, axis := range s.Each {
			if _, isKnown := x.Tasks[axis.Writer]; isKnown && x.learnt[axis] == nil && !slices.Contains(axes, axis) {
				axes = append(axes, axis)
			}
		}
	}
	return axes
}

// Outputs is what a stage's tasks wrote.
type Outputs struct {
	// Of returns nil for a task that dropped out.
	Of   func(*Task) *ledger.Entry
	Read func(entry *ledger.Entry, output string) ([]byte, error)
}

// Learn takes an awaited axis's values from its writer's outputs, and returns the stages that are known by that.
func (x *Expansion) Learn(a *Axis, outputs Outputs) ([]*Stage, error) {
	known := &Axis{Axis: a.Axis}
	_, pattern, _ := strings.Cut(path.Clean(a.Source().Value), "/")
	input := spec.Input{From: a.From, Pattern: pattern}
	for _, writer := range x.Tasks[a.Writer] {
		entry := outputs.Of(writer)
		if entry == nil {
			continue
		}
		var files, others []string
		for _, f := range entry.Outputs {
			if glob.Covers(pattern, f.Path) {
				files = append(files, f.Path)
			} else {
				others = append(others, f.Path)
			}
		}
		switch {
		case a.Files.Value != "":
			known.addOutputs(writer, pattern, files)
		case len(files) == 0 && input.MayBeAbsent():
		case !slices.Equal(files, []string{pattern}):
			return nil, a.Table.Errorf("%s wrote no file %s", writer.ID, pattern).Suggest(pattern, append(files, others...))
		default:
			data, err := outputs.Read(entry, pattern)
			if err != nil {
				return nil, err
			}
			if err := known.addTable(x.plan.Show(layout.ResultPath(writer.ID, pattern)), data, writer); err != nil {
				return nil, err
			}
		}
	}
	if len(known.Rows) >= spec.MostTasks {
		return nil, a.Source().Errorf("%s gives axis %s %d values, which is past the limit of %d tasks", a.Writer.Name, a.Name, len(known.Rows), spec.MostTasks).
			Hintf("have it put more in each")
	}
	if err := known.add(nil); err != nil {
		return nil, err
	}
	x.learnt[a] = known
	return x.expandAll()
}

func (a *Axis) addOutputs(writer *Task, pattern string, files []string) {
	for _, m := range a.matches(pattern, files) {
		row := &Row{name: m.name, File: path.Join(writer.Stage.Name, m.path), writer: writer}
		for _, i := range m.files {
			row.outputs = append(row.outputs, files[i])
		}
		a.Rows = append(a.Rows, row)
	}
}

func (x *Expansion) expandAll() (expanded []*Stage, err error) {
	for _, s := range x.plan.Stages {
		if _, known := x.Tasks[s]; !known && x.canExpand(s) {
			if err := x.expand(s); err != nil {
				return expanded, err
			}
			expanded = append(expanded, s)
		}
	}
	return expanded, nil
}

func (x *Expansion) canExpand(s *Stage) bool {
	for above := range s.Needs {
		if _, known := x.Tasks[above]; !known {
			return false
		}
	}
	return !slices.ContainsFunc(s.Each, func(a *Axis) bool { return x.Known(a) == nil })
}

// expand joins the tasks of a stage's inputs, and the values of the axes under each,
// on the axes that they share.
func (x *Expansion) expand(s *Stage) error {
	var relations []relation
	for _, input := range s.Upstream {
		all := x.Tasks[input.Stage]
		if len(input.Selects) > 0 && !slices.ContainsFunc(all, input.Selects.Has) {
			return problem.At(input.Place, input.Selects.noTask(input.Stage, all))
		}
		relations = append(relations, groupsOf(input, all, s))
	}
	for _, axis := range s.Each {
		relations = append(relations, valuesOf(axis, x.Known(axis), s))
	}
	table := newTable(s, spec.MostTasks-x.count)
	for _, r := range relations {
		if !table.join(r) {
			return s.tooManyTasks()
		}
	}
	tasks := slices.DeleteFunc(table.sorted(), func(t *Task) bool { return !s.filter.admits(s.Axes, t.Values) })
	if len(tasks) == 0 && len(x.learnt) == 0 {
		return s.Errorf("stage %s is left with no task", s.Name).Hintf("see only and except, here and in the stages that it reads")
	}
	cells, err := x.cellsOf(s)
	if err != nil {
		return err
	}
	folders, settings := []string{s.Name}, []spec.Setting(nil)
	for _, t := range tasks {
		folders = folders[:1]
		for _, v := range t.Values {
			folders = append(folders, v.Folder)
		}
		t.ID, settings = strings.Join(folders, "/"), t.settings(cells, settings[:0])
		if t.Params, err = s.Params(settings); err != nil {
			return err
		}
	}
	x.Tasks[s], x.count = tasks, x.count+len(tasks)
	return nil
}
