package figures

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	keyGap   = 4  // between a key and its name
	entryGap = 12 // between entries
)

// A legend stands in rows above the axes, where it cannot hide data.
// gonum/plot's is one column, and inside them.
type legend struct {
	chart *chart
	set   *typesetter
	// The title leads the first row if all fits in one, and otherwise stands above.
	title         string
	names         []string
	places        []vg.Point // of each entry's top left corner, from the legend's
	width, height vg.Length
}

// newLegend takes the fewest rows that fit in the room.
func newLegend(c *chart, set *typesetter, room vg.Length) legend {
	l := legend{chart: c, set: set}
	if !c.hasLegend {
		return l
	}
	l.title = set.wrap(c.legendTitle, tickSize, room)
	for _, name := range c.legendNames() {
		l.names = append(l.names, set.wrap(name, tickSize, room-l.keyWidth()-keyGap))
	}
	titleWidth := set.width(l.title, tickSize)
	if l.title != "" {
		l.arrange(len(l.names), vg.Point{X: titleWidth + entryGap})
		if l.height = max(l.height, textHeight(l.title, tickSize)); l.width <= room {
			return l
		}
	}
	for rows := 1; rows <= len(l.names); rows++ {
		if l.arrange((len(l.names)+rows-1)/rows, vg.Point{Y: textHeight(l.title, tickSize)}); l.width <= room {
			break
		}
	}
	l.width = max(l.width, titleWidth)
	return l
}

// legendNames returns the names of the series, or the steps of a heat map's scale.
func (c *chart) legendNames() (names []string) {
	if c.kind.categoriesInY {
		for _, step := range c.shading.steps() {
			names = append(names, step.Label)
		}
		return names
	}
	for _, s := range c.series[:c.perPanel] {
		names = append(names, s.name)
	}
	return names
}

func (l *legend) keyWidth() vg.Length {
	if !l.chart.kind.joined && l.chart.Fit == "" {
		return 12
	}
	return 23
}

// arrange places the entries in a grid that starts at from. Y grows downwards.
func (l *legend) arrange(columns int, from vg.Point) {
	widths := make([]vg.Length, columns)
	for i, name := range l.names {
		widths[i%columns] = max(widths[i%columns], l.keyWidth()+keyGap+l.set.width(name, tickSize))
	}
	l.places, l.width, l.height = nil, 0, from.Y
	var at vg.Point
	for i, name := range l.names {
		if i%columns == 0 {
			at = vg.Point{X: from.X, Y: l.height}
		}
		l.places = append(l.places, at)
		l.width = max(l.width, at.X+widths[i%columns])
		l.height = max(l.height, at.Y+textHeight(name, tickSize)+1)
		at.X += widths[i%columns] + entryGap
	}
}

func (l *legend) draw(c draw.Canvas, topLeft vg.Point) {
	text := l.set.style(tickSize, draw.XLeft, draw.YTop)
	c.FillText(text, topLeft, l.title)
	for i, name := range l.names {
		x, y := topLeft.X+l.places[i].X, topLeft.Y-l.places[i].Y
		c.FillText(text, vg.Point{X: x + l.keyWidth() + keyGap, Y: y}, name)
		l.chart.kind.key(l, c, i, vg.Rectangle{Min: vg.Point{X: x, Y: y - 9.5}, Max: vg.Point{X: x + l.keyWidth(), Y: y - 1.5}})
	}
}

func (*legend) drawBarKey(c draw.Canvas, entry int, r vg.Rectangle) { styleOf(entry).drawBar(c, r) }

// drawLineKey shows a series as it looks in the panel where it is longest.
func (l *legend) drawLineKey(c draw.Canvas, entry int, r vg.Rectangle) {
	style, s := styleOf(entry), l.chart.series[entry]
	for panel := range slices.Chunk(l.chart.series, l.chart.perPanel) {
		if len(panel[entry].data) > len(s.data) {
			s = panel[entry]
		}
	}
	middle := vg.Point{X: mix(r.Min.X, r.Max.X, 0.5), Y: mix(r.Min.Y, r.Max.Y, 0.5)}
	if l.chart.hasBand(s) {
		c.FillPolygon(style.shade(), corners(r))
	}
	if l.chart.kind.joined || s.fit != nil {
		c.StrokeLine2(style.line(), r.Min.X, middle.Y, r.Max.X, middle.Y)
	}
	if l.chart.hasMarkers(s) {
		style.drawMarker(c, middle)
	}
}
