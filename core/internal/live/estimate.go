package live

import (
	"cmp"
	"math"

	"github.com/eta/eta/core/internal/model"
)

// The first estimate waits, so that a quick run shows none. A model's calls are billed, so those that
// follow todo changes are spaced.
const firstAfter, todoEvery = 10 * second, minute

// The sources of an estimate.
const fromHistory, fromTodos, fromModel = "history", "todos", "model"

// dueAt is when the run next calls for an estimate. Nothing falls due while it waits.
func (s *step) dueAt(run *Run) float64 {
	if run.UserWait.Since > 0 {
		return never
	}
	return min(run.triggerAt(), s.refreshAt(run))
}

// afterWorking is when the run will have worked for some time, if it does not wait again.
func (r *Run) afterWorking(ms float64) float64 { return r.StartedAt + r.UserWait.Ms + ms }

// triggerAt is when the model, if it is on, is next asked.
func (r *Run) triggerAt() float64 {
	t := r.Tracking
	if t.Asks == 0 {
		return r.afterWorking(firstAfter)
	}
	due := never
	if t.TodoChanged {
		due = t.TriggeredAt + todoEvery
	}
	if again := r.private().AskAgainAt; again > t.TriggeredAt {
		due = min(due, again)
	}
	if r.Estimate != nil && !r.Estimate.OverrunChecked {
		due = min(due, r.afterWorking(r.Estimate.HighMs))
	}
	return due
}

func (s *step) estimateIfDue(run *Run) {
	switch {
	case s.now < s.dueAt(run):
	case s.now < run.triggerAt():
		s.estimateFromHistory(run)
	default:
		if run.Estimate != nil && run.worked(s.now) >= run.Estimate.HighMs {
			run.Estimate.OverrunChecked = true
		}
		s.trigger(run)
	}
}

// showsModelEstimate keeps history from revising a run: the model's next reply would only undo that.
func (s *step) showsModelEstimate(run *Run) bool {
	return s.usesModel(run) && run.Estimate != nil && run.Estimate.Source == fromModel && run.EstimateFailure == nil
}

// usesModel is false once a count of items gives a rate, which is better than any guess.
func (s *step) usesModel(run *Run) bool {
	return s.source.Settings.RunEstimates && !run.count().HasRate()
}

func (s *step) trigger(run *Run) {
	t := &run.Tracking
	useModel := s.usesModel(run)
	modelAnswers := s.showsModelEstimate(run) && !t.Asking
	t.TriggeredAt = s.now
	t.Asks++
	t.AskedMs = run.worked(s.now)
	t.Asking = useModel
	t.TodoChanged = false
	if useModel {
		s.asks = append(s.asks, Effect{Type: "ask", Ask: s.question(run)})
	}
	if !modelAnswers {
		s.estimateFromHistory(run)
	}
}

func (s *step) takeModelReply(run *Run, event Event) {
	t := &run.Tracking
	if !t.Asking || event.Ask != t.Asks {
		return
	}
	t.Asking = false
	guess, failure := readReply(event)
	run.EstimateFailure = failure
	if failure != nil {
		failure.At = s.now
		if !failure.lasts() {
			run.private().AskAgainAt = cmp.Or(run.private().AskAgainAt, s.now+minute)
		}
		if run.Estimate != nil && run.Estimate.At < t.TriggeredAt {
			s.estimateFromHistory(run)
		}
		return
	}
	whole := math.Round(t.AskedMs + float64(guess.Likely*second))
	t.GuessMs = cmp.Or(t.GuessMs, whole)
	left, factor := model.Calibrate(guess, whole/second, s.calibratingRuns(run))
	s.revise(run, t.AskedMs, left, fromModel)
	run.Estimate.Calibration = math.Round(factor*1000) / 1000
	run.Estimate.InitialMs = t.GuessMs
}

func (s *step) revise(run *Run, worked float64, left model.Left, source string) {
	if run.Estimate == nil {
		run.Estimate = &Estimate{}
	}
	e := run.Estimate
	e.TotalMs = math.Ceil(worked + max(float64(left.Likely*second), second))
	e.HighMs = max(math.Ceil(worked+float64(left.High*second)), e.TotalMs+second)
	e.At = s.now
	e.Revisions++
	e.InitialMs = cmp.Or(e.InitialMs, e.TotalMs)
	e.Source = source
	e.Calibration = 0
}
