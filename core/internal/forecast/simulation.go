package forecast

import (
	"math"
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/sim"
)

// simulate fits the models, plays the plan and reads the forecast off the paths.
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
	played := play(fitted, details{chain: f.Named > 0, spans: work.Timeline})
	f.readPaths(work, played)
	f.findExtremeRun(work, fitted)
	f.playSchedule(work, fitted)
}

func (f *Forecast) readPaths(work *evidence.Work, played *paths) {
	f.Finishes = played.finishesFrom(0)
	f.Likely = f.Finishes.Quantile(0.5)
	f.Worst = f.Finishes.Quantile(0.9)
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
	if !work.Asked.Lanes && (work.Kanban != nil || work.Batch != nil) {
		f.AtOnce = max(played.atOnce(), 1)
	}
}

// playSchedule finds when the work ends, and its chance by the deadline, given that it waits for its
// scheduled start. Allowances may reset during that wait, so the plan is played again and not just shifted.
func (f *Forecast) playSchedule(work *evidence.Work, fitted *fitted) {
	opens := work.Plan.Opens
	fromOpening := f.Finishes
	if opens > 0 {
		fitted.Plan = &work.Plan
		fromOpening = play(fitted, details{}).finishesFrom(opens)
	}
	f.NextLikely = opens + fromOpening.Quantile(0.5)
	f.NextWorst = opens + fromOpening.Quantile(0.9)
	if !work.Deadline.IsZero() {
		f.Chance = fromOpening.ChanceBy(work.Deadline.Sub(work.Now).Seconds() - opens)
	}
}

func (f *Forecast) countRuns(work *evidence.Work, played *paths, typical, late sim.Outcome) {
	items := float64(work.Items)
	f.Runs = items + math.Round(typical.Failures)
	f.WorstRuns = items + late.Failures
	retried := slices.ContainsFunc(work.Plan.Items, func(item plan.Item) bool { return item.Awaited && item.Retried })
	if retried && work.SuccessRate == nil && f.RateKnown {
		meanFailures := played.mean(0, math.Inf(1)).Failures
		f.ExpectedRate = items / (items + meanFailures)
	}
}
