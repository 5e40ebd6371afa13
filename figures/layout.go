package figures

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths in points.
const (
	margin     = 5
	blockGap   = 4  // between title, legend, axes and caption
	leastPanel = 60 // the least width and height left for the data
)

// leastShare is the least part of the width and height asked for that is left for the data.
const leastShare = 0.4

// A page is a chart laid out: from the top, its title, legend, axes and caption.
type page struct {
	set            *typesetter
	title, caption string
	legend         legend
	axes           *plot.Plot
	width, height  vg.Length
	indent         vg.Length // of the axes, to make room for slanted labels
	grid
}

// layOut keeps to the size asked for unless text would then overlap or be cut.
// Panels take more rows before they take more width.
func layOut(c *chart, set *typesetter) *page {
	for columns := idealColumns(len(c.facets)); ; columns-- {
		if g := layOutIn(columns, c, set); columns == 1 || snap(g.width) <= snap(times(c.Width, vg.Inch))+1 {
			return g
		}
	}
}

func layOutIn(columns int, c *chart, set *typesetter) *page {
	g := &page{set: set, axes: newAxes(set), width: times(c.Width, vg.Inch), height: times(c.Height, vg.Inch)}
	room := g.width - 2*margin
	g.title = set.wrap(c.title, titleSize, room)
	g.caption = set.wrap(c.caption, captionSize, room)
	g.legend = newLegend(c, set, room)

	p := newPanel(c, set)
	g.grid = newGrid(p, columns)
	// The size of each axis depends on the other's, so a first round finds out roughly.
	var panelHeight, xAxisHeight, width vg.Length
	for range 2 {
		panelHeight = max(g.down.each(max(g.height-g.header()-g.footer()-g.strip-xAxisHeight, times(leastShare, g.height))), g.leastPanel)
		panelHeight = g.layOutY(p, panelHeight)
		width = g.layOutX(p)
		_, xAxisHeight = g.axisSizes()
	}
	g.width, g.height = max(g.width, width), max(g.height, g.header()+g.strip+g.down.total(panelHeight)+xAxisHeight+g.footer())
	return g
}

// layOutY labels a vertical axis of the given length, and returns the length that it then needs.
func (g *page) layOutY(p panel, length vg.Length) vg.Length {
	var ticks []plot.Tick
	if p.kind.categoriesInY {
		var needed vg.Length
		ticks, needed = p.rowTicks(times(leastShare, g.width))
		length = max(length, needed)
	} else {
		ticks = p.yTicks(length)
	}
	g.axes.Y.Tick.Marker = plot.ConstantTicks(ticks)
	g.axes.Y.Label.Text = g.set.wrap(p.yTitle, labelSize, g.down.total(length))
	return length
}

// layOutX labels the horizontal axis, and returns the width that the page then needs.
func (g *page) layOutX(p panel) vg.Length {
	yAxisWidth, _ := g.axisSizes()
	least := max(g.across.each(times(leastShare, g.width)), leastPanel)
	length := max(g.across.each(g.width-2*margin-yAxisWidth), least)
	labels := &g.axes.X.Tick.Label
	labels.Rotation, labels.XAlign, g.indent = 0, draw.XCenter, 0
	var ticks []plot.Tick
	switch {
	case p.isTime:
		ticks = p.timeTicks(g.set, length)
	case p.categories == nil:
		ticks = p.xTicks(g.set, length)
	default:
		var slanted bool
		var needed vg.Length
		ticks, slanted, needed = p.categoryTicks(g.set, length)
		if least = max(least, needed); slanted {
			labels.Rotation, labels.XAlign = math.Pi/4, draw.XRight
			g.indent = max(overhang(g.set, ticks, least)-yAxisWidth, 0)
		}
		length = max(length-g.indent/vg.Length(g.across.n), least)
	}
	if g.across.n > 1 && p.categories == nil && len(ticks) > 1 && times(0.5, g.set.width(ticks[0].Label, tickSize))-times(ticks[0].Value, length) > columnGap-2 {
		ticks = ticks[1:] // its label would reach that of the panel to the left
	}
	g.axes.X.Tick.Marker = plot.ConstantTicks(ticks)
	g.axes.X.Label.Text = g.set.wrap(p.xTitle, labelSize, g.across.total(length))
	g.setStrips(length)
	return 2*margin + g.indent + yAxisWidth + g.across.total(length)
}

// axisSizes asks gonum/plot how much room the axes take as they now stand.
func (g *page) axisSizes() (yAxisWidth, xAxisHeight vg.Length) {
	const ample = 1 << 16
	corner := g.axes.DataCanvas(draw.NewCanvas(nil, ample, ample)).Min
	return vg.Length(inPoints(snap(corner.X))), vg.Length(inPoints(snap(corner.Y)))
}

// block returns the room for something of the given height, with its gap.
func block(height vg.Length) vg.Length {
	if height == 0 {
		return 0
	}
	return height + blockGap
}

func (g *page) header() vg.Length {
	return margin + block(textHeight(g.title, titleSize)) + block(g.legend.height)
}

func (g *page) footer() vg.Length { return margin + block(textHeight(g.caption, captionSize)) }

func (g *page) draw() *scene {
	s := &scene{width: snap(g.width), height: snap(g.height), title: g.title}
	c := draw.NewCanvas(s, g.width, g.height)
	middle, top := times(0.5, g.width), g.height-margin
	c.FillText(g.set.style(titleSize, draw.XCenter, draw.YTop), vg.Point{X: middle, Y: top}, g.title)
	g.legend.draw(c, vg.Point{X: middle - times(0.5, g.legend.width), Y: top - block(textHeight(g.title, titleSize))})
	g.drawPanels(draw.Crop(c, margin+g.indent, -margin, g.footer(), -g.header()))
	c.FillText(g.set.style(captionSize, draw.XLeft, draw.YBottom), vg.Point{X: margin, Y: margin}, g.caption)
	return s
}
