package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// "Measured" constants were tuned on real traces (docs/accuracy.md). The loss is flat around each.
const (
	// memory is how many runs a forecast looks back on. Chosen: enough to hold a 1-in-100 slow run.
	memory = 500
	// shortest stands in for a failure that took no time, so that it has a logarithm. Chosen.
	shortest = 1.0
	// finest is the least that any length counts as, which keeps the ratio of two lengths finite.
	finest = 1e-6

	// A lane's spread is the mean step in log length from one run to the next. Each older step counts
	// stepDecay as much. Before there are steps it is priorSpread, which counts as priorSteps of them
	// and fades over priorFade runs, so that a steady lane gets a narrow range. All measured.
	stepDecay                          = 0.925
	priorSpread, priorSteps, priorFade = 0.47, 2.0, 8.0
	// minSpread keeps identical runs from claiming a perfect clock. Chosen.
	minSpread = 0.002
)

// pace is a model of a lane: each next run is like one of the runs before it, give or take.
type pace struct {
	// past is oldest first.
	past []Attempt
	// known is how many real runs the past is worth.
	known  float64
	spread float64
	mix    mixture
	// rate, when given, replaces the outcomes of the past.
	rate *float64
	noise
}

// newPace models runs that are sorted by start. It is nil when none of them has a length.
func newPace(runs []hostabi.Run) *pace {
	past := byFinish(runs[max(len(runs)-memory, 0):])
	if len(past) == 0 {
		return nil
	}
	logs := make([]float64, len(past))
	for i, run := range past {
		logs[i] = portable.Log(run.Seconds)
	}
	p := &pace{past: past, known: float64(len(past)), spread: stepSpread(logs)}
	p.mix = fitMixture(past, logs, p.spread)
	p.noise = newNoise(p.spread, p.known)
	return p
}

// paceOfLength models work of which only a typical length is known, as if from one run.
func paceOfLength(seconds float64) *pace {
	return newPace([]hostabi.Run{{DurationSeconds: seconds, Success: true}})
}

// byFinish orders runs as they ended. Where runs overlap, the latest to have both started and ended are
// the quick ones, so going by start would flatter the lane.
func byFinish(runs []hostabi.Run) []Attempt {
	type finished struct {
		end hostabi.Instant
		Attempt
	}
	var all []finished
	timed := false
	for _, run := range runs {
		if timed = timed || run.DurationSeconds > 0; run.DurationSeconds > 0 || !run.Success {
			all = append(all, finished{run.StartedAt + hostabi.Instant(run.DurationSeconds), Attempt{max(cmp.Or(run.DurationSeconds, shortest), finest), run.Success}})
		}
	}
	if !timed {
		return nil
	}
	slices.SortStableFunc(all, func(a, b finished) int { return cmp.Compare(a.end, b.end) })
	past := make([]Attempt, len(all))
	for i, run := range all {
		past[i] = run.Attempt
	}
	return past
}

func stepSpread(logs []float64) float64 {
	var sum, weights float64
	for i := 1; i < len(logs); i++ {
		sum = float64(sum*stepDecay) + math.Abs(logs[i]-logs[i-1])
		weights = float64(weights*stepDecay) + 1
	}
	return withPriorSpread(sum, weights, float64(len(logs)))
}

func withPriorSpread(sum, weights, known float64) float64 {
	prior := priorSteps * priorFade / (priorFade + known)
	return max((sum+float64(prior*priorSpread))/(weights+prior), minSpread)
}

// rescale makes the typical run as long as a caller says it is, and keeps the lane's spread.
func (p *pace) rescale(typical float64) {
	factor := typical / p.quantile(0.5)
	for i := range p.past {
		p.past[i].Seconds *= factor
	}
}

// weighted is a past run with its chance of being the model for the next.
type weighted struct {
	Attempt
	weight float64
}

// byLength lists the past, shortest first.
func (p *pace) byLength() []weighted {
	runs := make([]weighted, len(p.past))
	for i, run := range p.past {
		runs[i] = weighted{run, p.mix.weight(len(p.past)-1-i, len(p.past))}
	}
	sortByLength(runs)
	return runs
}

func sortByLength(runs []weighted) {
	slices.SortStableFunc(runs, func(a, b weighted) int { return cmp.Compare(a.Seconds, b.Seconds) })
}

// quantile is the length that a share of the next runs' models stay within.
func (p *pace) quantile(share float64) float64 { return lengthWithin(p.byLength(), share) }

// lengthWithin is the length up to which sorted runs hold some weight.
func lengthWithin(runs []weighted, weight float64) float64 {
	for _, run := range runs {
		if weight -= run.weight; weight <= 0 {
			return run.Seconds
		}
	}
	return runs[len(runs)-1].Seconds
}
