package forecast

import (
	"time"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/hostabi"
)

// Usual is what a simulation takes a run of a lane to be like, when nothing else is known of it.
type Usual struct {
	Runs int
	Rate float64
	// Typical and Slow are zero when no run has a length.
	Typical, Slow float64
}

// UsualRun states for sorted runs what an answer would, without playing any future. Only the newest count.
func UsualRun(runs []hostabi.Run, now time.Time) Usual {
	runs = history.Newest(runs, history.Memory)
	if !history.HasLength(runs) {
		summary := history.Summarise(runs)
		return Usual{Runs: summary.Count, Rate: summary.Rate()}
	}
	var work evidence.Work
	work.Now = now
	work.Plan = plan.New("", &model.History{Runs: runs})
	work.Plan.Add(plan.Item{Count: 1, Awaited: true})
	var f Forecast
	f.describe(&work, fit(&work.Plan, nil), assumption{})
	return Usual{Runs: f.RunsUsed, Rate: f.Observed, Typical: f.Typical, Slow: f.Slow}
}
