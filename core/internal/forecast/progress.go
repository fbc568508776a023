package forecast

import (
	"cmp"
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/sim"
	"github.com/eta/eta/core/internal/verdict"
)

// All chosen.
const (
	// mostRunningShown bounds the list of running items, each of which costs a sort.
	mostRunningShown = 256
	// A run is far past its usual length at farPast times that, and at least leastExcess seconds beyond it.
	farPast     = 3
	leastExcess = 5
	// An item with no past of its own is judged by the longest of the lane's runs, once there are this many.
	fewestToJudge = 10
	// leastLeft is the share of its time so far that a run is still expected to need.
	leastLeft = 0.25
)

// Progress is how far the work has got.
type Progress struct {
	// Share is the part of the expected working time that is done.
	Share float64
	// Running is longest first.
	Running []RunningItem
}

// RunningItem is a run in progress. Usual is zero when nothing gives it a length.
type RunningItem struct {
	Name              string
	Elapsed, Usual    float64
	Overdue, Inferred bool
	// index is the item's index in the plan.
	index int
}

// progressOf goes by counts where some item has no length.
func (f *Forecast) progressOf(work *evidence.Work) Progress {
	switch f.Refusal {
	case verdict.NothingLeft:
		return Progress{Share: 1}
	case verdict.Uncounted:
		return Progress{}
	}
	fitted := f.fitted
	if fitted == nil {
		fitted = fit(&work.Plan, assume(work).history)
	}
	progress := Progress{Running: runningItems(fitted)}
	var batch evidence.Batch
	if work.Batch != nil {
		batch = *work.Batch
	}
	if !fitted.complete {
		progress.Share = float64(batch.Finished) / float64(max(batch.Finished+work.Items, 1))
		return progress
	}
	done, left := workingTime(fitted)
	done += batch.Worked
	if done > 0 {
		progress.Share = done / (done + left)
	}
	return progress
}

// workingTime is the time that the awaited items have had, and the time that they are expected to need yet.
func workingTime(fitted *fitted) (done, left float64) {
	for i := range fitted.Items {
		item := &fitted.Items[i]
		if !item.Awaited || item.Count == 0 {
			continue
		}
		elapsed, _ := likelyElapsed(item)
		needed := max(fitted.current(i).Prediction.Mean()-elapsed, float64(leastLeft*elapsed))
		count := float64(float64(item.Count) * item.Chance())
		done += float64(count * elapsed)
		left += float64(count * needed)
	}
	return done, left
}

// likelyElapsed is how long an item has run, if it is running in at least half of the scenarios.
func likelyElapsed(item *plan.Item) (elapsed float64, running bool) {
	if item.Running {
		return item.Elapsed, true
	}
	started := 0
	for _, scenario := range item.Scenarios {
		if scenario.Elapsed > 0 {
			started++
			elapsed += scenario.Elapsed
		}
	}
	if started == 0 || 2*started < len(item.Scenarios) {
		return 0, false
	}
	return elapsed / float64(started), true
}

func runningItems(fitted *fitted) (running []RunningItem) {
	for i := range fitted.Items {
		item := &fitted.Items[i]
		elapsed, started := likelyElapsed(item)
		if !started || !item.Awaited {
			continue
		}
		one := RunningItem{
			Name:     cmp.Or(item.Item, item.Label),
			Elapsed:  elapsed,
			Inferred: item.Inferred || !item.Running,
			index:    i,
		}
		running = append(running, slices.Repeat([]RunningItem{one}, min(item.Count, mostRunningShown))...)
	}
	slices.SortStableFunc(running, func(a, b RunningItem) int { return cmp.Compare(b.Elapsed, a.Elapsed) })
	running = running[:min(len(running), mostRunningShown)]
	for i := range running {
		one := &running[i]
		source := fitted.current(one.index)
		if source.Prediction == nil || fitted.isAssumed(one.index) {
			continue
		}
		one.Usual = source.Prediction.Quantile(0.5)
		one.Overdue = isFarPast(one, source, fitted.Items[one.index].NameAssumed)
	}
	return running
}

func isFarPast(run *RunningItem, source sim.Source, nameAssumed bool) bool {
	prediction := source.Prediction
	if run.Elapsed < max(float64(farPast*run.Usual), run.Usual+leastExcess) {
		return false
	}
	if prediction.Seen() && !nameAssumed {
		return run.Elapsed > prediction.Quantile(0.9)
	}
	runs, _ := source.Model.Runs()
	return runs >= fewestToJudge && run.Elapsed > float64(farPast*prediction.Quantile(1))
}
