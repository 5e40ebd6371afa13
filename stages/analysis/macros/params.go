package macros

import (
	"maps"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/table"
)

// Params are the parameters of the stage.
type Params struct {
	Tables  map[string]Table `json:"tables,omitempty" help:"whole tables, by name: each cell becomes NAME/LABELS/COLUMN, and each t-test also NAME/LABELS/apa, with apa_adj and apa_effect where it has their columns"`
	Values  map[string]Value `json:"values,omitempty" help:"single cells, by name"`
	Command string           `json:"command" default:"result" help:"the LaTeX command that takes a name and prints its value"`
}

// Table declares a table all of whose cells get a name.
type Table struct {
	table.Source
	By     []string `json:"by,omitempty" help:"the columns whose labels name a row; by default the first ones, as many as tell the rows apart"`
	Digits int      `json:"digits" default:"2" min:"0" max:"15" help:"decimal places, except for t, df, p-values and columns of whole numbers; with 2, a number that would print as 0.00 gets more"`
}

// Value declares one named cell.
type Value struct {
	table.CellRef
	Digits *int   `json:"digits,omitempty" min:"0" max:"15" help:"decimal places; by default 2, more for a number that would print as 0.00, 0 for a whole number, or as in a table of t-tests"`
	Format string `json:"format" default:"number" enum:"number,percent,text,apa,apa_adj,apa_effect" help:"percent multiplies by 100, text prints the cell as written, apa prints the row's t, df and p, apa_adj has p_adj for p, and apa_effect prints its difference, interval and d; those three take no column"`
}

const (
	formatPercent = "percent"
	formatText    = "text"
)

// Validate checks the command and the names.
func (p Params) Validate() error {
	if len(p.Tables)+len(p.Values) == 0 {
		return problem.Errorf("there are no tables or values to write").Hintf("declare one, such as tables: {rt: {data: rt.csv}}")
	}
	if p.Command == "" || strings.ContainsFunc(p.Command, func(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') }) {
		return problem.Fieldf("command", "%q cannot be the name of a LaTeX command", p.Command).Hintf("use only the letters a to z, with no backslash")
	}
	if err := checkNames("tables", p.Tables); err != nil {
		return err
	}
	return checkNames("values", p.Values)
}

func checkNames[T any](field string, declared map[string]T) error {
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if typeable(name) != name {
			return problem.Fieldf(field, "%q cannot be typed as a name in LaTeX", name).Hintf("write %q", typeable(name))
		}
	}
	return nil
}

// Validate checks that the format has what it needs, and nothing that it would ignore.
func (v Value) Validate() error {
	form, isAPA := findAPAForm(v.Format)
	switch {
	case isAPA && v.Column != "":
		return problem.Fieldf("column", "format: %s takes no column", v.Format).Hintf("it reads the columns %s", strings.Join(form.columns, ", "))
	case !isAPA && v.Column == "":
		return problem.Errorf("the value does not say which column to take").Hintf("add column, or format: apa for a t-test")
	case v.Digits != nil && (isAPA && v.Format != apaEffect.name || v.Format == formatText):
		return problem.Fieldf("digits", "digits does not go with format: %s", v.Format)
	}
	return nil
}
