// Package stats computes statistics that have the same bits on every platform.
// Sums run in the order given, and each product is converted to float64 so that
// the compiler cannot fuse it with an addition. A statistic that the data do not
// define is NaN, which callers must keep out of their outputs.
package stats

import "math"

// Mean returns the arithmetic mean of x, or NaN if x is empty.
func Mean(x []float64) float64 {
	// Neumaier's summation: lost holds what rounding dropped from sum, so that
	// the error does not grow with the length of x.
	var sum, lost float64
	for _, v := range x {
		next := sum + v
		if math.Abs(sum) >= math.Abs(v) {
			lost += (sum - next) + v
		} else {
			lost += (v - next) + sum
		}
		sum = next
	}
	return (sum + lost) / float64(len(x))
}

// SD returns the sample standard deviation of x, or NaN for fewer than two
// values. It is 0 where the values differ only by rounding.
func SD(x []float64) float64 { return math.Sqrt(variance(x, magnitude(x))) }

// Correlation returns Pearson's r of two samples of one length, or NaN if
// either does not vary.
func Correlation(x, y []float64) float64 {
	spread := SD(x) * SD(y)
	if !(spread > 0) {
		return math.NaN()
	}
	return max(-1, min(1, covariance(x, y)/spread))
}

func covariance(x, y []float64) float64 {
	if len(x) < 2 {
		return math.NaN()
	}
	meanX, meanY := Mean(x), Mean(y)
	var sum float64
	for i := range x {
		sum += float64((x[i] - meanX) * (y[i] - meanY))
	}
	return sum / float64(len(x)-1)
}

// variance returns the sample variance of x, or 0 if it is no more than the
// rounding noise of numbers as large as scale.
func variance(x []float64, scale float64) float64 {
	// R and Excel save 15 significant digits, so the last is noise.
	const noise = 1e-14
	v := covariance(x, x)
	if math.Sqrt(v) <= noise*scale {
		return 0
	}
	return v
}

func magnitude(x []float64) (largest float64) {
	for _, v := range x {
		largest = max(largest, math.Abs(v))
	}
	return largest
}
