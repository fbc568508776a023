package precedent

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

// MaxEarlier bounds the batches that are read, and with them the work for each item. Chosen.
const MaxEarlier = 64

// batch is the runs that share an id.
type batch struct {
	timeline
	// runs lie as the timeline's spans do.
	runs []*hostabi.Run
	// jobs says which job each run is, and runOf which run each job is, or notRun.
	jobs  []int
	runOf []int32
}

const notRun = -1

func batchOf(runs []*hostabi.Run) *batch {
	slices.SortStableFunc(runs, func(a, b *hostabi.Run) int {
		// Of runs that start together, one that took no time may be what the others waited for.
		return cmp.Or(cmp.Compare(a.StartedAt, b.StartedAt), cmp.Compare(min(a.DurationSeconds, 1), min(b.DurationSeconds, 1)))
	})
	spans := make([]span, len(runs))
	for i, run := range runs {
		spans[i] = spanOf(run)
	}
	return &batch{timeline: timelineOf(spans), runs: runs}
}

func (b *batch) has(job int) bool { return b.runOf[job] != notRun }

// spanOf is for a job that the batch has.
func (b *batch) spanOf(job int) span { return b.spans[b.runOf[job]] }

func (b *batch) failed(job int) bool { return b.has(job) && !b.runs[b.runOf[job]].Success }

func (b *batch) start() float64 { return b.spans[0].start }

func (b *batch) end() float64 { return b.ends[len(b.ends)-1] }

// split gives the runs of the batch under way, and the newest other batches, newest first.
func split(runs []hostabi.Run, id string) (own []*hostabi.Run, others []*batch) {
	var groups [][]*hostabi.Run
	indexes := map[string]int{}
	for i := range runs {
		run := &runs[i]
		if run.Batch == "" {
			continue
		}
		if run.Batch == id {
			own = append(own, run)
			continue
		}
		index, seen := indexes[run.Batch]
		if !seen {
			index = len(groups)
			indexes[run.Batch] = index
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], run)
	}
	for _, group := range slices.Backward(history.Newest(groups, MaxEarlier)) {
		others = append(others, batchOf(group))
	}
	return own, others
}

// currentBatch puts the running items beside the finished runs, as runs that have no end.
func currentBatch(underway Underway, finished []*hostabi.Run) (current *batch, running []*hostabi.Run) {
	runs := slices.Clone(finished)
	running = make([]*hostabi.Run, len(underway.Listed))
	for i, listed := range underway.Listed {
		if listed.Running {
			started := underway.Now - hostabi.Instant(listed.Elapsed)
			running[i] = &hostabi.Run{Item: listed.Item, StartedAt: started, DurationSeconds: never, Success: true}
			runs = append(runs, running[i])
		}
	}
	return batchOf(runs), running
}

func timelines(batches []*batch) []*timeline {
	all := make([]*timeline, len(batches))
	for i, b := range batches {
		all[i] = &b.timeline
	}
	return all
}
