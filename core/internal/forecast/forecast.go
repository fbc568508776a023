// Package forecast turns evidence into numbers: it chooses the method, fits the models, plays the plan
// and reads the range, the risk or the refusal off the paths. All times are seconds from now.
package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/formula"
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/verdict"
	"github.com/eta/eta/hostabi"
)

// The methods.
const (
	Formula    = "formula"
	Simulation = "simulation"
)

const (
	day = 24 * 60 * 60
	// farthest is how far off a finish may be and still count as an ETA. Chosen.
	farthest = 366 * day
)

// Forecast is a verdict with all else that its method can tell.
type Forecast struct {
	Method string
	verdict.Verdict
	// AtOnce is how many runs go at once.
	AtOnce int
	// NextLikely and NextWorst are when the next run of a scheduled job ends.
	NextLikely, NextWorst float64

	// The rest is set only by a simulation.
	Finishes Finishes
	// Chance is that of finishing by the deadline, if there is one.
	Chance float64
	// RiskCost is the time that the risk takes in a late finish.
	RiskCost float64
	Trend    Trend
	// Extreme is the longest or the shortest run, when runs toward it take the finish far from what Typical suggests.
	Extreme float64
	// Exceedances say how well the odds have held on the runs that the first item goes by.
	Exceedances model.Exceedances
	// GiveUp is the chance that an item reaches its failure limit and waits for a person.
	GiveUp float64
	// Resumes is when the work goes on after a usage window stops it, and zero unless that is likely.
	Resumes float64
	// FailingLane is the lane whose failures leave no honest ETA.
	FailingLane string
	// Named counts the items that have a name, and Seen those of them that have run before.
	Named, Seen int
	// Assumed counts the items that have no run to go by, when others have.
	Assumed int
	// Chain indexes the named items that decide the finish, each waiting for the one before.
	Chain []int
	// Timeline has an entry for each of the plan's items, when it was asked for.
	Timeline []Timing

	// Progress is set by either method, when it was asked for.
	Progress Progress
	// fitted is nil unless a simulation was tried.
	fitted *fitted
}

// Make forecasts the work.
func Make(work evidence.Work) Forecast {
	f := Forecast{Method: method(&work), AtOnce: work.Lanes}
	switch {
	case !work.Counted:
		f.Refusal = verdict.Uncounted
	case work.Items == 0 && work.Ahead == 0:
		f.Refusal = verdict.NothingLeft
	case f.Method == Simulation:
		f.simulate(&work)
	default:
		f.applyFormula(&work)
	}
	if f.restsOnMistake(&work) {
		f = Forecast{Method: f.Method, AtOnce: f.AtOnce, Verdict: verdict.Verdict{Refusal: verdict.Mistaken}}
	}
	if work.Progress {
		f.Progress = f.progressOf(&work)
	}
	if f.Refusal != 0 {
		return f
	}
	if work.Cron != nil && work.Cron.Quiet > 0 && f.Risk != verdict.RiskOverdue {
		f.Risk = verdict.RiskQuiet
		f.RiskCost = 0
	}
	if f.Likely > farthest {
		f.Refusal = verdict.OverAYear
	}
	return f
}

// restsOnMistake reports whether the lane's name looks like a slip and only unrelated runs give a length.
// It is false when the formula was asked for by name, as its rules pool the other lanes whatever the name.
func (f *Forecast) restsOnMistake(work *evidence.Work) bool {
	unrelated := (f.Origin == verdict.FromOtherLanes && f.Seen == 0) || f.Refusal == verdict.NoLength
	return work.Mistake != nil && work.Asked.Method != Formula && unrelated
}

func method(work *evidence.Work) string {
	switch {
	case work.Asked.Method == Formula || work.Asked.Method == Simulation:
		return work.Asked.Method
	case work.NeedsPlan || formulaDelaysRunning(work):
		return Simulation
	case work.Length == 0 && hasFinishedRun(work.Plan.Lanes[plan.Own]):
		return Simulation
	}
	return Formula
}

// formulaDelaysRunning reports whether the formula would make a run that has started wait for the queue or the cap.
func formulaDelaysRunning(work *evidence.Work) bool {
	if len(work.Running) == 0 {
		return false
	}
	queued := work.Ahead > 0 && len(work.Running) == work.Items
	capped := work.Cap.Each == 0 || work.Cap.Left < float64(work.Items+work.Ahead)
	return queued || capped
}

// hasFinishedRun reports whether the lane has a run with a length, or one of its items has in another lane.
func hasFinishedRun(lane plan.Lane) bool {
	hasLength := func(run hostabi.Run) bool { return run.DurationSeconds > 0 }
	return history.HasLength(lane.History.Runs) || slices.ContainsFunc(lane.History.Others, hasLength)
}

func (f *Forecast) applyFormula(work *evidence.Work) {
	f.Verdict = formula.Apply(formula.Question{
		Now:         hostabi.InstantOf(work.Now),
		Runs:        work.Runs,
		Others:      work.Others,
		Stats:       work.Stats,
		Items:       work.Items,
		Ahead:       work.Ahead,
		Lanes:       work.Lanes,
		Running:     work.Running,
		Retried:     work.Retried,
		Length:      work.Length,
		Guess:       work.Guess,
		SuccessRate: work.SuccessRate,
		Cap:         work.Cap,
		Review:      work.Plan.Review,
	})
	f.NextLikely = work.Plan.Opens + f.Likely
	f.NextWorst = work.Plan.Opens + f.Worst
}
