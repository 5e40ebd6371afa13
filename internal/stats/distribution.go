package stats

import (
	"math"
	"slices"
)

// Quantile returns the quantile p of ascending values, by definition 7 of
// Hyndman and Fan (1996), which is R's default. There must be a value.
func Quantile(sorted []float64, p float64) float64 {
	whole, fraction := math.Modf(float64(p * float64(len(sorted)-1)))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + float64(fraction*(above-below))
}

// A Box is Tukey's summary of a sample. Low and High, the ends of the whiskers, are
// the furthest values within 1.5 interquartile ranges of the box, or else its edges.
type Box struct{ Low, Q1, Median, Q3, High float64 }

// BoxOf summarises at least one value.
func BoxOf(x []float64) Box {
	sorted := slices.Clone(x)
	slices.Sort(sorted)
	b := Box{Q1: Quantile(sorted, 0.25), Median: Quantile(sorted, 0.5), Q3: Quantile(sorted, 0.75)}
	b.Low, b.High = b.Q1, b.Q3
	reach := float64(1.5 * (b.Q3 - b.Q1))
	for _, v := range sorted {
		if v >= b.Q1-reach && v <= b.Q3+reach {
			b.Low, b.High = min(b.Low, v), max(b.High, v)
		}
	}
	return b
}
