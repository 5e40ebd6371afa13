// Package macros is the built-in stage that turns the cells of tables into a
// LaTeX command.
package macros

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/pipeline/stage"
)

// mostCells leaves most of the room that TeX has for commands to the manuscript.
const mostCells = 50_000

// Stage returns the stage.
func Stage() *stage.Stage {
	return stage.New(stage.Definition[Params]{
		Name: "macros",
		Help: "Table cells as a LaTeX command, for a manuscript.\n\n" +
			"It writes macros.tex, whose one command takes a name and prints its value. An unknown name, or that of an empty cell, is a LaTeX error.",
		Run:   run,
		Brief: true,
	})
}

func run(_ context.Context, task *stage.Task[Params]) error {
	p, loader, defined := task.Params, table.NewLoader(task.In), &definitions{taken: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(p.Values)) {
		if err := defined.addValue(name, p.Values[name], loader); err != nil {
			return fmt.Errorf("value %s: %w", name, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Tables)) {
		if err := defined.addTable(name, p.Tables[name], loader); err != nil {
			return fmt.Errorf("table %s: %w", name, err)
		}
	}
	defined.noteUnsettable(task.Notef)
	return task.WriteFile("macros.tex", defined.file(p.Command))
}

// definitions are names, each with its LaTeX, which is "" for an empty cell.
type definitions struct {
	list  []definition
	taken map[string]bool
}

type definition struct{ name, latex string }

func (d *definitions) add(at problem.Place, name, latex string) error {
	if d.taken[name] {
		return at.Errorf("two cells would be called %s", name).Hintf("set by to the columns that tell the rows apart, or rename one")
	}
	d.taken[name], d.list = true, append(d.list, definition{name, latex})
	return nil
}

func (d *definitions) addValue(name string, v Value, loader *table.Loader) error {
	row, err := loader.Row(v.Source)
	if err != nil {
		return err
	}
	if form, ok := findAPAForm(v.Format); ok {
		tests, err := form.column(row, *cmp.Or(v.Digits, new(table.UsualDigits)))
		if err != nil {
			return err
		}
		return d.add(row.Place(0), name, tests[0])
	}
	cells, err := row.Cells(v.Column)
	if err != nil {
		return err
	}
	cell := cells[0]
	if !cell.IsNumber && !cell.IsMissing && (v.Digits != nil || v.Format == formatPercent) {
		return cell.Errorf("column %q holds %q, which is not a number", v.Column, cell.Text).Hintf("leave out digits and format to print it as text")
	}
	round := usualRounding(row, v.Column, cells, table.UsualDigits)
	if v.Digits != nil {
		round = toPlaces(*v.Digits)
	}
	switch {
	case v.Format == formatText, v.Digits == nil && v.Format != formatPercent && isPadded(cell):
		cell.IsNumber = false
	case v.Format == formatPercent:
		round = toPercent(v.Digits)
	}
	return d.add(cell.Place, name, cellLaTeX(cell, round))
}

func (d *definitions) addTable(name string, t Table, loader *table.Loader) error {
	data, err := loader.Load(t.Source)
	if err != nil {
		return err
	}
	if len(d.list)+data.Len()*len(data.Columns()) > mostCells {
		return problem.Errorf("there are more than %d cells to name", mostCells).Hintf("summarise the table first, or narrow it with where")
	}
	rows, by, err := rowNames(name, data, t.By)
	if err != nil {
		return err
	}
	names, columns, err := formatColumns(data, by, t.Digits)
	if err != nil {
		return err
	}
	for row, prefix := range rows {
		for i, column := range columns {
			if err := d.add(data.Place(row), prefix+"/"+typeable(names[i]), column[row]); err != nil {
				return err
			}
		}
	}
	return nil
}

// formatColumns returns the LaTeX of every cell, with a column more for each APA form that suits the table.
func formatColumns(data *table.Table, by []string, digits int) (names []string, columns [][]string, err error) {
	names = data.Columns()
	for _, name := range names {
		cells, err := data.Cells(name)
		if err != nil {
			return nil, nil, err
		}
		round, column := usualRounding(data, name, cells, digits), make([]string, len(cells))
		isLabel := !data.IsNumeric(name) && !slices.ContainsFunc(cells, isFraction) || slices.ContainsFunc(cells, isPadded) ||
			slices.ContainsFunc(by, func(label string) bool { return strings.EqualFold(label, name) })
		for row, cell := range cells {
			cell.IsNumber = cell.IsNumber && !isLabel
			column[row] = cellLaTeX(cell, round)
		}
		columns = append(columns, column)
	}
	for _, form := range apaForms {
		if form.suits(data) && !slices.Contains(names, form.name) {
			reports, err := form.column(data, digits)
			if err != nil {
				return nil, nil, err
			}
			names, columns = append(names, form.name), append(columns, reports)
		}
	}
	return names, columns, nil
}

// rowNames returns NAME/LABELS for each row, and the columns of those labels.
func rowNames(name string, data *table.Table, by []string) (rows, used []string, err error) {
	candidates := by
	if len(by) == 0 {
		candidates = data.Columns()
	}
	rows = slices.Repeat([]string{name}, data.Len())
	for _, column := range candidates {
		// A lone row keeps its first label, as it would have with others.
		if len(by) == 0 && areDistinct(rows) && (len(used) > 0 || data.IsNumeric(column)) {
			break
		}
		labels, err := data.Texts(column)
		if err != nil {
			return nil, nil, err
		}
		for row, label := range labels {
			rows[row] += "/" + typeable(label)
		}
		used = append(used, column)
	}
	return rows, used, nil
}

func areDistinct(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names)
}
