package precedent

import (
	"slices"

	"github.com/eta/eta/core/internal/plan"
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

// items completes the listed items and adds those still to come.
func (r *rest) items(items []Item) []Item {
	scenarios := r.scenarios()
	// standIns has, for each job, the items that those after it must wait for. That is the job's own item,
	// or for a job that never comes, the items that it would have waited for.
	standIns := make([][]int, len(r.jobs))
	for index, job := range r.listed {
		standIns[job] = []int{index}
		items[index].Scenarios = scenarios[job]
	}
	awaited := make([]bool, len(r.jobs))
	for _, job := range r.jobs {
		for _, before := range job.after {
			awaited[before] = true
		}
	}
	closest := r.earlier[slices.Index(r.weights, slices.Max(r.weights))]
	mergeable := false
	for _, job := range r.sequence {
		if r.current.has(job) {
			continue
		}
		after := r.waitsFor(job, standIns)
		switch {
		case r.waiting[job]:
			// The caller's list is in the order in which it starts, whatever earlier batches did.
			index := standIns[job][0]
			items[index].After = slices.DeleteFunc(after, func(other int) bool {
				return other > index && other < len(r.listed) && r.waiting[r.listed[other]]
			})
		case neverComes(scenarios[job]):
			standIns[job] = after[:min(len(after), maxMisses)]
		default:
			item := Item{
				Name:      r.jobs[job].name,
				Tags:      r.tagsOf(job, closest),
				Count:     1,
				After:     after,
				Scenarios: scenarios[job],
			}
			if mergeable && !awaited[job] && alike(items[len(items)-1], item) {
				items[len(items)-1].Count++
				continue
			}
			mergeable = !awaited[job]
			standIns[job] = []int{len(items)}
			items = append(items, item)
		}
	}
	return items
}

func (l *lane) waitsFor(job int, standIns [][]int) []int {
	var after []int
	for _, before := range l.jobs[job].after {
		after = append(after, standIns[before]...)
	}
	slices.Sort(after)
	return slices.Compact(after)
}

func neverComes(scenarios []plan.Scenario) bool {
	return scenarios != nil && !slices.ContainsFunc(scenarios, func(one plan.Scenario) bool { return !one.Absent })
}

// tagsOf gives a job's tags in the closest batch, or else in the newest that had it. Where names say
// nothing, neither does a run's position say what its tags will be.
func (l *lane) tagsOf(job int, closest *batch) hostabi.Tags {
	if l.jobs[job].name == "" {
		return hostabi.Tags{}
	}
	if !closest.has(job) {
		closest = l.earlier[slices.IndexFunc(l.earlier, func(b *batch) bool { return b.has(job) })]
	}
	return closest.runs[closest.runOf[job]].Tags
}

func alike(a, b Item) bool {
	return a.Name == b.Name && a.Tags == b.Tags && slices.Equal(a.After, b.After) && slices.Equal(a.Scenarios, b.Scenarios)
}
