package usage

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/lanename"
	"github.com/eta/eta/hostabi"
)

const (
	// stepWeight is the weight of a step relative to the next newer one. Measured: 0.85 to 0.95 did about equally well.
	stepWeight = 0.9
	// A step counts for at most a point more than outlier times what its work explains. Chosen.
	outlier = 3
)

// leastRise is the fewest points that show a rate of use. Chosen: one may be only rounding.
const leastRise = 2

// step is the rise between two readings of one period, and the seconds of work between them.
type step struct{ rise, work float64 }

// percentPerSecond is the percent of a window that a second of work uses, or zero if the readings do not show it.
// It is a ratio of sums, in which the rounding of whole-percent readings cancels.
func (w window) percentPerSecond(runs []hostabi.Run) float64 {
	var steps []step
	var rise float64
	for i := max(len(w)-keptOfWindow, 1); i < len(w); i++ {
		from := w[i-1]
		to := w[i]
		if !samePeriod(from, to) || from.UsedPercent >= full {
			continue
		}
		// A rise with no work is use that eta does not see.
		if work := workBetween(from.At, to.At, runs); work > 0 {
			steps = append(steps, step{rise: to.UsedPercent - from.UsedPercent, work: work})
			rise += to.UsedPercent - from.UsedPercent
		}
	}
	if rise < leastRise {
		return 0
	}
	return winsorizedRatio(steps)
}

// winsorizedRatio starts from the median step, so that a jump from use elsewhere does not set its own bound.
func winsorizedRatio(steps []step) float64 {
	rates := make([]float64, len(steps))
	for i, s := range steps {
		rates[i] = s.rise / s.work
	}
	slices.Sort(rates)
	median := rates[(len(rates)-1)/2]

	var rise, work float64
	for _, s := range steps {
		bound := 1 + float64(outlier*median*s.work)
		rise = float64(stepWeight*rise) + min(s.rise, bound)
		work = float64(stepWeight*work) + s.work
	}
	return rise / work
}

// workBetween adds up runs that go side by side. A turn mostly waits while its subagents work, so of the
// turns' seconds and the subagents' only the larger counts.
func workBetween(from, to hostabi.Instant, runs []hostabi.Run) float64 {
	var turns, subagents float64
	for i := range runs {
		run := &runs[i]
		seconds := float64(min(history.End(*run), to) - max(run.StartedAt, from))
		if seconds <= 0 {
			continue
		}
		if lanename.IsTurns(run.Lane) {
			turns += seconds
		} else {
			subagents += seconds
		}
	}
	return max(turns, subagents)
}

// A full window does not stop someone who pays for more. That shows as paidRuns successes begun in one, each
// of paidSeconds or more, which is longer than a refusal takes. Chosen.
const paidRuns, paidSeconds = 2, 20

// paidPast reports whether work went on the last time that the window was full.
func (w window) paidPast(runs []hostabi.Run) bool {
	for _, reading := range slices.Backward(w) {
		if reading.UsedPercent < full {
			continue
		}
		count := 0
		for _, run := range runs {
			whileFull := run.StartedAt >= reading.At && history.End(run) < reading.ResetsAt
			if whileFull && run.Success && run.DurationSeconds >= paidSeconds {
				count++
			}
		}
		return count >= paidRuns
	}
	return false
}
