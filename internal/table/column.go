package table

import (
	"slices"
	"strings"
)

// column reads one column of a table, wherever each file has it.
type column struct {
	table  *Table
	fields []field // by file
}

// field is where one file has a column: at an index of its rows or, when that
// is negative, as the value of an axis.
type field struct {
	index     int
	axisValue string
}

func (t *Table) column(name string) (column, error) {
	c := column{table: t, fields: make([]field, len(t.files))}
	// A file none of whose rows is selected need not have the column.
	used := make([]bool, len(t.files))
	for _, id := range t.rows {
		used[id.file] = true
	}
	if t.Len() == 0 {
		used[0] = true
	}
	for i, f := range t.files {
		if !used[i] {
			continue
		}
		var err error
		if c.fields[i], err = f.field(name); err != nil {
			return column{}, err
		}
	}
	return c, nil
}

func (f *file) field(name string) (field, error) {
	index, exact := f.indexOf[tidy(name)]
	if !exact {
		index = find(f.header, tidy(name))
	}
	axis := find(f.axes, name)
	switch {
	case axis < 0 && index < 0:
		return field{}, f.unknownColumn(name)
	case axis < 0, index >= 0 && f.header[index] == name && f.axes[axis] != name:
		return field{index: index}, nil
	}
	value := f.axisValues[axis]
	if index >= 0 && f.header[index] == f.axes[axis] {
		want := keyOf(value)
		for row := range f.lines {
			if text := f.cell(row, index); f.notation.key(text) != want {
				return field{}, f.place(row).Errorf("%q is both a column, here %q, and an axis, here %q", name, text, value).
					Hintf("rename the column or the axis")
			}
		}
	}
	return field{index: -1, axisValue: value}, nil
}

// find returns the index of name, or else of its only spelling in another
// letter case, or else -1.
func find(names []string, name string) int {
	if name == "" {
		return -1
	}
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	folded := func(s string) bool { return strings.EqualFold(s, name) }
	i := slices.IndexFunc(names, folded)
	if slices.ContainsFunc(names[i+1:], folded) {
		return -1
	}
	return i
}

func (f *file) unknownColumn(name string) error {
	err := f.headerPlace.Errorf("there is no column %q", name)
	for row := range min(len(f.lines), sampleRows) {
		for index := range f.header {
			if name != "" && strings.EqualFold(f.cell(row, index), name) {
				return err.Hintf("%q is on line %d: if that is the header, delete the title above it; else choose from %s",
					name, f.lines[row], strings.Join(f.names(), ", "))
			}
		}
	}
	return err.Suggest(name, f.names())
}

// cell returns the text of a row, and how numbers are written there.
func (c column) cell(row int) (string, notation) {
	id := c.table.rows[row]
	at := c.fields[id.file]
	if at.index < 0 {
		return at.axisValue, plain
	}
	f := c.table.files[id.file]
	return f.cell(int(id.row), at.index), f.notation
}

func (c column) text(row int) string {
	text, _ := c.cell(row)
	return text
}

func (c column) number(row int) (float64, bool) {
	text, n := c.cell(row)
	return n.number(text)
}

func (c column) isAxis(row int) bool { return c.fields[c.table.rows[row].file].index < 0 }

func (c column) isNumeric() bool {
	for row := range c.table.rows {
		if _, ok := c.number(row); !ok && !isMissingNumber(c.text(row)) {
			return false
		}
	}
	return true
}
