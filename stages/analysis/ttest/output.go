package ttest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wug/wug/internal/stats"
	"github.com/wug/wug/internal/table"
)

// confidence is the level of the interval from low to high.
const confidence = 0.95

// adjustments are the values of adjust.
var adjustments = map[string]struct {
	apply func([]float64) []float64
	name  string
}{
	"holm": {stats.Holm, "Holm's method"},
	"fdr":  {stats.FDR, "Benjamini and Hochberg's false discovery rate"},
}

// line is one test, with the cells that come before its t.
type line struct {
	cells []table.Value
	stats.Test
	// pools marks a test of all groups together, which repeats the data of the others.
	pools bool
}

// newLine tells the user why a test is empty, if it is.
func (a *tester) newLine(g group, labels []string, cells []table.Value, test stats.Test) line {
	if math.IsNaN(test.T) {
		a.notef("%s has no t or p: its values are too few or do not vary", strings.Join(labels, ", "))
	}
	return line{append(table.Texts(labels), cells...), test, g.isWhole && len(a.By) > 0}
}

func (t Table) means(x, y float64) []table.Value {
	return []table.Value{table.Measure(x, t.Digits), table.Measure(y, t.Digits)}
}

// output makes the table. columns name the cells that the lines have already.
func (t Table) output(columns []string, lines []line) table.Output {
	o := table.Output{Caption: t.Caption, Columns: slices.Concat(columns, []string{"t", "df", "p"})}
	dfPlaces := 0
	if t.isWelch() {
		dfPlaces = 1
	}
	family := make([]float64, len(lines))
	for i, l := range lines {
		o.Rows = append(o.Rows, append(l.cells, table.Number(l.T, 2), table.Number(l.DF, dfPlaces), table.PValue(l.P)))
		if family[i] = l.P; l.pools {
			family[i] = math.NaN()
		}
	}
	if t.Adjust != "" {
		o.Columns = append(o.Columns, "p_adj")
		for i, p := range adjustments[t.Adjust].apply(family) {
			o.Rows[i] = append(o.Rows[i], table.PValue(p))
		}
	}
	if t.Effect {
		o.Columns = append(o.Columns, "difference", "low", "high", "d")
		for i, l := range lines {
			low, high := l.Interval(confidence)
			o.Rows[i] = append(o.Rows[i], table.Measure(l.Difference, t.Digits), table.Measure(low, t.Digits), table.Measure(high, t.Digits), table.Number(l.D, 2))
		}
	}
	return o
}

// explain tells a reader which test the table holds, and what its columns are.
func (t Table) explain() string {
	var text string
	d := "d is d_z, the difference over the standard deviation of the pairs' differences."
	switch {
	case t.isWide():
		text = fmt.Sprintf("Two-sided paired t-test of %s minus %s.", t.Paired[0], t.Paired[1])
	case t.Against != nil:
		text = fmt.Sprintf("Two-sided one-sample t-test of %s against %v.", t.Y, *t.Against)
		d = "d is Cohen's, the difference over the standard deviation."
	case t.isWelch():
		text = fmt.Sprintf("Two-sided Welch t-test of %s, each %s minus the reference, as independent samples.", t.Y, t.Between)
		d = "d is Cohen's, the difference over the pooled standard deviation."
	default:
		text = fmt.Sprintf("Two-sided paired t-test of %s, each %s minus the reference, matched by %s.", t.Y, t.Between, strings.Join(t.ID, " and "))
	}
	if len(t.Unit) > 0 {
		text += fmt.Sprintf(" Each %s counts once, with its mean.", strings.Join(t.Unit, " and "))
	}
	if t.Adjust != "" {
		text += " p_adj is corrected over the table's tests by " + adjustments[t.Adjust].name
		if t.All && len(t.By) > 0 {
			text += ", leaving out those of all groups together"
		}
		text += "."
	}
	if t.Effect {
		text += fmt.Sprintf(" The columns low and high bound the %v%% confidence interval of the difference, and %s", 100*confidence, d)
	}
	return text
}
