package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

// TrustedRuns gives the runs that a countdown may go by, for a run that has worked some seconds.
//
// In a sound lane those are all but the quick failures. In a broken lane they are the successes, and only
// once the run has outlived the latest failures. Until then there are none, and outlives is the time that
// it must first have worked. Otherwise outlives is zero.
func TrustedRuns(runs []hostabi.Run, now hostabi.Instant, worked float64) (trusted []hostabi.Run, outlives float64) {
	if !history.JudgeFailures(runs, now).Broken() {
		return withoutQuickFailures(runs), 0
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
