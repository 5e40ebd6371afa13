package table

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wug/wug/internal/testenv"
)

func TestFormats(t *testing.T) {
	output := Output{Caption: "50% of *all*", Columns: []string{"p", "mean_rt", "p"}, Rows: [][]Value{
		{Text("a|b,\nc"), Number(-0.001, 2), PValue(1.5e-200)},
		{Text("<é>"), Number(math.NaN(), 2), PValue(0.04321)},
	}}
	check(t, string(output.CSV()), "p_,mean_rt,p\n\"a|b,\nc\",-0.001,1.5e-200\n<é>,,0.04321\n")
	check(t, string(output.Markdown()), `Table: 50% of \*all\*

| p\_     | mean\_rt |       p |
| ------- | -------: | ------: |
| a\|b, c |     0.00 | < 0.001 |
| \<é\>   |          |   0.043 |
`)
}

func TestOnlyZeroReadsAsZero(t *testing.T) {
	for v, want := range map[float64]string{
		0: "0.00", 12.345678: "12.35", 0.01: "0.01", 0.000999: "0.0010", 0.006: "0.01", -0.00023: "-0.00023", 1e-7: "0.00000010", 2.14e-12: "2.1e-12",
	} {
		check(t, Measure(v, UsualDigits).String(), want)
	}
	check(t, Measure(0.00023, 3).String(), "0.000")
	check(t, Measure(math.NaN(), UsualDigits).String(), "")
}

func TestLabelsStayTextInLaTeX(t *testing.T) {
	pdflatex, pdftotext := testenv.Need(t, "pdflatex"), testenv.Need(t, "pdftotext")
	labels := []string{`50% & #1 $5 {a}`, `x<y>z "q" a|b`, `[1] first`, `*star`, `\input{none}`, `a--b`}
	// The default fonts compose these, so a PDF does not give them back as typed.
	drawn := []string{`snake_case ~ ^ !` + "`", "α ≤ Δ − é ± µ °", "two\n\nlines"}
	output := Output{Caption: labels[0] + " " + drawn[0], Columns: []string{"[label]", "t", "p"}}
	for _, label := range append(drawn, labels...) {
		output.Rows = append(output.Rows, []Value{Text(label), Number(-1.234, 2), PValue(1e-9)})
	}
	output.Rows = append(output.Rows, []Value{Text("tiny"), Legible(2.1e-9, 2), PValue(1)})
	dir := t.ArtifactDir()
	bare := Output{Columns: []string{"bare"}, Rows: [][]Value{{Count(7)}}}
	document := `\documentclass{article}\usepackage{booktabs}\begin{document}` + "\n" +
		string(output.LaTeX("tab:a_b")) + string(bare.LaTeX("")) + `\end{document}`
	if err := os.WriteFile(filepath.Join(dir, "doc.tex"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	run := func(program string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return strings.Join(strings.Fields(string(out)), "")
	}
	run(pdflatex, "-interaction=nonstopmode", "-halt-on-error", "doc.tex")
	page := run(pdftotext, "-layout", "doc.pdf", "-")
	for _, want := range append(labels, "−1.23 < 0.001", "bare 7", "2.1 × 10−9") {
		if !strings.Contains(page, strings.ReplaceAll(want, " ", "")) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
}
