package table

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wug/wug/internal/csvfile"
	"github.com/wug/wug/internal/problem"
)

// Output is a table that a stage writes. Each row has a value for each column.
type Output struct {
	Caption string // plain text; optional
	// Columns are the names of the columns. One that is repeated further right
	// gets a trailing underscore, so that a user's n does not hide a stage's.
	Columns []string
	Rows    [][]Value
}

// Value is a cell of an Output. The zero Value is an empty cell.
type Value struct {
	exact, rounded string
	isNumber       bool
}

// String returns the cell as it is rounded for reading.
func (v Value) String() string { return v.rounded }

// Text returns a cell of text.
func Text(s string) Value { return Value{exact: s, rounded: s} }

// Texts returns a cell of text for each label.
func Texts(labels []string) []Value {
	cells := make([]Value, len(labels))
	for i, label := range labels {
		cells[i] = Text(label)
	}
	return cells
}

// Count returns a cell that holds a whole number.
func Count(n int) Value {
	s := strconv.Itoa(n)
	return Value{exact: s, rounded: s, isNumber: true}
}

// Number returns a cell that is exact in CSV, and has the given decimal places
// elsewhere. NaN and infinities give an empty cell.
func Number(v float64, places int) Value {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return Value{isNumber: true}
	}
	return Value{
		exact:    csvfile.FormatNumber(v),
		rounded:  unsignZero(strconv.FormatFloat(v, 'f', places, 64)),
		isNumber: true,
	}
}

// Legible is like Number, but a number too small for those places keeps two
// significant digits, so that only zero reads as zero.
func Legible(v float64, places int) Value {
	const mostPlaces = 8
	cell := Number(v, places)
	if v == 0 || cell.rounded != Number(0, places).rounded {
		return cell
	}
	cell.rounded = strconv.FormatFloat(v, 'e', 1, 64)
	_, exponent, _ := strings.Cut(cell.rounded, "e")
	if power, _ := strconv.Atoi(exponent); 1-power <= mostPlaces { // reads what it wrote
		return Number(v, 1-power)
	}
	return cell
}

// UsualDigits is the default of the parameter digits.
const UsualDigits = 2

// Measure is Legible with the usual digits, and Number with any that a user chose.
func Measure(v float64, digits int) Value {
	if digits == UsualDigits {
		return Legible(v, digits)
	}
	return Number(v, digits)
}

// PValue is like Number, but reads "< 0.001" where rounding would hide it.
func PValue(p float64) Value {
	v := Number(p, 3)
	if p < 0.001 {
		v.rounded = "< 0.001"
	}
	return v
}

func unsignZero(s string) string {
	if strings.Trim(s, "-0.") == "" {
		return strings.TrimPrefix(s, "-")
	}
	return s
}

// CheckName returns an error unless name suits both a file and a LaTeX label.
func CheckName(name string) *problem.Error {
	if isPlainName(name) {
		return nil
	}
	return problem.Errorf("%q cannot be the name of a file", name).
		Hintf("use up to 100 letters, digits, and _ . or - after the first")
}

// FileWriter takes whole files, as a task does.
type FileWriter interface {
	WriteFile(name string, data []byte) error
}

// Write writes NAME.csv, NAME.md and NAME.tex.
func (o Output) Write(to FileWriter, name string) error {
	return errors.Join(
		to.WriteFile(name+".csv", o.CSV()),
		to.WriteFile(name+".md", o.Markdown()),
		to.WriteFile(name+".tex", o.LaTeX("tab:"+name)),
	)
}

// CSV returns the table unrounded, without its caption.
func (o Output) CSV() []byte {
	return csvfile.Format(o.grid(func(v Value) string { return v.exact }))
}

// grid returns the header and the rows, each cell in the given format.
func (o Output) grid(format func(Value) string) [][]string {
	names := slices.Clone(o.Columns)
	header := make([]string, len(names))
	for i := range slices.Backward(names) {
		for slices.Contains(names[i+1:], names[i]) {
			names[i] += "_"
		}
		header[i] = format(Text(names[i]))
	}
	grid := [][]string{header}
	for _, row := range o.Rows {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = format(v)
		}
		grid = append(grid, cells)
	}
	return grid
}

// isNumeric reports whether a column is to be aligned on the right.
func (o Output) isNumeric(column int) bool {
	return slices.ContainsFunc(o.Rows, func(row []Value) bool { return row[column].isNumber })
}

// oneLine replaces line breaks and other control characters by spaces.
func oneLine(s string) string {
	isBreak := func(r rune) bool { return r <= ' ' || r == 0x7f }
	if !strings.ContainsFunc(s, isBreak) {
		return s
	}
	return strings.Join(strings.FieldsFunc(s, isBreak), " ")
}

func isPlainName(name string) bool {
	const longest = 100
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_.-", r)
	}
	return name != "" && name[0] != '.' && name[0] != '-' && utf8.RuneCountInString(name) <= longest && !strings.ContainsFunc(name, isOdd)
}
