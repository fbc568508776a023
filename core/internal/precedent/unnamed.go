package precedent

import (
	"cmp"
	"slices"

	"github.com/eta/eta/hostabi"
)

func (l Listed) unnamed() bool { return l.Item == "" }

// nameNext takes unnamed work, in a lane whose runs all have names, to be the jobs that come next.
// Otherwise it would be counted twice, or lose its length and its order. It gives the list with those
// names and with the unlisted items that got one, and the same as the items of an outlook.
func nameNext(underway Underway, finished []*hostabi.Run, earlier []*batch) ([]Listed, []Item) {
	listed := slices.Clone(underway.Listed)
	items := make([]Item, len(listed))
	var running, waiting []int
	for index, one := range listed {
		items[index] = Item{Name: one.Item, Count: 1}
		switch {
		case !one.unnamed():
		case one.Running:
			running = append(running, index)
		default:
			waiting = append(waiting, index)
		}
	}
	underway.Listed = slices.DeleteFunc(slices.Clone(listed), Listed.unnamed)
	current, runningRuns := currentBatch(underway, finished)
	l := laneOf(underway, earlier, current, runningRuns)
	if slices.ContainsFunc(l.sequence, func(job int) bool { return l.jobs[job].name == "" }) {
		return listed, items
	}
	l.findDependencies()

	slices.SortStableFunc(running, func(a, b int) int { return cmp.Compare(listed[b].Elapsed, listed[a].Elapsed) })
	indexes := slices.Concat(running, waiting)
	for i, job := range l.nextJobs(len(running), len(waiting)+underway.Unlisted) {
		if i == len(indexes) {
			indexes = append(indexes, len(listed))
			listed = append(listed, Listed{Blank: true})
			items = append(items, Item{Count: 1})
		}
		index := indexes[i]
		listed[index].Item = l.jobs[job].name
		if listed[index].Blank {
			items[index].Name = l.jobs[job].name
			items[index].Tags = l.tagsOf(job, l.earlier[0])
		}
	}
	return listed, items
}

// nextJobs picks, of the jobs that have not shown, the likeliest to be running and then the likeliest
// to be waiting. Each lot is in the order in which it starts.
func (l *lane) nextJobs(running, waiting int) []int {
	overtaken := l.overtakenJobs()
	left := slices.DeleteFunc(slices.Clone(l.sequence), func(job int) bool { return l.shown(job) || overtaken[job] })
	// A job is blocked while it waits for one that has not ended, and is known or likely to run.
	blocked := make([]bool, len(l.jobs))
	for _, job := range l.sequence {
		blocked[job] = slices.ContainsFunc(l.jobs[job].after, func(before int) bool {
			if l.current.has(before) {
				return l.current.spanOf(before).end == never
			}
			return blocked[before] || l.waiting[before] || l.usual(before) && !overtaken[before]
		})
	}
	// All usual jobs are as likely as each other, so that the first of them are picked.
	rarity := func(job int) int {
		if l.usual(job) {
			return 0
		}
		return len(l.earlier) - l.jobs[job].seen
	}
	first, left := pick(left, running, func(job int) int {
		if blocked[job] {
			return len(l.earlier) + rarity(job)
		}
		return rarity(job)
	})
	later, _ := pick(left, waiting, rarity)
	return append(first, later...)
}

// pick parts the count jobs of the lowest rank from the others, and keeps the order of both.
func pick(jobs []int, count int, rank func(job int) int) (picked, others []int) {
	byRank := slices.Clone(jobs)
	slices.SortStableFunc(byRank, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	wanted := map[int]bool{}
	for _, job := range byRank[:min(count, len(jobs))] {
		wanted[job] = true
	}
	for _, job := range jobs {
		if wanted[job] {
			picked = append(picked, job)
		} else {
			others = append(others, job)
		}
	}
	return picked, others
}
