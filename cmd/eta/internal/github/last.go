package github

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/eta/eta/core"
)

// lastToEnd answers for several runs that each have a range. The grounds are those of the run that likely ends last.
// The runs are taken to be independent, so the chance that all are over by some time is the product of theirs.
func lastToEnd(going []attempt, now time.Time) core.Answer {
	decider := likelyLast(going)
	whole := decider.answer

	var curves [][]float64
	worst, chance := 0.0, new(1.0)
	for _, a := range going {
		worst = max(worst, *a.answer.WorstSeconds)
		if a.answer.CurveSeconds != nil {
			curves = append(curves, a.answer.CurveSeconds)
		}
		if chance != nil && a.answer.ChanceByDeadline != nil {
			*chance *= *a.answer.ChanceByDeadline
		} else {
			chance = nil
		}
	}
	whole.ChanceByDeadline = chance

	// A rough guess has no curve, and leaves only the latest of the times.
	likely := *whole.LikelySeconds
	whole.CurveSeconds, whole.QuantileSeconds = nil, nil
	if len(curves) == len(going) {
		curve := curveOfMaximum(curves)
		likely, worst = curve[49], curve[89]
		whole.CurveSeconds = curve
		whole.QuantileSeconds = &core.Quantiles{P10: curve[9], P50: likely, P80: curve[79], P90: worst, P95: curve[94]}
	}
	whole.LikelySeconds, whole.WorstSeconds = &likely, &worst
	whole.LikelyAt = new(after(now, likely).Format(time.RFC3339))
	whole.WorstAt = new(after(now, worst).Format(time.RFC3339))

	whole.Answer = fmt.Sprintf("All runs: even odds by %s, 9 in 10 by %s. %s does most to decide the finish",
		moment(now, likely), moment(now, worst), decider.workflow())
	if len(whole.Chain) > 0 {
		whole.Answer += ", through " + strings.Join(whole.Chain, ", then ")
	}
	whole.Answer += "."
	if chance != nil {
		whole.Answer += " The chance by the deadline is " + core.FormatPercent(*chance) + "."
	}
	return whole
}

// curveOfMaximum takes and gives the 1st to the 99th percentile.
func curveOfMaximum(curves [][]float64) []float64 {
	times := slices.Concat(curves...)
	slices.Sort(times)
	maximum := make([]float64, 99)
	for i := range maximum {
		wanted := float64(i+1) / 100
		first := sort.Search(len(times), func(t int) bool { return chanceAllOver(curves, times[t]) >= wanted })
		maximum[i] = times[first]
	}
	return maximum
}

func chanceAllOver(curves [][]float64, seconds float64) float64 {
	chance := 1.0
	for _, curve := range curves {
		passed := sort.Search(len(curve), func(i int) bool { return curve[i] > seconds })
		// A run past its last percentile counts as over, so that many short runs do not move a long one's odds.
		if passed < len(curve) {
			chance *= float64(passed) / 100
		}
	}
	return chance
}

// likelyLast takes runs that each have a range.
func likelyLast(going []attempt) attempt {
	return slices.MaxFunc(going, func(a, b attempt) int { return cmp.Compare(*a.answer.LikelySeconds, *b.answer.LikelySeconds) })
}

func after(now time.Time, seconds float64) time.Time {
	return now.Add(time.Duration(seconds * float64(time.Second)))
}

func moment(now time.Time, seconds float64) string {
	return strings.TrimSuffix(core.FormatMoment(after(now, seconds), now), " today")
}
