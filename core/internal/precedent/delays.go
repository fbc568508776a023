package precedent

// delaysIn is how long each job of a batch waited to start once all that it waits for had ended.
func (l *lane) delaysIn(b *batch) []float64 {
	delays := make([]float64, len(l.jobs))
	passed := make([]float64, len(l.jobs))
	for _, job := range l.sequence {
		ready := b.start()
		for _, before := range l.jobs[job].after {
			ready = max(ready, passed[before])
		}
		passed[job] = ready
		if !b.has(job) {
			continue
		}
		run := int(b.runOf[job])
		passed[job] = b.spans[run].end
		if l.pool {
			// The simulation plays the wait for a worker, and Handover gives the usual idle time, so neither is
			// a delay. One batch alone cannot tell a job's delay from a pause.
			if len(l.jobs[job].after) == 0 || !b.heldBack(run) || l.jobs[job].seen == 1 {
				continue
			}
			ready = max(ready, b.workerFree(run))
			// Until the last end before it, it may have waited for a run, which the simulation plays too.
			ended := b.ended[run]
			if ended > 0 {
				ready = max(ready, b.spans[b.byEnd[ended-1]].end)
			}
		}
		delays[job] = max(b.spans[run].start-ready, 0)
	}
	return delays
}

// readyAt is when the last of what a job waits for had passed, in the batch under way.
func (l *lane) readyAt(job int, passed []float64) float64 {
	ready := l.now
	if len(l.current.runs) > 0 {
		ready = min(l.current.start(), l.now)
	}
	for _, before := range l.jobs[job].after {
		if passed[before] == never {
			return never
		}
		ready = max(ready, passed[before])
	}
	return ready
}
