package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/hostabi"
)

// Past is what runs in progress go by. It is sifted and fitted once, however many of them are counted down.
type Past struct {
	trusted []hostabi.Run
	// distrustedUntil is the length of the latest failures of a lane that an estimate would refuse.
	distrustedUntil float64
	failing         bool
	models          map[assumedOfRun]*model.Model
}

// assumedOfRun is all that differs between the histories of runs with one past, but for how long they have run.
type assumedOfRun struct {
	runs, others int
	length       float64
	prior        model.Prior
}

// NewPast sifts sorted runs.
func NewPast(runs []hostabi.Run, now hostabi.Instant) *Past {
	past := &Past{failing: history.JudgeFailures(runs, now).Broken(), models: map[assumedOfRun]*model.Model{}}
	if !past.failing {
		past.trusted = withoutQuickFailures(runs)
		return past
	}
	var failures []hostabi.Run
	for _, run := range history.Newest(runs, history.Memory) {
		if run.Success {
			past.trusted = append(past.trusted, run)
		} else {
			failures = append(failures, run)
		}
	}
	past.distrustedUntil = history.Summarise(history.Newest(failures, history.FailingStreak)).Longest
	return past
}

// Trusted gives the runs that may speak for a run that has worked some seconds. Quick failures never
// do. Where an estimate would refuse the lane, none do until the run has outlived its latest failures, and
// then only the successes.
// outlives is the time that it must first have worked, or zero when there is nothing to wait for.
func (p *Past) Trusted(worked float64) (runs []hostabi.Run, outlives float64) {
	if p.failing && worked <= p.distrustedUntil && len(p.trusted) > 0 {
		return nil, p.distrustedUntil
	}
	return p.trusted, 0
}

func (p *Past) modelOf(own *model.History) *model.Model {
	key := assumedOfRun{runs: len(own.Runs), others: len(own.Others), length: own.Length, prior: own.Prior}
	fitted := p.models[key]
	// A given length is another for each run, and its model is small.
	if fitted == nil || own.Length > 0 {
		fitted = model.Fit(*own)
		p.models[key] = fitted
		return fitted
	}
	fitted.SetRunning(own.Running)
	return fitted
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
