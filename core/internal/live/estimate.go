package live

import (
	"cmp"
	"math"

	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/hostabi"
)

// The first estimate waits, so that a quick run shows none. Those that follow todo changes are spaced,
// so that the number does not flicker.
const firstAfter, todoEvery = 10 * second, minute

// The sources of an estimate.
const fromHistory, fromTodos, fromModel = "history", "todos", "model"

// countdown is what the tracker keeps for estimating a run from history.
type countdown struct {
	// RetryMs is the working time at which the run has outlived the failures that keep history silent.
	RetryMs float64 `json:"retryMs,omitempty"`
}

// dueAt is when the run next calls for an estimate. Nothing falls due while it waits.
func (r *Run) dueAt() float64 {
	t, afterWorking := r.Tracking, r.StartedAt+r.UserWait.Ms
	switch {
	case r.UserWait.Since > 0:
		return never
	case t.Asks == 0:
		return afterWorking + firstAfter
	}
	due := never
	if t.TodoChanged {
		due = t.TriggeredAt + todoEvery
	}
	if r.private().Countdown.RetryMs > 0 {
		due = min(due, afterWorking+r.private().Countdown.RetryMs)
	}
	if r.Estimate != nil && !r.Estimate.OverrunChecked {
		due = min(due, afterWorking+r.Estimate.HighMs)
	}
	return due
}

func (s *step) estimateIfDue(run *Run) {
	if s.now < run.dueAt() {
		return
	}
	if run.Estimate != nil && run.worked(s.now) >= run.Estimate.HighMs {
		run.Estimate.OverrunChecked = true
	}
	s.trigger(run)
}

func (s *step) trigger(run *Run) {
	t, useModel := &run.Tracking, s.source.Settings.RunEstimates
	// While the model is answering, history would only flash a number that the reply replaces.
	modelAnswers := useModel && run.Estimate != nil && run.Estimate.Source == fromModel && run.EstimateFailure == nil && !t.Asking
	t.TriggeredAt = s.now
	t.Asks++
	t.AskedMs = run.worked(s.now)
	t.Asking = useModel
	t.TodoChanged = false
	run.private().Countdown.RetryMs = 0
	if useModel {
		s.asks = append(s.asks, Effect{Type: "ask", Ask: s.question(run)})
	}
	if !modelAnswers {
		s.estimateFromHistory(run)
	}
}

// past reads a lane, or the lanes with a prefix. A countdown must outlive a store that fails, so that
// counts as no history.
func (s *step) past(lane, prefix string) []hostabi.Run {
	read, name := s.source.Lane, lane
	if prefix != "" {
		read, name = s.source.Prefixed, prefix
	}
	recorded, err := read(name)
	if err != nil {
		s.historyError = err.Error()
	}
	return recorded.Runs
}

func (s *step) estimateFromHistory(run *Run) {
	t, worked := run.Tracking, run.worked(s.now)
	runs := s.past(run.Lane, "")
	if len(runs) == 0 && t.Kin != "" {
		runs = s.past("", t.Kin)
	}
	now := hostabi.InstantOf(s.source.Now)
	runs, outlives := forecast.TrustedRuns(runs, now, worked/second)
	if outlives > 0 {
		run.private().Countdown.RetryMs = math.Ceil(float64(outlives*second)) + second
	}
	past := model.History{Now: now, Runs: runs}
	running := model.Running{Evidence: model.Evidence{Item: run.private().Names.Item, Tags: run.private().Names.Tags}, Elapsed: worked / second}
	planned, err := s.source.RunInProgress(run.Lane, past, running)
	if err != nil {
		s.historyError = err.Error()
	}
	left, known := forecast.Countdown(&planned, model.Progress{Worked: worked / second, Done: t.TodoDone, Total: t.TodoTotal})
	if !known {
		return
	}
	source := fromHistory
	if len(runs) == 0 && t.TodoDone > 0 {
		source = fromTodos
	}
	s.revise(run, worked, left, source, 0)
}

func (s *step) hearModel(run *Run, event Event) {
	t := &run.Tracking
	if !t.Asking || event.Ask != t.Asks {
		return
	}
	t.Asking = false
	guess, failure := readReply(event)
	run.EstimateFailure = failure
	if failure != nil {
		failure.At = s.now
		if run.Estimate != nil && run.Estimate.At < t.TriggeredAt {
			s.estimateFromHistory(run)
		}
		return
	}
	whole := math.Round(t.AskedMs + float64(guess.Likely*second))
	t.GuessMs = cmp.Or(t.GuessMs, whole)
	left, factor := model.Calibrate(guess, whole/second, s.past(run.Lane, t.Kin))
	s.revise(run, t.AskedMs, left, fromModel, math.Round(factor*1000)/1000)
	run.Estimate.InitialMs = t.GuessMs
}

func (s *step) revise(run *Run, worked float64, left model.Left, source string, calibration float64) {
	if run.Estimate == nil {
		run.Estimate = &Estimate{}
	}
	e := run.Estimate
	e.TotalMs = math.Ceil(worked + max(float64(left.Likely*second), second))
	e.HighMs = max(math.Ceil(worked+float64(left.High*second)), e.TotalMs+second)
	e.At, e.Revisions, e.InitialMs, e.Source, e.Calibration = s.now, e.Revisions+1, cmp.Or(e.InitialMs, e.TotalMs), source, calibration
}
