// Package page is the frame and style that wug's HTML pages share. A page is one
// file that works offline, runs no script, and reads well on a phone and in print.
package page

import (
	"bufio"
	_ "embed"
	"html/template"
	"io"
)

var (
	//go:embed frame.html
	frame string
	//go:embed style.css
	style string
)

// Page is what one kind of page puts in the frame.
type Page struct {
	// Title is also the first heading.
	Title string
	// Body is the source of an html/template, which is given Data. It can show a
	// Picture with {{template "picture" .}}; style.css says which classes it has.
	Body  string
	Data  any
	Funcs template.FuncMap
	// Style is added to the shared one.
	Style template.CSS
}

// Write writes the page. The same page gives the same bytes.
func (p Page) Write(w io.Writer) error {
	t, err := template.New("frame").Funcs(p.Funcs).Parse(frame)
	if err != nil {
		return err
	}
	if _, err := t.New("body").Parse(p.Body); err != nil {
		return err
	}
	p.Style = template.CSS(style) + p.Style
	buffered := bufio.NewWriter(w)
	if err := t.Execute(buffered, p); err != nil {
		return err
	}
	return buffered.Flush()
}
