package table

import (
	"cmp"
	"iter"
	"slices"

	"github.com/wug/wug/internal/csvfile"
)

// levels is the distinct values of a column, in order.
type levels struct {
	labels []string
	ofRow  []int32 // index into labels
}

func (t *Table) levelsOf(names []string) ([]levels, error) {
	columns := make([]levels, len(names))
	for i, name := range names {
		c, err := t.column(name)
		if err != nil {
			return nil, err
		}
		columns[i] = c.levels()
	}
	return columns, nil
}

// levels ascend in a column of numbers, and are otherwise in order of appearance.
func (c column) levels() levels {
	numeric := c.isNumeric()
	identityOf := c.identities(numeric)
	ofRow, firstRows := classify(c.table.Len(), identityOf)
	l := levels{make([]string, len(firstRows)), ofRow}
	for level, row := range firstRows {
		if identityOf(int(row)) != "" {
			l.labels[level] = c.label(int(row))
		}
	}
	if numeric {
		l.ascend()
	}
	return l
}

// ascend sorts levels that are numbers, and ends them with the missing value.
func (l *levels) ascend() {
	keys, ascending := make([]csvfile.Key, len(l.labels)), make([]int32, len(l.labels))
	for level, label := range l.labels {
		keys[level], ascending[level] = csvfile.Plain.Key(label), int32(level)
	}
	slices.SortFunc(ascending, func(a, b int32) int {
		return cmp.Or(keys[a].Compare(keys[b]), cmp.Compare(l.labels[a], l.labels[b]))
	})
	labels, rank := make([]string, len(keys)), make([]int32, len(keys))
	for i, level := range ascending {
		labels[i], rank[level] = l.labels[level], int32(i)
	}
	for row, level := range l.ofRow {
		l.ofRow[row] = rank[level]
	}
	l.labels = labels
}

// runs yields the rows of each group that the columns make of n rows, in the
// order of GroupBy. A radix sort keeps this linear however many groups there are.
func runs(n int, columns []levels) iter.Seq[[]int] {
	var rows []int
	if len(columns) == 0 {
		rows = make([]int, n)
		for row := range rows {
			rows[row] = row
		}
		return slices.Values([][]int{rows})
	}
	for _, c := range slices.Backward(columns) {
		rows = c.sorted(rows)
	}
	return chunks(rows, func(a, b int) bool {
		return !slices.ContainsFunc(columns, func(c levels) bool { return c.ofRow[a] != c.ofRow[b] })
	})
}

// sorted returns all the rows by level, and within one as they were.
// Nil stands for the order of the table.
func (l levels) sorted(rows []int) []int {
	next := make([]int, len(l.labels)+1)
	for _, level := range l.ofRow {
		next[level+1]++
	}
	for level := range l.labels {
		next[level+1] += next[level]
	}
	sorted := make([]int, len(l.ofRow))
	for row := range sorted {
		if rows != nil {
			row = rows[row]
		}
		level := l.ofRow[row]
		sorted[next[level]] = row
		next[level]++
	}
	return sorted
}

// chunks cuts a list between each two neighbours that do not go together.
func chunks(list []int, together func(a, b int) bool) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		start := 0
		for end := 1; end <= len(list); end++ {
			if end < len(list) && together(list[end-1], list[end]) {
				continue
			}
			if !yield(list[start:end:end]) {
				return
			}
			start = end
		}
	}
}
