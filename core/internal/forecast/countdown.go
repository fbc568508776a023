package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
)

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
	// almostDone is in seconds.
	almostDone = 60
)

// CountDown forecasts the plan of one run in progress. It reports false when there is nothing to go on.
func (p *Past) CountDown(planned *plan.Plan, progress model.Progress) (Countdown, bool) {
	own := planned.Lanes[plan.Own].History
	fitted := fitWith(planned, nil, map[*model.History]*model.Model{own: p.modelOf(own)})
	var finishes []float64
	if fitted.complete {
		finishes = play(fitted, details{}).finishes
	}
	if progress.Count.HasRate() {
		return countDownItems(progress.Count.Outlook(progress.Worked), finishes), true
	}
	if !fitted.complete {
		return Countdown{}, false
	}
	// Importance sampling: each path is weighted by how well its finish fits the progress so far.
	cumulative := make([]float64, len(finishes))
	var total float64
	for i, finish := range finishes {
		total += progress.Likelihood(finish)
		cumulative[i] = total
	}
	quantile := func(share float64) float64 {
		at, _ := slices.BinarySearch(cumulative, total*progress.Share(share))
		return finishes[at]
	}
	left := model.Left{Likely: quantile(likelyMark), High: quantile(highMark)}
	return Countdown{
		Left:      left,
		Stale:     quantile(staleShare),
		MayRunOut: quantile(almostMark)-left.Likely < almostDone,
		Beyond:    isBeyond(own, progress),
	}, true
}

// isBeyond reports a run that has lasted twice as long as any of enough runs, and has nothing else to go by.
func isBeyond(past *model.History, progress model.Progress) bool {
	if past.Prior.Runs > 0 || progress.LengthByTodos() > 0 || len(past.Runs) < verdict.FewRuns {
		return false
	}
	return progress.Worked > 2*max(history.Summarise(past.Runs).Longest, history.Summarise(past.Others).Longest)
}
