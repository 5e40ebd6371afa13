package plan

import (
	"slices"

	"github.com/wug/wug/pipeline/internal/spec"
)

// row has a place for each axis of the stage that is being expanded, which is nil
// until a join fills it.
type row = []*Value

// columns are places in a row.
type columns []int

func (c columns) compare(a, b row) int {
	for _, i := range c {
		if a[i] != b[i] {
			return a[i].rank - b[i].rank
		}
	}
	return 0
}

// relation is rows that fill the same columns, each with the group that it stands for, if any.
type relation struct {
	columns columns
	rows    []member
}

type member struct {
	row   row
	group *Group
	given *Row
}

// valuesOf gives a row for each value of an axis under each. known has its values.
func valuesOf(axis, known *Axis, s *Stage) relation {
	width, column := len(s.Axes), slices.Index(s.Axes, axis)
	r := relation{columns{column}, make([]member, max(len(known.Values), len(known.Rows)))}
	var input *Upstream
	if axis.Writer != nil {
		input = &Upstream{Input: spec.Input{Place: axis.Place, From: axis.From, Pattern: "."}, Stage: axis.Writer}
		for _, above := range axis.Writer.Axes {
			r.columns = append(r.columns, slices.Index(s.Axes, above))
		}
	}
	cells := make(row, len(r.rows)*width)
	for i := range r.rows {
		m := &r.rows[i]
		if m.row = cells[i*width:][:width]; known.Rows == nil {
			m.row[column] = known.Values[i]
			continue
		}
		if m.given, m.row[column] = known.Rows[i], known.Rows[i].Value; input == nil {
			continue
		}
		for j, v := range m.given.writer.Values {
			m.row[r.columns[1+j]] = v
		}
		if i > 0 && m.given.outputs == nil && r.rows[i-1].given.writer == m.given.writer {
			m.group = r.rows[i-1].group
		} else {
			m.group = &Group{Input: input, Writers: []*Task{m.given.writer}, Outputs: &m.given.outputs}
		}
	}
	return r
}

// groupsOf gives a row for each group of writers that agree on the reader's axes.
func groupsOf(input *Upstream, writers []*Task, reader *Stage) relation {
	axes := reader.Axes
	var r relation
	var shared columns // among the writers' axes
	for i, axis := range input.Stage.Axes {
		if column := slices.Index(axes, axis); column >= 0 && !slices.Contains(input.Selects.axes(), axis) {
			r.columns, shared = append(r.columns, column), append(shared, i)
		}
	}
	writers = slices.DeleteFunc(slices.Clone(writers), func(t *Task) bool {
		return !input.Selects.Has(t) || len(input.Selects) == 0 && !reader.filter.admits(t.Stage.Axes, t.Values)
	})
	if len(writers) == 0 && len(shared) == 0 { // a gather of all still runs when that is nothing
		return relation{rows: []member{{row: make(row, len(axes)), group: &Group{Input: input}}}}
	}
	slices.SortStableFunc(writers, func(a, b *Task) int { return shared.compare(a.Values, b.Values) })
	for len(writers) > 0 {
		n := 1
		for n < len(writers) && shared.compare(writers[0].Values, writers[n].Values) == 0 {
			n++
		}
		m := member{row: make(row, len(axes)), group: &Group{Input: input, Writers: writers[:n:n]}}
		for i, column := range r.columns {
			m.row[column] = writers[0].Values[shared[i]]
		}
		r.rows, writers = append(r.rows, m), writers[n:]
	}
	return r
}

// table is a stage's tasks while their rows are being filled in.
type table struct {
	tasks  []*Task
	filled columns
	// room is the most tasks that it may have.
	room int
}

func newTable(s *Stage, room int) *table {
	return &table{room: room, tasks: []*Task{{Stage: s, Values: make(row, len(s.Axes))}}}
}

// join pairs each task with every row of a relation that agrees with it, and reports whether there was room.
func (t *table) join(r relation) bool {
	var shared, fresh columns
	for _, column := range r.columns {
		if slices.Contains(t.filled, column) {
			shared = append(shared, column)
		} else {
			fresh = append(fresh, column)
		}
	}
	slices.SortStableFunc(r.rows, func(a, b member) int { return shared.compare(a.row, b.row) })
	joined := make([]*Task, 0, max(len(t.tasks), len(r.rows)))
	for _, task := range t.tasks {
		i, _ := slices.BinarySearchFunc(r.rows, task.Values, func(m member, values row) int { return shared.compare(m.row, values) })
		for ; i < len(r.rows) && shared.compare(r.rows[i].row, task.Values) == 0; i++ {
			if len(joined) == t.room {
				return false
			}
			next := &Task{Stage: task.Stage, Values: slices.Clone(task.Values), Rows: task.Rows, Reads: task.Reads}
			for _, column := range fresh {
				next.Values[column] = r.rows[i].row[column]
			}
			if g := r.rows[i].group; g != nil {
				next.Reads = append(slices.Clip(task.Reads), g)
			}
			if given := r.rows[i].given; given != nil {
				next.Rows = append(slices.Clip(task.Rows), given)
			}
			joined = append(joined, next)
		}
	}
	t.tasks, t.filled = joined, append(t.filled, fresh...)
	return true
}

// sorted returns the tasks with the last axis varying fastest.
func (t *table) sorted() []*Task {
	slices.Sort(t.filled)
	slices.SortFunc(t.tasks, func(a, b *Task) int { return t.filled.compare(a.Values, b.Values) })
	return t.tasks
}
