package graphview

import (
	"cmp"
	"slices"

	"golang.org/x/text/width"
)

// Lengths are in pixels. The font is monospaced, so that a text's width is known.
const (
	fontSize   = 13
	letterSize = 8
	lineHeight = 17
	padding    = 8
	columnGap  = 18
	rowGap     = 36
	mostRunes  = 32
)

// place is the room that one row gives to a box, or to the lane by which a box's
// arrows pass that row.
type place struct {
	x, y, width, height int
	lines               []string
	above               []*place
}

func (p *place) middle() int { return p.x + p.width/2 }

// layout sets a diagram out in rows, with every arrow pointing down.
type layout struct {
	width, height int
	// row is, by box, the row that it stands in.
	row []int
	// trails are, by box, its own place and then its lane in each row below.
	trails [][]*place
}

func (d diagram) layout() layout {
	l := layout{row: d.rows(), trails: make([][]*place, len(d.boxes))}
	rows := make([][]*place, slices.Max(l.row)+1)
	for i, b := range d.boxes {
		l.trails[i] = []*place{b.place()}
		rows[l.row[i]] = append(rows[l.row[i]], l.trails[i][0])
	}
	for _, a := range d.arrows {
		for r := l.row[a.from] + len(l.trails[a.from]); r < l.row[a.to]; r++ {
			trail := l.trails[a.from]
			lane := &place{above: []*place{trail[len(trail)-1]}}
			l.trails[a.from], rows[r] = append(trail, lane), append(rows[r], lane)
		}
		target, route := l.trails[a.to][0], l.route(a)
		target.above = append(target.above, route[len(route)-1])
	}
	for _, row := range rows {
		l.width = max(l.width, rowWidth(row)+2*padding)
	}
	y := padding
	for _, row := range rows {
		y += l.arrange(row, y) + rowGap
	}
	l.height = y - rowGap + padding
	return l
}

// route returns the places that an arrow leaves, from its box to the row above its target.
func (l layout) route(a arrow) []*place { return l.trails[a.from][:l.row[a.to]-l.row[a.from]] }

// rows puts each stage below all that it reads, and each file just above its first reader.
func (d diagram) rows() []int {
	row := make([]int, len(d.boxes))
	for _, a := range d.arrows {
		row[a.to] = max(row[a.to], row[a.from]+1)
	}
	lowered := map[int]bool{}
	for _, a := range d.arrows {
		if d.boxes[a.from].isFile && (!lowered[a.from] || row[a.to] <= row[a.from]) {
			row[a.from], lowered[a.from] = row[a.to]-1, true
		}
	}
	return row
}

// arrange orders a row by where its arrows come from, which spares most
// crossings, and centres it. It returns the row's height.
func (l layout) arrange(row []*place, y int) int {
	pull, height := make(map[*place]int, len(row)), 0
	for _, p := range row {
		pull[p], height = l.width, max(height, p.height)
		if len(p.above) > 0 {
			sum := 0
			for _, source := range p.above {
				sum += source.middle()
			}
			pull[p] = sum / len(p.above)
		}
	}
	slices.SortStableFunc(row, func(p, q *place) int { return cmp.Compare(pull[p], pull[q]) })
	x := (l.width - rowWidth(row)) / 2
	for _, p := range row {
		p.x, p.y, p.height = x, y, height
		x += p.width + columnGap
	}
	return height
}

func rowWidth(row []*place) int {
	total := (len(row) - 1) * columnGap
	for _, p := range row {
		total += p.width
	}
	return total
}

// place sizes a box to its text, wrapping long lines.
func (b box) place() *place {
	p := &place{}
	for _, line := range append(slices.Clone(b.lines), gathering(b.gathers)) {
		for part := range slices.Chunk([]rune(line), mostRunes) {
			p.lines = append(p.lines, string(part))
			p.width = max(p.width, columns(part)*letterSize+2*padding)
		}
	}
	p.height = len(p.lines)*lineHeight + 2*padding
	return p
}

func columns(text []rune) int {
	n := len(text)
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}
