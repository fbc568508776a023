package precedent

import "slices"

// unseenStarts gives, for each worker, when it was last left free by the runs that have ended. A batch
// whose running items are not listed has given that worker its next job since. The earliest comes first.
func (l *lane) unseenStarts(workers int, takeTurns bool) []float64 {
	current := l.current
	if len(current.runs) == 0 {
		return nil
	}
	free := slices.Repeat([]float64{current.start()}, min(workers, len(l.jobs)))
	if !takeTurns {
		return free
	}
	ended := 0
	for i := range current.spans {
		for ; ended < current.ended[i]; ended++ {
			free = append(free, current.spans[current.byEnd[ended]].end)
		}
		// A run takes the worker that came free last. One that was free for longer was taken by a run unseen.
		free = free[:max(len(free)-1, 0)]
	}
	for _, run := range current.byEnd[ended:] {
		free = append(free, current.spans[run].end)
	}
	return free[max(len(free)-workers, 0):]
}

// ranUnseen is how long a job has run if it started then. It is at most the job's longest run: a longer
// silence may as well be a wait, or a batch that has stopped.
func (l *lane) ranUnseen(job int, start float64) float64 {
	var longest float64
	for _, b := range l.earlier {
		if b.has(job) {
			longest = max(longest, b.runs[b.runOf[job]].DurationSeconds)
		}
	}
	return min(max(l.now-start, 0), longest)
}
