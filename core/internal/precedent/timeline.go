package precedent

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/hostabi"
)

// never is the time of what has not happened yet, such as the end of a run in progress.
const never = math.MaxFloat64

// span is when a run started and ended.
type span struct{ start, end float64 }

func spanOf(run *hostabi.Run) span {
	return span{float64(run.StartedAt), float64(run.StartedAt) + run.DurationSeconds}
}

// earliestEnd allows for times that were rounded to the second, which make a run seem to overlap the next.
func (s span) earliestEnd() float64 {
	return s.end - min(1, float64((s.end-s.start)/4))
}

// timeline is the runs of one batch, and how well a fixed number of workers accounts for their starts.
type timeline struct {
	// spans are by start.
	spans []span
	// byEnd lists the indexes in spans by earliest end.
	byEnd []int
	// ends are the ends as recorded, sorted. Among runs of a few seconds that is another order than byEnd's.
	ends []float64
	// ended counts, for each run, the runs that had ended when it started.
	ended []int
	// width is the most runs that went at once.
	width      int
	meanLength float64
	// longestHandover is the most idle time before a run that needs no other cause.
	longestHandover float64
}

func timelineOf(spans []span) timeline {
	t := timeline{spans: spans, byEnd: make([]int, len(spans)), ended: make([]int, len(spans))}
	ends := make([]float64, len(spans))
	t.ends = make([]float64, len(spans))
	var total, finished float64
	for i, run := range spans {
		t.byEnd[i] = i
		ends[i] = run.earliestEnd()
		t.ends[i] = run.end
		if run.end != never {
			total += run.end - run.start
			finished++
		}
	}
	slices.Sort(t.ends)
	t.meanLength = total / max(finished, 1)
	slices.SortStableFunc(t.byEnd, func(a, b int) int { return cmp.Compare(ends[a], ends[b]) })
	ended := 0
	for i, run := range spans {
		for ended < i && ends[t.byEnd[ended]] <= run.start {
			ended++
		}
		t.ended[i] = ended
		t.width = max(t.width, t.busyAt(i))
	}
	t.longestHandover = float64(3*t.usualIdle()) + float64(t.meanLength/10)
	return t
}

// usualIdle is the median idle time of a worker between runs, or 0 if too few runs show it.
func (t *timeline) usualIdle() float64 {
	const enough = 5 // chosen
	if len(t.spans)-t.width < enough {
		return 0
	}
	idle := make([]float64, len(t.spans)-t.width)
	for i := range idle {
		idle[i] = t.idleBefore(t.width + i)
	}
	slices.Sort(idle)
	return idle[(len(idle)-1)/2]
}

// busyAt counts the runs in progress once run i has started.
func (t *timeline) busyAt(i int) int { return i + 1 - t.ended[i] }

// workerFree is when a worker was free for run i: at the end that is one wave before it.
func (t *timeline) workerFree(i int) float64 {
	if i < t.width {
		return t.spans[0].start
	}
	return t.ends[i-t.width]
}

func (t *timeline) idleBefore(i int) float64 {
	return max(t.spans[i].start-t.workerFree(i), 0)
}

// widthOfFirst is the most of the first count runs that went at once.
func (t *timeline) widthOfFirst(count int) int {
	width := 0
	for i := range min(count, len(t.spans)) {
		width = max(width, t.busyAt(i))
	}
	return width
}

// heldBack reports whether run i left a worker idle for longer than a handover, so that it must have
// waited for something else.
func (t *timeline) heldBack(i int) bool {
	return t.idleBefore(i) > t.longestHandover
}
