package forecast

import (
	"math"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/request"
)

// A path plays at most this many lanes and starts, and works out the rest from them. Chosen: they keep
// a million items within ten times the cost of two dozen.
const maxPlayedLanes, maxPlayedStarts = 64, 256

// batch plays a lane's remaining work. Wider work is played as a slice of the same proportions.
type batch struct {
	*future
	lanes, items, ahead int
	// running holds what each run in progress may have left; the first overdue of them are past the slow mark.
	running [][]attempt
	overdue int
	retries bool
	// handover is the idle time between one run's end and the next one's start.
	handover float64
	// width is the number of lanes that the whole work fills, and scale how many runs each played one stands for.
	width, scale float64

	busy Queue[bool]
}

// outcome is how one path went. The delays are the parts of finish that each cause accounts for.
type outcome struct {
	finish float64
	// starts counts the runs that had yet to start, and failures those of the work's own that failed.
	starts, failures                                 float64
	failureDelay, queueDelay, overdueDelay, capDelay float64
}

func newBatch(work evidence.Work, lane *pace, slow float64) *batch {
	width := max(min(work.Lanes, work.Items+work.Ahead), len(work.Running))
	part := func(count int) int {
		return int(math.Ceil(float64(count) * float64(min(width, maxPlayedLanes)) / float64(width)))
	}
	b := &batch{
		future: lane.newFuture(0), lanes: part(min(work.Lanes, width)), items: part(work.Items), ahead: part(work.Ahead),
		retries: retried(work), handover: handover(work), width: float64(width),
	}
	b.scale = float64(work.Items+work.Ahead) / float64(b.items+b.ahead)
	if played := part(len(work.Running)); played > 0 {
		bands := lane.bands()
		for i := range played {
			elapsed := work.Running[i*len(work.Running)/played]
			b.running = append(b.running, survivors(bands, elapsed, paths))
			if elapsed > slow {
				b.overdue++
			}
		}
	}
	return b
}

// retried reports whether a failed run is made again at once. A cron job's waits for its schedule instead.
func retried(work evidence.Work) bool {
	return request.Or(work.Args.RetryFailures, work.Cron == nil || len(work.Sources) > 1)
}

// tally adds up the runs of a path.
type tally struct {
	starts, failures float64
	// seconds covers the runs started, of which failed and ahead are parts; resumed covers the others.
	seconds, failed, ahead, resumed, longest float64
}

func (b *batch) play(path int) (out outcome) {
	b.begin(path)
	b.busy = b.busy[:0]
	var sum tally
	for i, left := range b.running {
		run := b.resume(left, i)
		b.busy.Push(run.seconds, b.retries && !run.ok)
		sum.resumed, sum.longest = sum.resumed+run.seconds, max(sum.longest, run.seconds)
		if i < b.overdue {
			out.overdueDelay = max(out.overdueDelay, run.seconds)
		}
	}
	ahead, waiting := b.ahead, b.items-len(b.running)
	for {
		for ahead+waiting > 0 && len(b.busy) < b.lanes && sum.starts < maxPlayedStarts {
			run := b.next()
			run.seconds += b.handover
			again := ahead == 0 && b.retries && !run.ok
			b.busy.Push(out.finish+run.seconds, again)
			sum.add(run.seconds, ahead > 0, again)
			if ahead > 0 {
				ahead--
			} else {
				waiting--
			}
		}
		if len(b.busy) == 0 {
			return b.conclude(out, sum, float64(ahead), float64(waiting))
		}
		var again bool
		if out.finish, again = b.busy.Pop(); again {
			waiting++
		}
	}
}

func (t *tally) add(seconds float64, ahead, failed bool) {
	t.starts, t.seconds, t.longest = t.starts+1, t.seconds+seconds, max(t.longest, seconds)
	if ahead {
		t.ahead += seconds
	} else if failed {
		t.failures, t.failed = t.failures+1, t.failed+seconds
	}
}

// conclude adds the runs that were not played, at this path's own mean length and failure rate.
func (b *batch) conclude(out outcome, sum tally, ahead, waiting float64) outcome {
	mean := sum.seconds / max(sum.starts, 1)
	var failing float64
	if waiting > 0 || b.width > maxPlayedLanes {
		failing = b.failureRate()
	}
	again := waiting/(1-failing) - waiting
	more := ahead + waiting + again
	out.finish += float64(more*mean) / float64(b.lanes)
	if b.width > maxPlayedLanes {
		out.finish += b.straggling(sum.longest, mean, failing)
	}
	out.starts, out.failures = float64((sum.starts+more)*b.scale), float64((sum.failures+again)*b.scale)
	if work := sum.resumed + sum.seconds + float64(more*mean); work > 0 {
		out.failureDelay = float64(out.finish * ((sum.failed + float64(again*mean)) / work))
		out.queueDelay = float64(out.finish * ((sum.ahead + float64(ahead*mean)) / work))
	}
	return out
}

// failureRate is the share of this path's draws that would be run again.
func (b *batch) failureRate() float64 {
	var failures float64
	for _, run := range b.runs[len(b.past):] {
		if b.retries && !run.ok {
			failures++
		}
	}
	return failures / float64(b.drawn+1)
}

// straggling is how much later the last of all lanes ends than the last of those played: among more
// runs the longest is longer, as for log-normal lengths, and the unluckiest item fails more often.
func (b *batch) straggling(longest, mean, failing float64) float64 {
	all, played := Log(b.width), Log(maxPlayedLanes)
	delay := float64(longest * (Exp(float64(b.spread*(math.Sqrt(all+all)-math.Sqrt(played+played)))) - 1))
	if failing > 0 {
		delay += float64(mean * ((played - all) / Log(failing)))
	}
	return delay
}
