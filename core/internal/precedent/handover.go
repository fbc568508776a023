package precedent

import (
	"cmp"
	"slices"

	"github.com/eta/eta/hostabi"
)

// Handover is the seconds that a worker stands idle between two runs. Running holds the seconds that
// each run in progress has run. Only work that is under way shows a handover: otherwise a gap in the
// history may just be nobody asking for anything.
func Handover(now hostabi.Instant, runs []hostabi.Run, running []float64, workers int) float64 {
	if len(running) == 0 || len(runs) == 0 {
		return 0
	}
	// Chosen: a few waves, even if the history ran on more workers.
	recent := runs[max(len(runs)-4*workers-64, 0):]
	newest := recent[len(recent)-1].Batch
	// The gaps of a pipeline are its items' delays.
	if newest != "" && inPipeline(runs, float64(now)-slices.Max(running)) {
		return 0
	}
	var idle, gaps float64
	for _, spans := range byBatch(now, recent, running) {
		t := timelineOf(spans)
		for _, one := range t.handovers() {
			if newest == "" || !t.heldBack(one.run) {
				idle += one.idle
				gaps++
			}
		}
	}
	return idle / max(gaps, 1)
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
func byBatch(now hostabi.Instant, runs []hostabi.Run, running []float64) [][]span {
	var batches [][]span
	places := map[string]int{}
	for i := range runs {
		place, seen := places[runs[i].Batch]
		if !seen {
			place = len(batches)
			places[runs[i].Batch] = place
			batches = append(batches, nil)
		}
		batches[place] = append(batches[place], spanOf(&runs[i]))
	}
	newest := places[runs[len(runs)-1].Batch]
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
	return batches
}

// handovers gives the idle time before each run whose worker came straight from another run. The number
// of workers at a run is the lesser of the most that went at once up to it and from it on, so a worker
// that had not come yet, or had left, is not taken to be idle.
func (t *timeline) handovers() []handover {
	var longest float64
	later := make([]int, len(t.spans)+1)
	for i, run := range slices.Backward(t.spans) {
		later[i] = max(later[i+1], t.busyAt(i))
		if run.end != never {
			longest = max(longest, run.end-run.start)
		}
	}
	var found []handover
	sofar := 0
	for i, run := range t.spans {
		sofar = max(sofar, t.busyAt(i))
		workers := min(sofar, later[i])
		if i < workers {
			continue
		}
		freed := t.byEnd[i-workers]
		idle := run.start - t.spans[freed].end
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
