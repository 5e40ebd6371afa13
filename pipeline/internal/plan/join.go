package plan

import "slices"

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
}

// valuesOf gives a row for each value of an axis.
func valuesOf(axis *Axis, axes []*Axis) relation {
	column := slices.Index(axes, axis)
	r, cells := relation{columns{column}, make([]member, len(axis.Values))}, make(row, len(axis.Values)*len(axes))
	for i, v := range axis.Values {
		r.rows[i].row = cells[i*len(axes):][:len(axes)]
		r.rows[i].row[column] = v
	}
	return r
}

// groupsOf gives a row for each group of writers that agree on the reader's axes.
func groupsOf(input *Upstream, writers []*Task, axes []*Axis) relation {
	var r relation
	var shared columns // among the writers' axes
	for i, axis := range input.Stage.Axes {
		if column := slices.Index(axes, axis); column >= 0 {
			r.columns, shared = append(r.columns, column), append(shared, i)
		}
	}
	writers = slices.Clone(writers)
	slices.SortStableFunc(writers, func(a, b *Task) int { return shared.compare(a.Values, b.Values) })
	for len(writers) > 0 {
		n := 1
		for n < len(writers) && shared.compare(writers[0].Values, writers[n].Values) == 0 {
			n++
		}
		m := member{make(row, len(axes)), &Group{Input: input, Writers: writers[:n:n]}}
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
}

func newTable(s *Stage) *table {
	return &table{tasks: []*Task{{Stage: s, Values: make(row, len(s.Axes))}}}
}

// join pairs each task with every row of a relation that agrees with it.
func (t *table) join(r relation) {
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
			next := &Task{Stage: task.Stage, Values: slices.Clone(task.Values), Reads: task.Reads}
			for _, column := range fresh {
				next.Values[column] = r.rows[i].row[column]
			}
			if g := r.rows[i].group; g != nil {
				next.Reads = append(slices.Clip(task.Reads), g)
			}
			joined = append(joined, next)
		}
	}
	t.tasks, t.filled = joined, append(t.filled, fresh...)
}

// sorted returns the tasks with the last axis varying fastest.
func (t *table) sorted() []*Task {
	slices.Sort(t.filled)
	slices.SortFunc(t.tasks, func(a, b *Task) int { return t.filled.compare(a.Values, b.Values) })
	return t.tasks
}
