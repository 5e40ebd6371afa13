package table

import "github.com/wug/wug/internal/csvfile"

// column reads one column of a table, wherever each file has it.
type column struct {
	table  *Table
	fields []field // by file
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

// cell returns the text of a row, and how numbers are written there.
func (c column) cell(row int) (string, csvfile.Notation) {
	id := c.table.rows[row]
	return c.table.files[id.file].At(c.fields[id.file].Field, int(id.row))
}

func (c column) text(row int) string {
	text, _ := c.cell(row)
	return text
}

func (c column) number(row int) (float64, bool) {
	text, n := c.cell(row)
	return n.Number(text)
}

func (c column) notANumber(row int, name string) error {
	id, text := c.table.rows[row], c.text(row)
	if c.field(row).Index < 0 {
		return c.table.Place(row).Errorf("column %q holds %q, which is not a number", name, text).
			Hintf("the value comes from an axis or its sheet: correct it there, or leave it out with where: {%s: {not: %s}}", name, csvfile.YAMLList(text))
	}
	return c.table.files[id.file].NotANumber(int(id.row), name, text)
}

func (c column) field(row int) field { return c.fields[c.table.rows[row].file] }

func (c column) isNumeric() bool {
	for row := range c.table.rows {
		if _, ok := c.number(row); !ok && !csvfile.IsMissingNumber(c.text(row)) {
			return false
		}
	}
	return true
}
