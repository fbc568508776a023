// Package forecast turns evidence into numbers. All times are seconds from now.
//
// Results must be bit-identical on every platform, so every product that feeds a sum is wrapped in
// float64(...), which stops arm64 from fusing the two.
package forecast

import (
	"math"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/request"
)

// The methods.
const (
	Formula    = "formula"
	Simulation = "simulation"
)

const (
	day = 24 * 60 * 60
	// maxDays is how far off a finish may be and still count as an ETA.
	maxDays = 366
)

// Refusal is why there is no range.
type Refusal int

// The refusals. Zero is none.
const (
	NothingLeft Refusal = iota + 1
	CapIsZero
	FailureStreak
	RarelySucceeds
	NoLength
	CappedForAYear
	OverAYear
	// Uncounted work has a source that could not say how much is left.
	Uncounted
	NotDispatched
	BehindFailures
	Stalled
)

// Risk is a stable word for what is most likely to make the work late.
type Risk string

// The risks.
const (
	RiskOverdue      Risk = "run_overdue"
	RiskQuiet        Risk = "run_quiet"
	RiskDependencies Risk = "dependencies"
	RiskDispatch     Risk = "dispatch"
	RiskDailyCap     Risk = "daily_cap"
	RiskQueue        Risk = "queue_ahead"
	RiskFailures     Risk = "failures"
	RiskFewRuns      Risk = "few_runs"
	RiskSlowRuns     Risk = "slow_runs"
)

// Forecast is a range, or the reason that there is none.
type Forecast struct {
	Method  string
	Refusal Refusal
	Basis
	Likely, Worst float64
	// Runs is how many runs the work's own items likely take, and WorstRuns how many at worst.
	Runs, WorstRuns float64
	// Overdue counts the running runs that have passed the slow mark.
	Overdue int
	Risk    Risk

	// The rest is set only by a simulation. RiskCost is the time that the risk takes in a late finish.
	RiskCost float64
	Spread   Spread
	Trend    Trend
	OnBoard
}

// RunsNeeded is Runs in whole runs.
func (f Forecast) RunsNeeded() int { return int(math.Ceil(f.Runs - wholeRunSlack)) }

// Make forecasts the work.
func Make(work evidence.Work) Forecast {
	forecast := Forecast{Method: method(work)}
	if !work.Counted {
		forecast.Refusal = Uncounted
		return forecast
	}
	if work.Items == 0 && work.Ahead == 0 {
		forecast.Refusal = NothingLeft
		return forecast
	}
	forecast.Basis = formulaBasis(work)
	if forecast.Refusal = refusal(work, forecast.Basis); forecast.Refusal != 0 {
		return forecast
	}
	if forecast.Method == Simulation {
		forecast.simulate(work)
	} else {
		forecast.applyFormula(work)
	}
	if work.Cron != nil && work.Cron.Quiet > 0 && forecast.Risk != RiskOverdue {
		forecast.Risk, forecast.RiskCost = RiskQuiet, 0
	}
	if forecast.Refusal == 0 && forecast.Likely > maxDays*day {
		forecast.Refusal = OverAYear
	}
	return forecast
}

func method(work evidence.Work) string {
	switch asked := work.Args.Method; {
	case asked == Formula || asked == Simulation:
		return asked
	case work.Stats.Typical > 0 && work.Args.AvgRunMinutes == nil:
		return Simulation
	}
	return Formula
}

func (f *Forecast) countOverdue(running []float64) {
	for _, elapsed := range running {
		if elapsed > f.Slow {
			f.Overdue++
		}
	}
}

func refusal(work evidence.Work, basis Basis) Refusal {
	switch {
	case work.Args.DailyRunCap != nil && *work.Args.DailyRunCap == 0:
		return CapIsZero
	case request.Retries(work.Args) && work.Stats.Streak >= stuckStreak:
		return FailureStreak
	case request.Retries(work.Args) && basis.Rate < lowestRate:
		return RarelySucceeds
	case basis.Typical == 0:
		return NoLength
	}
	return 0
}
