// Package ttest is the built-in stage that writes tables of t-tests on tidy
// data.
package ttest

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/wug/wug/internal/stats"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/analysis"
)

// Stage returns the stage.
func Stage() *stage.Stage {
	return stage.New(stage.Definition[Params]{
		Name: "ttest",
		Help: "Paired and Welch t-tests on tidy CSV files.\n\n" +
			"Each entry of tables gives NAME.csv, and NAME.md and NAME.tex rounded for reading. " +
			"Tests are two-sided, and p-values are not corrected for multiple comparisons.",
		Run:    run,
		Brief:  true,
		IsMean: isMean,
		IsP:    func(column string) bool { return column == "p" },
	})
}

// isMean goes by exclusion, since the columns of means are named after the
// user's data. A column gains an underscore where a name is repeated.
func isMean(column string) bool {
	return !slices.Contains([]string{"t", "df", "p", "n", "reference_n"}, strings.TrimRight(column, "_"))
}

func run(ctx context.Context, task *stage.Task[Params]) error {
	return analysis.WriteEach(ctx, task.IO, task.Params.Tables, analyse)
}

// allLabel is the label of the row for all groups together.
const allLabel = "all"

// tester makes one table.
type tester struct {
	Table
	notef table.Notef

	data   *table.Table // the rows that lack no value
	unitOf table.Index  // by row; nil when there is no unit
}

func analyse(t Table, loader *table.Loader, notef table.Notef) (table.Output, error) {
	a := &tester{Table: t, notef: notef}
	if err := a.load(loader); err != nil {
		return table.Output{}, err
	}
	groups, err := a.groups()
	if err != nil {
		return table.Output{}, err
	}
	if a.isWide() {
		return a.compareColumns(groups)
	}
	return a.compareLevels(groups)
}

func (a *tester) load(loader *table.Loader) (err error) {
	if a.data, err = loader.LoadComplete(a.Source, a.roles(), a.notef); err != nil {
		return err
	}
	if a.unitOf, err = a.data.IndexBy(a.Unit...); err != nil {
		return err
	}
	order := slices.DeleteFunc(slices.Clone(a.Order), func(value string) bool { return value == allLabel })
	return a.data.NoteUnusedOrder(order, a.roles().Groups, a.notef)
}

// groups returns the sets of rows to test, in the order of the table.
func (a *tester) groups() ([]table.Group, error) {
	groups, err := a.data.GroupInOrder(a.Order, a.By...)
	if err != nil || len(a.By) == 0 || !a.All {
		return groups, err
	}
	labels := slices.Repeat([]string{allLabel}, len(a.By))
	for _, g := range groups {
		if slices.Equal(g.Labels, labels) {
			return nil, g.Place(0).Errorf("a group is called %q, as is the row for all groups together", allLabel).
				Hintf("set all: false, or leave that group out with where")
		}
	}
	whole, err := a.data.GroupBy()
	if err != nil {
		return nil, err
	}
	whole[0].Labels = labels
	return append(groups, whole[0]), nil
}

// outcome returns the cells t, df and p, and tells the user why they are empty
// if they are.
func (a *tester) outcome(test stats.Test, dfPlaces int, labels []string) []table.Value {
	if math.IsNaN(test.T) {
		a.notef("%s has no t or p: its values are too few or do not vary", strings.Join(labels, ", "))
	}
	return []table.Value{table.Number(test.T, 2), table.Number(test.DF, dfPlaces), table.PValue(test.P)}
}

// compareColumns makes the table for wide data.
func (a *tester) compareColumns(groups []table.Group) (table.Output, error) {
	by := a.By
	if len(by) == 0 {
		by, groups[0].Labels = []string{"group"}, []string{allLabel}
	}
	output := table.Output{Caption: a.Caption, Columns: slices.Concat(by, a.Paired, []string{"t", "df", "p"})}
	first, err := a.data.Numbers(a.Paired[0])
	if err != nil {
		return output, err
	}
	second, err := a.data.Numbers(a.Paired[1])
	if err != nil {
		return output, err
	}
	for _, g := range groups {
		x, y := a.sample(first, g.Rows), a.sample(second, g.Rows)
		output.Rows = append(output.Rows, slices.Concat(
			table.Texts(g.Labels), a.means(x, y), a.outcome(stats.Paired(x, y), 0, g.Labels)))
	}
	return output, nil
}

func (a *tester) means(x, y []float64) []table.Value {
	return []table.Value{table.Measure(stats.Mean(x), a.Digits), table.Measure(stats.Mean(y), a.Digits)}
}

// sample returns what a test sees of some rows of a column.
func (a *tester) sample(column []float64, rows []int) []float64 {
	return a.unitOf.Reduce(table.Pick(column, rows), rows, stats.Mean)
}
