package figures

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/stats"
	"github.com/wug/wug/internal/table"
)

// values are columns of a table. lows and highs are nil unless it gives the errors.
type values struct {
	xs, ys, lows, highs []float64
	units               table.Index
}

// countUnits counts a unit once at each x at which the rows have it.
func (v values) countUnits(rows []int) int {
	if v.units == nil {
		return 0
	}
	type unitAt struct {
		x    float64
		unit int
	}
	seen := map[unitAt]bool{}
	for _, row := range rows {
		seen[unitAt{v.xs[row], v.units[row]}] = true
	}
	return len(seen)
}

// addSeries adds a series for each group of rows and each column of numbers.
func (c *chart) addSeries(t *table.Table, xs []float64, groups []table.Group, columns []string) error {
	c.series = make([]series, len(groups)*len(columns))
	for _, g := range groups {
		slices.SortFunc(g.Rows, func(a, b int) int { return cmp.Or(cmp.Compare(xs[a], xs[b]), a-b) })
	}
	units, err := t.IndexBy(c.Unit...)
	if err != nil {
		return err
	}
	v := values{xs: xs, units: units}
	if c.YMin != "" {
		if v.lows, err = drawable(t, c.YMin); err != nil {
			return err
		}
		if v.highs, err = drawable(t, c.YMax); err != nil {
			return err
		}
	}
	for j, column := range columns {
		if v.ys, err = drawable(t, column); err != nil {
			return err
		}
		var missing, units, keptUnits int
		for i, g := range groups {
			rows := slices.DeleteFunc(slices.Clone(g.Rows), func(row int) bool { return math.IsNaN(v.ys[row]) })
			missing += len(g.Rows) - len(rows)
			units, keptUnits = units+v.countUnits(g.Rows), keptUnits+v.countUnits(rows)
			data, err := c.average(t, rows, v)
			if err != nil {
				return err
			}
			c.series[i*len(columns)+j] = series{c.seriesName(g.Labels, column), data}
		}
		if missing > 0 {
			c.notef("left out %s with no %s%s", rowCount(missing), column, table.LostUnits(units-keptUnits, units))
		}
	}
	c.dropNonPositive()
	if !slices.ContainsFunc(c.series, func(s series) bool { return len(s.data) > 0 }) {
		return problem.Errorf("no row is left to draw").Hintf("%s", strings.Join(c.notes, "; "))
	}
	return nil
}

// average makes one datum of each run of rows with the same x.
func (c *chart) average(t *table.Table, rows []int, v values) ([]datum, error) {
	var data []datum
	var sample []float64
	for i, row := range rows {
		sample = append(sample, v.ys[row])
		if i+1 < len(rows) && v.xs[rows[i+1]] == v.xs[row] {
			continue
		}
		sample = v.units.Reduce(sample, rows[i+1-len(sample):i+1], stats.Mean)
		d := datum{x: v.xs[row], y: stats.Mean(sample)}
		switch {
		case v.lows != nil && len(sample) > 1:
			return nil, t.Place(row).Errorf("%d rows share this row's x and colour, and their ymin and ymax cannot be averaged", len(sample)).
				Hintf("tell the rows apart with color or where")
		case v.lows == nil || math.IsNaN(v.lows[row]) || math.IsNaN(v.highs[row]):
			d.low, d.high = c.Error.around(d.y, sample)
		default:
			d.low, d.high = min(v.lows[row], v.highs[row]), max(v.lows[row], v.highs[row])
		}
		data, sample = append(data, d), sample[:0]
	}
	return data, nil
}

func (e Error) around(mean float64, sample []float64) (low, high float64) {
	if e == NoError || len(sample) < 2 {
		return mean, mean
	}
	if e == Interval {
		return stats.Interval(sample, 0.95)
	}
	spread := stats.SD(sample)
	if e == StandardError {
		spread /= math.Sqrt(float64(len(sample)))
	}
	return mean - spread, mean + spread
}

func (c *chart) dropNonPositive() {
	logX, logY, dropped := c.isLog("x"), c.isLog("y"), 0
	for i, s := range c.series {
		c.series[i].data = slices.DeleteFunc(s.data, func(d datum) bool { return logX && d.x <= 0 || logY && d.y <= 0 })
		dropped += len(s.data) - len(c.series[i].data)
	}
	if dropped > 0 {
		c.notef("left out %d of the points, since a log scale cannot show zero or less", dropped)
	}
}
