package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
	"github.com/eta/eta/hostabi"
)

// TrustedRuns gives the runs that may speak for a run that has worked some seconds. Quick failures never
// do. Where an estimate would refuse the lane, none do until the run has outlived its latest failures, and
// then only the successes.
// outlives is the time that it must first have worked, or zero when there is nothing to wait for.
func TrustedRuns(runs []hostabi.Run, now hostabi.Instant, worked float64) (trusted []hostabi.Run, outlives float64) {
	if !history.JudgeFailures(runs, now).Broken() {
		return withoutQuickFailures(runs), 0
	}
	var failures []hostabi.Run
	for _, run := range history.Newest(runs, history.Memory) {
		if run.Success {
			trusted = append(trusted, run)
		} else {
			failures = append(failures, run)
		}
	}
	longest := history.Summarise(history.Newest(failures, history.FailingStreak)).Longest
	if worked <= longest && len(trusted) > 0 {
		return nil, longest
	}
	return trusted, 0
}

// withoutQuickFailures leaves the runs that say how long the work takes if it passes. A failure is quick at
// under half the successes' lower quartile or, with no success, under a minute. Chosen.
func withoutQuickFailures(runs []hostabi.Run) []hostabi.Run {
	var passes []float64
	for _, run := range history.Newest(runs, history.Memory) {
		if run.Success {
			passes = append(passes, run.DurationSeconds)
		}
	}
	quick := 60.0
	if len(passes) > 0 {
		slices.Sort(passes)
		quick = passes[len(passes)/4] / 2
	}
	return slices.DeleteFunc(slices.Clone(runs), func(run hostabi.Run) bool {
		return !run.Success && run.DurationSeconds < quick
	})
}

// Countdown is the time that a run has left, and for how long that holds.
type Countdown struct {
	model.Left
	// Stale is the time after which having lasted so long is news, and the run should be forecast again.
	Stale float64
	// MayRunOut says that a run that lasts its likely time will almost surely end within a minute more.
	MayRunOut bool
	// Beyond says that the run has lasted so much longer than any before it that no figure is honest.
	Beyond bool
}

// A countdown is stale once staleShare of its paths have ended. The run outlives some of them while it is
// shown, so its marks are set for the middle of that time. Chosen: less makes the number jump more often,
// and more makes it less true.
const (
	staleShare = 0.25
	likelyMark = staleShare/2 + 0.5*(1-staleShare/2)
	highMark   = staleShare/2 + 0.8*(1-staleShare/2)
	// Nine in ten of the paths that pass the likely mark end by almostMark.
	almostMark = likelyMark + 0.9*(1-likelyMark)
	almostDone = 60
)

// CountDown forecasts the plan of one run in progress. It reports false when there is nothing to go on.
func CountDown(p *plan.Plan, progress model.Progress) (Countdown, bool) {
	fitted := fit(p, nil)
	var finishes []float64
	if fitted.complete {
		finishes = play(fitted, record{}).finishes
	}
	if progress.Count.HasRate() {
		return countDownItems(progress.Count.Outlook(progress.Worked), finishes), true
	}
	if !fitted.complete {
		return Countdown{}, false
	}
	passed := make([]float64, len(finishes))
	var total float64
	for i, finish := range finishes {
		total += progress.Likelihood(finish)
		passed[i] = total
	}
	within := func(share float64) float64 {
		at, _ := slices.BinarySearch(passed, total*progress.Share(share))
		return finishes[at]
	}
	left := model.Left{Likely: within(likelyMark), High: within(highMark)}
	return Countdown{
		Left:      left,
		Stale:     within(staleShare),
		MayRunOut: within(almostMark)-left.Likely < almostDone,
		Beyond:    isBeyond(p.Lanes[plan.Own].History, progress),
	}, true
}

// isBeyond reports a run that has lasted twice as long as any of enough runs, and has nothing else to go by.
func isBeyond(past *model.History, progress model.Progress) bool {
	if past.Prior.Runs > 0 || progress.LengthByTodos() > 0 || len(past.Runs) < verdict.FewRuns {
		return false
	}
	return progress.Worked > 2*max(history.Summarise(past.Runs).Longest, history.Summarise(past.Others).Longest)
}
