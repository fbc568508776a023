package precedent

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

// Learn works out the rest of a batch. With no earlier batch it has only the listed items.
func Learn(underway Underway) Outlook {
	finished, earlier := split(underway.Runs, underway.Batch)
	outlook := Outlook{Workers: underway.Workers, Finished: len(finished)}
	for _, listed := range underway.Listed {
		outlook.Items = append(outlook.Items, Item{Name: listed.Item, Count: 1})
	}
	current, running := currentBatch(underway, finished)
	outlook.WidthSoFar = current.width
	if len(earlier) == 0 {
		if outlook.Workers == 0 {
			outlook.Workers = max(current.width, 1)
		}
		if !underway.Watched && !slices.ContainsFunc(running, func(run *hostabi.Run) bool { return run != nil }) {
			outlook.Unseen = current.unseenTimes(underway, outlook.Workers)
		}
		return outlook
	}
	earlier = wholeBatches(earlier, float64(underway.Runs[0].StartedAt), float64(underway.Now))
	if underway.Unlisted > 0 || slices.ContainsFunc(underway.Listed, Listed.unnamed) {
		underway.Listed, outlook.Items = nameNext(underway, finished, earlier)
		current, running = currentBatch(underway, finished)
	}
	l := laneOf(underway, earlier, current, running)
	outlook.Earlier = len(l.earlier)
	if outlook.Workers == 0 {
		outlook.Workers = l.workers()
	}
	if !l.watched {
		// Runs that are not listed hide part of the width.
		outlook.WidthSoFar = max(current.width, min(l.earlier[0].width, outlook.Workers))
	}
	if !l.watched && l.pool {
		outlook.Unseen = current.unseenTimes(underway, outlook.Workers)
	}
	ordered := l.learnOrder(outlook.Workers)
	rest := restOf(l, underway.Complete, ordered, outlook.Workers)
	outlook.Items = rest.items(outlook.Items)
	return outlook
}

// learnOrder finds the dependencies, and reports whether the earlier batches' order holds for this one.
func (l *lane) learnOrder(workers int) bool {
	// Batches that had one worker cannot show what would have gone side by side.
	if workers > 1 && !slices.ContainsFunc(l.earlier, func(b *batch) bool { return b.width > 1 }) {
		return false
	}
	l.findDependencies()
	if !l.outOfOrder() {
		return true
	}
	for job := range l.jobs {
		l.jobs[job].after = nil
	}
	return false
}
