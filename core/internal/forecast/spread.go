package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/portable"
)

// Spread is the finish of each path, soonest first.
type Spread []float64

// Quantile is the time by which a share of the paths are done.
func (s Spread) Quantile(share float64) float64 { return portable.Quantile(s, share) }

// ChanceBy is the chance of being done by a time. So few paths can prove neither 0 nor 1.
func (s Spread) ChanceBy(seconds float64) float64 {
	if seconds <= 0 {
		return 0
	}
	done, _ := slices.BinarySearch(s, seconds)
	return portable.Middle(done, len(s)+1)
}

// TooFar reports whether a finish is too far off to count as an ETA.
func (s Spread) TooFar() bool { return s.Quantile(0.5) > farthest }

// smoothing sets how many neighbours a finish is averaged with: a tenth of the paths on each side of
// the median, and fewer toward the ends. Measured; the gain is slight.
const smoothing = 0.4

// smooth takes geometric means, so that a quantile rests on more than the one path that lies on it.
func (s Spread) smooth() {
	sums := make([]float64, len(s)+1)
	for i, finish := range s {
		sums[i+1] = sums[i] + portable.Log(max(finish, 0.001))
	}
	for i := range s {
		reach := int(smoothing * float64(i*(len(s)-1-i)) / float64(len(s)))
		s[i] = portable.Exp((sums[i+reach+1] - sums[i-reach]) / float64(2*reach+1))
	}
	slices.Sort(s)
}
