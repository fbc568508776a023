// Package sim plays a plan: a discrete-event simulation of list scheduling, one path at a time.
// A path is one simulated course of the work. Paths use common random numbers and stratified sampling, as
// package portable describes. All times are seconds from now.
package sim

import (
	"math"

	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
)

const (
	year = 366 * 24 * 60 * 60
	// A path is not played beyond the horizon, and its finish is then only a lower bound.
	horizon = 10 * year
	// Never is the finish of a path on which some awaited run cannot start.
	Never = 100 * year

	unlimited = math.MaxInt32
	// none stands for no item.
	none = -1
)

// Source is where the runs of one step of an item are drawn from.
type Source struct {
	Model      *model.Model
	Prediction *model.Prediction
}

// Runs is what the models say of an item.
type Runs struct {
	Work, FollowUp Source
	// Overdue marks a running item that has passed its slow mark.
	Overdue bool
}

// Outcome is how the awaited items went on one path.
type Outcome struct {
	Finish float64
	// Failures counts the runs that failed and were run again.
	Failures float64
	// These are parts of Finish: the time that failures took, that no awaited run was going, that overdue
	// runs went on, and that each kind of allowance kept a worker idle.
	FailureDelay, Idle, OverdueDelay float64
	Held                             [plan.Limits]float64
	// Resumes is when the work goes on after a usage window first stops it, or zero if none does.
	Resumes float64
	// AtOnce is the most runs that were going at one time.
	AtOnce int
	// GaveUp says that an item reached its failure limit.
	GaveUp bool
}

// Simulator holds a plan and the state of the path that was played last.
type Simulator struct {
	plan     *plan.Plan
	paths    int
	items    []item
	byRank   []*item
	samplers []*model.Sampler
	pools    []pool
	workers  int
	calendar calendar

	events Queue[event]
	// ready and followUps hold the ranks of the items that wait only for a worker or the calendar.
	ready, followUps rankSet
	// released holds the items whose last dependency has just ended.
	released []*item
	pathState
}

// pathState is the part of a Simulator that starts afresh on each path.
type pathState struct {
	Outcome
	path int
	now  float64
	// scenario is this path's stratum among the scenarios.
	scenario int
	handover float64
	busy     int
	// Of what is awaited, open counts items that have not ended, and waiting and going count runs.
	open, waiting, going int
	// worked is the time that awaited runs take, and failed the part of it that is lost.
	worked, failed float64
	// dispatches counts the times that runs could start.
	dispatches int
	// lastFreed is the item that last freed a worker, and lastEnded the awaited one that ended last.
	lastFreed, lastEnded int
	// bulk is an item that has been played for long enough to skip ahead.
	bulk   *item
	tosses uint64
}

// pool is a set of workers.
type pool struct {
	workers, busy int
	// A metered pool's starts are charged to the calendar's allowances.
	metered bool
	// parked holds the ready items that were passed over because the pool could start nothing.
	parked Queue[*item]
	// group is nil for a pool that is in none.
	group *group
}

type group struct {
	workers, busy int
	pools         []*pool
}

// addBusy takes workers for some runs, or with a negative count frees them.
func (p *pool) addBusy(runs int) {
	p.busy += runs
	if p.group != nil {
		p.group.busy += runs
	}
}

// step is one kind of an item's runs.
type step struct {
	sampler    *model.Sampler
	prediction *model.Prediction
	pool       *pool
}

type item struct {
	itemState
	*plan.Item
	index, rank    int
	work, followUp step
	successors     []int
	// remaining is what a running item may have left.
	remaining []model.Result
	overdue   bool
	// remainingIn is the same for each scenario in which the item has already started.
	remainingIn [][]model.Result
	// stragglers is nil for an item of one run.
	stragglers *stragglers
}

// itemState is the part of an item that starts afresh on each path.
type itemState struct {
	// waiting and going count its runs, and blocks the events that those going are played as.
	waiting, going, blocks int
	dependencies           int
	// draws counts its draws, failures those that failed, and streak the latest failures in a row.
	draws, failures, streak int
	// occupied is the time for which those draws held a worker.
	occupied float64
	// skipAfter is the number of draws at which it next tries to skip ahead.
	skipAfter int

	started, inFollowUp, sentBack bool
	start, end                    float64
	// cause is the item whose end let this one start, and readyAt the count of dispatches when it was ready.
	cause, readyAt int
}

func (it *item) step() *step {
	if it.inFollowUp {
		return &it.followUp
	}
	return &it.work
}

// Paths is how many paths the plan is to be played on.
func (s *Simulator) Paths() int { return s.paths }

// Span is when an item first started and when it ended on the last path. It reports false when it did not run.
func (s *Simulator) Span(index int) (start, end float64, ran bool) {
	it := &s.items[index]
	return it.start, it.end, it.started
}

// AddCriticalPath adds to each item's total the seconds for which it held up the last path's finish,
// whether the next item waited for its result or for its worker.
func (s *Simulator) AddCriticalPath(totals []float64) {
	until := math.Inf(1)
	for index := s.lastEnded; index != none; index = s.items[index].cause {
		if it := &s.items[index]; it.started {
			totals[index] += max(min(it.end, until)-it.start, 0)
			until = it.start
		}
	}
}
