package table

import (
	"slices"
	"strings"
)

// Same reports whether two texts are one label. Labels are text, so 2.1 and 2.10
// are two, as are 07 and 7. But 7.0 is 7, and TRUE is true.
func Same(a, b string) bool { return identity(tidy(a)) == identity(tidy(b)) }

// identity returns the spelling that all spellings of one label share. Beside a
// single missing value, pandas writes every 7 of a column as 7.0.
func identity(label string) string {
	if isMissing(label) {
		return ""
	}
	if whole, ok := strings.CutSuffix(label, ".0"); ok && isPlainInteger(whole) {
		return whole
	}
	return truth(label)
}

// isPlainInteger holds for a whole number as programs print it, with no leading zero.
func isPlainInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return digits == "0" || digits != "" && digits[0] != '0' && strings.Trim(digits, "0123456789") == ""
}

// FindLabel returns the index of a label, or else of the Same one in another
// spelling, or else -1.
func FindLabel(labels []string, label string) int {
	if i := slices.Index(labels, label); i >= 0 {
		return i
	}
	return slices.IndexFunc(labels, func(other string) bool { return Same(other, label) })
}

// label returns a cell as Group.Labels has it.
func (c column) label(row int) string {
	text, n := c.cell(row)
	if isMissing(text) {
		return ""
	}
	if strings.Contains(text, ",") {
		if _, isNumber := n.number(text); isNumber {
			return strings.Replace(text, ",", ".", 1)
		}
	}
	return text
}

// identities returns a function that gives two rows the same text if they have
// one label, and "" to those that have none.
func (c column) identities(numeric bool) func(row int) string {
	return func(row int) string {
		switch label := c.label(row); {
		case numeric && isMissingNumber(label):
			return ""
		case c.isAxis(row): // no program respelt it, so 1 and 1.0 are two tasks
			return label
		default:
			return identity(label)
		}
	}
}

// Identities returns a text for each row, which is equal for the rows that
// GroupBy puts together.
func (t *Table) Identities(name string) ([]string, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	identities, of := make([]string, t.Len()), c.identities(c.isNumeric())
	for row := range identities {
		identities[row] = of(row)
	}
	return identities, nil
}
