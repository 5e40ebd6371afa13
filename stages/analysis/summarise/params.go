package summarise

import (
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/stages/analysis"
)

// Params are the parameters of the stage.
type Params struct {
	Tables map[string]Table `json:"tables" required:"true" help:"the tables to write, by name: each gives NAME.csv, NAME.md and NAME.tex"`
}

// Table declares one table of summaries.
type Table struct {
	table.Source
	Y       []string `json:"y" required:"true" help:"the column of numbers to summarise, or several, which a column called variable then tells apart"`
	By      []string `json:"by,omitempty" help:"columns that split the rows into groups, each with its own summary"`
	Unit    []string `json:"unit,omitempty" help:"columns, such as seed or participant, within which rows are first reduced to one value, so that each unit counts once"`
	Reduce  string   `json:"reduce" default:"mean" enum:"mean,max,min,last" help:"how a unit's rows become one value"`
	Along   string   `json:"along,omitempty" help:"with reduce: last, the column of numbers, such as epoch, that is highest in the last row; by default the order of the file decides"`
	Level   float64  `json:"level" default:"0.95" min:"0.5" max:"0.9999" help:"the confidence level of the interval from low to high"`
	Order   []string `json:"order,omitempty" help:"values of by, in the order to show them; any others follow"`
	Digits  int      `json:"digits" default:"2" min:"0" max:"15" help:"decimal places in Markdown and LaTeX; with 2, a number that would print as 0.00 gets more"`
	Caption string   `json:"caption,omitempty" help:"the caption in the report, Markdown and LaTeX, as plain text"`
}

// Validate checks the names of the tables.
func (p Params) Validate() error {
	return analysis.CheckNames("tables", p.Tables, "{scores: {y: score, by: group}}")
}

// Validate finds the faults that show without the data.
func (t Table) Validate() error {
	switch {
	case len(t.Y) == 0:
		return problem.Fieldf("y", "y must name a column")
	case t.Reduce != "mean" && len(t.Unit) == 0:
		return problem.Fieldf("reduce", "reduce: %s needs a unit", t.Reduce).Hintf("add, for instance, unit: seed")
	case t.Along != "" && t.Reduce != "last":
		return problem.Fieldf("along", "along goes only with reduce: last")
	}
	roles := slices.Concat(t.Y, t.By, t.Unit)
	for i, name := range roles {
		if slices.ContainsFunc(roles[:i], func(other string) bool { return strings.EqualFold(other, name) }) {
			return problem.Errorf("column %q is named twice", name).Hintf("name it once, in y, by or unit")
		}
	}
	return nil
}
