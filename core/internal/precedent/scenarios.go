package precedent

import (
	"math"
	"slices"

	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/portable"
)

// scenariosPerBatch leaves room to repeat the batches that weigh more, up to maxScenarios. Both chosen.
const (
	scenariosPerBatch = 8
	maxScenarios      = 64
)

// rest is what is left of the batch under way. A scenario for it follows one earlier batch, from where
// this one stands.
type rest struct {
	*lane
	complete bool
	// delays are by batch and then job.
	delays  [][]float64
	weights []float64
	// passed is when each job stopped holding others back, in the scenario being played, or never.
	passed []float64
	// workerFree is since when a job that is ready has had a worker to start on.
	workerFree float64
	// patience is how long a job can be later than ever before without doubt that it is coming.
	patience     float64
	longestDelay float64
	overtaken    []bool
	// unseenStarts has, for each worker that may be running a job unseen, since when it can have been.
	unseenStarts []float64
}

func restOf(l *lane, complete, ordered bool, workers int) *rest {
	r := &rest{lane: l, complete: complete, passed: make([]float64, len(l.jobs)), overtaken: l.overtakenJobs()}
	for _, b := range l.earlier {
		delays := make([]float64, len(l.jobs))
		if ordered {
			delays = l.delaysIn(b)
		}
		r.delays = append(r.delays, delays)
		r.longestDelay = max(r.longestDelay, slices.Max(delays))
		r.patience = max(r.patience, r.longestDelay, b.meanLength)
	}
	if !l.watched {
		r.unseenStarts = l.unseenStarts(workers, l.pool || !ordered)
	}
	r.workerFree = l.workerFreeSince(workers, l.pool || !ordered)
	r.weights = r.weigh()
	return r
}

// overtakenJobs marks those that some job of this batch waits for. If they have not started, they were passed over.
func (l *lane) overtakenJobs() []bool {
	overtaken := make([]bool, len(l.jobs))
	for _, job := range slices.Backward(l.sequence) {
		for _, before := range l.jobs[job].after {
			overtaken[before] = overtaken[before] || overtaken[job] || l.current.has(job)
		}
	}
	return overtaken
}

// workerFreeSince is since when a worker has surely been free. Where jobs take turns on the workers, that
// is only since one handover after the last start or end.
func (l *lane) workerFreeSince(workers int, takeTurns bool) float64 {
	var running int
	var latest float64
	for _, run := range l.current.spans {
		if run.end == never {
			running++
			latest = max(latest, run.start)
		} else {
			latest = max(latest, run.end)
		}
	}
	switch {
	case takeTurns && (running >= workers || !l.watched):
		return never
	case takeTurns:
		return latest + l.earlier[0].longestHandover
	}
	return math.Inf(-1)
}

// pass notes when a job lets those that wait for it go.
func (r *rest) pass(job int, ready float64, absent bool) {
	switch {
	case r.current.has(job):
		r.passed[job] = r.current.spanOf(job).end
	case absent:
		r.passed[job] = ready
	default:
		r.passed[job] = never
	}
}

// waited is how long a job could have started and did not. It is negative for one that could not.
func (r *rest) waited(ready float64) float64 {
	return r.now - max(ready, r.workerFree)
}

// overdue reports whether the job would have shown by now, had it gone as in an earlier batch that had it.
func (r *rest) overdue(job, age int, ready float64) bool {
	if r.overtaken[job] && !r.waiting[job] {
		return true
	}
	if ready == never {
		return false
	}
	shows := r.delays[age][job]
	if !r.watched {
		run := r.earlier[age].spanOf(job)
		shows += run.end - run.start
	}
	return r.waited(ready) > shows
}

// scenarios gives those of each job that has not started. They are nil for a job that starts at once in all.
func (r *rest) scenarios() [][]plan.Scenario {
	count := min(scenariosPerBatch*len(r.earlier), maxScenarios)
	scenarios := make([][]plan.Scenario, len(r.jobs))
	weightOf := func(age int) float64 { return r.weights[age] }
	for scenario, age := range portable.Resample(len(r.earlier), weightOf, count) {
		// A golden-ratio sequence, which has low discrepancy, covers each batch's chances evenly.
		_, chance := math.Modf(float64((float64(scenario) + 0.5) * (math.Phi - 1)))
		unseen := r.unseenStarts
		for _, job := range r.sequence {
			ready := r.readyAt(job, r.passed)
			precedent, delay := r.precedent(job, age, ready, chance)
			if len(unseen) > 0 && ready != never && precedent == (plan.Scenario{}) && !r.current.has(job) {
				precedent.Elapsed = r.ranUnseen(job, max(ready+delay, unseen[0]))
				unseen = unseen[1:]
			}
			r.pass(job, ready, precedent.Absent)
			if precedent == (plan.Scenario{}) {
				continue
			}
			if scenarios[job] == nil {
				scenarios[job] = make([]plan.Scenario, count)
			}
			scenarios[job][scenario] = precedent
		}
	}
	return scenarios
}

// precedent is what a job did in an earlier batch. If what this batch has shown rules that out, it is
// what the job did in another, picked by chance, which lies between 0 and 1. Delay is the whole of the
// job's delay, with the part that has passed.
func (r *rest) precedent(job, age int, ready, chance float64) (precedent plan.Scenario, delay float64) {
	if r.current.has(job) {
		return plan.Scenario{}, 0
	}
	if r.complete && !r.waiting[job] {
		return plan.Scenario{Absent: true}, 0
	}
	followed := age
	if !r.possible(job, age, ready) {
		followed = r.pickPossible(job, ready, chance)
	}
	if followed < 0 {
		return r.unprecedented(job, ready, chance), r.delays[age][job]
	}
	if !r.earlier[followed].has(job) {
		return plan.Scenario{Absent: true}, 0
	}
	delay = r.delays[followed][job]
	return plan.Scenario{Delay: max(delay-max(r.now-ready, 0), 0)}, delay
}

func (r *rest) possible(job, age int, ready float64) bool {
	if !r.earlier[age].has(job) {
		return !r.waiting[job]
	}
	return !r.overdue(job, age, ready)
}

// pickPossible is -1 if the job is later than it has ever been.
func (r *rest) pickPossible(job int, ready, chance float64) int {
	var total float64
	for age, weight := range r.weights {
		if r.possible(job, age, ready) {
			total += weight
		}
	}
	left := float64(chance * total)
	picked := -1
	for age, weight := range r.weights {
		if left >= 0 && r.possible(job, age, ready) {
			picked = age
			left -= weight
		}
	}
	return picked
}

// unprecedented is for a job that every earlier batch would have shown by now.
func (r *rest) unprecedented(job int, ready, chance float64) plan.Scenario {
	waited := max(r.waited(ready), 0)
	if !r.waiting[job] {
		skipped := slices.ContainsFunc(r.jobs[job].after, r.current.failed)
		doubted := (r.watched || r.overtaken[job]) && chance*waited > r.patience
		if skipped || doubted {
			return plan.Scenario{Absent: true}
		}
	}
	if !r.watched || r.pool || r.overtaken[job] {
		return plan.Scenario{}
	}
	// Nothing but the wait so far gives a scale, so the wait to come is as long, give or take.
	return plan.Scenario{Delay: 2 * chance * min(waited, r.patience)}
}
