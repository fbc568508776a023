package precedent

import (
	"slices"

	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/hostabi"
)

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
	awaited := r.awaitedJobs()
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

// awaitedJobs marks those that some other job waits for.
func (l *lane) awaitedJobs() []bool {
	awaited := make([]bool, len(l.jobs))
	for _, job := range l.jobs {
		for _, before := range job.after {
			awaited[before] = true
		}
	}
	return awaited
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
