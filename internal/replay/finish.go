package replay

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

// Finish is how many seconds the work takes if its runs are those that next gives, each started
// on the first free worker (list scheduling). The first runs are those already running, at their
// whole length. ok is false if next runs out.
func (q Question) Finish(next func() (hostabi.Run, bool)) (seconds float64, ok bool) {
	type runningRun struct {
		end     float64
		retried bool
	}
	busy := make([]runningRun, 0, q.Workers)
	waiting := q.Items
	started := 0
	for waiting > 0 || len(busy) > 0 {
		for waiting > 0 && len(busy) < q.Workers {
			run, ok := next()
			if !ok {
				return 0, false
			}
			end := seconds + run.DurationSeconds
			if started < len(q.Elapsed) {
				end -= q.Elapsed[started]
			}
			busy = append(busy, runningRun{end: end, retried: q.Retry && !run.Success})
			started++
			waiting--
		}
		first := 0
		for i := range busy {
			if busy[i].end < busy[first].end {
				first = i
			}
		}
		seconds = busy[first].end
		if busy[first].retried {
			waiting++
		}
		busy = slices.Delete(busy, first, first+1)
	}
	return seconds, true
}
