package sim

import (
	"math"

	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/portable"
)

// mostFailuresInARow ends an item that its model never lets succeed. Chosen: at the lowest success
// rate that gets an answer, so many happen once in ten million times.
const mostFailuresInARow = 100

// admitReleased lets the items that wait for no other go on, as this path's scenario has it.
func (s *Simulator) admitReleased() {
	for len(s.released) > 0 {
		it := s.released[len(s.released)-1]
		s.released = s.released[:len(s.released)-1]
		var scenario plan.Scenario
		scenarioIndex := s.scenario * len(it.Scenarios) / portable.Paths
		if len(it.Scenarios) > 0 {
			scenario = it.Scenarios[scenarioIndex]
		}
		switch {
		case scenario.Absent || it.Count == 0:
			s.addWaiting(it, -it.waiting)
			s.complete(it)
		case scenario.Elapsed > 0:
			// Its number lies past those of the items that are running on every path.
			s.resume(it, it.remainingIn[scenarioIndex], len(s.items)+it.index)
		case scenario.Delay > 0:
			s.events.Push(s.now+scenario.Delay, event{item: int32(it.index), kind: delayEnded})
		default:
			s.offer(it)
		}
	}
}

// offer puts an item that has runs waiting in line for a worker.
func (s *Simulator) offer(it *item) {
	it.readyAt = s.dispatches
	s.readySet(it).add(uint(it.rank))
}

func (s *Simulator) readySet(it *item) *rankSet {
	if it.inFollowUp {
		return &s.followUps
	}
	return &s.ready
}

// unpark puts the first of a pool's parked items back in line.
func (s *Simulator) unpark(p *pool) {
	if len(p.parked) > 0 {
		_, it := p.parked.Pop()
		s.readySet(it).add(uint(it.rank))
	}
}

// offerWorker lets each pool that could use a worker that p has freed try again.
func (s *Simulator) offerWorker(p *pool) {
	if p.group == nil {
		s.unpark(p)
		return
	}
	for _, member := range p.group.pools {
		s.unpark(member)
	}
}

// mayHaveParked reports whether offerWorker could find an item.
func (p *pool) mayHaveParked() bool { return len(p.parked) > 0 || p.group != nil }

func (s *Simulator) addWaiting(it *item, runs int) {
	it.waiting += runs
	if it.Awaited {
		s.waiting += runs
	}
}

// free is how many more of a pool's runs there are workers for. It is negative while more are running.
func (s *Simulator) free(p *pool) int {
	free := min(s.workers-s.busy, p.workers-p.busy)
	if p.group != nil {
		return min(free, p.group.workers-p.group.busy)
	}
	return free
}

// dispatch is list scheduling: while a worker is free, it starts the ready item of the best rank. It gives
// the time at which it is next worth calling without an event, or +Inf.
func (s *Simulator) dispatch() float64 {
	own := &s.pools[plan.Own]
	if own.metered {
		reopened := s.calendar.refresh(s.now)
		if reopened {
			s.unpark(own)
		}
	}
	if s.busy < s.workers && s.ready.size+s.followUps.size > 0 {
		if opening := s.calendar.nextOpening(s.now); opening > s.now {
			return opening
		}
		// One worker is kept for a follow-up. The other follow-ups go after the ready items.
		if s.followUps.size > 0 {
			s.startFirst(&s.followUps)
		}
		for s.busy < s.workers && s.ready.size+s.followUps.size > 0 {
			started := s.startFirst(&s.ready)
			if !started {
				s.startFirst(&s.followUps)
			}
		}
	}
	s.dispatches++
	if s.bulk != nil {
		skipped := s.skipAhead()
		if skipped {
			return s.now
		}
	}
	if own.metered && s.calendar.room < 1 {
		return s.calendar.reopens()
	}
	return math.Inf(1)
}

// startFirst starts the first item in a line that can start, and reports whether there was one.
func (s *Simulator) startFirst(readySet *rankSet) bool {
	for readySet.size > 0 && s.busy < s.workers {
		it := s.byRank[readySet.lowest()]
		p := it.step().pool
		runs := min(it.waiting, s.free(p))
		if p.metered && s.calendar.room < float64(runs) {
			runs = int(s.calendar.room)
		}
		if runs <= 0 {
			readySet.remove(uint(it.rank))
			p.parked.Push(float64(it.rank), it)
			continue
		}
		s.start(it, blockSize(runs, it.blocks))
		if it.waiting == 0 {
			readySet.remove(uint(it.rank))
			s.unpark(p)
		}
		return true
	}
	return false
}

func (s *Simulator) start(it *item, runs int) {
	step := it.step()
	if step.pool.metered {
		s.calendar.charge(float64(runs))
	}
	start := s.now
	if s.lastFreed != none {
		start += s.handover
	}
	if !it.started {
		it.start = start
		if it.readyAt < s.dispatches && s.lastFreed != none {
			it.cause = s.lastFreed
		}
	}
	result := step.sampler.Draw(step.prediction)
	s.occupy(it, runs, start, result)
	if it.Count > 1 {
		it.draws++
		it.occupied += s.calendar.wholeTicks(start - s.now + result.Seconds)
		if it.draws >= it.skipAfter {
			s.bulk = it
		}
	}
}

// resume takes up the nth item that is running now. It needs no worker to be free and no room in the calendar.
func (s *Simulator) resume(it *item, remaining []model.Result, nth int) {
	step := it.step()
	result := step.sampler.Resume(step.prediction, remaining, nth)
	s.occupy(it, it.Count, s.now, result)
	if it.overdue {
		s.OverdueDelay = max(s.OverdueDelay, result.Seconds)
	}
}

// occupy gives workers to some of an item's runs, which all go as one drawn run does.
func (s *Simulator) occupy(it *item, runs int, start float64, result model.Result) {
	it.started = true
	s.addWaiting(it, -runs)
	it.going += runs
	it.blocks++
	it.step().pool.addBusy(runs)
	s.busy += runs

	fails := it.Hopeless || (it.Retried && !result.OK && it.streak < mostFailuresInARow)
	ending := event{item: int32(it.index), runs: int32(runs), kind: runsSucceeded}
	if fails {
		ending.kind = runsFailed
		it.failures++
		it.streak++
	} else {
		it.streak = 0
	}
	s.events.Push(start+result.Seconds, ending)

	slowest := result.Seconds
	if runs > 1 {
		slowest = float64(slowest * it.stragglers.factor(runs))
	}
	// Under WebAssembly, max of floats is a call.
	if end := start + slowest; end > it.end {
		it.end = end
	}

	if it.Awaited {
		s.going += runs
		s.AtOnce = max(s.AtOnce, s.going)
		seconds := float64(result.Seconds * float64(runs))
		s.worked += seconds
		if fails {
			s.failed += seconds
			s.Failures += float64(runs)
		}
	}
}
