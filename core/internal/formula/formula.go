// Package formula is hermes-eta's estimate, frozen. Its authors chose the constants; none was measured.
// It decides nothing for the simulation. All times are seconds from now.
package formula

import (
	"math"

	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
	"github.com/eta/eta/hostabi"
)

const (
	// stuckStreak failures in a row, or a success rate under lowestRate, leave no honest ETA.
	stuckStreak = 3
	lowestRate  = 0.15
	// The worst case takes the success rate to be this much lower.
	rateDrop, wideRateDrop = 0.15, 0.3
	// Under this success rate, failures are the biggest risk.
	riskyRate = 0.7
	// A worst case that is not after the likely one moves to the larger of these past it.
	minRange, minRangeShare = 5 * 60, 0.1
)

// Question is all that the formula can take into account.
type Question struct {
	Now hostabi.Instant
	// Runs are the work's own, Stats their figures, and Others the runs of all other lanes.
	Runs, Others []hostabi.Run
	Stats        Stats
	// Items includes the running ones. Ahead runs go first, and Lanes runs go at once.
	Items, Ahead, Lanes int
	// Running holds the seconds that each run in progress has lasted, longest first.
	Running []float64
	Retried bool
	// Length, Guess and SuccessRate are the caller's, and zero when not given.
	Length, Guess float64
	SuccessRate   *float64
	Cap           plan.Allowance
	Review        float64
}

// Apply answers a question about some work that is left.
func Apply(q Question) verdict.Verdict {
	v := verdict.Verdict{Basis: basisOf(q), Streak: q.Stats.Streak}
	v.Refusal = q.refusal(v.Basis)
	if v.Refusal == verdict.RarelySucceeds {
		v.FailingRate = v.ExpectedRate
	}
	if v.Refusal != 0 {
		return v
	}
	v.Runs, v.WorstRuns = q.countRuns(v.Basis)
	v.SlowMark = v.Slow
	for _, elapsed := range q.Running {
		if elapsed > v.Slow {
			v.Overdue++
		}
	}
	v.Risk = q.firstRisk(v)

	likely, likelyFits := q.finish(float64(q.Ahead)+v.Runs, v.Typical)
	worst, worstFits := q.finish(float64(q.Ahead)+v.WorstRuns, v.Slow)
	if !likelyFits || !worstFits {
		v.Refusal = verdict.CappedForAYear
		return v
	}
	v.Likely = q.lessCredit(likely, v.Typical, v.Typical) + q.Review
	// A run past the slow mark may have to start over.
	v.Worst = q.lessCredit(worst, v.Slow, 0) + q.Review + q.Review
	if v.Worst <= v.Likely {
		v.Worst = v.Likely + max(minRange, float64(v.Likely*minRangeShare))
	}
	return v
}

func (q Question) refusal(basis verdict.Basis) verdict.Refusal {
	switch {
	case q.Cap.Each == 0:
		return verdict.CapIsZero
	case q.Retried && q.Stats.Streak >= stuckStreak:
		return verdict.FailureStreak
	case q.Retried && basis.ExpectedRate < lowestRate:
		return verdict.RarelySucceeds
	case basis.Typical == 0:
		return verdict.NoLength
	}
	return 0
}

func (q Question) countRuns(basis verdict.Basis) (likely, worst float64) {
	items := float64(q.Items)
	if !q.Retried {
		return items, items
	}
	// From one half up, the median item succeeds on its first run.
	likely = items
	if basis.ExpectedRate < 0.5 {
		likely = items / basis.ExpectedRate
	}
	drop := rateDrop
	if basis.Wide {
		drop = wideRateDrop
	}
	return likely, math.Ceil(items / max(basis.ExpectedRate-drop, lowestRate))
}

// firstRisk takes the risks in a fixed order.
func (q Question) firstRisk(v verdict.Verdict) verdict.Risk {
	switch {
	case v.Overdue > 0:
		return verdict.RiskOverdue
	case float64(q.Ahead+v.RunsNeeded()) > q.Cap.Left:
		return verdict.RiskDailyCap
	case q.Ahead > v.RunsNeeded():
		return verdict.RiskQueue
	case q.Retried && v.ExpectedRate < riskyRate:
		return verdict.RiskFailures
	case v.Wide:
		return verdict.RiskFewRuns
	}
	return verdict.RiskSlowRuns
}
