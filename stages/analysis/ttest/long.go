package ttest

import (
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/stats"
	"github.com/wug/wug/internal/table"
)

// contrast compares the levels of a column of long data with one of them.
type contrast struct {
	*tester
	values    []float64 // of Y, by row
	levels    []string
	reference int         // index into levels
	levelOf   table.Index // by row
	pairOf    table.Index // by row; nil for Welch's test
}

// compareLevels makes the table for long data.
func (a *tester) compareLevels(groups []table.Group) (table.Output, error) {
	output := table.Output{Caption: a.Caption, Columns: slices.Concat(a.By,
		[]string{a.Between, "reference", "mean", "reference_mean", "n", "reference_n", "t", "df", "p"})}
	c, err := newContrast(a)
	if err != nil {
		return output, err
	}
	for _, g := range groups {
		rows := c.levelOf.Partition(g.Rows)
		// A baseline that by sets apart, at a single level, would be in no test.
		if len(rows) == 1 && slices.Contains(g.Labels, "") {
			if err := g.RefuseBaselines(a.By...); err != nil {
				return output, err
			}
		}
		for level, label := range c.levels {
			if level == c.reference {
				continue
			}
			cells, err := c.compare(append(slices.Clip(g.Labels), label), rows[level], rows[c.reference])
			if err != nil {
				return output, err
			}
			output.Rows = append(output.Rows, cells)
		}
	}
	return output, nil
}

func newContrast(a *tester) (*contrast, error) {
	groups, err := a.data.GroupInOrder(a.Order, a.Between)
	if err != nil {
		return nil, err
	}
	c := &contrast{tester: a, levelOf: a.data.IndexOf(groups)}
	for _, g := range groups {
		c.levels = append(c.levels, g.Labels[0])
	}
	if len(c.levels) < 2 {
		return nil, problem.Errorf("between: every row has %q in column %q, so there is nothing to compare", c.levels[0], a.Between).
			Hintf("check where or, if %s is an axis, gather it", a.Between)
	}
	if a.Reference != "" {
		if c.reference = table.FindLabel(c.levels, a.Reference); c.reference < 0 {
			return nil, problem.Errorf("reference: no row has %q in column %q", a.Reference, a.Between).Suggest(a.Reference, c.levels)
		}
	}
	if c.values, err = a.data.Numbers(a.Y); err != nil || len(a.ID) == 0 {
		return c, err
	}
	// In the row for all groups, an id has a pair in each group, unless its rows
	// are averaged over the groups.
	within := a.By
	if len(a.Unit) > 0 {
		within = a.Unit
	}
	c.pairOf, err = a.data.IndexBy(slices.Concat(within, a.ID)...)
	return c, err
}

// compare returns the cells of one test, of the rows of a level against those
// of the reference.
func (c *contrast) compare(labels []string, rows, referenceRows []int) ([]table.Value, error) {
	var x, y []float64
	var outcome []table.Value
	if c.pairOf == nil {
		x, y = c.sample(c.values, rows), c.sample(c.values, referenceRows)
		outcome = c.outcome(stats.Welch(x, y), 1, labels)
	} else {
		var err error
		if x, y, err = c.pairs(labels, rows, referenceRows); err != nil {
			return nil, err
		}
		outcome = c.outcome(stats.Paired(x, y), 0, labels)
	}
	return slices.Concat(table.Texts(labels), []table.Value{table.Text(c.levels[c.reference])},
		c.means(x, y), []table.Value{table.Count(len(x)), table.Count(len(y))}, outcome), nil
}

// pairs matches rows with referenceRows by id, and returns the two samples.
func (c *contrast) pairs(labels []string, rows, referenceRows []int) (x, y []float64, err error) {
	left, right := c.pairOf.Split(rows), c.pairOf.Split(referenceRows)
	var pairRows []int // one row of each pair, to tell its unit
	unmatched := len(rows) + len(referenceRows)
	for _, l := range left {
		pair := c.pairOf[l[0]]
		for len(right) > 0 && c.pairOf[right[0][0]] < pair {
			right = right[1:]
		}
		if len(right) == 0 || c.pairOf[right[0][0]] != pair {
			continue
		}
		r := right[0]
		for _, side := range [][]int{l, r} {
			if len(side) > 1 && c.unitOf == nil {
				return nil, nil, c.repeated(side)
			}
		}
		x, y = append(x, stats.Mean(table.Pick(c.values, l))), append(y, stats.Mean(table.Pick(c.values, r)))
		pairRows = append(pairRows, l[0])
		unmatched -= len(l) + len(r)
	}
	if len(x) == 0 && len(rows) > 0 && len(referenceRows) > 0 {
		return nil, nil, c.data.Place(rows[0]).Errorf("%s is left with no value: no row has a partner in %s with the same %s",
			strings.Join(labels, ", "), c.levels[c.reference], strings.Join(c.ID, " and ")).
			Hintf("spell each id alike in both levels or, if they hold different subjects, leave out id")
	}
	x, y = c.unitOf.Reduce(x, pairRows, stats.Mean), c.unitOf.Reduce(y, pairRows, stats.Mean)
	if unmatched > 0 {
		units := len(x)
		if c.unitOf != nil {
			units = len(c.unitOf.Split(slices.Concat(rows, referenceRows)))
		}
		c.notef("%s: left out %d of %d rows, for want of a partner with the same %s%s",
			strings.Join(labels, ", "), unmatched, len(rows)+len(referenceRows), strings.Join(c.ID, " and "), table.LostUnits(units-len(x), units))
	}
	return x, y, nil
}

func (c *contrast) repeated(rows []int) error {
	return c.data.Place(rows[1]).Errorf("this row has the same %s and %s as %s, so it cannot be paired",
		strings.Join(c.ID, ", "), c.Between, c.data.Place(rows[0])).
		Hintf("add unit: [%s] to average such rows, or add to id a column that tells them apart", strings.Join(c.ID, ", "))
}
