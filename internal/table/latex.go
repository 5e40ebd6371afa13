package table

import (
	"bytes"
	"fmt"
	"strings"
)

// LaTeX returns the table rounded for reading, for the booktabs package: a bare
// tabular or, when there is a caption, a float with the given label.
func (o Output) LaTeX(label string) []byte {
	alignment := bytes.Repeat([]byte("l"), len(o.Columns))
	for column := range alignment {
		if o.isNumeric(column) {
			alignment[column] = 'r'
		}
	}
	var b bytes.Buffer
	b.WriteString("% Needs \\usepackage{booktabs}\n")
	if o.Caption != "" {
		fmt.Fprintf(&b, "\\begin{table}[htbp]\n\\centering\n\\caption{%s}\n\\label{%s}\n\\smallskip\n", EscapeLaTeX(o.Caption), label)
	}
	head, body := o.latexRows()
	fmt.Fprintf(&b, "\\begin{tabular}{%s}\n%s%s\\end{tabular}\n", alignment, head, body)
	if o.Caption != "" {
		b.WriteString("\\end{table}\n")
	}
	return b.Bytes()
}

// LongLaTeX returns the table in small type, to run over pages with its header on
// each. Its columns are as LaTeX declares them, and may use the array package.
func (o Output) LongLaTeX(label, columns string) []byte {
	head, body := o.latexRows()
	var b bytes.Buffer
	b.WriteString("% Needs \\usepackage{array,booktabs,longtable}\n")
	fmt.Fprintf(&b, "{\\footnotesize\\setlength{\\tabcolsep}{4pt}\n\\begin{longtable}{%s}\n", columns)
	fmt.Fprintf(&b, "\\caption{%s}\\label{%s} \\\\\n", EscapeLaTeX(o.Caption), label)
	fmt.Fprintf(&b, "%s\\endfirsthead\n%s\\endhead\n%s\\end{longtable}}\n", head, head, body)
	return b.Bytes()
}

// CutPower splits a number that Legible wrote as 2.1e-09 into its digits and
// its power of ten, in LaTeX's mathematics.
func CutPower(rounded string) (digits, power string, ok bool) {
	digits, exponent, ok := strings.Cut(rounded, "e-")
	return digits, `{}\times10^{-` + strings.TrimLeft(exponent, "0") + "}", ok
}

// latexRows returns the header and the other rows, each with its rules.
func (o Output) latexRows() (head, body string) {
	grid := o.grid(func(v Value) string {
		if v.isNumber && v.rounded != "" {
			if digits, power, ok := CutPower(v.rounded); ok {
				return "$" + digits + power + "$"
			}
			return "$" + v.rounded + "$" // for a true minus sign
		}
		return EscapeLaTeX(v.rounded)
	})
	lines := make([]string, len(grid))
	for i, row := range grid {
		lines[i] = strings.Join(row, " & ") + " \\\\\n"
	}
	return "\\toprule\n" + lines[0] + "\\midrule\n", strings.Join(lines[1:], "") + "\\bottomrule\n"
}
