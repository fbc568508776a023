package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/portable"
)

// Finishes is the empirical distribution of the finish: that of each path, soonest first.
type Finishes []float64

// Quantile is the time by which a share of the paths are done.
func (f Finishes) Quantile(share float64) float64 { return portable.Quantile(f, share) }

// ChanceBy is the chance of being done by a time. So few paths can prove neither 0 nor 1.
func (f Finishes) ChanceBy(seconds float64) float64 {
	if seconds <= 0 {
		return 0
	}
	done, _ := slices.BinarySearch(f, seconds)
	return portable.Middle(done, len(f)+1)
}

// TooFar reports whether a finish is too far off to count as an ETA.
func (f Finishes) TooFar() bool { return f.Quantile(0.5) > farthest }

// smoothing sets how many neighbours a finish is averaged with: a tenth of the paths on each side of
// the median, and fewer toward the ends. Measured; the gain is slight.
const smoothing = 0.4

// smooth is a moving geometric mean of the order statistics, so that a quantile rests on more than the one path that lies on it.
func (f Finishes) smooth() {
	sums := make([]float64, len(f)+1)
	for i, finish := range f {
		sums[i+1] = sums[i] + portable.Log(max(finish, 0.001))
	}
	for i := range f {
		reach := int(smoothing * float64(i*(len(f)-1-i)) / float64(len(f)))
		f[i] = portable.Exp((sums[i+reach+1] - sums[i-reach]) / float64(2*reach+1))
	}
	slices.Sort(f)
}
