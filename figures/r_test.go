package figures

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// trials has two groups of people, each of whom has two rows in three conditions.
func trials() string {
	r := rand.New(rand.NewPCG(1, 2))
	text := "who,group,x,z,y\n"
	for who := range 13 {
		level := 300 * r.Float64()
		for i := range 6 {
			z := r.Float64()
			text += fmt.Sprintf("%d,%d,%d,%.3f,%.1f\n", who, who%2, i%3, z, level+50*z+20/(0.02+r.Float64()))
		}
	}
	return text
}

// agree compares numbers with those that a script leaves in out. It finds the table in d.
// Critical values of t have six digits, which sets the tolerance.
func agree(t *testing.T, got []float64, text, script string) {
	t.Helper()
	var want []float64
	script = `d <- read.csv(file("stdin")); out <- c(); ` + strings.ReplaceAll(script, "\n", " ") + `; cat(format(out, digits = 15))`
	for field := range strings.FieldsSeq(string(pipe(t, []byte(text), "Rscript", "--vanilla", "-e", strings.ReplaceAll(script, "\t", "")))) {
		v, err := strconv.ParseFloat(field, 64)
		check(t, err)
		want = append(want, v)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(5e-6, 1e-12)); diff != "" || len(want) == 0 {
		t.Errorf("R's %d numbers differ:\n%s", len(want), diff)
	}
}

func chartFor(t *testing.T, text string, d Description) *chart {
	t.Helper()
	check(t, d.Validate())
	c, err := newChart(parse(t, text), d)
	check(t, err)
	return c
}

func TestBoxesAgreeWithR(t *testing.T) {
	d := describe(Box)
	d.Facet = "group"
	var got []float64
	for _, s := range chartFor(t, trials(), d).series {
		for i, b := range s.boxes {
			got = append(got, s.data[i].low, b.low, b.y, b.high, s.data[i].high)
		}
		got = append(got, float64(len(s.points)))
	}
	agree(t, got, trials(), `for (g in split(d, d$group)) { n <- 0; for (y in split(g$y, g$x)) {
		q <- quantile(y, 1:3 / 4); near <- y >= q[1] - 1.5 * IQR(y) & y <= q[3] + 1.5 * IQR(y);
		out <- c(out, min(y[near]), q, max(y[near])); n <- n + sum(!near) }; stopifnot(n > 0); out <- c(out, n) }`)
}

func TestFitOverUnitsAgreesWithR(t *testing.T) {
	d := describe(Scatter)
	d.X, d.Color, d.Unit, d.Fit = "z", "group", []string{"who"}, "linear"
	var got []float64
	for _, s := range chartFor(t, trials(), d).series {
		got = append(got, float64(len(s.data)))
		for _, at := range s.fit {
			got = append(got, at.y, at.high-at.low)
		}
	}
	agree(t, got, trials(), `for (g in split(d, d$group)) { u <- aggregate(cbind(z, y) ~ who, g, mean);
		p <- predict(lm(y ~ z, u), data.frame(z = seq(min(u$z), max(u$z), length.out = 33)), interval = "confidence");
		out <- c(out, nrow(u), rbind(p[, 1], p[, 3] - p[, 2])) }`)
}

func TestWithinIntervalsOfAMixedDesignAgreeWithR(t *testing.T) {
	d := describe(Point)
	d.Color, d.Unit, d.Error = "group", []string{"who"}, Within
	var got []float64
	for _, s := range chartFor(t, trials(), d).series {
		for _, at := range s.data {
			got = append(got, at.y, at.high-at.low)
		}
	}
	agree(t, got, trials(), `for (g in split(d, d$group)) { u <- aggregate(y ~ who + x, g, mean);
		for (y in split(u$y - ave(u$y, u$who) + mean(u$y), u$x)) out <- c(out, mean(y), diff(t.test(y)$conf.int) * sqrt(3 / 2)) }`)
}

func TestBinsAgreeWithR(t *testing.T) {
	d := describe(Histogram)
	d.Y = nil
	r := rand.New(rand.NewPCG(3, 4))
	var got []float64
	var all strings.Builder
	for set := range 200 {
		text, spread, power := "x,set\n", 3+r.IntN(900), pick(r, -1, -2, -7)
		for i := range 2 + r.IntN(130) {
			text += fmt.Sprintf("%de%d,%d\n", min(i, 1)*(2+r.IntN(spread))-41, power, set)
		}
		c := chartFor(t, text, d)
		got = append(got, c.bins...)
		for _, bin := range c.series[0].data {
			got = append(got, bin.y)
		}
		all.WriteString(strings.TrimPrefix(text, "x,set\n"))
	}
	agree(t, got, "x,set\n"+all.String(), `for (x in split(d$x, d$set)) { h <- hist(x, plot = FALSE); out <- c(out, h$breaks, h$counts) }`)
}

func TestRatingsEachGetABin(t *testing.T) {
	d := describe(Histogram)
	d.Y = nil
	got := chartFor(t, "x\n1\n2\n2\n4\n", d).series[0].data
	if diff := cmp.Diff([]datum{exact(0.5, 1), exact(1.5, 2), exact(2.5, 0), exact(3.5, 1)}, got, cmp.AllowUnexported(datum{})); diff != "" {
		t.Error(diff)
	}
}
