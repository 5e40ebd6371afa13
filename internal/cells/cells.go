// Package cells compares two tables cell by cell. Rows are matched by their key
// columns, which it infers, and never by their numbers unless there is no key.
package cells

import (
	"cmp"
	"math"
	"slices"
)

// State says how a thing differs between the old side and the new.
type State string

// The states.
const (
	Same    State = "same"
	Changed State = "changed"
	Added   State = "added"
	Removed State = "removed"
)

// Comparison is two whole tables laid over each other: the columns and rows of
// the new one in its order, and then those that only the old one has.
type Comparison struct {
	Columns []Column
	// Changes are in the order of their rows, and then of their columns.
	Changes []Change

	sheets []sheet
	rows   []pair
}

// Change is a cell that both sides have, with different values.
type Change struct {
	Row, Column int32
	// Difference and Spread are those of Cell, with NaN for none.
	Difference, Spread float64
}

// Judged reports whether the change can be held against a spread.
func (c Change) Judged() bool { return finite(c.Difference) && finite(c.Spread) }

// Beyond reports whether the change is known to be larger than its spread.
func (c Change) Beyond() bool { return math.Abs(c.Difference) > c.Spread }

// Column is a column of either table. Its State is Same, Added or Removed.
type Column struct {
	Name  string
	State State
	// Key marks the columns by which rows were matched.
	Key     bool
	Numeric bool
}

// Cell is one value on both sides.
type Cell struct {
	// Old and New are as written, and empty on a side that lacks the row or column.
	Old string `json:"old"`
	New string `json:"new"`
	// Changed is set only where both sides have the row and the column.
	Changed bool `json:"-"`
	// Difference is New minus Old, in a changed cell that holds two finite numbers.
	Difference *float64 `json:"difference,omitempty"`
	// Spread is the standard deviation from seed to seed, in a changed cell where it is known.
	Spread *float64 `json:"spread,omitempty"`

	numbers [2]float64
}

// Numbers returns the old and the new value, with NaN for one that is no number.
func (c Cell) Numbers() (old, now float64) { return c.numbers[0], c.numbers[1] }

// Len returns the number of rows.
func (c *Comparison) Len() int { return len(c.rows) }

// State says whether a row is Added or Removed. It is Same if both sides have it, whatever its cells.
func (c *Comparison) State(row int) State { return c.rows[row].state() }

// Cell returns what both sides have in a row and a column.
func (c *Comparison) Cell(row, column int) Cell {
	old, now := valueAt(c.sheets, c.rows[row].old, column), valueAt(c.sheets, c.rows[row].now, column)
	cell := Cell{Old: old.text, New: now.text, numbers: [2]float64{old.number, now.number}}
	i, changed := slices.BinarySearchFunc(c.Changes, row, func(change Change, row int) int {
		return cmp.Or(int(change.Row)-row, int(change.Column)-column)
	})
	if changed {
		cell.Changed, cell.Difference, cell.Spread = true, known(c.Changes[i].Difference), known(c.Changes[i].Spread)
	}
	return cell
}

// Beyond reports whether the cell is known to have changed by more than its spread.
func (c Cell) Beyond() bool {
	return c.Difference != nil && c.Spread != nil && Change{Difference: *c.Difference, Spread: *c.Spread}.Beyond()
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func finiteOrNaN(v float64) float64 {
	if finite(v) {
		return v
	}
	return math.NaN()
}

func known(v float64) *float64 {
	if finite(v) {
		return new(v)
	}
	return nil
}
