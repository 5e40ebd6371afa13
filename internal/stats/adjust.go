package stats

import (
	"cmp"
	"math"
	"slices"
)

// Holm adjusts p-values for the family-wise error rate (Holm, 1979). A NaN is no
// test: it stays, and is not counted.
func Holm(p []float64) []float64 {
	adjusted, order, highest := slices.Clone(p), ascending(p), 0.0
	for rank, i := range order {
		highest = max(highest, float64(len(order)-rank)*p[i])
		adjusted[i] = portable(min(1, highest))
	}
	return adjusted
}

// FDR is like Holm, for the false discovery rate (Benjamini and Hochberg, 1995).
func FDR(p []float64) []float64 {
	adjusted, order, lowest := slices.Clone(p), ascending(p), 1.0
	for rank, i := range slices.Backward(order) {
		lowest = min(lowest, float64(len(order))/float64(rank+1)*p[i])
		adjusted[i] = portable(lowest)
	}
	return adjusted
}

// ascending returns the indices of the values that are not NaN, the smallest first.
func ascending(p []float64) (order []int) {
	for i, v := range p {
		if !math.IsNaN(v) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	return order
}
