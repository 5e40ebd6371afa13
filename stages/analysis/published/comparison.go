package published

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/problem"
)

// number is a number as a paper prints it.
type number struct {
	value float64
	// places counts its decimals, trailing zeros too.
	places int
}

// UnmarshalText also takes the typographic minus of a number pasted from a PDF.
func (n *number) UnmarshalText(text []byte) error {
	plain := strings.ReplaceAll(string(text), "\u2212", "-")
	v, err := strconv.ParseFloat(plain, 64)
	if err != nil || strings.Trim(plain, "0123456789+-.eE") != "" || math.IsInf(v, 0) {
		return problem.Errorf("%q is not a plain number", text).Hintf("write it as 1234.5, with no unit or %% sign")
	}
	if strings.ContainsAny(plain, "eE") {
		plain = strconv.FormatFloat(v, 'f', -1, 64)
	}
	_, decimals, _ := strings.Cut(plain, ".")
	*n = number{v, len(decimals)}
	return nil
}

// within reports whether a and b are at most tolerance apart as decimals. As
// floats, 0.4 is further than 0.1 from 0.3.
func within(a, b, tolerance float64) bool {
	decimal := func(v float64) *big.Rat {
		r, _ := new(big.Rat).SetString(strconv.FormatFloat(v, 'g', -1, 64)) // v is finite
		return r
	}
	gap := new(big.Rat).Sub(decimal(a), decimal(b))
	return gap.Abs(gap).Cmp(decimal(tolerance)) <= 0
}

// comparison is a condition such as "p < 0.05" or "after >= before".
type comparison struct {
	sides    [2]side
	operator string
}

// side is a number, or else the name of a cell.
type side struct {
	text     string
	constant *number
}

const comparisonHint = "list comparisons of a column with a number or another column, by <, <=, > or >=, as in [after > before, p < 0.05]"

// UnmarshalText refuses a comparison whose outcome no result could change.
func (c *comparison) UnmarshalText(text []byte) error {
	plain := strings.NewReplacer("≤", "<=", "≥", ">=").Replace(string(text))
	parts := regexp.MustCompile(`^\s*([^<>=\s][^<>=]*?)\s*([<>]=?)\s*([^<>=\s][^<>=]*?)\s*$`).FindStringSubmatch(plain)
	if parts == nil {
		return problem.Errorf("%q is not one comparison", text).Hintf(comparisonHint)
	}
	*c = comparison{sides: [2]side{{text: parts[1]}, {text: parts[3]}}, operator: parts[2]}
	for i, s := range c.sides {
		var n number
		if err := n.UnmarshalText([]byte(s.text)); err == nil {
			c.sides[i].constant = &n
		} else if strings.Trim(s.text, "0123456789+-.,% ") == "" {
			return err
		}
	}
	if left, right := c.sides[0], c.sides[1]; left.text == right.text || left.constant != nil && right.constant != nil {
		return problem.Errorf("%q does not depend on any result", text).Hintf(comparisonHint)
	}
	return nil
}

func (c comparison) String() string {
	return c.sides[0].text + " " + c.operator + " " + c.sides[1].text
}

// holds takes the value of each cell, by its name.
func (c comparison) holds(cells map[string]float64) bool {
	left, right := c.sides[0].in(cells), c.sides[1].in(cells)
	switch c.operator {
	case "<":
		return left < right
	case "<=":
		return left <= right
	case ">":
		return left > right
	}
	return left >= right
}

func (s side) in(cells map[string]float64) float64 {
	if s.constant != nil {
		return s.constant.value
	}
	return cells[s.text]
}
