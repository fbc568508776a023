package precedent

import (
	"math"
	"slices"

	"github.com/eta/eta/core/internal/history"
)

// Both chosen.
const (
	// maxMisses ends the search back from a job's start after so many runs in a row that add nothing.
	// It is also what each job adds to the budget of comparisons, which keeps the cost linear.
	maxMisses = 32
	// maxGates is how many of the latest gates are tried for a job.
	maxGates = 4
)

// search infers the dependency graph, with a partial transitive reduction. A job waits for another that always ended before it started,
// unless waiting for a worker explains that.
type search struct {
	*lane
	// cleared is, by job and then batch, when the job stopped holding others back: its earliest end, or
	// if it was absent, that of what it waits for.
	cleared [][]float64
	// A held job mostly waited for something other than a worker. A gate is a job whose end mostly let such a run start.
	held, gate []bool
	// tried[before] is job+1 once job is known to wait for before, directly or through another job.
	tried  []int
	budget int
}

func (l *lane) findDependencies() {
	s := search{lane: l, cleared: make([][]float64, len(l.jobs)), tried: make([]int, len(l.jobs))}
	s.markHeld()
	table := make([]float64, len(l.sequence)*len(l.earlier))
	stageStarts := l.stageStarts()
	var gates, lastStage []int
	stageStart := 0
	for index, job := range l.sequence {
		if stageStarts[index] {
			lastStage = l.sequence[stageStart:index]
			stageStart = index
		}
		s.budget += maxMisses
		if s.held[job] {
			s.tryEndedBefore(job)
		}
		s.tryStage(lastStage, job)
		for _, gate := range slices.Backward(history.Newest(gates, maxGates)) {
			s.try(gate, job)
		}
		s.cleared[job] = table[:len(l.earlier)]
		table = table[len(l.earlier):]
		s.clear(job)
		if s.gate[job] {
			gates = append(gates, job)
		}
	}
}

func (s *search) markHeld() {
	held := make([]int, len(s.jobs))
	released := make([]int, len(s.jobs))
	for _, b := range s.earlier {
		counted := 0
		for i, job := range b.jobs {
			if b.ended[i] == 0 || s.pool && !b.heldBack(i) {
				continue
			}
			held[job]++
			if b.ended[i] > counted {
				counted = b.ended[i]
				released[b.jobs[b.byEnd[counted-1]]]++
			}
		}
	}
	s.held = make([]bool, len(s.jobs))
	s.gate = make([]bool, len(s.jobs))
	for i, job := range s.jobs {
		s.held[i] = 2*held[i] > job.seen
		s.gate[i] = 2*released[i] > job.seen
	}
}

// tryEndedBefore goes back through the runs that ended before the job started, in the newest batch that
// had it. Jobs that this batch lacks are tried where they were the last to end.
func (s *search) tryEndedBefore(job int) {
	var newest *batch
	for _, b := range s.earlier {
		if !b.has(job) {
			continue
		}
		if newest == nil {
			newest = b
		}
		ended := b.ended[b.runOf[job]]
		if ended > 0 && !newest.has(b.jobs[b.byEnd[ended-1]]) {
			s.try(b.jobs[b.byEnd[ended-1]], job)
		}
	}
	misses := 0
	for _, run := range slices.Backward(newest.byEnd[:newest.ended[newest.runOf[job]]]) {
		if misses == maxMisses || s.budget == 0 {
			return
		}
		s.budget--
		misses++
		added := s.try(newest.jobs[run], job)
		if added {
			misses = 0
		}
	}
}

// tryStage starts with the jobs that start last, which matter most if the budget runs out.
func (s *search) tryStage(stage []int, job int) {
	affordable := min(len(stage), s.budget)
	s.budget -= affordable
	for _, before := range slices.Backward(stage[len(stage)-affordable:]) {
		s.try(before, job)
	}
}

// try makes job wait for before, if it always did and no dependency that it has implies that.
func (s *search) try(before, job int) (added bool) {
	// Jobs later in the sequence are not cleared yet. Leaving them out rules out cycles.
	if s.cleared[before] == nil {
		return false
	}
	mark := job + 1
	if s.tried[before] != mark {
		if !s.alwaysBefore(before, job) {
			return false
		}
		s.jobs[job].after = append(s.jobs[job].after, before)
		added = true
	}
	s.tried[before] = mark
	implied := s.jobs[before].after
	for _, earlier := range implied[:min(len(implied), maxMisses)] {
		s.tried[earlier] = mark
	}
	return added
}

func (s *search) alwaysBefore(before, job int) bool {
	together := false
	for age, b := range s.earlier {
		if !b.has(job) {
			continue
		}
		if s.cleared[before][age] > b.spanOf(job).start {
			return false
		}
		together = together || b.has(before)
	}
	return together
}

func (s *search) clear(job int) {
	for age, b := range s.earlier {
		if b.has(job) {
			s.cleared[job][age] = b.spanOf(job).earliestEnd()
			continue
		}
		s.cleared[job][age] = math.Inf(-1)
		for _, before := range s.jobs[job].after {
			s.cleared[job][age] = max(s.cleared[job][age], s.cleared[before][age])
		}
	}
}

// outOfOrder reports whether most of the started jobs that should have waited did not.
func (l *lane) outOfOrder() bool {
	var kept, broken int
	for i, job := range l.current.jobs {
		start := l.current.spans[i].start
		late := func(before int) bool {
			return l.waiting[before] || l.current.has(before) && l.current.spanOf(before).earliestEnd() > start
		}
		if slices.ContainsFunc(l.jobs[job].after, late) {
			broken++
		} else if len(l.jobs[job].after) > 0 {
			kept++
		}
	}
	return broken > kept
}
