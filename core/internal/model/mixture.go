package model

import (
	"math"

	"github.com/eta/eta/core/internal/portable"
)

// mixture is the chance that the next run is like one of the last 1, 4, 16, 64 or all runs. A lane whose
// runs come in streaks puts its weight on the short windows, and a lane of independent runs on the long.
type mixture [5]float64

// windowSize gives a window's size when there are that many runs.
func windowSize(window, runs int) int {
	if window == len(mixture{})-1 {
		return runs
	}
	return min(1<<(2*window), runs)
}

// All measured.
const (
	// The mixture is the one that best foretold the last fitRuns runs, each from the fitLags before it.
	// Each older one counts fitDecay as much.
	fitRuns, fitLags, fitDecay = 64, 256, 0.98
	// The starting mixture counts as this many runs.
	fitPriorRuns = 2.0
	fitRounds    = 12
	// Two runs are alike when their log lengths differ by less than about this share of the spread.
	// Different outcomes make them otherOutcome as alike, and nothing is less likely than unlike.
	alikeWithin, otherOutcome, unlike = 0.18, 0.08, 0.0005
)

func startingMixture() mixture { return mixture{0.21, 0.21, 0.37, 0.09, 0.12} }

// fitMixture runs expectation-maximisation on one-step-ahead likelihoods.
func fitMixture(past []Attempt, logs []float64, spread float64) mixture {
	var likelihoods []mixture
	for at := len(past) - 1; at >= 2 && len(likelihoods) < fitRuns; at-- {
		likelihoods = append(likelihoods, foretold(past[:at+1], logs[:at+1], 1/(spread*alikeWithin)))
	}
	mix := startingMixture()
	for range fitRounds {
		credit, total, weight := startingMixture(), fitPriorRuns, 1.0
		for w := range credit {
			credit[w] = float64(credit[w] * fitPriorRuns)
		}
		for _, likelihood := range likelihoods {
			var sum float64
			for w := range mix {
				likelihood[w] = float64(likelihood[w] * mix[w])
				sum += likelihood[w]
			}
			for w := range mix {
				credit[w] += float64(likelihood[w] * (weight / sum))
			}
			total, weight = total+weight, float64(weight*fitDecay)
		}
		for w := range mix {
			mix[w] = credit[w] / total
		}
	}
	return mix
}

// foretold is how well each window of the earlier runs foretold the last one.
func foretold(past []Attempt, logs []float64, sharpness float64) (likelihood mixture) {
	last := len(past) - 1
	sum, lag := 0.0, 0
	for w := range likelihood {
		for size := windowSize(w, min(last, fitLags)); lag < size; lag++ {
			distance := (logs[last] - logs[last-1-lag]) * sharpness
			far := 1 + float64(distance*distance)
			if past[last].OK == past[last-1-lag].OK {
				sum += 1 / (far * far)
			} else {
				sum += otherOutcome / (far * far)
			}
		}
		likelihood[w] = sum/float64(lag) + unlike
	}
	return likelihood
}

// weight is the chance of the run that has lag runs after it.
func (m *mixture) weight(lag, runs int) (chance float64) {
	for w, share := range m {
		if size := windowSize(w, runs); lag < size {
			chance += share / float64(size)
		}
	}
	return chance
}

// place is a spot in a window of the past. Looking it up in a table keeps branches that cannot be
// predicted out of the inner loop.
type place struct {
	// depth is how far back in the window, in 65,536ths.
	size, depth int
}

// places gives each stratum its place.
func (m *mixture) places() *[portable.Paths]place {
	var table [portable.Paths]place
	for i := range table {
		w, share := 0, portable.Middle(i, portable.Paths)
		for ; w < len(m)-1 && share >= m[w]; w++ {
			share -= m[w]
		}
		table[i] = place{windowSize(w, math.MaxInt32), min(int(share/m[w]*0x10000), 0xffff)}
	}
	return &table
}

func (p place) lag(runs int) int { return p.depth * min(p.size, runs) >> 16 }
