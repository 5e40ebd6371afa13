package table

import (
	"cmp"
	"strings"

	"github.com/wug/wug/internal/csvfile"
	"github.com/wug/wug/internal/problem"
)

// CellRef is the parameters that name one cell among a task's inputs. A stage
// embeds it in its own.
type CellRef struct {
	Source
	Column string `json:"column,omitempty" help:"the cell's column; where must leave exactly one row"`
}

// Cell is the value of one column in one row.
type Cell struct {
	// Place is the row's file and line.
	problem.Place
	// Text is as written, without the space around it.
	Text string
	// Number is 0 unless IsNumber.
	Number   float64
	IsNumber bool
	// IsMissing says that the cell is empty, or NA or the like.
	IsMissing bool
}

// Cell returns the cell that ref names, which may be missing its value.
func (l *Loader) Cell(ref CellRef) (Cell, error) {
	row, err := l.Row(ref.Source)
	if err != nil {
		return Cell{}, err
	}
	if ref.Column == "" {
		return Cell{}, row.origin().Errorf("no column says which cell to take").
			Hintf("set column to one of %s", strings.Join(row.Columns(), ", "))
	}
	cells, err := row.Cells(ref.Column)
	if err != nil {
		return Cell{}, err
	}
	return cells[0], nil
}

// Row is Load for a source that must select exactly one row.
func (l *Loader) Row(s Source) (*Table, error) {
	t, err := l.Load(s)
	if err != nil || t.Len() == 1 {
		return t, err
	}
	fault := t.origin().Errorf("%d rows match, and one is needed", t.Len())
	for _, name := range t.AllColumns() {
		if levels, err := t.Levels(name); err == nil && len(levels) > 1 {
			return nil, fault.Hintf("they differ in %s: add to where, for instance, %s: %s", name, name, cmp.Or(levels[0], `""`))
		}
	}
	return nil, fault.Hintf("they are alike in every column: remove the repeats")
}

// Cells returns a column's cells, one for each row.
func (t *Table) Cells(name string) ([]Cell, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	// Only among numbers is "null" or "nan" a missing value, and not a name.
	amongNumbers := c.isNumeric()
	cells := make([]Cell, t.Len())
	for row := range cells {
		cell := Cell{Place: t.Place(row), Text: c.text(row)}
		cell.Number, cell.IsNumber = c.number(row)
		cell.IsMissing = csvfile.IsMissing(cell.Text) || amongNumbers && csvfile.IsMissingNumber(cell.Text)
		cells[row] = cell
	}
	return cells, nil
}
