package ttest

import (
	"iter"
	"maps"
	"slices"

	"github.com/wug/wug/internal/stats"
	"github.com/wug/wug/internal/table"
)

// compareColumns makes the table that sets a column against another, or against a number.
func (a *tester) compareColumns(groups []group) (table.Output, error) {
	by := a.By
	if len(by) == 0 {
		by, groups[0].Labels = []string{"group"}, []string{allLabel}
	}
	var columns [][]float64
	for _, name := range a.numbers() {
		column, err := a.data.Numbers(name)
		if err != nil {
			return table.Output{}, err
		}
		columns = append(columns, column)
	}
	var lines []line
	for _, g := range groups {
		x := a.sample(columns[0], g)
		first := stats.Describe(x.values)
		var cells []table.Value
		var test stats.Test
		if a.isWide() {
			y := a.sample(columns[1], g)
			second := stats.Describe(y.values)
			cells, test = a.means(first.Mean, second.Mean), stats.PairedBy(first, second, x.minus(y))
		} else {
			cells, test = append(a.means(first.Mean, *a.Against), table.Count(first.N)), stats.OneSample(first, *a.Against)
		}
		lines = append(lines, a.newLine(g, g.Labels, cells, test))
	}
	if a.isWide() {
		return a.output(slices.Concat(by, a.Paired), lines), nil
	}
	return a.output(slices.Concat(by, []string{"mean", "against", "n"}), lines), nil
}

// sample is some rows of a column, which are read in place since they may be millions.
type sample struct {
	column []float64
	rows   iter.Seq[int]
}

// sample returns what a test sees of a group: its rows, or else the mean of each of its units.
func (a *tester) sample(column []float64, g group) sample {
	rows := slices.Values(g.Rows)
	if g.isWhole {
		rows = upTo(len(column))
	}
	if a.unitOf == nil {
		return sample{column, rows}
	}
	byUnit := map[int]*stats.RunningMean{}
	for row := range rows {
		mean := byUnit[a.unitOf[row]]
		if mean == nil {
			mean = new(stats.RunningMean)
			byUnit[a.unitOf[row]] = mean
		}
		mean.Add(column[row])
	}
	var means []float64
	for _, unit := range slices.Sorted(maps.Keys(byUnit)) {
		means = append(means, byUnit[unit].Mean())
	}
	return sample{means, upTo(len(means))}
}

func (s sample) values(yield func(float64) bool) {
	s.rows(func(row int) bool { return yield(s.column[row]) })
}

// minus takes a sample of the same rows.
func (s sample) minus(other sample) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		s.rows(func(row int) bool { return yield(s.column[row] - other.column[row]) })
	}
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}
