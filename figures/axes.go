package figures

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths in points.
const (
	labelGap    = 6  // the least space between the labels of two ticks
	xTickPeriod = 42 // the room that a tick would like
	yTickPeriod = 22
)

func newPanel(c *chart, set *typesetter) panel {
	p := panel{chart: c, series: c.series, set: set}
	logY := c.isLog("y")
	left, right, bottom, top := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, s := range c.series {
		for _, layer := range s.layers() {
			for _, d := range *layer {
				if logY && d.low <= 0 {
					d.low = d.y
				}
				left, right, bottom, top = min(left, d.x), max(right, d.x), min(bottom, d.low, d.y), max(top, d.high, d.y)
			}
		}
	}
	if c.bins != nil {
		left, right = c.bins[0], c.bins[len(c.bins)-1]
	}
	p.x = newScale(left, right, c.Limits.X, c.isLog("x"))
	if c.isTime {
		p.x = newTimeScale(left, right)
	}
	if c.categories != nil {
		p.x = scale{low: -0.5, high: float64(len(c.categories)) - 0.5}
	}
	if c.kind.fromZero && !logY {
		bottom, top = min(bottom, 0), max(top, 0)
	}
	p.y = newScale(bottom, top, c.Limits.Y, logY)
	if c.kind.fromZero && bottom == 0 && len(c.Limits.Y) == 0 {
		p.y.low = 0
	}
	return p
}

// newAxes returns a plot of the unit square, with no ticks or titles yet.
func newAxes(set *typesetter) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Min, a.Max, a.Padding = 0, 1, 0
		a.LineStyle, a.Tick.LineStyle, a.Tick.Length = hairline(black), hairline(black), 3
		a.Tick.Marker = plot.ConstantTicks(nil)
		a.Label.TextStyle, a.Label.Padding = set.style(labelSize, draw.XCenter, draw.YBottom), 4
	}
	p.X.Tick.Label = set.style(tickSize, draw.XCenter, draw.YTop)
	p.Y.Tick.Label = set.style(tickSize, draw.XRight, draw.YCenter)
	return p
}

// yTicks returns ticks for a vertical axis of the given length.
func (p panel) yTicks(length vg.Length) []plot.Tick {
	for most := max(int(length/yTickPeriod), 4); ; most-- {
		ticks, crowded := p.y.ticks(most, p.kind.counts), false
		for i := 1; i < len(ticks); i++ {
			crowded = crowded || times(ticks[i].Value-ticks[i-1].Value, length) < tickSize+1
		}
		if !crowded {
			return ticks
		}
	}
}

// xTicks returns ticks for a horizontal axis of numbers. A sweep over a few
// values gets its ticks at those values.
func (p panel) xTicks(set *typesetter, length vg.Length) []plot.Tick {
	const (
		mostSwept    = 8
		longestSwept = 8 // label, in bytes
	)
	var swept []float64
	whole := true
	for _, s := range p.series {
		for _, d := range s.data {
			whole = whole && d.x == math.Trunc(d.x)
			if len(swept) <= mostSwept && !slices.Contains(swept, d.x) {
				swept = append(swept, d.x)
			}
		}
	}
	var ticks []plot.Tick
	for _, v := range slices.Sorted(slices.Values(swept)) {
		ticks = append(ticks, plot.Tick{Value: p.x.at(v), Label: numberLabel(v)})
	}
	short := !slices.ContainsFunc(ticks, func(t plot.Tick) bool { return len(t.Label) > longestSwept })
	if !p.kind.measuredX && len(swept) <= mostSwept && len(p.Limits.X) == 0 && short && apart(set, ticks, length) {
		return ticks
	}
	for most := max(int(length/xTickPeriod), 4); ; most-- {
		if ticks := p.x.ticks(most, whole && len(swept) > 1); apart(set, ticks, length) {
			return ticks
		}
	}
}

// apart reports whether labels centred on the ticks keep clear of each other.
func apart(set *typesetter, ticks []plot.Tick, length vg.Length) bool {
	if len(ticks) > 0 { // gonum/plot shortens the axis to keep the last label on the page
		length -= times(0.5, set.width(ticks[len(ticks)-1].Label, tickSize))
	}
	end := vg.Length(math.Inf(-1))
	for _, t := range ticks {
		at, half := times(t.Value, length), times(0.5, set.width(t.Label, tickSize))
		if at-half < end+labelGap {
			return false
		}
		end = at + half
	}
	return true
}

// categoryTicks labels the categories on an axis of the given length: level if
// they fit with few breaks between words, and otherwise slanted. It also returns
// the least length that slanted labels and bars need.
func (p panel) categoryTicks(set *typesetter, length vg.Length) (ticks []plot.Tick, slanted bool, needed vg.Length) {
	const (
		mostLines    = 3
		slantedWidth = 150
	)
	room := length/vg.Length(len(p.categories)) - labelGap
	for _, name := range p.categories {
		longestWord := set.width(strings.ReplaceAll(name, " ", "\n"), tickSize)
		slanted = slanted || longestWord > room || strings.Count(set.wrap(name, tickSize, room), "\n") >= mostLines
	}
	each := times(p.abreast(), p.kind.thinnest)
	if slanted {
		room = slantedWidth
	}
	for i, name := range p.categories {
		label := cmp.Or(set.wrap(name, tickSize, room), " ") // gonum/plot takes a tick with no label for a minor one
		ticks = append(ticks, plot.Tick{Value: p.x.at(float64(i)), Label: label})
		if slanted {
			each = max(each, times(math.Sqrt2, textHeight(label, tickSize)))
		}
	}
	return ticks, slanted, times(len(ticks), each)
}

// overhang returns how far slanted labels reach to the left of their axis.
func overhang(set *typesetter, ticks []plot.Tick, length vg.Length) vg.Length {
	var most vg.Length
	for _, t := range ticks {
		most = max(most, times(math.Sqrt2/2, set.width(t.Label, tickSize))-times(t.Value, length))
	}
	return most
}
