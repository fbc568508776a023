package precedent

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/hostabi"
)

// Handover is the time that a worker stands idle between two runs. Running holds the seconds that each
// run in progress has run. Only a batch or work that is under way shows a handover: otherwise a gap in the
// history may just be nobody asking for anything.
func Handover(now hostabi.Instant, runs []hostabi.Run, running []float64, workers int) plan.Handover {
	if len(runs) == 0 {
		return plan.Handover{}
	}
	// Chosen: a few waves, even if the history ran on more workers.
	recent := newestWithOverlap(runs, 4*workers+64)
	batched := recent[len(recent)-1].Batch != ""
	if !batched && len(running) == 0 {
		return plan.Handover{}
	}
	// The gaps of a pipeline are its items' delays.
	longestRunning := slices.Max(append([]float64{0}, running...))
	if batched && inPipeline(runs, float64(now)-longestRunning) {
		return plan.Handover{}
	}
	batches, newest := byBatch(now, recent, running)
	var gaps []float64
	for index, spans := range batches {
		t := timelineOf(spans)
		goesOn := batched || t.spans[t.byEnd[len(spans)-1]].end == never
		if index == newest && goesOn && t.limitedByStarts() {
			return t.handoverAtItsRate(workers)
		}
		for _, one := range t.handovers() {
			if !batched || !t.heldBack(one.run) {
				gaps = append(gaps, one.idle)
			}
		}
	}
	return meanHandover(gaps)
}

// newestWithOverlap gives the newest runs, with those of the same batch that were still going when these
// began. Their workers would otherwise seem idle.
func newestWithOverlap(runs []hostabi.Run, count int) (recent []hostabi.Run) {
	from := max(len(runs)-count, 0)
	first := &runs[from]
	for i := range runs[:from] {
		run := &runs[i]
		if run.Batch != "" && run.Batch == first.Batch && spanOf(run).end > float64(first.StartedAt) {
			recent = append(recent, *run)
		}
	}
	return append(recent, runs[from:]...)
}

func meanHandover(gaps []float64) plan.Handover {
	var total, squares float64
	for _, gap := range gaps {
		total += gap
	}
	if total == 0 {
		return plan.Handover{}
	}
	mean := total / float64(len(gaps))
	for _, gap := range gaps {
		squares += float64((gap - mean) * (gap - mean))
	}
	return plan.Handover{Seconds: mean, RelativeError: math.Sqrt(squares) / total}
}

// limitedByStarts reports whether what starts the runs holds them up, and not the workers. Runs mostly
// overlap but seldom take the last free worker, and the workers stand idle for a third of the time,
// steadily rather than in a few breaks.
func (t *timeline) limitedByStarts() bool {
	later := len(t.spans) - t.width
	usual := t.usualIdle()
	if later < t.width || 2*usual <= t.meanLength {
		return false
	}
	workers := t.workersAt()
	var idle float64
	var overlapping, filling int
	for i := t.width; i < len(t.spans); i++ {
		idle += t.idleBefore(i)
		if t.busyAt(i) > 1 {
			overlapping++
		}
		if t.busyAt(i) == workers[i] {
			filling++
		}
	}
	steady := idle/float64(later) < 2*usual
	return steady && 4*overlapping > 3*later && 2*filling < later
}

// handoverAtItsRate keeps the rate of starts so far, on any number of workers. By Little's law, a worker
// starts a run once in every workers / rate seconds. The error is that of a Poisson count.
func (t *timeline) handoverAtItsRate(workers int) plan.Handover {
	starts := float64(len(t.spans) - 1)
	cycle := float64(workers) * (t.spans[len(t.spans)-1].start - t.spans[0].start) / starts
	idle := cycle - t.meanLength
	if idle <= 0 {
		return plan.Handover{}
	}
	return plan.Handover{Seconds: idle, RelativeError: min(cycle/idle/math.Sqrt(starts), 1)}
}

// inPipeline reports whether Learn would find earlier batches that are no pool. The newest run's batch is
// an earlier one too if the work in progress started long after it.
func inPipeline(runs []hostabi.Run, started float64) bool {
	own, earlier := split(runs, runs[len(runs)-1].Batch)
	newest := batchOf(own)
	if started-newest.end() > newest.end()-newest.start()+newest.meanLength {
		earlier = append(earlier, newest)
	}
	return len(earlier) > 0 && !formPool(timelines(earlier))
}

// byBatch keeps the breaks between batches out. Runs in progress join the newest run's batch if they
// went beside it, since their workers would otherwise seem idle.
func byBatch(now hostabi.Instant, runs []hostabi.Run, running []float64) (batches [][]span, newest int) {
	indexes := map[string]int{}
	for i := range runs {
		index, seen := indexes[runs[i].Batch]
		if !seen {
			index = len(batches)
			indexes[runs[i].Batch] = index
			batches = append(batches, nil)
		}
		batches[index] = append(batches[index], spanOf(&runs[i]))
	}
	newest = indexes[runs[len(runs)-1].Batch]
	var lastEnd float64
	for _, run := range batches[newest] {
		lastEnd = max(lastEnd, run.end)
	}
	for _, elapsed := range running {
		start := float64(now) - elapsed
		if start < lastEnd {
			batches[newest] = append(batches[newest], span{start, never})
		}
	}
	for _, spans := range batches {
		slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	}
	return batches, newest
}

// workersAt gives the number of workers at each run: the lesser of the most that went at once up to it
// and from it on. So a worker that had not come yet, or had left, is not taken to be idle.
func (t *timeline) workersAt() []int {
	workers := make([]int, len(t.spans))
	most := 0
	for i := range slices.Backward(t.spans) {
		most = max(most, t.busyAt(i))
		workers[i] = most
	}
	most = 0
	for i := range t.spans {
		most = max(most, t.busyAt(i))
		workers[i] = min(workers[i], most)
	}
	return workers
}

// handovers gives the idle time before each run whose worker came straight from another run.
func (t *timeline) handovers() []handover {
	var longest float64
	for _, run := range t.spans {
		if run.end != never {
			longest = max(longest, run.end-run.start)
		}
	}
	var found []handover
	for i, workers := range t.workersAt() {
		if i < workers {
			continue
		}
		freed := t.byEnd[i-workers]
		idle := t.spans[i].start - t.ends[i-workers]
		// A gap longer than any run is a break. A worker that sat out a whole run was not wanted.
		latest := t.byEnd[t.ended[i]-1]
		satOut := latest != freed && t.spans[latest].start >= t.spans[freed].earliestEnd()
		if idle < longest && !satOut {
			found = append(found, handover{run: i, idle: max(idle, 0)})
		}
	}
	return found
}

// handover is the idle time before a run.
type handover struct {
	run  int
	idle float64
}
