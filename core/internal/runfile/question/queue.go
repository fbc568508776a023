package question

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// maxWorkers is the most lanes that a question can give.
const maxWorkers = 100_000

// queue is a batch whose items start in order, each when a worker comes free. Places count from 0.
type queue struct {
	// runs has the finished run at each place up to the last that has one, and nil in the gaps.
	runs []*hostabi.Run
	// ends are those of the finished runs, sorted.
	ends []float64
}

// queue is nil unless the log or the list gives every finished run a place, in the order in which they started.
func (log *batchLog) queue() *queue {
	places := log.places()
	if len(places) == 0 || slices.Min(places) < 0 || slices.Max(places) >= request.MaxItems {
		return nil
	}
	q := &queue{runs: make([]*hostabi.Run, slices.Max(places)+1)}
	for i, place := range places {
		if q.runs[place] != nil {
			return nil
		}
		run := &log.Finished[i]
		q.runs[place] = run
		q.ends = append(q.ends, float64(run.StartedAt)+run.DurationSeconds)
	}
	slices.Sort(q.ends)
	latest := math.Inf(-1)
	for _, run := range q.runs {
		if run == nil {
			continue
		}
		if float64(run.StartedAt)+rounding(run) < latest {
			return nil
		}
		latest = max(latest, float64(run.StartedAt))
	}
	return q
}

// places has an entry for each finished run, which is -1 if its place is not known.
func (log *batchLog) places() []int {
	listed := map[string][]int{}
	if len(log.Places) == 0 {
		for place, item := range log.Items {
			name := request.Name(item.Item)
			listed[name] = append(listed[name], place)
		}
	}
	places := make([]int, len(log.Finished))
	for i := range log.Finished {
		run := &log.Finished[i]
		places[i] = log.Places[run.ID] - 1
		if free := listed[run.Item]; len(free) > 0 {
			places[i] = free[0]
			listed[run.Item] = free[1:]
		}
	}
	return places
}

// rounding is how far a run's start may be off, in a log of whole seconds or of milliseconds.
func rounding(run *hostabi.Run) float64 {
	if start := float64(run.StartedAt); start == math.Trunc(start) && run.DurationSeconds == math.Trunc(run.DurationSeconds) {
		return 1
	}
	return 0.002
}

func (q *queue) finished(place int) bool { return place < len(q.runs) && q.runs[place] != nil }

// latest gives the places of the last finished runs to have started.
func (q *queue) latest() (places []int) {
	const enough = 32
	for place := len(q.runs) - 1; place >= 0 && len(places) < enough; place-- {
		if q.finished(place) {
			places = append(places, place)
		}
	}
	return places
}

// workers is the most runs that went at once of late. When a run started, all before it had started too,
// so those that the log does not show as ended by then were running. It is settled once a few runs have
// had to wait for a worker.
func (q *queue) workers() (count int, settled bool) {
	const few = 3
	count = 1
	waited := 0
	for _, place := range q.latest() {
		run := q.runs[place]
		started := float64(run.StartedAt) + min(rounding(run), run.DurationSeconds/2)
		ended := sort.Search(len(q.ends), func(i int) bool { return q.ends[i] > started })
		count = max(count, place+1-ended)
		if ended > 0 {
			waited++
		}
	}
	return count, waited >= few
}

// handover is the median time from a worker's coming free to its next run, and meanLength that of those runs.
func (q *queue) handover(workers int) (idle, meanLength float64) {
	var gaps []float64
	for _, place := range q.latest() {
		if freed := place - workers; freed >= 0 && freed < len(q.ends) {
			gaps = append(gaps, max(float64(q.runs[place].StartedAt)-q.ends[freed], 0))
			meanLength += q.runs[place].DurationSeconds
		}
	}
	if len(gaps) == 0 {
		return 0, 0
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2], meanLength / float64(len(gaps))
}

// starts gives, by place, when each unfinished item that has had a worker started.
func (q *queue) starts(total, workers int, idle float64) map[int]float64 {
	starts := map[int]float64{}
	first := slices.IndexFunc(q.runs, func(run *hostabi.Run) bool { return run != nil })
	previous := float64(q.runs[first].StartedAt)
	next := 0
	for place := range max(min(total, len(q.ends)+workers), len(q.runs)) {
		if q.finished(place) {
			previous = float64(q.runs[place].StartedAt)
			continue
		}
		start := previous
		if freed := place - workers; freed >= 0 && freed < len(q.ends) {
			start = max(start, q.ends[freed]+idle)
		}
		for next < len(q.runs) && (next < place || !q.finished(next)) {
			next++
		}
		if next < len(q.runs) {
			start = min(start, float64(q.runs[next].StartedAt))
		}
		starts[place] = start
	}
	return starts
}

func byStart(a, b *hostabi.Run) int { return cmp.Compare(a.StartedAt, b.StartedAt) }
