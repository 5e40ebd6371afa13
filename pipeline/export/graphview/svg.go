package graphview

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode/utf8"
)

// SVG returns a drawing of the graph: one svg element, for a page or a file of
// its own. It takes the colour of the text around it, and all names are escaped.
func (g *Graph) SVG() string {
	d := g.diagram()
	l := d.layout()
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" class="graph" role="img" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`+
		` font-family="monospace" font-size="%d" text-anchor="middle" fill="currentColor">`+"\n", l.width, l.height, fontSize)
	b.WriteString("<title>The stages of the experiment, each below what it reads</title>\n")
	b.WriteString(`<marker id="graph-arrow" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" refY="4" orient="auto">` +
		`<path d="M0 0L8 4L0 8z"/></marker>` + "\n")
	for _, a := range d.arrows {
		l.drawArrow(&b, a)
	}
	for i, box := range d.boxes {
		drawBox(&b, box, l.trails[i][0])
	}
	return b.String() + "</svg>\n"
}

func (l layout) drawArrow(b *strings.Builder, a arrow) {
	const headLength = 8
	route, target := l.route(a), l.trails[a.to][0]
	x, y := route[0].middle(), route[0].y+route[0].height
	fmt.Fprintf(b, `<path d="M%d %d`, x, y)
	bend := func(toX, toY int) { fmt.Fprintf(b, "C%d %d %d %[2]d %[3]d %d", x, (y+toY)/2, toX, toY) }
	for _, lane := range route[1:] {
		bend(lane.x, lane.y)
		x, y = lane.x, lane.y+lane.height
		fmt.Fprintf(b, "V%d", y)
	}
	// Arrows end nearer the side that they come from, which keeps their heads apart.
	reach := target.width/2 - padding
	bend(target.middle()+min(max((x-target.middle())/3, -reach), reach), target.y-headLength)
	thickness := 1
	if a.gathers {
		thickness = 3
	}
	fmt.Fprintf(b, `" fill="none" stroke="currentColor" stroke-width="%d" marker-end="url(#graph-arrow)"/>`+"\n", thickness)
}

func drawBox(b *strings.Builder, x box, p *place) {
	look, nameLines := `rx="6"`, (utf8.RuneCountInString(x.lines[0])+mostRunes-1)/mostRunes
	if x.isFile {
		look, nameLines = `stroke-dasharray="4 3"`, 0
	}
	fmt.Fprintf(b, `<g><rect x="%d" y="%d" width="%d" height="%d" %s fill="none" stroke="currentColor"/>`, p.x, p.y, p.width, p.height, look)
	top := p.y + (p.height-len(p.lines)*lineHeight)/2
	for i, line := range p.lines {
		weight := ""
		if i < nameLines {
			weight = ` font-weight="bold"`
		}
		fmt.Fprintf(b, `<text x="%d" y="%d"%s>`, p.middle(), top+i*lineHeight+fontSize, weight)
		_ = xml.EscapeText(b, []byte(line)) // a strings.Builder does not fail
		b.WriteString("</text>")
	}
	b.WriteString("</g>\n")
}
