package macros

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wug/wug/internal/table"
)

// apaForm is a way to report a row of t-tests, by the APA's Publication Manual
// (7th edition, sections 6.36 and 6.43 to 6.45).
type apaForm struct {
	// name is that of the format, and of the column that a table gains.
	name    string
	columns []string
	// latex takes a row's values, in the order of columns.
	latex func(values []float64, digits int) string
}

var (
	apaTest   = apaForm{"apa", []string{"t", "df", "p"}, testLaTeX("p")}
	apaEffect = apaForm{"apa_effect", []string{"difference", "low", "high", "d", "t", "df"}, effectLaTeX}
	apaForms  = []apaForm{apaTest, {"apa_adj", []string{"t", "df", "p_adj"}, testLaTeX(`p_{\mathrm{adj}}`)}, apaEffect}
)

func findAPAForm(name string) (apaForm, bool) {
	for _, form := range apaForms {
		if form.name == name {
			return form, true
		}
	}
	return apaForm{}, false
}

func (f apaForm) suits(data *table.Table) bool {
	return !slices.ContainsFunc(f.columns, func(name string) bool { return !data.IsNumeric(name) })
}

// column reports each row, or gives "" for one that lacks a value.
func (f apaForm) column(data *table.Table, digits int) ([]string, error) {
	rows := make([][]float64, data.Len())
	for _, name := range f.columns {
		values, err := data.Numbers(name)
		if err != nil {
			return nil, err
		}
		for row, v := range values {
			rows[row] = append(rows[row], v)
		}
	}
	reports := make([]string, len(rows))
	for row, values := range rows {
		if !slices.ContainsFunc(values, math.IsNaN) {
			reports[row] = `\wugText{` + f.latex(values, digits) + "}"
		}
	}
	return reports, nil
}

func testLaTeX(symbol string) func([]float64, int) string {
	return func(v []float64, _ int) string {
		t, df, p := v[0], v[1], v[2]
		return fmt.Sprintf(`\ensuremath{t}(%s)~=~%s, \ensuremath{%s}~%s`, roundDF(df), numberLaTeX(toPlaces(2)(t)), symbol, apaP(p))
	}
}

// effectLaTeX puts the interval next to the difference, so that it is not taken for that of d.
func effectLaTeX(v []float64, digits int) string {
	difference, low, high, d, t, df := v[0], v[1], v[2], v[3], v[4], v[5]
	measure := func(v float64) string { return numberLaTeX(table.Measure(v, digits).String()) }
	return fmt.Sprintf(`\ensuremath{M_{\mathrm{diff}}}~=~%s, 95\%%~CI~[%s,~%s], \ensuremath{%s}~=~%s`,
		measure(difference), measure(low), measure(high), effectSymbol(d, t, df), numberLaTeX(toPlaces(2)(d)))
}

// effectSymbol tells d_z by its definition, t over the root of n, since a table does
// not say which test it holds. The d of one sample, which is the same quantity, is called so too.
func effectSymbol(d, t, df float64) string {
	if math.Abs(float64(d*math.Sqrt(df+1))-t) < float64(1e-12*math.Abs(t)) {
		return "d_z"
	}
	return "d"
}

func apaP(p float64) string {
	switch rounded := toPlaces(3)(p); {
	case p < 0.001:
		return `\ensuremath{<}~.001`
	case rounded == "1.000":
		return `\ensuremath{>}~.999`
	default:
		return "=~" + strings.TrimPrefix(rounded, "0")
	}
}
