package figures

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A style tells one series from the others by colour and, for print in grey, by
// a pattern. Seven colours and six patterns give at least mostSeries different pairs.
type style struct {
	color  color.NRGBA
	dashes []vg.Length
	marker []vg.Point
	hatch  []float64 // slopes of the white lines across a bar
}

const mostSeries = 36

var (
	black = color.NRGBA{A: 255}
	white = color.NRGBA{255, 255, 255, 255}

	// The colours are Okabe and Ito's, for colour-blind readers. The first two
	// are the pair that differs most in grey; dark grey stands in for black,
	// which would hide a bar's error bar.
	palette = [...]color.NRGBA{
		{0x00, 0x72, 0xb2, 255}, {0xe6, 0x9f, 0x00, 255}, {0x00, 0x9e, 0x73, 255}, {0xcc, 0x79, 0xa7, 255},
		{0x55, 0x55, 0x55, 255}, {0x56, 0xb4, 0xe9, 255}, {0xd5, 0x5e, 0x00, 255},
	}
	dashPatterns = [...][]vg.Length{nil, {5, 3}, {1.5, 2}, {7, 2, 1.5, 2}, {10, 3}, {4, 2, 1.5, 2, 1.5, 2}}
	hatches      = [...][]float64{nil, {0.4}, {1}, {-1}, {0}, {1, -1}}
	markers      = [...][]vg.Point{
		{ // circle
			{X: 1}, {X: .92, Y: .38}, {X: .71, Y: .71}, {X: .38, Y: .92}, {Y: 1}, {X: -.38, Y: .92}, {X: -.71, Y: .71}, {X: -.92, Y: .38},
			{X: -1}, {X: -.92, Y: -.38}, {X: -.71, Y: -.71}, {X: -.38, Y: -.92}, {Y: -1}, {X: .38, Y: -.92}, {X: .71, Y: -.71}, {X: .92, Y: -.38},
		},
		{{X: .9, Y: .9}, {X: -.9, Y: .9}, {X: -.9, Y: -.9}, {X: .9, Y: -.9}},                                           // square
		{{Y: 1.4}, {X: -1.2, Y: -.7}, {X: 1.2, Y: -.7}},                                                                // triangle
		{{X: 1.25}, {Y: 1.25}, {X: -1.25}, {Y: -1.25}},                                                                 // diamond
		{{Y: -1.4}, {X: 1.2, Y: .7}, {X: -1.2, Y: .7}},                                                                 // inverted triangle
		{{X: 1.5}, {X: .4, Y: .4}, {Y: 1.5}, {X: -.4, Y: .4}, {X: -1.5}, {X: -.4, Y: -.4}, {Y: -1.5}, {X: .4, Y: -.4}}, // star
	}
)

func styleOf(series int) style {
	pattern := series % len(markers)
	s := style{palette[series%len(palette)], dashPatterns[pattern], markers[pattern], hatches[pattern]}
	if series == 1 { // light enough to tell from the first without
		s.hatch = nil
	}
	return s
}

func hairline(c color.NRGBA) draw.LineStyle { return draw.LineStyle{Color: c, Width: 0.6} }

func (s style) line() draw.LineStyle {
	return draw.LineStyle{Color: s.color, Width: 1.2, Dashes: s.dashes}
}

// shade is the colour of a band, through which other bands show.
func (s style) shade() color.NRGBA { return color.NRGBA{s.color.R, s.color.G, s.color.B, 56} }

func (s style) drawMarker(c draw.Canvas, at vg.Point) {
	c.FillPolygon(s.color, outline(s.marker, at, 2.4))
}

func outline(marker []vg.Point, at vg.Point, radius float64) []vg.Point {
	points := make([]vg.Point, len(marker))
	for i, p := range marker {
		points[i] = vg.Point{X: at.X + times(radius, p.X), Y: at.Y + times(radius, p.Y)}
	}
	return points
}

func (s style) drawBar(c draw.Canvas, r vg.Rectangle) {
	const hatchGap = 4.5
	c.FillPolygon(s.color, corners(r))
	bar := draw.Canvas{Canvas: c.Canvas, Rectangle: r}
	width := r.Max.X - r.Min.X
	for _, slope := range s.hatch {
		for y := r.Min.Y - width; y < r.Max.Y+width; y += hatchGap {
			line := []vg.Point{{X: r.Min.X, Y: y}, {X: r.Max.X, Y: y + times(slope, width)}}
			c.StrokeLines(hairline(white), bar.ClipLinesY(line)...)
		}
	}
}

func corners(r vg.Rectangle) []vg.Point {
	return []vg.Point{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}
}
