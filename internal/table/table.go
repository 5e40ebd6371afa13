// Package table stacks tidy CSV files, selects and groups their rows, and writes
// the tables that stages make as CSV, Markdown and LaTeX. A fault in a file is a
// *problem.Error that names its line.
package table

import (
	"cmp"
	"math"

	"github.com/wug/wug/internal/axisfolder"
	"github.com/wug/wug/internal/csvfile"
	"github.com/wug/wug/internal/problem"
)

// Table is a selection of rows from one or more files. It never changes, and
// the tables made from it share its cells. Its methods take a column's name in
// any letter case.
type Table struct {
	files []file
	rows  []rowID
}

type rowID struct{ file, row int32 }

func (id rowID) compare(other rowID) int {
	return cmp.Or(cmp.Compare(id.file, other.file), cmp.Compare(id.row, other.row))
}

// Parse reads the bytes of one CSV file, which errors call by the given name.
func Parse(name string, data []byte) (*Table, error) {
	f, err := csvfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return stack([]file{{File: f}}, nil), nil
}

func stack(files []file, sheets axisfolder.Cells) *Table {
	total, columns := 0, addedTo(files, sheets)
	for i, f := range files {
		files[i].added = columns
		total += len(f.Lines)
	}
	t := &Table{files: files, rows: make([]rowID, 0, total)}
	for i, f := range files {
		for row := range f.Lines {
			t.rows = append(t.rows, rowID{int32(i), int32(row)})
		}
	}
	return t
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Place returns the file and line of a row.
func (t *Table) Place(row int) problem.Place {
	id := t.rows[row]
	return t.files[id.file].Place(int(id.row))
}

// Columns returns the names of the columns: the axes, then the header's. An
// unnamed column that only numbers the rows is left out.
func (t *Table) Columns() []string {
	var names []string
	seen := map[string]bool{}
	for _, f := range t.files {
		for _, name := range f.Names() {
			if !seen[name] {
				names, seen[name] = append(names, name), true
			}
		}
	}
	return names
}

// Texts returns a column's cells as written, without the space around them.
func (t *Table) Texts(name string) ([]string, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	texts := make([]string, t.Len())
	for row := range texts {
		texts[row] = c.text(row)
	}
	return texts, nil
}

// Numbers returns a column's values, with NaN for a missing one, and 1 and 0
// for true and false. Any other text is an error, as is a baseline that lacks the column.
func (t *Table) Numbers(name string) ([]float64, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	if err := c.refuseBaselines(name); err != nil {
		return nil, err
	}
	values := make([]float64, t.Len())
	err = inParts(t.Len(), func(_, start, end int) error {
		for row := start; row < end; row++ {
			text, notation := c.cell(row)
			var ok bool
			if values[row], ok = notation.Value(text); !ok {
				return c.notANumber(row, name)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}

// IsNumeric reports whether a column exists and holds only numbers and missing
// values.
func (t *Table) IsNumeric(name string) bool {
	c, err := t.column(name)
	return err == nil && c.isNumeric()
}

// Complete returns the rows that have a value in every given column: a number
// in each of numbers, and anything but an empty cell or NA in each of labels.
// A baseline needs no label for an axis that it lacks: see CheckPooling.
// The difference in Len is the count of rows left out, which stages report.
func (t *Table) Complete(numbers, labels []string) (*Table, error) {
	missing := make([]bool, t.Len())
	for _, name := range numbers {
		values, err := t.Numbers(name)
		if err != nil {
			return nil, err
		}
		for row, v := range values {
			missing[row] = missing[row] || math.IsNaN(v)
		}
	}
	for _, name := range labels {
		c, err := t.column(name)
		if err != nil {
			return nil, err
		}
		numeric := c.isNumeric()
		_ = inParts(t.Len(), func(_, start, end int) error {
			for row := start; row < end; row++ {
				if text := c.text(row); csvfile.IsMissing(text) || numeric && csvfile.IsMissingNumber(text) {
					missing[row] = missing[row] || !c.field(row).isLacked
				}
			}
			return nil
		})
	}
	return t.Filter(func(row int) bool { return !missing[row] }), nil
}

// Filter returns the rows for which keep is true.
func (t *Table) Filter(keep func(row int) bool) *Table {
	first := 0 // to be left out
	for first < t.Len() && keep(first) {
		first++
	}
	if first == t.Len() {
		return t
	}
	kept := &Table{files: t.files, rows: append(make([]rowID, 0, t.Len()), t.rows[:first]...)}
	for row := first + 1; row < t.Len(); row++ {
		if keep(row) {
			kept.rows = append(kept.rows, t.rows[row])
		}
	}
	return kept
}
