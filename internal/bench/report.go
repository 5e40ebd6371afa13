//go:build unix

package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// target is what wug, the first side of a comparison, should reach.
type target struct {
	text string
	// peer names the side that wug is held against, if any.
	peer  string
	judge func(wug, peer result) (reached string, met bool)
}

func timeRatio(a, b result) float64 { return a.median().Seconds() / b.median().Seconds() }

func asFastAs(peer string, factor float64) target {
	return target{fmt.Sprintf("%gx as fast as %s", factor, peer), peer, func(wug, peer result) (string, bool) {
		return fmt.Sprintf("%.2fx", timeRatio(peer, wug)), timeRatio(peer, wug) >= factor
	}}
}

func within(peer string, factor float64) target {
	return target{fmt.Sprintf("within %gx of %s", factor, peer), peer, func(wug, peer result) (string, bool) {
		return fmt.Sprintf("%.2fx", timeRatio(wug, peer)), timeRatio(wug, peer) <= factor
	}}
}

// inLineWith holds wug against itself on a job with growth times fewer tasks.
func inLineWith(smaller string, growth float64) target {
	const slack = 1.25
	return target{fmt.Sprintf("time and memory per task within %gx", slack), smaller, func(large, small result) (string, bool) {
		took, memory := timeRatio(large, small)/growth, float64(large.peakBytes)/float64(small.peakBytes)/growth
		return fmt.Sprintf("%.2fx and %.2fx", took, memory), max(took, memory) <= slack
	}}
}

func (t target) andUnder(limit time.Duration) target {
	return target{fmt.Sprintf("%s, and under %g s", t.text, limit.Seconds()), t.peer, func(wug, peer result) (string, bool) {
		reached, met := t.judge(wug, peer)
		return reached, met && wug.median() <= limit
	}}
}

func (t target) verdict(results []result) string {
	i := slices.IndexFunc(results, func(r result) bool { return r.name == t.peer && r.skipped == nil })
	switch {
	case t.judge == nil:
		return ""
	case i < 0:
		return "not measured"
	}
	reached, met := t.judge(results[0], results[i])
	if met {
		return reached + ", met"
	}
	return reached + ", missed"
}

func formatTime(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < 100*time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.0f s", d.Seconds())
}

func (c comparison) figure(r result) string {
	switch {
	case r.skipped != nil:
		return "skipped: not installed"
	case c.memory:
		return fmt.Sprintf("%s, %d MB", formatTime(r.median()), r.peakBytes/1e6)
	}
	return formatTime(r.median())
}

func (c comparison) report(out io.Writer, results []result) {
	fmt.Fprintf(out, "\n%s (%s)\n", c.title, c.clock)
	for i, r := range results {
		fmt.Fprintf(out, "  %-16s%s", r.name, c.figure(r))
		if len(r.times) > 1 {
			fmt.Fprintf(out, "  (%s to %s)", formatTime(slices.Min(r.times)), formatTime(slices.Max(r.times)))
		}
		if i > 0 && r.skipped == nil {
			fmt.Fprintf(out, "  %.2fx the time of %s", timeRatio(r, results[0]), results[0].name)
		}
		fmt.Fprintln(out)
	}
	if c.target.judge != nil {
		fmt.Fprintf(out, "  target: %s: %s\n", c.target.text, c.target.verdict(results))
	}
}

const tableHead = "| work | wug | beside it | target | reached |\n|---|---|---|---|---|\n"

func (c comparison) tableRow(results []result) string {
	var others []string
	for _, r := range results[1:] {
		others = append(others, r.name+" "+c.figure(r))
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s |\n", c.title, c.figure(results[0]), strings.Join(others, "; "), c.target.text, c.target.verdict(results))
}
