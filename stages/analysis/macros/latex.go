package macros

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/wug/wug/internal/table"
)

// preamble defines the command. That works by expansion alone, so that a value,
// and not its name, is what reaches bookmarks, lists of figures and capitalised
// running heads. Names are detokenized, and so may hold _ and accents.
const preamble = `% Written by wug. To change a value, change the experiment and run it.
\DeclareRobustCommand{\wugText}[1]{\ifmmode\textnormal{#1}\else#1\fi}
\DeclareRobustCommand{\wugError}[1]{\PackageError{wug}{#1}{The file that defines the names lists them all.}\textbf{??}}
\def\wugKnown#1#2{\csname wug/#1/\detokenize{#2}\endcsname}
\def\wugUnknown#1#2{\wugError{There is no #1 called '\detokenize{#2}'}}
\def\wugDefine#1#2#3{\expandafter\gdef\csname wug/#1/\detokenize{#2}\endcsname{#3}}
\def\wugEmpty#1#2{\wugDefine{#1}{#2}{\wugError{The cell of '\detokenize{#2}' is empty}}}
\newcommand*{\COMMAND}[1]{\csname\ifcsname wug/COMMAND/\detokenize{#1}\endcsname wugKnown\else wugUnknown\fi\endcsname{COMMAND}{#1}}
`

func (d *definitions) file(command string) []byte {
	text := []byte(strings.ReplaceAll(preamble, "COMMAND", command))
	for _, def := range d.list {
		if def.latex == "" {
			text = fmt.Appendf(text, "\\wugEmpty{%s}{%s}\n", command, def.name)
		} else {
			text = fmt.Appendf(text, "\\wugDefine{%s}{%s}{%s}\n", command, def.name, def.latex)
		}
	}
	return text
}

// noteUnsettable looks only at values, since names are never typeset.
func (d *definitions) noteUnsettable(notef table.Notef) {
	var values strings.Builder
	for _, def := range d.list {
		values.WriteString(def.latex)
	}
	table.NoteUnsettable(values.String(), notef)
}

// typeable returns a label as it can be typed in a command's argument.
func typeable(label string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`\{}%#^`, r) || unicode.IsControl(r) {
			return '-'
		}
		return r
	}, strings.Join(strings.Fields(label), " ")), "NA")
}
