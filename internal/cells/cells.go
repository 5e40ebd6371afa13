// Package cells compares two tables cell by cell. Rows are matched by their key
// columns, which it infers, and never by their numbers unless there is no key.
package cells

import "math"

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
	Rows    []Row
}

// Column is a column of either table. Its State is Same, Added or Removed.
type Column struct {
	Name  string
	State State
	// Key marks the columns by which rows were matched.
	Key     bool
	Numeric bool
}

// Row is a row of either table, with a cell for each of the comparison's columns.
type Row struct {
	State State
	Cells []Cell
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
	// Spread is the standard deviation from seed to seed, where it is known.
	Spread *float64 `json:"spread,omitempty"`

	numbers [2]float64
}

// Numbers returns the old and the new value, with NaN for one that is no number.
func (c Cell) Numbers() (old, now float64) { return c.numbers[0], c.numbers[1] }

// Beyond reports whether the cell is known to have changed by more than its spread.
func (c Cell) Beyond() bool {
	return c.Difference != nil && c.Spread != nil && math.Abs(*c.Difference) > *c.Spread
}
