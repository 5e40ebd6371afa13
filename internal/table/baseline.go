package table

import (
	"cmp"
	"slices"

	"github.com/wug/wug/internal/problem"
)

// A baseline is a file that lacks an axis of the files that it is stacked with.
// Its empty cell is a label like any other, so it is never left out as missing.
// The checks here keep it from being pooled with other files, or lost, unawares.

// firstLacking returns the first row that lacks the column, or -1.
func (c column) firstLacking() int {
	return slices.IndexFunc(c.table.rows, func(id rowID) bool { return c.fields[id.file].isLacked })
}

func (t *Table) fileOf(row int) file { return t.files[t.rows[row].file] }

// lacks starts an error about a baseline's row.
func (t *Table) lacks(row int, name, consequence string) *problem.Error {
	return problem.In(t.Place(row).File).Errorf("this file has no %s, and %s", name, consequence)
}

// howToLeaveOut ends a hint.
func (f file) howToLeaveOut() string {
	if f.fileColumn == "" {
		return "leave it out with data"
	}
	return "leave it out with data or where: {" + f.fileColumn + ": ...}"
}

// RefuseBaselines returns an error if a row lacks one of the columns, for a use
// that has no place for such a row.
func (t *Table) RefuseBaselines(names ...string) error {
	for _, name := range names {
		c, err := t.column(name)
		if err != nil {
			return err
		}
		if err := c.refuseBaselines(name); err != nil {
			return err
		}
	}
	return nil
}

func (c column) refuseBaselines(name string) error {
	row := c.firstLacking()
	if row < 0 {
		return nil
	}
	return c.table.lacks(row, name, "its rows would be lost").
		Hintf("use a column that every file has, or %s", c.table.fileOf(row).howToLeaveOut())
}

// CheckPooling looks for a baseline that shares a group, by the columns apart,
// with another kind of file. That is an error if the baseline lacks one of the
// columns used, and otherwise gets a note.
func (t *Table) CheckPooling(used, apart []string, notef Notef) error {
	if !slices.ContainsFunc(t.files, func(f file) bool { return !slices.Equal(f.Axes, t.files[0].Axes) }) {
		return nil
	}
	groups, err := t.GroupBy(apart...)
	if err != nil {
		return err
	}
	var doubt *problem.Error
	for _, g := range groups {
		for i, name := range slices.Concat(used, t.files[0].byAxis) {
			c, err := g.column(name)
			if err != nil {
				continue // reported wherever the column is read
			}
			row := c.firstLacking()
			if row < 0 {
				continue
			}
			baseline := g.fileOf(row)
			other := slices.IndexFunc(g.rows, func(id rowID) bool {
				f := t.files[id.file]
				return f.plainPath != baseline.plainPath || !slices.Equal(f.Axes, baseline.Axes)
			})
			if other < 0 {
				break
			}
			if i < len(used) {
				return g.lacks(row, name, "would be pooled with "+g.Place(other).File).
					Hintf("keep it apart by the column %s, or %s", cmp.Or(baseline.fileColumn, name), baseline.howToLeaveOut())
			}
			doubt = cmp.Or(doubt, g.lacks(row, name, "is pooled with "+g.Place(other).File))
		}
	}
	if doubt != nil {
		notef("%v", doubt)
	}
	return nil
}
