package figures

import (
	"image/color"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A panel is the plot.Plotter that draws a chart's data between the axes.
type panel struct {
	*chart
	// series are those of one facet or, while the shared axes are laid out, of all.
	series []series
	set    *typesetter
	x, y   scale
}

// A spot is a datum in the coordinates of the canvas.
type spot struct{ x, y, low, high vg.Length }

func (s spot) point() vg.Point { return vg.Point{X: s.x, Y: s.y} }

func (c *chart) hasMarkers(s series) bool {
	return len(s.data) <= c.kind.mostMarked && (len(s.data) > 0 || c.kind.mostMarked > 1)
}

func (c *chart) hasBand(s series) bool {
	return c.kind.joined && !c.hasMarkers(s) && slices.ContainsFunc(s.data, datum.hasError)
}

func (p panel) Plot(c draw.Canvas, axes *plot.Plot) {
	for _, tick := range axes.Y.Tick.Marker.Ticks(0, 1) {
		if y := mix(c.Min.Y, c.Max.Y, tick.Value); tick.Value > 1e-6 && !p.kind.categoriesInY {
			c.StrokeLine2(hairline(color.NRGBA{228, 228, 228, 255}), c.Min.X, y, c.Max.X, y)
		}
	}
	for i, s := range p.series { // first, so that no band veils a line
		band := s.fit
		if p.hasBand(s) {
			band = s.data
		}
		if slices.ContainsFunc(band, datum.hasError) {
			c.FillPolygon(styleOf(i).shade(), c.ClipPolygonXY(bandOutline(p.spots(c, i, band))))
		}
	}
	for i := range p.series {
		p.kind.draw(p, c, i)
	}
	for i, s := range p.series { // last, and edged with white, so that no point hides a fitted line
		line := c.ClipLinesXY(linePoints(p.spots(c, i, s.fit)))
		c.StrokeLines(draw.LineStyle{Color: white, Width: 2.4}, line...)
		c.StrokeLines(styleOf(i).line(), line...)
	}
}

// drawLine draws a series as a line, as markers or as both.
func (p panel) drawLine(c draw.Canvas, series int) {
	s, style := p.series[series], styleOf(series)
	spots := p.spots(c, series, s.data)
	p.drawPoints(c, series, style.color)
	if p.kind.joined {
		c.StrokeLines(style.line(), c.ClipLinesXY(linePoints(spots))...)
	}
	if p.hasMarkers(s) {
		drawMarkers(c, style, spots)
	}
}

// drawPoints draws single observations as small rings. With points, it spreads
// them sideways by multiples of the golden ratio, which keeps neighbours apart.
func (p panel) drawPoints(c draw.Canvas, series int, ink color.NRGBA) {
	var spread vg.Length
	if p.Points {
		spread = min(times(1.2, p.halfWidth(c)), 24)
		if p.categories == nil {
			spread = 8
		}
	}
	spots := p.spots(c, series, p.series[series].points)
	for i := range spots {
		if c.ContainsX(spots[i].x) {
			spots[i].x += times(float64((i*618+500)%1000-500)/1000, spread)
		}
	}
	for s := range uncovered(c, spots) {
		if c.ContainsY(s.y) {
			c.FillPolygon(ink, outline(markers[0], s.point(), 1.5))
			c.FillPolygon(white, outline(markers[0], s.point(), 1))
		}
	}
}

// abreast returns how many series stand side by side within a category.
func (p panel) abreast() int {
	if !p.hasLegend {
		return 1
	}
	return p.perPanel
}

// slot returns the width of one series within a category, as a share of the category's.
func (p panel) slot() float64 {
	if p.categories == nil {
		return 0
	}
	return min(p.kind.share/float64(p.abreast()), p.kind.widestSlot)
}

// halfWidth returns half the width of a bar.
func (p panel) halfWidth(c draw.Canvas) vg.Length {
	return times(p.slot()*0.47/float64(max(len(p.categories), 1)), c.Max.X-c.Min.X)
}

// spots places some data of a series on the canvas.
func (p panel) spots(c draw.Canvas, series int, data []datum) []spot {
	shift := float64(float64(2*(series%p.abreast())+1-p.abreast()) * p.slot() / 2)
	height := func(v float64) vg.Length { return mix(c.Min.Y, c.Max.Y, p.y.at(v)) }
	spots := make([]spot, len(data))
	for i, d := range data {
		spots[i] = spot{mix(c.Min.X, c.Max.X, p.x.at(d.x+shift)), height(d.y), height(d.low), height(d.high)}
	}
	return spots
}

func (p panel) drawBars(c draw.Canvas, series int) {
	half, base := p.halfWidth(c), clampY(c, mix(c.Min.Y, c.Max.Y, p.y.at(0)))
	spots := p.spots(c, series, p.series[series].data)
	drawError := func(s spot) { drawErrorBar(c, black, s, min(times(0.5, half), 3)) }
	for _, s := range spots {
		top := clampY(c, s.y)
		styleOf(series).drawBar(c, vg.Rectangle{Min: vg.Point{X: s.x - half, Y: min(base, top)}, Max: vg.Point{X: s.x + half, Y: max(base, top)}})
		if !p.Points {
			drawError(s)
		}
	}
	if p.Points { // between the bars and their errors
		p.drawPoints(c, series, black)
		for _, s := range spots {
			drawError(s)
		}
	}
}

func clampY(c draw.Canvas, y vg.Length) vg.Length { return min(max(y, c.Min.Y), c.Max.Y) }

// drawErrorBar leaves an end that is cut off without its cap.
func drawErrorBar(c draw.Canvas, ink color.NRGBA, s spot, halfCap vg.Length) {
	if snap(s.high-s.low) == 0 {
		return
	}
	c.StrokeLine2(hairline(ink), s.x, clampY(c, s.low), s.x, clampY(c, s.high))
	for _, y := range []vg.Length{s.low, s.high} {
		if c.ContainsY(y) {
			c.StrokeLine2(hairline(ink), s.x-halfCap, y, s.x+halfCap, y)
		}
	}
}

// uncovered skips the spots that an earlier one all but covers, which bounds the
// size of the files however many rows there are, and those beside the panel.
func uncovered(c draw.Canvas, spots []spot) iter.Seq[spot] {
	const cell = 96 // 1.5 points, well within a marker
	type place struct{ x, y, low, high int32 }
	cellOf := func(l vg.Length) int32 { return int32(snap(l) / cell) }
	return func(yield func(spot) bool) {
		drawn := map[place]bool{}
		for _, s := range spots {
			at := place{cellOf(s.x), cellOf(s.y), cellOf(s.low), cellOf(s.high)}
			if !c.ContainsX(s.x) || drawn[at] {
				continue
			}
			if drawn[at] = true; !yield(s) {
				return
			}
		}
	}
}

func drawMarkers(c draw.Canvas, style style, spots []spot) {
	for s := range uncovered(c, spots) {
		drawErrorBar(c, style.color, s, 2)
		if c.ContainsY(s.y) {
			style.drawMarker(c, s.point())
		}
	}
}

// columns cuts spots, which run from left to right, into runs half a point wide.
// Only the extremes of a run can be seen.
func columns(spots []spot) [][]spot {
	var runs [][]spot
	for len(spots) > 0 {
		n := 1
		for n < len(spots) && snap(spots[n].x)-snap(spots[0].x) < 32 {
			n++
		}
		runs, spots = append(runs, spots[:n]), spots[n:]
	}
	return runs
}

func linePoints(spots []spot) []vg.Point {
	var points []vg.Point
	for _, run := range columns(spots) {
		lowest, highest := 0, 0
		for i, s := range run {
			if snap(s.y) < snap(run[lowest].y) {
				lowest = i
			}
			if snap(s.y) > snap(run[highest].y) {
				highest = i
			}
		}
		for _, i := range slices.Compact([]int{0, min(lowest, highest), max(lowest, highest), len(run) - 1}) {
			points = append(points, run[i].point())
		}
	}
	return points
}

func bandOutline(spots []spot) []vg.Point {
	var upper, lower []vg.Point
	for _, run := range columns(spots) {
		low, high := vg.Length(math.Inf(1)), vg.Length(math.Inf(-1))
		for _, s := range run {
			low, high = min(low, s.low), max(high, s.high)
		}
		upper = append(upper, vg.Point{X: run[0].x, Y: high})
		lower = append(lower, vg.Point{X: run[0].x, Y: low})
	}
	slices.Reverse(lower)
	return append(upper, lower...)
}
