package forecast

import (
	"math"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/request"
)

// More of hermes-eta's chosen constants.
const (
	// The worst case takes the success rate to be this much lower.
	rateDrop, wideRateDrop = 0.15, 0.3
	// Under this success rate, failures are the biggest risk.
	riskyRate = 0.7
	// A worst case that is not after the likely one moves to the larger of these past it.
	minRange, minRangeShare = 5 * 60, 0.1
	// wholeRunSlack keeps a quotient such as 3.0000000001 from counting as four runs.
	wholeRunSlack = 1e-9
)

func (f *Forecast) applyFormula(work evidence.Work) {
	f.countRuns(work)
	f.countOverdue(work.Running)
	f.Risk = f.firstRisk(work)
	limit := newDailyCap(work)
	likely, likelyFits := limit.finish(float64(work.Ahead)+f.Runs, f.Typical, work.Lanes)
	worst, worstFits := limit.finish(float64(work.Ahead)+f.WorstRuns, f.Slow, work.Lanes)
	if !likelyFits || !worstFits {
		f.Refusal = CappedForAYear
		return
	}
	review := reviewSeconds(work)
	f.Likely = lessCredit(likely, work, f.Typical, f.Typical) + review
	// A run past the slow mark may have to start over.
	f.Worst = lessCredit(worst, work, f.Slow, 0) + review + review
	if f.Worst <= f.Likely {
		f.Worst = f.Likely + max(minRange, float64(f.Likely*minRangeShare))
	}
}

func reviewSeconds(work evidence.Work) float64 {
	return float64(request.Or(work.Args.ReviewMinutes, 0) * 60)
}

func (f *Forecast) countRuns(work evidence.Work) {
	items := float64(work.Items)
	f.Runs, f.WorstRuns = items, items
	if !request.Retries(work.Args) {
		return
	}
	// From one half up, the median item succeeds on its first run.
	if f.Rate < 0.5 {
		f.Runs = items / f.Rate
	}
	drop := rateDrop
	if f.Wide {
		drop = wideRateDrop
	}
	f.WorstRuns = math.Ceil(items / max(f.Rate-drop, lowestRate))
}

// waves is how many run lengths some runs take. A fraction of a run adds time only when the whole
// runs leave it no free lane.
func waves(runs float64, lanes int) float64 {
	whole := math.Floor(runs + wholeRunSlack)
	count := math.Ceil(whole / float64(lanes))
	if fraction := runs - whole; fraction > wholeRunSlack && math.Mod(whole, float64(lanes)) == 0 {
		count += fraction
	}
	return count
}

// lessCredit takes off the time that running runs have already had, but never ends before they can.
// A run that has lasted the whole length is credited with overdueCredit.
func lessCredit(end float64, work evidence.Work, length, overdueCredit float64) float64 {
	var total, soonest float64
	for _, credit := range work.Running {
		if credit >= length {
			credit = overdueCredit
		}
		total += credit
		soonest = max(soonest, length-credit)
	}
	return max(end-total/float64(work.Lanes), soonest)
}

// firstRisk is hermes-eta's fixed order of risks.
func (f *Forecast) firstRisk(work evidence.Work) Risk {
	switch {
	case f.Overdue > 0:
		return RiskOverdue
	case float64(work.Ahead+f.RunsNeeded()) > newDailyCap(work).today:
		return RiskDailyCap
	case work.Ahead > f.RunsNeeded():
		return RiskQueue
	case request.Retries(work.Args) && f.Rate < riskyRate:
		return RiskFailures
	case f.Wide:
		return RiskFewRuns
	}
	return RiskSlowRuns
}
