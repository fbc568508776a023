package backtest

import (
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// noRerun marks the last run of some work.
const noRerun = -1

// lane is the runs that questions are asked about, in order of start.
type lane struct {
	runs hostabi.Runs
	// recordedAs holds the names that the runs were recorded under: several, for a pooled lane.
	recordedAs map[string]bool
	// rerun is the index of each run's next run of the same work.
	rerun []int
	// named says that questions list the items that came next.
	named bool
}

// identity tells one piece of work from another: by its name, or else by its tags.
type identity struct {
	item string
	tags hostabi.Tags
}

func identityOf(run hostabi.Run) identity {
	if run.Item != "" {
		return identity{item: run.Item}
	}
	return identity{tags: run.Tags}
}

// newLane decides for the whole lane whether to name its questions. Deciding for each, by how its own
// runs turned out, would tell the forecast something of the future.
func newLane(runs hostabi.Runs, retry bool) *lane {
	l := &lane{runs: runs, recordedAs: map[string]bool{}, rerun: make([]int, len(runs))}
	later := map[identity]int{}
	var failures, failuresRerun int
	for i := len(runs) - 1; i >= 0; i-- {
		work := identityOf(runs[i])
		next, ranAgain := later[work]
		if !ranAgain {
			next = noRerun
		}
		l.rerun[i] = next
		later[work] = i
		l.recordedAs[runs[i].Lane] = true
		l.named = l.named || work != identity{}
		if !runs[i].Success {
			failures++
			if ranAgain {
				failuresRerun++
			}
		}
	}
	// Where most failures were never run again, the history cannot say how long an item's retry takes.
	if retry && 2*failuresRerun < failures {
		l.named = false
	}
	return l
}

// outcome gives the items that a question at an index lists, if any, and how long its work really took.
// finished is false if the runs end first.
func (l *lane) outcome(at int, ask request.EstimateArgs) (items []request.Item, seconds float64, finished bool) {
	attempts := l.runs[at:]
	if l.named {
		attempts = l.wholeItems(at, *ask.RemainingItems, request.Retries(ask))
		for _, run := range attempts {
			items = append(items, request.Item{Item: run.Item, Tags: run.Tags})
		}
	}
	seconds, finished = makespan(attempts, ask)
	return items, seconds, finished
}

// wholeItems gives the next items, each as one run that includes its retries. A retry is the next run of
// the same work, or the lane's next run if there is none. It is not listed, which would give the failure away.
func (l *lane) wholeItems(at, count int, retry bool) hostabi.Runs {
	used := map[int]bool{}
	nextUnused := func() int {
		for used[at] {
			at++
		}
		return at
	}
	var items hostabi.Runs
	for len(items) < count && nextUnused() < len(l.runs) {
		attempt := nextUnused()
		used[attempt] = true
		item := l.runs[attempt]
		for retry && !item.Success {
			for attempt != noRerun && used[attempt] {
				attempt = l.rerun[attempt]
			}
			if attempt == noRerun {
				attempt = nextUnused()
			}
			if attempt == len(l.runs) {
				return items
			}
			used[attempt] = true
			item.DurationSeconds += l.runs[attempt].DurationSeconds
			item.Success = l.runs[attempt].Success
		}
		items = append(items, item)
	}
	return items
}
