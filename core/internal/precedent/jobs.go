package precedent

import (
	"cmp"
	"slices"
)

// job is what runs of different batches have in common: the first run of a name in its batch, or the
// second, and so on. Where names say nothing, job n is just a batch's nth run.
type job struct {
	name string
	// repeat is the job that is the next run of this name, or 0.
	repeat int
	// Only a name's first job uses these two. numbering is the batch whose runs are being given jobs, and
	// lastGiven the job that its latest run of this name got.
	numbering *batch
	lastGiven int
	// seen counts the earlier batches that had the job.
	seen int
	// after are the jobs that it waits for.
	after []int
}

// lane is the earlier batches and the one under way, job by job.
type lane struct {
	now float64
	// slowdown is at least 1.
	slowdown float64
	// earlier is newest first.
	earlier []*batch
	current *batch
	named   bool
	pool    bool
	jobs    []job
	first   map[string]int
	// sequence lists the jobs of earlier batches in an order in which they can start.
	sequence []int
	// listed gives the job of each listed item, and waiting says which jobs are listed but have not started.
	listed  []int
	waiting []bool
	// watched says that the caller tells which items are running. Otherwise any might be.
	watched bool
	// followed says that the batch under way is known to go on.
	followed bool
}

// namesRecur reports whether one earlier batch had at least half of the names that this one has shown.
// Until it has shown a few, the newest earlier batch is asked the same.
func namesRecur(shown []string, earlier []*batch) bool {
	const few = 3 // chosen
	if len(shown) < few && len(earlier) > 1 {
		var newest []string
		for _, run := range earlier[0].runs {
			newest = append(newest, run.Item)
		}
		if shareNames(newest, earlier[1:]) {
			return true
		}
		if len(shown) == 0 {
			return false
		}
	}
	return shareNames(shown, earlier)
}

func shareNames(names []string, batches []*batch) bool {
	// Each name maps to the last batch that it was counted for.
	counted := make(map[string]int, len(names))
	for _, name := range names {
		counted[name] = -1
	}
	for index, b := range batches {
		shared := 0
		for _, run := range b.runs {
			last, wanted := counted[run.Item]
			if wanted && last != index {
				counted[run.Item] = index
				shared++
			}
		}
		if 2*shared >= len(counted) {
			return true
		}
	}
	return false
}

// nextJob is the first job of this name that the batch does not have yet.
func (l *lane) nextJob(name string, b *batch) int {
	if !l.named {
		name = ""
	}
	first, known := l.first[name]
	if !known {
		first = l.addJob(name)
		l.first[name] = first
	}
	if l.jobs[first].numbering != b {
		l.jobs[first].numbering = b
		l.jobs[first].lastGiven = first
		return first
	}
	last := l.jobs[first].lastGiven
	if l.jobs[last].repeat == 0 {
		added := l.addJob(name)
		l.jobs[last].repeat = added
	}
	l.jobs[first].lastGiven = l.jobs[last].repeat
	return l.jobs[last].repeat
}

func (l *lane) addJob(name string) int {
	l.jobs = append(l.jobs, job{name: name})
	return len(l.jobs) - 1
}

// numberEarlier stops at the batch that would leave the table of batches and jobs mostly empty, which
// keeps the cost linear when old batches had other names.
func (l *lane) numberEarlier() {
	const smallTable = 1 << 14 // chosen
	runs := 0
	for index, b := range l.earlier {
		if index*len(l.jobs) > smallTable+8*runs {
			l.earlier = l.earlier[:index]
			return
		}
		runs += len(b.runs)
		b.jobs = make([]int, len(b.runs))
		for i, run := range b.runs {
			b.jobs[i] = l.nextJob(run.Item, b)
			l.jobs[b.jobs[i]].seen++
		}
	}
}

// mergeOrders follows the newest batch. A job that it lacks comes after all that started before that
// job in the newest batch that had it.
func (l *lane) mergeOrders() {
	indexes := slices.Repeat([]int{-1}, len(l.jobs))
	for age, b := range l.earlier {
		furthest := 0
		for i, job := range b.jobs {
			if indexes[job] < 0 {
				l.sequence = append(l.sequence, job)
				indexes[job] = furthest
			}
			if age == 0 {
				indexes[job] = i + 1
			}
			furthest = max(furthest, indexes[job])
		}
	}
	slices.SortStableFunc(l.sequence, func(a, b int) int { return cmp.Compare(indexes[a], indexes[b]) })
}
