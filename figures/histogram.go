package figures

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/wug/wug/internal/problem"
)

// binFuzz is the share of a bin's width by which a value may pass its edge, as in R.
const binFuzz = 1e-7

// countInBins replaces each series' observations with their counts, in bins that all share.
// A bin includes its upper edge, and the first its lower edge too.
func (c *chart) countInBins(values) error {
	lowest, highest, n, whole := math.Inf(1), math.Inf(-1), 0, true
	for _, s := range c.series {
		for _, d := range s.data {
			lowest, highest, n, whole = min(lowest, d.x), max(highest, d.x), n+1, whole && d.x == math.Trunc(d.x)
		}
	}
	c.bins = binEdges(lowest, highest, n, whole)
	fuzz, inner := float64(binFuzz*(c.bins[1]-c.bins[0])), c.bins[1:len(c.bins)-1]
	for i, s := range c.series {
		counts := make([]float64, len(c.bins)-1)
		for _, d := range s.data {
			bin, _ := slices.BinarySearch(inner, d.x-fuzz)
			counts[bin]++
		}
		c.series[i].data = nil
		for bin, count := range counts {
			c.series[i].data = append(c.series[i].data, exact(c.bins[bin], count))
		}
	}
	return nil
}

// binEdges follows R's hist: Sturges' number of bins, at the round width that pretty
// chooses. But where that is 1 or less, whole numbers each get a bin around them,
// since R would merge the lowest two or leave gaps.
func binEdges(lowest, highest float64, n int, whole bool) (edges []float64) {
	if !distinct(lowest, highest) {
		half := max(0.5, float64(math.Abs(lowest)*1e-3))
		return []float64{lowest - half, highest + half}
	}
	wanted := (highest - lowest) / float64(bits.Len(uint(n-1))+1)
	exponent, digit := int(math.Floor(log10(wanted))), int64(1)
	for _, larger := range []struct {
		digit int64
		bias  float64
	}{{2, 1.5}, {5, 2.75}, {10, 1.5}} {
		if decimal(larger.digit, exponent)-wanted < larger.bias*(wanted-decimal(digit, exponent)) {
			digit = larger.digit
		}
	}
	width := decimal(digit, exponent)
	if whole && width <= 1 {
		for i := range int(highest-lowest) + 2 {
			edges = append(edges, lowest+float64(i)-0.5)
		}
		return edges
	}
	for k := int64(math.Floor(lowest/width + binFuzz)); k <= int64(math.Ceil(highest/width-binFuzz)); k++ {
		edges = append(edges, decimal(k*digit, exponent))
	}
	return edges
}

// drawHistogram shades the bins and outlines them, so that colours show through each other.
func (p panel) drawHistogram(c draw.Canvas, series int) {
	data, last := p.series[series].data, p.bins[len(p.bins)-1]
	if !slices.ContainsFunc(data, func(d datum) bool { return d.y > 0 }) {
		return
	}
	steps := []datum{exact(p.bins[0], 0)}
	for i, d := range data {
		steps = append(steps, d, exact(p.bins[i+1], d.y))
	}
	var edge []vg.Point
	for _, s := range p.spots(c, series, append(steps, exact(last, 0))) {
		edge = append(edge, s.point())
	}
	c.FillPolygon(styleOf(series).shade(), c.ClipPolygonXY(edge))
	c.StrokeLines(styleOf(series).line(), c.ClipLinesXY(edge)...)
}

func (*legend) drawHistogramKey(c draw.Canvas, entry int, r vg.Rectangle) {
	c.FillPolygon(styleOf(entry).shade(), corners(r))
	c.StrokeLines(styleOf(entry).line(), append(corners(r), r.Min))
}

func (d Description) validateHistogram() error {
	switch {
	case len(d.Y) > 0:
		return problem.Fieldf("y", "a histogram takes no y").Hintf("name the column of numbers in x")
	case len(d.Log) > 0 || len(d.Order.X) > 0:
		return problem.Fieldf("mark", "a histogram takes no log or order.x")
	}
	return nil
}
