package trend

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/portable"
)

const (
	// FewestDays with runs are needed on each side of a change. Chosen: more than a long weekend.
	FewestDays = 4
	// clearScore is the normal score that a test must reach. It is high because the date was picked to suit
	// the data. Measured: TestSteadyLanesRaiseFewAlarms.
	clearScore = 3.3

	// At most mostBlamed items are named, each with at least leastBlame of the change. Chosen.
	mostBlamed = 5
	leastBlame = 0.1
)

// latestChange is binary segmentation that follows only the newer side. split gives the clearest change
// in the days from an index on, with the index of its first day, or nil.
func latestChange(days []day, split func(from int) (*Change, int)) Finding {
	if len(days) < 2*FewestDays {
		return Finding{}
	}
	finding := Finding{Tested: true, From: days[0].date}
	for from := 0; len(days)-from >= 2*FewestDays; {
		change, at := split(from)
		if change == nil {
			break
		}
		finding.Change = change
		from = at
	}
	return finding
}

// bestSplit is the index that fits best among those that leave enough days on each side and pass a test.
func bestSplit(days int, fit func(at int) float64, passes func(at int) bool) (best int, found bool) {
	highest := math.Inf(-1)
	for at := FewestDays; at <= days-FewestDays; at++ {
		if value := fit(at); value > highest && passes(at) {
			best, highest = at, value
		}
	}
	return best, best > 0
}

// costliest picks the items that bear most of a total cost, which may be negative.
func costliest(items []Item, total float64) []Item {
	items = slices.DeleteFunc(items, func(item Item) bool { return total == 0 || item.Cost/total < leastBlame })
	slices.SortFunc(items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Cost), math.Abs(a.Cost)), cmp.Compare(a.Name, b.Name))
	})
	return items[:min(len(items), mostBlamed)]
}

// welchScore is Welch's t-test as a normal score, positive for a rise. Leaving out a share of each
// sample at both ends makes it Yuen's test, which a few wild values cannot sway.
func welchScore(before, after []float64, trim float64) float64 {
	a, b := trimmed(before, trim), trimmed(after, trim)
	// A few days can agree by luck, so neither side counts as steadier than both together.
	pooled := (a.squares + b.squares) / (a.count + b.count - 2)
	errorA := max(a.squares/(a.count-1), pooled) / a.count
	errorB := max(b.squares/(b.count-1), pooled) / b.count
	difference := b.mean - a.mean
	variance := errorA + errorB
	if variance < 1e-18 {
		// Lengths that never vary: any difference beyond rounding is a clear one.
		return difference / 1e-9
	}
	freedom := variance * variance / (errorA*errorA/(a.count-1) + errorB*errorB/(b.count-1))
	// Wallace's approximation of Student's t by a normal score.
	score := math.Sqrt(freedom*portable.Log(1+difference*difference/variance/freedom)) * (freedom + 0.125) / (freedom + 0.375)
	return math.Copysign(score, difference)
}

// sample has the count and mean of the values that trimming keeps, and the winsorised sum of squares.
type sample struct{ count, mean, squares float64 }

func trimmed(values []float64, trim float64) sample {
	sorted := slices.Sorted(slices.Values(values))
	cut := int(trim * float64(len(sorted)))
	kept := sorted[cut : len(sorted)-cut]
	result := sample{count: float64(len(kept)), mean: mean(kept)}
	for i, value := range sorted {
		sorted[i] = min(max(value, kept[0]), kept[len(kept)-1])
	}
	centre := mean(sorted)
	for _, value := range sorted {
		result.squares += float64((value - centre) * (value - centre))
	}
	return result
}

func mean(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
