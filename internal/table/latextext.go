package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// EscapeLaTeX returns LaTeX that prints s as it is, in either of the usual font
// encodings and with no package. NoteUnsettable names what pdflatex will still refuse.
func EscapeLaTeX(s string) string {
	var b strings.Builder
	var last rune
	for _, r := range norm.NFC.String(oneLine(s)) {
		if r == last && strings.ContainsRune("-',", r) {
			b.WriteString("{}") // or the two would become one ligature
		}
		b.WriteString(latexRune(r))
		last = r
	}
	return b.String()
}

func latexRune(r rune) string {
	switch r {
	case '#', '$', '%', '&', '_', '{', '}':
		return `\` + string(r)
	case '[', ']', '*':
		return "{" + string(r) + "}" // or the \\ of the row above would take it as an option
	case '\\':
		return `\textbackslash{}`
	case '~':
		return `\textasciitilde{}`
	case '^':
		return `\textasciicircum{}`
	case '`':
		return `\textasciigrave{}`
	case '<':
		return `\textless{}`
	case '>':
		return `\textgreater{}`
	case '|':
		return `\textbar{}`
	case '"':
		return `\texttt{\char34}` // the default roman font has no straight quote
	}
	if math, ok := mathSymbols[r]; ok {
		return `\ensuremath{` + math + `}`
	}
	if text, ok := textSymbols[r]; ok {
		return text
	}
	if strings.ContainsRune(onlyInT1, r) {
		// XeLaTeX and LuaLaTeX, which define \Umathchar, keep the document's own font.
		return `{\ifdefined\Umathchar\else\fontencoding{T1}\selectfont\fi ` + string(r) + "}"
	}
	return string(r)
}

// mathSymbols are characters common in labels that pdflatex refuses as text.
var mathSymbols = map[rune]string{
	'α': `\alpha`, 'β': `\beta`, 'γ': `\gamma`, 'δ': `\delta`, 'ε': `\varepsilon`, 'ζ': `\zeta`,
	'η': `\eta`, 'θ': `\theta`, 'ι': `\iota`, 'κ': `\kappa`, 'λ': `\lambda`, 'μ': `\mu`,
	'ν': `\nu`, 'ξ': `\xi`, 'π': `\pi`, 'ρ': `\rho`, 'σ': `\sigma`, 'τ': `\tau`,
	'υ': `\upsilon`, 'φ': `\phi`, 'χ': `\chi`, 'ψ': `\psi`, 'ω': `\omega`,
	'Γ': `\Gamma`, 'Δ': `\Delta`, 'Θ': `\Theta`, 'Λ': `\Lambda`, 'Ξ': `\Xi`, 'Π': `\Pi`,
	'Σ': `\Sigma`, 'Φ': `\Phi`, 'Ψ': `\Psi`, 'Ω': `\Omega`,
	'−': `-`, '≤': `\leq`, '≥': `\geq`, '≠': `\neq`, '≈': `\approx`, '∞': `\infty`, '′': `{}'`,
	'ς': `\varsigma`, 'ο': `o`, 'ϕ': `\phi`, 'ϵ': `\epsilon`, 'ϑ': `\vartheta`, 'ϖ': `\varpi`, 'ϱ': `\varrho`,
	'Υ': `\Upsilon`, '∆': `\Delta`, 'ℓ': `\ell`, 'ℏ': `\hbar`, '″': `{}''`,
	'∈': `\in`, '∉': `\notin`, '∋': `\ni`, '⊂': `\subset`, '⊃': `\supset`, '⊆': `\subseteq`, '⊇': `\supseteq`,
	'∩': `\cap`, '∪': `\cup`, '∅': `\emptyset`, '∀': `\forall`, '∃': `\exists`, '∧': `\wedge`, '∨': `\vee`,
	'√': `\surd`, '∑': `\sum`, '∏': `\prod`, '∫': `\int`, '∂': `\partial`, '∇': `\nabla`,
	'∓': `\mp`, '∗': `\ast`, '∘': `\circ`, '⋅': `\cdot`, '∙': `\bullet`, '⊕': `\oplus`, '⊗': `\otimes`, '⋯': `\cdots`,
	'∼': `\sim`, '≃': `\simeq`, '≅': `\cong`, '≡': `\equiv`, '∝': `\propto`, '≪': `\ll`, '≫': `\gg`, '⩽': `\leq`, '⩾': `\geq`,
	'⊥': `\perp`, '⊤': `\top`, '∣': `\mid`, '∥': `\parallel`,
	'↔': `\leftrightarrow`, '⇒': `\Rightarrow`, '⇐': `\Leftarrow`, '⇔': `\Leftrightarrow`, '↦': `\mapsto`,
	'₊': `{}_+`, '₋': `{}_-`, '⁺': `{}^+`, '⁻': `{}^-`,
}

