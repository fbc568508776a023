package forecast

import (
	"math"
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/core/internal/sim"
	"github.com/eta/eta/core/internal/verdict"
	"github.com/eta/eta/hostabi"
)

func (f *Forecast) simulate(work *evidence.Work) {
	// The range is for work that may start now. A scheduled job's next run is played apart.
	unscheduled := work.Plan
	unscheduled.Opens = 0
	assumed := assume(work)
	fitted := fit(&unscheduled, assumed.history)
	f.fitted = fitted
	f.describe(work, fitted, assumed)
	f.refuseToPlay(work, fitted)
	if f.Refusal != 0 {
		return
	}
	f.markOverdue(work, fitted)

	played := play(fitted, record{chain: f.Named > 0, spans: work.Timeline})
	f.Spread = played.spread(0)
	f.Likely = f.Spread.Quantile(0.5)
	f.Worst = f.Spread.Quantile(0.9)
	typical := played.around(0.5)
	late := played.around(0.9)
	f.refuseHeldWork(work, late)
	f.countRuns(work, played, typical, late)
	f.nameRisk(work, typical, late)
	f.GiveUp = played.giveUp()
	f.Resumes = played.resumes()
	f.Chain = played.chain(func(item *plan.Item) bool { return item.Item != "" })
	f.Timeline = played.timeline()
	// A board or a batch has a width of its own, which the paths show.
	if !work.LanesGiven && (work.Kanban != nil || work.Batch != nil) {
		f.AtOnce = max(played.atOnce(), 1)
	}
	f.findExtreme(work, fitted)

	fromOpening := f.Spread
	if work.Plan.Opens > 0 {
		fitted.Plan = &work.Plan
		fromOpening = play(fitted, record{}).spread(work.Plan.Opens)
	}
	f.NextLikely = work.Plan.Opens + fromOpening.Quantile(0.5)
	f.NextWorst = work.Plan.Opens + fromOpening.Quantile(0.9)
	if !work.Deadline.IsZero() {
		f.Chance = fromOpening.ChanceBy(work.Deadline.Sub(work.Now).Seconds() - work.Plan.Opens)
	}
}

// refuseToPlay finds the reasons for no range that need no path.
func (f *Forecast) refuseToPlay(work *evidence.Work, fitted *fitted) {
	for _, index := range fitted.awaitedLanes(func(item *plan.Item) bool { return item.Retried }) {
		lane := fitted.Lanes[index]
		runs := lane.History.Runs
		if index == plan.Own {
			// These count a hand-off that was sent back as a failure.
			runs = work.Runs
		}
		f.refuseFailures(history.JudgeFailures(runs, hostabi.InstantOf(work.Now)), work.SuccessRate)
		if f.Refusal != 0 {
			f.FailingLane = lane.Name
			return
		}
	}
	awaited := slices.ContainsFunc(fitted.Items, func(item plan.Item) bool { return item.Awaited })
	switch {
	case work.Reach.FailingAssignee != "":
		f.Refusal = verdict.BehindFailures
		f.FailingLane = work.Reach.FailingAssignee
	case !awaited && history.HasLength(work.Runs):
		f.Refusal = verdict.NotDispatched
	case !awaited || !fitted.complete:
		f.Refusal = verdict.NoLength
	case work.Cron != nil && work.Cron.Stalled:
		f.Refusal = verdict.Stalled
	}
}

func (f *Forecast) refuseFailures(failing history.Failing, givenRate *float64) {
	switch {
	case failing.Streak > 0:
		f.Refusal = verdict.FailureStreak
		f.Streak = failing.Streak
	case givenRate != nil && *givenRate < history.LowestRate:
		f.Refusal = verdict.RarelySucceeds
	case givenRate == nil && failing.Broken():
		f.Refusal = verdict.RarelySucceeds
		f.Rate = failing.Rate
	}
}

// refuseHeldWork names the allowance that keeps the work from ending within a year, or at all.
func (f *Forecast) refuseHeldWork(work *evidence.Work, late sim.Outcome) {
	if f.Worst >= sim.Never {
		f.Refusal = verdict.RunExceedsWindow
		if work.Cap.Each == 0 {
			f.Refusal = verdict.CapIsZero
		}
		return
	}
	byCap := late.Held[plan.DailyCap]
	byWindows := late.Held[plan.UsageWindow]
	switch {
	case f.Likely <= farthest || late.Finish-byCap-byWindows > farthest:
	case byCap >= byWindows:
		f.Refusal = verdict.CappedForAYear
	default:
		f.Refusal = verdict.WindowsForAYear
	}
}

func (f *Forecast) countRuns(work *evidence.Work, played *paths, typical, late sim.Outcome) {
	items := float64(work.Items)
	f.Runs = items + math.Round(typical.Failures)
	f.WorstRuns = items + late.Failures
	retried := slices.ContainsFunc(work.Plan.Items, func(item plan.Item) bool { return item.Awaited && item.Retried })
	if retried && work.SuccessRate == nil && f.RateKnown {
		f.Rate = items / (items + played.mean(0, math.Inf(1)).Failures)
	}
}

// median sorts its values.
func median(values []float64) float64 {
	slices.Sort(values)
	return portable.Quantile(values, 0.5)
}
