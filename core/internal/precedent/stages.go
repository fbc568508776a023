package precedent

import "slices"

// stageStarts marks the indexes in the sequence where a pool drains: in every earlier batch, all jobs
// before had ended when the first of the rest started. The jobs of a stage may start in any order, so
// no single one of them shows this.
func (l *lane) stageStarts() []bool {
	drained := make([]int, len(l.sequence))
	overlapped := make([]bool, len(l.sequence))
	firstRun := make([]int, len(l.sequence)+1)
	for _, b := range l.earlier {
		firstRun[len(l.sequence)] = len(b.runs)
		for index, job := range slices.Backward(l.sequence) {
			firstRun[index] = firstRun[index+1]
			if b.has(job) {
				firstRun[index] = min(firstRun[index], int(b.runOf[job]))
			}
		}
		before := 0
		for index, job := range l.sequence {
			run := firstRun[index]
			switch {
			case before == 0 || run == len(b.runs):
			case run != before || b.ended[run] != run:
				overlapped[index] = true
			case b.waitedForAll(run):
				drained[index]++
			}
			if b.has(job) {
				before++
			}
		}
	}
	starts := make([]bool, len(l.sequence))
	for index, job := range l.sequence {
		starts[index] = !overlapped[index] && 2*drained[index] > l.jobs[job].seen
	}
	return starts
}

// waitedForAll reports whether run i's worker was idle mostly because earlier runs had not all ended.
func (t *timeline) waitedForAll(i int) bool {
	lastEnd := t.spans[t.byEnd[i-1]].end
	return lastEnd-t.workerFree(i) > max(t.spans[i].start-lastEnd, t.meanLength/10)
}