// textSymbols are characters that pdflatex refuses, but can make of others.
var textSymbols = func() map[rune]string {
	symbols := map[rune]string{'\u2009': `\,`, '\u202f': `\,`, '\u200b': `{}`, 'ʼ': `{'}`}
	// These Greek capitals have the shapes of Latin ones.
	for i, r := range []rune("ΑΒΕΖΗΙΚΜΝΟΡΤΧ") {
		symbols[r] = string("ABEZHIKMNOPTX"[i])
	}
	for _, r := range "₀₁₂₃₄₅₆₇₈₉ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ" {
		symbols[r] = `\textsubscript{` + norm.NFKC.String(string(r)) + "}"
	}
	for _, r := range "⁰⁴⁵⁶⁷⁸⁹ⁱⁿ" {
		symbols[r] = `\textsuperscript{` + norm.NFKC.String(string(r)) + "}"
	}
	return symbols
}()

// onlyInT1 are the characters that pdflatex sets in the font encoding T1, but not in its default one.
const onlyInT1 = "«»ÐÞðþĄąĐđĘęĮįŊŋŲųǪǫ˛‚„‹›"

// asTyped are the characters beyond ASCII that pdflatex sets with no help, as of TeX Live 2022.
const asTyped = "\u00a0¡¢£¤¥¦§¨©ª¬\u00ad®¯°±²³´µ¶·¸¹º¼½¾¿ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖ×ØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõö÷øùúûüýÿ" +
	"ĀāĂăĆćĈĉĊċČčĎďĒēĔĕĖėĚěĜĝĞğĠġĢģĤĥĨĩĪīĬĭİıĲĳĴĵĶķĹĺĻļĽľŁłŃńŅņŇňŌōŎŏŐőŒœŔŕŖŗŘřŚśŜŝŞşŠšŢţŤťŨũŪū" +
	"ŬŭŮůŰűŴŵŶŷŸŹźŻżŽžƒǄǅǆǇǈǉǊǋǌǍǎǏǐǑǒǓǔǢǣǦǧǨǩǰǴǵȘșȚțȲȳȷˆˇ˘˙˜˝฿ḂḃḍḞḟḠḡḥḰḱḷṃṅṇṛṣṭẎẏẐẑẞỲỳ\u200c‐‑‒–—―‖" +
	"‘’“”†‡•…‰‱※‽⁄⁎⁒₡₤₦₩₫€₱℃№℗℞℠™\u2126℧℮←↑→↓\u2329\u232a␢␣◦◯♪⟨⟩〈〉ﬀﬁﬂﬃﬄﬅﬆ\ufeff"

// NoteUnsettable names the characters of some LaTeX that pdflatex will refuse,
// such as those of IPA or Chinese. They are no error, since other engines set them.
func NoteUnsettable(latex string, notef Notef) {
	const mostNamed = 8
	var refused []rune
	var names []string
	for _, r := range latex {
		if r > unicode.MaxASCII && !strings.ContainsRune(asTyped+onlyInT1, r) && !slices.Contains(refused, r) {
			refused, names = append(refused, r), append(names, fmt.Sprintf("%#U", r))
		}
		if len(refused) > mostNamed {
			names[mostNamed] = "and more"
			break
		}
	}
	if len(refused) > 0 {
		notef("pdflatex cannot set %s\nhint: use xelatex or lualatex with a font that has them, or define each in the preamble, as in \\DeclareUnicodeCharacter{%04X}{...}",
			strings.Join(names, ", "), refused[0])
	}
}

// NoteUnsettable names the characters of the table that pdflatex will refuse.
func (o Output) NoteUnsettable(notef Notef) { NoteUnsettable(string(o.LaTeX("")), notef) }
