package figures

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot"
)

// chartOf has the values, which | separates, in x.
func chartOf(t *testing.T, mark Mark, values string) (*chart, error) {
	t.Helper()
	return newChart(parse(t, "x,y\n\""+strings.ReplaceAll(values, "|", "\",1\n\"")+"\",1\n"), describe(mark))
}

// axisOf tells what an axis shows, from left to right.
func axisOf(c *chart) string {
	if c.categories != nil {
		return "categories " + strings.Join(c.categories, "|")
	}
	var xs []string
	for _, d := range c.series[0].data {
		if c.isTime {
			xs = append(xs, strings.TrimSuffix(timeOf(d.x).Format("2006-01-02 15:04:05.999"), " 00:00:00"))
		} else {
			xs = append(xs, numberLabel(d.x))
		}
	}
	return strings.TrimSpace(strings.Join(xs, "|") + " " + c.zone)
}

func TestWhatAnAxisShows(t *testing.T) {
	for _, test := range []struct {
		mark         Mark
		values, want string
	}{
		{Line, "2024-03-01|2024/3/1|2024.03.01|1 Mar 2024|01-MAR-24|March 1st, 2024|Friday, 1 March 2024|1. March 2024|20240301", "2024-03-01"},
		{Line, "20240301|20240229", "2024-02-29|2024-03-01"},
		{Line, "20240301|20240230", "2.024023e7|2.0240301e7"},
		{Line, "2024-03|Sept 2023|02/2024", "2023-09-01|2024-02-01|2024-03-01"},
		{Line, "01/02/2024|13/02/2024|2024-02-03", "2024-02-01|2024-02-03|2024-02-13"},
		{Line, "01/02/2024|02/13/2024", "2024-01-02|2024-02-13"},
		{Line, "2024-03-01T14:30|2024-03-01 14:30:00|3/1/2024 2:30 pm|3/13/2024 12:00:01.5 AM", "2024-03-01 14:30:00|2024-03-13 00:00:01.5"},
		{Line, "2024-03-01T14:30-03:30|2024-03-01 09:00 -0330", "2024-03-01 09:00:00|2024-03-01 14:30:00 UTC-03:30"},
		{Line, "2024-03-31T01:30+01|2024-03-31T03:30+02:00|20240331T013000Z", "2024-03-31 00:30:00|2024-03-31 01:30:00 UTC"},
		{Line, "2024-03-01 14:30 CET", "2024-03-01 14:30:00 CET"},
		{Line, "2024|2021|2022.1", "2021|2022.1|2024"},
		{Line, "7|7.0|07|1e-1|0.1", "0.1|7"},
		{Line, "1.2.10|1.2.9", "categories 1.2.10|1.2.9"},
		{Line, "2011-12|2010-11|2012-13", "categories 2011-12|2010-11|2012-13"},
		{Line, "80/10/10|70/15/15|60/20/20", "categories 80/10/10|70/15/15|60/20/20"},
		{Line, "0|low|high", "categories 0|low|high"},
		{Line, "null|N/A|real", "categories null|N/A|real"},
		{Bar, "1|2|3|4+", "categories 1|2|3|4+"},
		{Bar, "1 Mar 2024|9 Jan 2024", "categories 9 Jan 2024|1 Mar 2024"},
		{Bar, "02/01/2024|01/02/2024", "categories 02/01/2024|01/02/2024"},
	} {
		c, err := chartOf(t, test.mark, test.values)
		if err != nil {
			t.Errorf("%s: %v", test.values, err)
		} else if got := axisOf(c); got != test.want {
			t.Errorf("%s: got %s, want %s", test.values, got, test.want)
		}
	}
}

func TestWhatAnAxisRefuses(t *testing.T) {
	for _, test := range []struct {
		mark         Mark
		values, want string
	}{
		{Line, "1|NaN|1O", `:4: column "x" holds "1O", which is not a number`},
		{Point, "1|2|?", `:4: column "x" holds "?"`},
		{Band, "500|1,000|2,000", "thousands separator"},
		{Line, "2.1|2.9|2.10", `:4: column "x" holds "2.10" and, at data.csv:2, "2.1"`},
		{Bar, "1|2|1O", `:4: column "x" holds "1O"`},
		{Line, "2024-01-01|2024-0l-02", `:3: column "x" holds "2024-0l-02" among its dates`},
		{Line, "2024-01-01 23:00|2024-01-01 25:00", "among its dates"},
		{Line, "01.02.2024|01.03.2024", "ambiguous"},
		{Line, "24/01/15|24/01/16", "15 January 2024 or 24 January 2015"},
		{Line, "13/01/2024|01/14/2024", `:3: column "x" holds "01/14/2024", whose day and month are in another order`},
		{Line, "2024-01-01 10:00Z|2024-01-01 11:00", "time zones"},
		{Line, "2024-01-01 10:00 CET|2024-07-01 10:00 CEST", "time zones"},
	} {
		if _, err := chartOf(t, test.mark, test.values); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", test.values, err, test.want)
		}
	}
}

func TestTimeTicks(t *testing.T) {
	font, err := parseFont()
	check(t, err)
	set := &typesetter{font: font}
	for values, want := range map[string]string{
		"2024-03-01":                        "29 Feb,2024|1 Mar|2 Mar",
		"2024-02-28|2024-03-01":             "28 Feb,2024|29 Feb|1 Mar",
		"2024-01-03|2024-02-01":             "8 Jan,2024|15 Jan|22 Jan|29 Jan",
		"2023-11|2024-01":                   "Nov,2023|Dec|Jan,2024",
		"2023-03-05|2024-05-09":             "Apr,2023|Jul|Oct|Jan,2024|Apr",
		"1931-03-05|2024-05-09":             "1940|1960|1980|2000|2020",
		"2024-03-01 22:00|2024-03-02 02:00": "22:00,1 Mar 2024|23:00|00:00,2 Mar 2024|01:00|02:00",
	} {
		c, err := chartOf(t, Line, values)
		check(t, err)
		var labels []string
		for _, tick := range newPanel(c, set).timeTicks(set, 260) {
			labels = append(labels, strings.ReplaceAll(tick.Label, "\n", ","))
		}
		if got := strings.Join(labels, "|"); got != want {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}

	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		const layout = "2006-01-02 15:04:05.000"
		first := time.UnixMilli(random.Int64N(1<<44) - 1<<43).UTC()
		last := time.UnixMilli(first.UnixMilli() + random.Int64N(1<<random.IntN(47)))
		c, err := chartOf(t, Line, first.Format(layout)+"|"+last.UTC().Format(layout))
		check(t, err)
		length := times(1+7*random.Float64(), leastPanel)
		ticks := newPanel(c, set).timeTicks(set, length)
		if len(ticks) == 0 || !apart(set, ticks, length) || slices.ContainsFunc(ticks, func(t plot.Tick) bool { return !visible(t.Value) }) {
			t.Fatalf("%s in %v points has the ticks %v", axisOf(c), length, ticks)
		}
	}
}
