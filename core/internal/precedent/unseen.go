package precedent

import (
	"math"
	"slices"

	"github.com/eta/eta/core/internal/history"
)

// unseenStarts gives, for each worker, when it was last left free by the runs that have ended. A batch
// whose running items are not listed has given that worker its next job since. The earliest comes first.
func (l *lane) unseenStarts(workers int, takeTurns bool) []float64 {
	current := l.current
	if len(current.runs) == 0 {
		return nil
	}
	workers = min(workers, len(l.jobs))
	if !takeTurns {
		return slices.Repeat([]float64{current.start()}, workers)
	}
	return current.freeSince(workers)
}

// unseenTimes is how long each worker has been busy with a run that has not shown. Unless it is followed,
// a batch that has been silent for twice as long as it was active may have stopped, and has none.
func (b *batch) unseenTimes(underway Underway, workers int) (elapsed []float64) {
	now := float64(underway.Now)
	if len(b.runs) == 0 || !underway.Followed && now-b.end() > 2*(b.end()-b.start()) {
		return nil
	}
	for _, start := range b.freeSince(workers) {
		elapsed = append(elapsed, max(now-start, 0))
	}
	return elapsed
}

// freeSince follows workers that take turns through the runs that have ended.
func (b *batch) freeSince(workers int) []float64 {
	free := slices.Repeat([]float64{b.start()}, workers)
	ended := 0
	for i, run := range b.spans {
		free = append(free, b.ends[ended:b.ended[i]]...)
		ended = b.ended[i]
		if len(free) == 0 {
			continue
		}
		// A run takes the worker that came free nearest its start. One that was free for longer was taken by a run unseen.
		taken := len(free) - 1
		for taken > 0 && math.Abs(free[taken-1]-run.start) < math.Abs(free[taken]-run.start) {
			taken--
		}
		free = slices.Delete(free, taken, taken+1)
	}
	free = append(free, b.ends[ended:]...)
	return history.Newest(free, workers)
}

// ranUnseen is how long a job has run if it could start then. Past the job's longest run, at this batch's
// slowdown, the silence may as well be a wait, or a batch that has stopped. A followed batch has not stopped,
// and its jobs wait no longer than any has before.
func (r *rest) ranUnseen(job int, start float64) float64 {
	var longest float64
	for _, b := range r.earlier {
		if b.has(job) {
			longest = max(longest, b.runs[b.runOf[job]].DurationSeconds)
		}
	}
	silence := max(r.now-start, 0)
	usual := min(silence, float64(longest*r.slowdown))
	if r.followed {
		return max(usual, silence-r.longestDelay)
	}
	return usual
}
