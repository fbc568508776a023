package forecast

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/hostabi"
)

// UsualRun gives the basis of a simulated answer about one more item of a lane, from its newest sorted runs.
// It gives no range, and plays paths only where they may expect another success rate than the one seen.
func UsualRun(runs []hostabi.Run, now time.Time) Forecast {
	var f Forecast
	runs = history.Newest(runs, history.Memory)
	if !history.HasLength(runs) {
		f.SetRates(history.Summarise(runs), nil)
		return f
	}
	work := evidence.Work{Now: now, Items: 1, Plan: plan.New("", &model.History{Runs: runs})}
	work.Plan.Add(plan.Item{Count: 1, Awaited: true, Retried: true})
	fitted := fit(&work.Plan, nil)
	f.describe(&work, fitted, assumption{})
	if rateStrays(runs, f.ObservedRate) && !history.JudgeFailures(runs, hostabi.InstantOf(now)).Broken() {
		played := play(fitted, details{})
		f.Finishes = played.finishesFrom(0)
		f.countRuns(&work, played, played.around(0.5), played.around(0.9))
	}
	return f
}

// ObservedRuns is the fewest runs that give the same typical length as a lane's whole past does.
const ObservedRuns = RecentRuns + earlierRuns

// ObservedRun is [UsualRun] without a model. Its success rate and slow length are those of the newest ObservedRuns.
func ObservedRun(runs []hostabi.Run, now time.Time) Forecast {
	var f Forecast
	seen := history.Summarise(history.Newest(runs, ObservedRuns))
	f.SetRates(seen, nil)
	if seen.Typical > 0 {
		f.Typical = cmp.Or(statedTypical(runs, trend(runs, hostabi.InstantOf(now))), seen.Typical)
		f.Slow = max(seen.P90, f.Typical)
	}
	return f
}

// rateStrays reports whether any window of newest runs that the model copies from is far off a success rate.
func rateStrays(runs []hostabi.Run, rate float64) bool {
	// Chosen.
	const far = 0.2
	return slices.ContainsFunc(model.ShortWindows(), func(count int) bool {
		return math.Abs(history.Summarise(history.Newest(runs, count)).Rate()-rate) >= far
	})
}
