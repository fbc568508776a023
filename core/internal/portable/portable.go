// Package portable holds the arithmetic and the random draws that give the same bits on every platform.
//
// Its callers wrap every product that feeds a sum in float64(...), which stops arm64 from fusing the two.
package portable

import "math"

// math.Exp and math.Log differ in their last bits between processors. These use only operations that
// IEEE 754 defines exactly, and are good to about nine digits.

// Exp is e to the x, the same on every platform.
func Exp(x float64) float64 {
	x = min(max(x, -700), 700)
	twos := math.Round(x / math.Ln2)
	rest := x - float64(twos*math.Ln2)
	// The Taylor series of the rest, by Horner's rule.
	sum := 1.0
	for _, inverse := range [...]float64{1. / 8, 1. / 7, 1. / 6, 1. / 5, 1. / 4, 1. / 3, 1. / 2, 1} {
		sum = 1 + float64(sum*float64(rest*inverse))
	}
	powerOfTwo := math.Float64frombits(uint64(1023+int(twos)) << 52)
	return float64(sum * powerOfTwo)
}

// Log is the natural logarithm of an x above zero, the same on every platform.
func Log(x float64) float64 {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction += fraction
		twos--
	}
	ratio := (fraction - 1) / (fraction + 1)
	square := float64(ratio * ratio)
	// The series of 2 artanh(ratio), by Horner's rule.
	sum := 0.0
	for _, inverse := range [...]float64{2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2} {
		sum = inverse + float64(sum*square)
	}
	return float64(ratio*sum) + float64(float64(twos)*math.Ln2)
}

// LogLogistic is the factor at a quantile of a log-logistic distribution with median 1. Its tail is a
// power law and its quantiles have a closed form, which is why all noise here has this shape.
func LogLogistic(scale, share float64) float64 { return Exp(float64(scale * Log(share/(1-share)))) }

// Quantile interpolates linearly in a sorted list that is not empty.
func Quantile(sorted []float64, share float64) float64 {
	position := float64(float64(len(sorted)-1) * share)
	below := int(position)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + float64((position-float64(below))*(sorted[above]-sorted[below]))
}
