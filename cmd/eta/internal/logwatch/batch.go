package logwatch

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// batch is the log's newest batch, with all that is known of it.
type batch struct {
	core.BatchLog
	state   core.RunLogState
	names   map[string]bool
	earlier []*pastBatch
	// stated is true when the user said what the batch holds, and complete when all of that is over.
	stated, complete bool
	// strayList is true when the user's list has none of the finished items.
	strayList bool
	// inPackage is true when the items are tests and their package has not ended.
	inPackage bool
}

func (w *Watcher) batchOf(state core.RunLogState) batch {
	history := w.past
	inPackage := false
	if w.countsTests(state) {
		inPackage = len(state.Running) > 0
		state = *state.Tests
		history = w.pastTests
	}
	if strings.EqualFold(w.Reading.ItemColumn, "Test") && len(w.pastTests.batches) > 0 && len(w.EarlierLogs) == 0 {
		history = w.pastTests
	}
	b := batch{state: state, inPackage: inPackage, stated: w.Total > 0 || len(w.Items) > 0}
	b.Batch = cmp.Or(state.Batch, "new")
	b.Places = state.Places
	var others hostabi.Runs
	b.Finished = make(hostabi.Runs, 0, len(state.Finished))
	for _, run := range state.Finished {
		if run.Batch == b.Batch {
			b.Finished = append(b.Finished, run)
		} else {
			others = append(others, run)
		}
	}
	for _, run := range state.Running {
		if run.Batch == b.Batch {
			b.Unfinished = append(b.Unfinished, run)
		}
	}
	b.Lane = b.ownLane(cmp.Or(w.Reading.Lane, w.Reading.DefaultLane, "default"))
	b.setWhatIsLeft(w.Total, w.Items)

	history.dropBatchesOf(others)
	history.add(others, true)
	b.earlier = history.sameWork(b.Batch, b.Lane, w.Reading.Lane != "", b.names)
	b.Earlier = history.runsFor(b.Lane, b.earlier, b.passedOverNames())
	return b
}

// ownLane is the one lane of the batch's records, or the log's name if they have several or none.
func (b *batch) ownLane(logName string) string {
	lanes := map[string]bool{}
	for _, run := range b.Finished {
		lanes[run.Lane] = true
	}
	for _, run := range b.Unfinished {
		lanes[run.Lane] = true
	}
	if len(lanes) != 1 {
		return logName
	}
	return slices.Collect(maps.Keys(lanes))[0]
}

// setWhatIsLeft leaves the items that were passed over out of the user's total and list.
func (b *batch) setWhatIsLeft(total int, items []core.Item) {
	b.names = make(map[string]bool, len(b.Finished))
	for _, run := range b.Finished {
		b.names[run.Item] = true
	}
	if len(b.names) == 1 && b.names[""] { // with no names in the log, a list is only a count
		total, items = cmp.Or(total, len(items)), nil
	}
	items = asCommands(items, b.Finished)
	isFinished := func(item core.Item) bool { return b.names[item.Item] }
	b.strayList = len(items) > 0 && len(b.Finished) > 0 && !slices.ContainsFunc(items, isFinished)

	passed := map[string]int{}
	for _, item := range b.state.PassedOver {
		passed[item.Item]++
	}
	for _, item := range items {
		if passed[item.Item] > 0 {
			passed[item.Item]--
			continue
		}
		b.Items = append(b.Items, item)
	}
	b.complete = len(items) > 0 && len(b.Items) == 0
	if total > 0 {
		b.Total = max(total-len(b.state.PassedOver), 0)
		b.complete = len(b.Finished) >= b.Total && len(b.Unfinished) == 0
	}

	for _, run := range b.Unfinished {
		b.names[run.Item] = true
	}
	for _, item := range b.Items {
		b.names[item.Item] = true
	}
	delete(b.names, "")
}

func (b *batch) passedOverNames() map[string]bool {
	names := map[string]bool{}
	for _, item := range b.state.PassedOver {
		names[item.Item] = item.Item != "" && !b.names[item.Item]
	}
	return names
}

func (b *batch) done() int { return len(b.Finished) + len(b.state.PassedOver) }

// isKnown is true when something says what is left.
func (b *batch) isKnown() bool { return b.stated || len(b.earlier) > 0 }

// restsAt is when to count the batch as over, once it has every item that earlier batches had. A batch that
// also has new items may be larger still, so it is given time for another to appear.
func (b *batch) restsAt() time.Time {
	var end, longest float64
	for _, run := range b.Finished {
		end = max(end, float64(endOf(run)))
		longest = max(longest, run.DurationSeconds)
	}
	repeats := func(earlier *pastBatch) bool {
		return len(earlier.runs) == len(b.Finished) && maps.Equal(earlier.names, b.names)
	}
	if slices.ContainsFunc(b.earlier, repeats) {
		return time.Time{}
	}
	return hostabi.Instant(end + 2*longest).Time()
}

// ownRuns are the batch's runs as an import gives them, with every attempt.
func (b *batch) ownRuns() hostabi.Runs {
	return slices.DeleteFunc(slices.Clone(b.state.Runs), func(run hostabi.Run) bool { return run.Batch != b.Batch })
}

// countPassedOver adds the items that the forecast did not see.
func (b *batch) countPassedOver(progress *core.BatchProgress) {
	for _, item := range b.state.PassedOver {
		progress.Done++
		if item.Failed {
			progress.Failed++
		}
		if b.isKnown() || progress.Total > 0 {
			progress.Total++
		}
	}
}
