package model

import "github.com/eta/eta/core/internal/portable"

// fitScale is the factor on every length. It honours a given length, or else corrects for the runs in
// progress, which are right-censored: all that is known is that they last longer than they have so far.
func (m *Model) fitScale() float64 {
	switch {
	case m.count == 0:
		return 1
	case m.history.Length != 0:
		return m.history.Length / m.unnamed.Quantile(0.5)
	case m.history.FirstBatch:
		return max(m.censoring(), m.lengthBias())
	}
	return m.censoring()
}

// goesByLane reports whether a run has neither a guess nor a past of its own to explain its length.
func (m *Model) goesByLane(run Running) bool {
	return run.GuessSeconds == 0 && (run.Item == "" || !m.describe().seen(run.Item))
}

// censoring is how much longer runs are than the finished ones show, going by the runs in progress that
// have outlasted them all: the first runs of a batch to end are its quickest. It is a mean in log length,
// in which a finished run counts half. Chosen.
func (m *Model) censoring() float64 {
	var excess float64
	for _, run := range m.history.Running {
		if run.Elapsed > m.longest && m.goesByLane(run) {
			excess += portable.Log(run.Elapsed / m.longest)
		}
	}
	weight := float64(len(m.history.Running)) + float64(float64(m.count)/2)
	return portable.Exp(excess / weight)
}

// lengthBias is the mean length of the runs that have started over that of the runs that have finished:
// at any moment the long ones are still running. It is 1 where runs are all alike, and fades as finished
// runs mount up.
//
// A run in progress is completed with its median residual life, but at most doubled. Measured: the mean
// residual life overshot by far.
func (m *Model) lengthBias() float64 {
	// Only this many runs are completed, evenly spaced, and they stand for the rest. Chosen for speed.
	const mostCompleted = 64
	var running []float64
	for _, run := range m.history.Running {
		if m.goesByLane(run) {
			running = append(running, run.Elapsed)
		}
	}
	var finishedSeconds float64
	for _, run := range m.lane.past {
		finishedSeconds += run.Seconds
	}
	startedSeconds := finishedSeconds
	completed := min(len(running), mostCompleted)
	for i := range completed {
		elapsed := running[i*len(running)/completed]
		medianLeft := m.unnamed.Remaining(elapsed, 1)[0].Seconds
		length := elapsed + min(medianLeft, elapsed)
		startedSeconds += length * float64(len(running)) / float64(completed)
	}
	finished := float64(len(m.lane.past))
	meanStarted := startedSeconds / (finished + float64(len(running)))
	meanFinished := finishedSeconds / finished
	return meanStarted / meanFinished
}
