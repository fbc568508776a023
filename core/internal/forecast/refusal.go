package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/sim"
	"github.com/eta/eta/core/internal/verdict"
	"github.com/eta/eta/hostabi"
)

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
		f.FailingRate = *givenRate
	case givenRate == nil && failing.Broken():
		f.Refusal = verdict.RarelySucceeds
		f.FailingRate = failing.Rate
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
		// The work ends within a year, or would not even with no allowance to wait for.
	case byCap >= byWindows:
		f.Refusal = verdict.CappedForAYear
	default:
		f.Refusal = verdict.WindowsForAYear
	}
}
