// Package figures draws a table as a figure, in PDF, SVG and PNG, with the same
// bytes on every platform and with every release of Go.
//
// A table and a Description give a chart, which holds the statistics and the text. A
// page lays the chart out around gonum/plot's axes and draws it on a scene, from
// which each format is written.
package figures

import (
	"errors"
	"unicode/utf8"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/table"
)

const (
	longestText = 2000        // characters
	mostPixels  = 100_000_000 // each takes three bytes of memory
)

// Figure is one picture in three formats.
type Figure struct {
	PDF, SVG, PNG []byte
	// Notes tell of whatever is not drawn as it was asked for.
	Notes []string
}

// Draw draws a table, by a description that is valid and has its defaults filled in.
func Draw(t *table.Table, d Description) (*Figure, error) {
	font, err := parseFont()
	if err != nil {
		return nil, err
	}
	set := &typesetter{font: font}
	c, err := newChart(t, d)
	if err != nil {
		return nil, err
	}
	s, err := compose(c, set)
	if err != nil {
		return nil, err
	}
	picture, err := s.paint(set, d.DPI)
	if err != nil {
		return nil, err
	}
	pdf, pdfErr := s.pdf()
	png, pngErr := picture.png()
	return &Figure{PDF: pdf, SVG: s.svg(), PNG: png, Notes: c.notes}, errors.Join(pdfErr, pngErr)
}

// compose sets a chart's text and lays it out.
func compose(c *chart, set *typesetter) (*scene, error) {
	for _, text := range c.texts() {
		if n := utf8.RuneCountInString(*text); n > longestText {
			return nil, problem.Errorf("the text that starts %.30q has %d characters, and the limit is %d", *text, n, longestText)
		}
		*text = set.printable(*text)
	}
	if len(set.missing) > 0 {
		c.notef("the font cannot draw %.20q, so the figure has codes such as <%U> instead; names can replace a value",
			string(set.missing), set.missing[0])
	}
	g := layOut(c, set)
	width, height := float64(g.width/72), float64(g.height/72)
	if width > c.Width+0.01 || height > c.Height+0.01 {
		c.notef("enlarged to %.2f by %.2f inches, so that the labels fit", width, height)
	}
	if width*height*float64(c.DPI*c.DPI) > mostPixels {
		return nil, problem.Errorf("at %.1f by %.1f inches and %d dpi the PNG would pass the limit of %d million pixels",
			width, height, c.DPI, mostPixels/1_000_000).Hintf("lower dpi, or draw fewer or shorter labels")
	}
	return g.draw(), nil
}
