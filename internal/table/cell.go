package table

import (
	"cmp"
	"strconv"
	"strings"
)

// notation is how a file writes numbers. Its marks are those that may stand
// before decimals. Its sureMarks do so even in a number such as 1,234, where
// they could be setting off thousands.
type notation struct{ marks, sureMarks string }

// plain is the notation of comma-separated files, parameters and axes.
var plain = notation{marks: ".", sureMarks: "."}

func (n notation) number(text string) (float64, bool) {
	if digits, ok := strings.CutPrefix(text, "\u2212"); ok { // the typographic minus
		text = "-" + digits
	}
	mark := -1
	// ParseFloat alone would also take Inf, NaN, 1_0 and hexadecimal.
	for i := range len(text) {
		switch c := text[i]; {
		case c == '.' || c == ',':
			mark = i
		case (c < '0' || c > '9') && c != '-' && c != '+' && c != 'e' && c != 'E':
			return 0, false
		}
	}
	if mark >= 0 && n != plain {
		allowed := n.marks
		if couldBeThousands(text, mark) {
			allowed = n.sureMarks
		}
		if strings.IndexByte(allowed, text[mark]) < 0 {
			return 0, false
		}
		text = strings.Replace(text, ",", ".", 1)
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil
}

func couldBeThousands(text string, mark int) bool {
	whole, decimals := strings.TrimLeft(text[:mark], "+-"), text[mark+1:]
	return len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' &&
		len(decimals) == 3 && !strings.ContainsAny(decimals, "eE")
}

// inferNotation finds the decimal mark of a file that commas do not separate.
// The usual mark for its separator holds unless the numbers show otherwise.
func inferNotation(f *file, separator rune) notation {
	if separator == ',' {
		return plain
	}
	usual, other := ".", ","
	if separator == ';' {
		usual, other = other, usual
	}
	shows := func(mark string) bool {
		for i := range f.ends {
			text := f.cellAt(i)
			if !strings.Contains(text, mark) {
				continue
			}
			if _, ok := (notation{marks: mark}).number(text); ok {
				return true
			}
		}
		return false
	}
	if !shows(usual) && shows(other) {
		return notation{marks: ".,", sureMarks: other}
	}
	return notation{marks: ".,", sureMarks: usual}
}

func numberHint(text string) string {
	switch {
	case strings.HasSuffix(text, "%"):
		return "save percentages as plain numbers, without the % sign"
	case len(text) > 1 && strings.HasSuffix(text, "-"), strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")"):
		return "if this is a negative number, write its minus sign first, as in -4.25"
	case strings.ContainsAny(text, ".,' \u00a0\u202f") && strings.Trim(text, "0123456789+-.,' \u00a0\u202f") == "" && len(text) > 1:
		return "this could be a decimal comma or a thousands separator: save numbers as 1234.5, in a file separated by commas"
	}
	return "correct it, or leave the cell empty or write NA if the value is missing"
}

// isMissing is stricter than isMissingNumber, since "null" or "none" may well
// be the name of a condition.
func isMissing(text string) bool { return text == "" || text == "NA" }

func isMissingNumber(text string) bool {
	switch strings.ToLower(text) {
	case "", "na", "nan", "n/a", "#n/a", "<na>", "null":
		return true
	}
	return false
}

// truth returns "true" or "false" for their spellings in R, Python and Excel,
// and any other text as it is.
func truth(text string) string {
	switch text {
	case "TRUE", "True":
		return "true"
	case "FALSE", "False":
		return "false"
	}
	return text
}

// key is what a cell means as a value, by which labels are sorted.
type key struct {
	isText bool
	number float64
	text   string
}

func keyOf(text string) key { return plain.key(tidy(text)) }

func (n notation) key(text string) key {
	v, ok := n.number(text)
	switch {
	case isMissing(text):
		return key{isText: true}
	case !ok:
		return key{isText: true, text: truth(text)}
	case v >= 1<<53 && !strings.ContainsAny(text, ".,eE"):
		// Long identifiers differ in digits that a float64 drops.
		return key{number: v, text: text}
	}
	return key{number: v}
}

// compare puts numbers first, by value, and then texts.
func (k key) compare(other key) int {
	switch {
	case k.isText == other.isText:
		return cmp.Or(cmp.Compare(k.number, other.number), cmp.Compare(k.text, other.text))
	case k.isText:
		return 1
	}
	return -1
}

// SameValue reports whether two cells measure the same, as 1.5 and 1.50 do. For
// cells that name something, see Same.
func SameValue(a, b string) bool { return keyOf(a) == keyOf(b) }
