package precedent

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

// laneOf needs at least one earlier batch.
func laneOf(underway Underway, earlier []*batch, current *batch, running []*hostabi.Run) *lane {
	l := &lane{now: float64(underway.Now), slowdown: max(underway.Slowdown, 1), earlier: earlier, current: current}
	l.first = make(map[string]int, len(earlier[0].runs))
	l.jobs = make([]job, 0, len(earlier[0].runs))
	l.watched = underway.Watched || (len(current.runs) > 0 && current.end() == never)
	l.followed = underway.Followed
	l.named = namesRecur(shownNames(underway, current), earlier)
	l.numberEarlier()
	l.mergeOrders()
	l.numberCurrent(underway, running)
	for _, b := range append(slices.Clone(l.earlier), current) {
		b.runOf = slices.Repeat([]int32{notRun}, len(l.jobs))
		for i, job := range b.jobs {
			b.runOf[job] = int32(i)
		}
	}
	l.pool = formPool(timelines(l.earlier))
	return l
}

func shownNames(underway Underway, current *batch) []string {
	var names []string
	for _, run := range current.runs {
		names = append(names, run.Item)
	}
	for _, listed := range underway.Listed {
		if !listed.Running {
			names = append(names, listed.Item)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// numberCurrent finds the jobs of the batch under way: first those that have started, then those listed.
func (l *lane) numberCurrent(underway Underway, running []*hostabi.Run) {
	l.current.jobs = make([]int, len(l.current.runs))
	indexes := make(map[*hostabi.Run]int, len(l.current.runs))
	for i, run := range l.current.runs {
		l.current.jobs[i] = l.nextJob(run.Item, l.current)
		indexes[run] = i
	}
	l.listed = make([]int, len(underway.Listed))
	for i, listed := range underway.Listed {
		if !listed.Running {
			l.listed[i] = l.nextJob(listed.Item, l.current)
		}
	}
	l.waiting = make([]bool, len(l.jobs))
	for i, run := range running {
		if run == nil {
			l.waiting[l.listed[i]] = true
		} else {
			l.listed[i] = l.current.jobs[indexes[run]]
		}
	}
}

// usual reports whether most earlier batches had the job.
func (l *lane) usual(job int) bool { return 2*l.jobs[job].seen > len(l.earlier) }
