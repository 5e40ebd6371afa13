package macros

import (
	"math"
	"slices"
	"strings"

	"github.com/wug/wug/internal/table"
)

// rounding writes a number for reading, as plain text.
type rounding func(float64) string

func toPlaces(places int) rounding {
	return func(v float64) string { return table.Number(v, places).String() }
}

func toPercent(digits *int) rounding {
	if digits == nil {
		return func(v float64) string { return table.Legible(100*v, 0).String() + "%" }
	}
	return func(v float64) string { return toPlaces(*digits)(100*v) + "%" }
}

func roundP(p float64) string { return table.PValue(p).String() }

// roundDF gives Welch's fractional degrees of freedom one place, as their table does.
func roundDF(df float64) string {
	if df == math.Trunc(df) {
		return toPlaces(0)(df)
	}
	return toPlaces(1)(df)
}

// usualRounding rounds a column of t-tests as the stage that writes them does,
// so that a manuscript's text agrees with its tables.
func usualRounding(data *table.Table, column string, cells []table.Cell, digits int) rounding {
	switch column = strings.ToLower(column); {
	case table.HoldsP(column) && !slices.ContainsFunc(cells, func(c table.Cell) bool { return c.Number < 0 || c.Number > 1 }):
		return roundP
	case column == "t" && apaTest.suits(data), column == "d" && apaEffect.suits(data):
		return toPlaces(2)
	case column == "df":
		return roundDF
	case !slices.ContainsFunc(cells, isFraction):
		return toPlaces(0)
	}
	return func(v float64) string { return table.Measure(v, digits).String() }
}

func isFraction(c table.Cell) bool { return c.Number != math.Trunc(c.Number) }

// isPadded finds an identifier such as 007, which is no amount.
func isPadded(c table.Cell) bool {
	return len(c.Text) > 1 && c.Text[0] == '0' && strings.Trim(c.Text, "0123456789") == ""
}

// cellLaTeX returns "" for an empty cell.
func cellLaTeX(cell table.Cell, round rounding) string {
	const exactBelow = 1 << 53 // a float64 drops the last digits of a longer identifier
	switch {
	case cell.IsMissing:
		return ""
	case !cell.IsNumber || math.Abs(cell.Number) >= exactBelow:
		return `\wugText{` + table.EscapeLaTeX(cell.Text) + `}`
	}
	return "{" + numberLaTeX(round(cell.Number)) + "}"
}

// numberLaTeX leaves the digits out of math mode, so that they take the font around them.
func numberLaTeX(rounded string) string {
	number := strings.TrimSuffix(rounded, "%")
	if digits, power, ok := table.CutPower(number); ok {
		return numberLaTeX(digits) + `\ensuremath{` + power + `}` + numberLaTeX(rounded[len(number):])
	}
	return strings.NewReplacer("-", `\ensuremath{-}`, "< ", `\ensuremath{<}\,`, "%", `\%`).Replace(rounded)
}
