package stats

import "math"

// A Line is the least-squares regression of y on x.
type Line struct {
	n, meanX, meanY, slope float64
	sdX, residualSD        float64
}

// FitLine fits two samples of one length. It fails if x does not vary.
func FitLine(x, y []float64) (l Line, ok bool) {
	l = Line{n: float64(len(x)), meanX: Mean(x), meanY: Mean(y), sdX: SD(x)}
	if !(l.sdX > 0) {
		return Line{}, false
	}
	l.slope = covariance(x, y) / covariance(x, x)
	var squares float64
	for i := range x {
		residual := y[i] - l.At(x[i])
		squares += float64(residual * residual)
	}
	l.residualSD = math.Sqrt(squares / (l.n - 2))
	return l, true
}

// At returns the fitted value at x.
func (l Line) At(x float64) float64 { return l.meanY + float64(l.slope*(x-l.meanX)) }

// Margin returns half the width of the confidence interval of the fitted value
// at x, at a level such as 0.95. It is NaN for a line through two points.
func (l Line) Margin(x, level float64) float64 {
	if l.n < 3 {
		return math.NaN()
	}
	z := (x - l.meanX) / l.sdX
	return float64(critical(l.n-2, level) * l.residualSD * math.Sqrt(1/l.n+z*z/(l.n-1)))
}
