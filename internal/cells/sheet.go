package cells

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/table"
)

// sheet is a table's cells, by the columns of a comparison.
type sheet struct {
	rows    int
	columns []values
}

// values is one column of one table. Its slices are nil if the table lacks it.
type values struct {
	texts []string
	// labels tell rows apart as text does: 2.1 and 2.10 are two items.
	labels []string
	// numbers has NaN for any other cell.
	numbers []float64
	numeric bool
}

// layOut finds the columns of both sides, and reads each table by them. The
// sheets of the old side come first.
func layOut(old, now []*table.Table) ([]Column, []sheet, error) {
	var columns []Column
	oldNames, newNames := sharedColumns(old), sharedColumns(now)
	for _, name := range newNames {
		column := Column{Name: name, State: Added}
		if i := indexOfName(oldNames, name, newNames); i >= 0 {
			// Closing the gap from the left is free while the columns keep their order.
			copy(oldNames[1:], oldNames[:i])
			column.State, oldNames = Same, oldNames[1:]
		}
		columns = append(columns, column)
	}
	for _, name := range oldNames {
		columns = append(columns, Column{Name: name, State: Removed})
	}

	sheets := make([]sheet, len(old)+len(now))
	for i, t := range slices.Concat(old, now) {
		absent := Removed
		if i < len(old) {
			absent = Added
		}
		sheets[i] = sheet{t.Len(), make([]values, len(columns))}
		for c, column := range columns {
			if column.State == absent {
				continue
			}
			var err error
			if sheets[i].columns[c], err = readColumn(t, column.Name); err != nil {
				return nil, nil, err
			}
		}
	}
	for c := range columns {
		columns[c].Numeric = !slices.ContainsFunc(sheets, func(s sheet) bool { return s.columns[c].texts != nil && !s.columns[c].numeric })
	}
	return columns, sheets, nil
}

// sharedColumns returns the names that every table has.
func sharedColumns(tables []*table.Table) []string {
	names := tables[0].Columns()
	for _, t := range tables[1:] {
		if has := t.Columns(); !slices.Equal(has, names) {
			names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(has, name) })
		}
	}
	return names
}

// indexOfName finds a name, or else a spelling in another letter case that is not taken.
func indexOfName(names []string, name string, taken []string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) && !slices.Contains(taken, other) })
}

func readColumn(t *table.Table, name string) (values, error) {
	texts, err := t.Texts(name)
	if err != nil {
		return values{}, err
	}
	labels, err := t.Identities(name)
	if err != nil {
		return values{}, err
	}
	if numbers, err := t.Numbers(name); err == nil && !slices.ContainsFunc(texts, isTruth) {
		return values{texts, labels, numbers, true}, nil
	}
	// One Inf or "< 0.001" must not keep the other cells from being numbers.
	numbers := make([]float64, len(texts))
	for row, text := range texts {
		numbers[row] = math.NaN()
		if text != "" && strings.IndexByte("+-.0123456789", text[0]) >= 0 && !strings.ContainsAny(text, "_xXiI") {
			if v, err := strconv.ParseFloat(text, 64); err == nil {
				numbers[row] = v
			}
		}
	}
	return values{texts, labels, numbers, false}, nil
}

func isTruth(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// exactLimit is where a float64 begins to drop the digits of a long identifier.
const exactLimit = 1 << 53

// identity is what a cell means as a value: 1.5 and 1.50 have the same.
type identity struct {
	number float64
	text   string
}

func (v values) identity(row int) identity {
	switch number, text := v.numbers[row], v.texts[row]; {
	case math.Abs(number) < exactLimit:
		return identity{number: number}
	case text == "" || text == "NA" || v.numeric && math.IsNaN(number):
		return identity{text: "NA"}
	case isTruth(text):
		return identity{text: strings.ToLower(text)}
	default:
		return identity{text: text}
	}
}
