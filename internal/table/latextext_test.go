package table

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wug/wug/internal/testenv"
)

func unsettable(text string) (note string) {
	NoteUnsettable(EscapeLaTeX(text), func(format string, args ...any) { note = fmt.Sprintf(format, args...) })
	return note
}

func TestEveryCharacterIsSetOrNamed(t *testing.T) {
	const awkward = "ŋ ð þ ą « » ϕ ϵ x₁ ∈ √ e\u0301"
	check(t, unsettable(awkward), "")
	var all strings.Builder
	for r := rune(0x80); r <= 0xffff; r++ {
		if unsettable(string(r)) == "" {
			all.WriteString(EscapeLaTeX(string(r)) + " ")
		}
	}
	output := Output{Caption: awkward, Columns: []string{awkward}, Rows: [][]Value{{Text(awkward)}}}
	// The cure that the note gives must work too.
	document := `\documentclass{article}\usepackage{booktabs,hyperref}\DeclareUnicodeCharacter{0283}{sh}\tracinglostchars=3\begin{document}\listoftables` +
		`\section{` + EscapeLaTeX(awkward+" ʃ") + "}" + string(output.LaTeX("tab:a")) +
		all.String() + `\par\fontencoding{T1}\selectfont ` + all.String() + `\end{document}`
	dir := t.ArtifactDir()
	if err := os.WriteFile(filepath.Join(dir, "doc.tex"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 { // the second run reads the caption back, for the list of tables
		cmd := exec.CommandContext(t.Context(), testenv.Need(t, "pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "doc.tex")
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	check(t, unsettable("ʃəʃŋ"), "pdflatex cannot set U+0283 'ʃ', U+0259 'ə'\n"+
		`hint: use xelatex or lualatex with a font that has them, or define each in the preamble, as in \DeclareUnicodeCharacter{0283}{...}`)
}
