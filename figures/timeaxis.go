package figures

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

const oneDay = 24 * time.Hour

// A timeStep is a distance between ticks: some months, or else a duration.
type timeStep struct {
	months   int
	duration time.Duration
	// label is the layout of every tick, and context that of a second line, which is printed where it changes.
	label, context string
}

// timeSteps are in ascending order.
func timeSteps() (steps []timeStep) {
	add := func(unit timeStep, multiples ...int) {
		for _, n := range multiples {
			steps = append(steps, timeStep{n * unit.months, time.Duration(n) * unit.duration, unit.label, unit.context})
		}
	}
	add(timeStep{0, time.Millisecond, "15:04:05.000", "2 Jan 2006"}, 1, 2, 5, 10, 20, 50)
	add(timeStep{0, time.Second / 10, "15:04:05.0", "2 Jan 2006"}, 1, 2, 5)
	add(timeStep{0, time.Second, "15:04:05", "2 Jan 2006"}, 1, 2, 5, 10, 15, 30)
	add(timeStep{0, time.Minute, "15:04", "2 Jan 2006"}, 1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)
	add(timeStep{0, oneDay, "2 Jan", "2006"}, 1, 2, 7, 14)
	add(timeStep{1, 0, "Jan", "2006"}, 1, 2, 3, 6)
	add(timeStep{12, 0, "2006", ""}, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
	return steps
}

// floor returns the last tick at or before t. Weeks start on Monday, as Go's zero time does.
func (s timeStep) floor(t time.Time) time.Time {
	if s.months == 0 {
		return t.Truncate(s.duration)
	}
	month := 12*t.Year() + int(t.Month()) - 1
	return time.Date(0, time.Month(month-month%s.months+1), 1, 0, 0, 0, 0, time.UTC)
}

// timeOf inverts secondsOf, to the millisecond.
func timeOf(seconds float64) time.Time {
	return time.UnixMilli(int64(math.Round(seconds * 1000))).UTC()
}

// newTimeScale gives a single moment a day on each side.
func newTimeScale(first, last float64) scale {
	if !distinct(first, last) {
		return scale{low: first - oneDay.Seconds(), high: last + oneDay.Seconds()}
	}
	return newScale(first, last, nil, false)
}

// timeTicks returns ticks at the smallest step of the calendar whose labels fit.
// Daily data get no ticks at hours, nor monthly data at days.
func (p panel) timeTicks(set *typesetter, length vg.Length) []plot.Tick {
	steps, most := timeSteps(), max(int(length/xTickPeriod), 4)
	finest := 0
	for i, step := range steps {
		isUnit := step.duration == oneDay || step.months == 1 || step.months == 12
		if isUnit && p.fallsOn(step) && len(step.within(p.x, 2)) == 2 {
			finest = i
		}
	}
	var crowded []plot.Tick // the ends of the last step that did not fit
	for _, step := range steps[finest:] {
		times := step.within(p.x, 4*most)
		ticks := step.ticks(p.x, times)
		switch {
		case len(ticks) < 2 && crowded != nil && apart(set, crowded, length):
			return crowded
		case len(ticks) == 0 && crowded != nil:
			return crowded[:1]
		case len(ticks) <= most && apart(set, ticks, length):
			return ticks
		}
		crowded = step.ticks(p.x, []time.Time{times[0], times[len(times)-1]})
	}
	return crowded[:1]
}

// fallsOn reports whether every datum is at a tick of the step.
func (p panel) fallsOn(step timeStep) bool {
	return !slices.ContainsFunc(p.series, func(s series) bool {
		return slices.ContainsFunc(s.data, func(d datum) bool { return !step.floor(timeOf(d.x)).Equal(timeOf(d.x)) })
	})
}

// within returns the first ticks that are on the axis, up to most.
func (s timeStep) within(axis scale, most int) (times []time.Time) {
	for t := s.floor(timeOf(axis.low)); secondsOf(t) <= axis.high && len(times) < most; t = t.AddDate(0, s.months, 0).Add(s.duration) {
		if secondsOf(t) >= axis.low {
			times = append(times, t)
		}
	}
	return times
}

func (s timeStep) ticks(axis scale, times []time.Time) (ticks []plot.Tick) {
	shown := ""
	for _, t := range times {
		label := t.Format(s.label)
		if context := t.Format(s.context); context != shown {
			label, shown = label+"\n"+context, context
		}
		ticks = append(ticks, plot.Tick{Value: axis.at(secondsOf(t)), Label: label})
	}
	return ticks
}
