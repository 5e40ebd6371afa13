package published

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/stats"
	"github.com/wug/wug/internal/table"
)

// effect is the quantity that a claim is about: one cell, or one less another.
type effect struct {
	name  string
	cells []table.CellRef
}

func (e effect) in(s sample) float64 {
	if len(e.cells) == 1 {
		return s.cell(e.cells[0])
	}
	return s.cell(e.cells[0]) - s.cell(e.cells[1])
}

func (e effect) over(samples []sample) []float64 {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = e.in(s)
	}
	return values
}

// tested returns the difference behind a cell, if the cell is a test's t or p.
func (p ReplicateParams) tested(ref table.CellRef) (effect, bool) {
	if !isStatistic(ref) {
		return effect{}, false
	}
	for name, t := range p.Tables {
		if path.Base(ref.Data) == name+".csv" || len(p.Tables) == 1 {
			return effect{strings.Join(t.Paired, " - "), []table.CellRef{
				{Source: ref.Source, Column: t.Paired[0]}, {Source: ref.Source, Column: t.Paired[1]},
			}}, true
		}
	}
	return effect{}, false
}

func isT(ref table.CellRef) bool { return strings.EqualFold(ref.Column, "t") }

func isStatistic(ref table.CellRef) bool { return isT(ref) || strings.EqualFold(ref.Column, "p") }

// overall gives each name of a conclusion its value when each unit counts once.
func (r *replication) overall(c conclusion) map[string]float64 {
	cells := map[string]float64{}
	for _, name := range c.names() {
		ref := c.cell(name)
		difference, isTest := r.tested(ref)
		if !isTest {
			cells[name] = stats.Mean(present(effect{cells: []table.CellRef{ref}}.over(r.units)))
			continue
		}
		var x, y []float64
		for _, unit := range r.units {
			if !math.IsNaN(difference.in(unit)) {
				x, y = append(x, unit.cell(difference.cells[0])), append(y, unit.cell(difference.cells[1]))
			}
		}
		test := stats.Paired(x, y)
		if cells[name] = test.P; isT(ref) {
			cells[name] = test.T
		}
	}
	return cells
}

// effectOf returns the difference that a conclusion tests or, if it names no test,
// that of its weakest comparison. For a claim that one is the best, that is
// its lead over the second best.
func (r *replication) effectOf(c conclusion, overall map[string]float64) effect {
	for _, name := range c.names() {
		if difference, ok := r.tested(c.cell(name)); ok {
			return difference
		}
	}
	weakest := slices.MinFunc(c.Holds, func(a, b comparison) int { return cmp.Compare(a.room(overall), b.room(overall)) })
	var names []string
	var cells []table.CellRef
	for _, s := range weakest.sides {
		if s.constant == nil {
			names, cells = append(names, s.text), append(cells, c.cell(s.text))
		}
	}
	return effect{strings.Join(names, " - "), cells}
}

// room is how far a comparison is from failing; it is negative if it has failed.
func (c comparison) room(cells map[string]float64) float64 {
	gap := c.sides[0].in(cells) - c.sides[1].in(cells)
	if strings.HasPrefix(c.operator, "<") {
		return -gap
	}
	return gap
}

// published returns an effect as the paper's values give it, or NaN if they do not.
func (r *replication) published(e effect) number {
	printed, places := sample{cells: map[cellKey]float64{}}, 0
	for _, s := range r.paper.Sources {
		for _, v := range s.Values {
			key := keyOf(v.Value.CellRef)
			if slices.ContainsFunc(e.cells, func(ref table.CellRef) bool { return keyOf(ref) == key }) {
				printed.cells[key], places = v.Value.Published.value, max(places, v.Value.Published.places)
			}
		}
	}
	return number{round(e.in(printed), places), places}
}

// reached returns the share of reruns that draw a conclusion.
func (r *replication) reached(c conclusion) float64 {
	return r.share(func(s sample) bool { return c.verdict(s.named(c)) == agrees })
}

// reversed returns the share of reruns that would draw a conclusion if its t had
// the other sign, or NaN if it names no t.
func (r *replication) reversed(c conclusion) float64 {
	signed := slices.DeleteFunc(c.names(), func(name string) bool { return !isT(c.cell(name)) })
	if len(signed) == 0 {
		return math.NaN()
	}
	return r.share(func(s sample) bool {
		cells := s.named(c)
		for _, name := range signed {
			cells[name] = -cells[name]
		}
		return c.verdict(cells) == agrees
	})
}

func (r *replication) share(counts func(sample) bool) float64 {
	n := 0
	for _, rerun := range r.reruns {
		if counts(rerun) {
			n++
		}
	}
	return float64(n) / float64(len(r.reruns))
}

// compare orders n and what the paper would have printed for v.
func (n number) compare(v float64) int { return cmp.Compare(n.value, round(v, n.places)) }

// percentile places n among values. Those that print as n count half.
func (n number) percentile(values []float64) float64 {
	if math.IsNaN(n.value) {
		return math.NaN()
	}
	halves := 0
	for _, v := range values {
		halves += n.compare(v) + 1
	}
	return float64(50*halves) / float64(len(values))
}

func round(v float64, places int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', places, 64), 64) // reads what it wrote
	return rounded
}
