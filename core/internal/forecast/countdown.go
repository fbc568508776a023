package forecast

import (
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/hostabi"
)

// highShare of a countdown's paths end within its high mark.
const highShare = 0.8

// TrustedRuns gives the runs that may speak for a run that has worked some seconds. Where an estimate would
// refuse the lane, none do until the run has outlived its latest failures, and then only the successes.
// outlives is the time that it must first have worked, or zero when there is nothing to wait for.
func TrustedRuns(runs []hostabi.Run, now hostabi.Instant, worked float64) (trusted []hostabi.Run, outlives float64) {
	if !history.JudgeFailures(runs, now).Broken() {
		return runs, 0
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

// Countdown forecasts the plan of one run in progress. It reports false when there is nothing to go on.
func Countdown(p *plan.Plan, progress model.Progress) (model.Left, bool) {
	// Todos that are done weigh the same cases that the plan would play.
	if progress.Done > 0 {
		return model.TimeLeft(p.Lanes[plan.Own].History.Runs, progress)
	}
	fitted := fit(p, nil)
	if !fitted.complete {
		return model.Left{}, false
	}
	finishes := play(fitted, record{}).finishes
	return model.Left{Likely: finishes.Quantile(0.5), High: finishes.Quantile(highShare)}, true
}
