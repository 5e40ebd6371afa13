package figures

import (
	"math"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/table"
)

const mostPanels = 60

// Lengths in points.
const (
	columnGap  = 12
	rowGap     = 8
	leastFacet = 40 // the least height of one panel among several
)

// splitIntoPanels names the panels, and returns for each in turn its part of every group, even if that is empty.
func (c *chart) splitIntoPanels(t *table.Table, groups []table.Group) ([]table.Group, error) {
	if c.Facet == "" {
		return groups, nil
	}
	facets, err := t.GroupBy(c.Facet)
	if err != nil {
		return nil, err
	}
	if len(facets) > mostPanels {
		return nil, problem.Errorf("column %q has %d values, and a figure holds no more than %d panels", c.Facet, len(facets), mostPanels).
			Hintf("keep fewer rows with where")
	}
	facets = c.inOrder(facets, c.Facet, c.Order.Facet)
	numeric := t.IsNumeric(c.Facet)
	for _, f := range facets {
		title := c.name(f.Labels[0])
		if numeric && title == f.Labels[0] { // a bare number says too little
			title = c.name(c.Facet) + " = " + title
		}
		c.facets = append(c.facets, title)
	}
	index, parts := t.IndexOf(facets), make([]table.Group, len(facets)*len(groups))
	for i, g := range groups {
		rows := index.Partition(g.Rows)
		for panel := range facets {
			parts[panel*len(groups)+i] = table.Group{Labels: g.Labels, Rows: rows[panel]}
		}
	}
	return parts, nil
}

// A grid holds the panels, which share their axes. A figure with no facet has one.
type grid struct {
	whole        panel
	across, down run
	strips       []string  // the titles of the panels, wrapped
	strip        vg.Length // the room for a title above each panel
	leastPanel   vg.Length // of a panel's height
}

// A run is some panels in a line.
type run struct {
	n   int
	gap vg.Length
}

func (r run) total(each vg.Length) vg.Length { return times(r.n, each) + times(r.n-1, r.gap) }
func (r run) each(total vg.Length) vg.Length { return (total - times(r.n-1, r.gap)) / vg.Length(r.n) }

func idealColumns(panels int) int {
	if panels <= 3 {
		return max(panels, 1)
	}
	return int(math.Ceil(math.Sqrt(float64(panels))))
}

func newGrid(whole panel, columns int) grid {
	g := grid{whole: whole, across: run{columns, columnGap}, down: run{1, rowGap}, leastPanel: leastPanel}
	if n := len(whole.facets); n > 0 {
		g.down.n, g.leastPanel = (n+columns-1)/columns, leastFacet
	}
	return g
}

// setStrips wraps the titles to the width of a panel.
func (g *grid) setStrips(width vg.Length) {
	g.strips, g.strip = nil, 0
	for _, title := range g.whole.facets {
		title = g.whole.set.wrap(title, tickSize, width)
		g.strips, g.strip = append(g.strips, title), max(g.strip, textHeight(title, tickSize)+2)
	}
	g.down.gap = rowGap + g.strip
}

// invisible measures text and draws none, so that all panels have the same shape.
type invisible struct{ *typesetter }

func (invisible) Draw(vg.Canvas, string, text.Style, vg.Point) {}

// narrowed has as many lines as an axis's title, and next to no length. The title spans all
// panels, and gonum/plot would shrink the data of one to make room for it.
func narrowed(title string) string {
	if title == "" {
		return ""
	}
	return "." + strings.Repeat("\n.", strings.Count(title, "\n"))
}

// drawPanels labels only the axes at the left and the bottom. The short row of
// panels, if any, is the first, so that every column ends at a labelled axis.
func (g *page) drawPanels(c draw.Canvas) {
	if g.strips == nil {
		g.axes.Add(g.whole)
		g.axes.Draw(c)
		return
	}
	left, bottom := g.axisSizes()
	width, height := g.across.each(c.Max.X-c.Min.X-left), g.down.each(c.Max.Y-c.Min.Y-bottom-g.strip)
	short := len(g.strips) - (g.down.n-1)*g.across.n
	for i, title := range g.strips {
		cell := i
		if i >= short {
			cell += g.across.n - short
		}
		column, rowsBelow := cell%g.across.n, g.down.n-1-cell/g.across.n
		axes, p := *g.axes, g.whole
		axes.X.Label.Text, axes.Y.Label.Text = narrowed(axes.X.Label.Text), narrowed(axes.Y.Label.Text)
		axes.X.Label.TextStyle.Handler, axes.Y.Label.TextStyle.Handler = invisible{g.set}, invisible{g.set}
		if column > 0 {
			axes.Y.Tick.Label.Handler = invisible{g.set}
		}
		if rowsBelow > 0 {
			axes.X.Tick.Label.Handler = invisible{g.set}
		}
		p.series = p.series[i*p.perPanel:][:p.perPanel]
		axes.Add(p)
		from := c.Min.Add(vg.Point{X: times(column, width+g.across.gap), Y: times(rowsBelow, height+g.down.gap)})
		to := from.Add(vg.Point{X: left + width, Y: bottom + height})
		axes.Draw(draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: from, Max: to}})
		c.FillText(g.set.style(tickSize, draw.XCenter, draw.YBottom), vg.Point{X: to.X - times(0.5, width), Y: to.Y + 2}, title)
	}
	c.FillText(g.axes.X.Label.TextStyle, vg.Point{X: mix(c.Min.X+left, c.Max.X, 0.5), Y: c.Min.Y}, g.axes.X.Label.Text)
	upright := g.set.style(labelSize, draw.XCenter, draw.YTop)
	upright.Rotation = math.Pi / 2
	c.FillText(upright, vg.Point{X: c.Min.X, Y: mix(c.Min.Y+bottom, c.Max.Y-g.strip, 0.5)}, g.axes.Y.Label.Text)
}
