package cells

import (
	"math"
	"slices"
	"strconv"

	"github.com/wug/wug/internal/stats"
	"github.com/wug/wug/internal/table"
)

// Tolerance lets two numbers count as the same if they differ by at most
// Absolute + Relative × |old|. The zero Tolerance asks for equal values.
type Tolerance struct{ Relative, Absolute float64 }

// Compare lays two tables over each other.
func Compare(old, now *table.Table, tolerance Tolerance) (*Comparison, error) {
	return CompareMeans([]*table.Table{old}, []*table.Table{now}, tolerance)
}

// CompareMeans compares two sets of replicates, such as a table for each seed;
// neither may be empty. A cell is the mean over the tables that have its row,
// and has a spread where each side has two or more.
func CompareMeans(old, now []*table.Table, tolerance Tolerance) (*Comparison, error) {
	l, err := newLayout(old, now)
	if err != nil {
		return nil, err
	}
	return l.compare(l.inferKeys(), tolerance), nil
}

// layout is the tables of both sides, read by the same columns.
type layout struct {
	columns []Column
	sheets  []sheet
	// olds is how many of the sheets, from the first, are the old side's.
	olds     int
	byColumn map[int]partition
}

func newLayout(old, now []*table.Table) (*layout, error) {
	columns, sheets, err := layOut(old, now)
	return &layout{columns, sheets, len(old), map[int]partition{}}, err
}

// place is a row of a sheet.
type place struct{ sheet, row int32 }

func (l *layout) compare(keys []int, tolerance Tolerance) *Comparison {
	for _, c := range keys {
		l.columns[c].Key = true
	}
	matched := l.match(keys)
	places := make([]struct{ old, now []place }, matched.count)
	var order []int32
	for n := range l.sheets {
		i := (n + l.olds) % len(l.sheets) // the new side sets the order
		for row, class := range matched.classes[i] {
			at := &places[class]
			if at.old == nil && at.now == nil {
				order = append(order, class)
			}
			if i < l.olds {
				at.old = append(at.old, place{int32(i), int32(row)})
			} else {
				at.now = append(at.now, place{int32(i), int32(row)})
			}
		}
	}
	comparison := &Comparison{Columns: l.columns, Rows: make([]Row, len(order))}
	for n, class := range order {
		comparison.Rows[n] = l.row(places[class].old, places[class].now, tolerance)
	}
	return comparison
}

func (l *layout) row(old, now []place, tolerance Tolerance) Row {
	row := Row{State: Same, Cells: make([]Cell, len(l.columns))}
	switch {
	case old == nil:
		row.State = Added
	case now == nil:
		row.State = Removed
	}
	for c, column := range l.columns {
		a, b := l.sample(c, old), l.sample(c, now)
		cell := &row.Cells[c]
		cell.Old, cell.New, cell.numbers = a.text, b.text, [2]float64{a.mean, b.mean}
		if old == nil || now == nil || column.State != Same || column.Key {
			continue
		}
		if spread := math.Sqrt((a.sd*a.sd + b.sd*b.sd) / 2); finite(spread) {
			cell.Spread = &spread
		}
		if tolerance.accepts(a, b) {
			continue
		}
		cell.Changed, row.State = true, Changed
		if difference := b.mean - a.mean; finite(difference) {
			cell.Difference = &difference
		}
	}
	return row
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// sample is one cell, over the replicates of a side.
type sample struct {
	text     string
	identity identity
	mean, sd float64
}

// varies stands for a text on which the replicates disagree.
const varies = "(varies)"

func (l *layout) sample(c int, places []place) sample {
	if len(places) == 0 || l.sheets[places[0].sheet].columns[c].texts == nil {
		return sample{mean: math.NaN(), sd: math.NaN()}
	}
	first, row := l.sheets[places[0].sheet].columns[c], int(places[0].row)
	s := sample{first.texts[row], first.identity(row), first.numbers[row], math.NaN()}
	if len(places) == 1 || l.columns[c].Key {
		return s
	}
	numbers, agree := make([]float64, 0, len(places)), true
	for _, at := range places {
		v := l.sheets[at.sheet].columns[c]
		agree = agree && v.identity(int(at.row)) == s.identity
		if number := v.numbers[at.row]; !math.IsNaN(number) {
			numbers = append(numbers, number)
		}
	}
	s.sd = stats.SD(numbers)
	switch {
	case agree:
	case len(numbers) == 0:
		s.text, s.identity = varies, identity{text: varies}
	default:
		s.mean = stats.Mean(numbers)
		s.text, s.identity = strconv.FormatFloat(s.mean, 'g', -1, 64), identity{number: s.mean}
	}
	return s
}

func (t Tolerance) accepts(old, now sample) bool {
	if old.identity == now.identity || old.mean == now.mean && table.SameValue(old.text, now.text) {
		return true
	}
	return t != Tolerance{} && math.Abs(now.mean-old.mean) <= t.Absolute+float64(t.Relative*math.Abs(old.mean))
}

// AddSpreads gives a spread to the cells that are means over replicates, from
// the same table made of each replicate alone. isMean tells which columns hold
// such cells. Rows that the keys do not identify get none.
func (c *Comparison) AddSpreads(old, now []*table.Table, isMean func(column string) bool) error {
	l, err := newLayout(old, now)
	if err != nil {
		return err
	}
	var keys []int
	for i, column := range c.Columns {
		if i >= len(l.columns) || l.columns[i].Name != column.Name {
			return nil
		}
		if column.Key {
			keys = append(keys, i)
		}
	}
	if !l.by(keys...).unique() {
		return nil
	}
	replicates := l.compare(keys, Tolerance{})
	byKey := map[string]Row{}
	for _, row := range replicates.Rows {
		byKey[replicates.Label(row)] = row
	}
	for _, row := range c.Rows {
		if replicate, ok := byKey[c.Label(row)]; ok && slices.Equal(c.Key(row), replicates.Key(replicate)) {
			for i, column := range c.Columns {
				if isMean(column.Name) {
					row.Cells[i].Spread = replicate.Cells[i].Spread
				}
			}
		}
	}
	return nil
}
