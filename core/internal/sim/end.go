package sim

import "github.com/eta/eta/core/internal/portable"

// However high its limit is, a hopeless item is run only this often. Chosen.
const mostHopelessRuns = 10

// endRuns frees the workers of some of an item's runs and decides what comes of the item.
func (s *Simulator) endRuns(it *item, runs int, succeeded bool) {
	p := it.step().pool
	p.addBusy(-runs)
	s.busy -= runs
	it.going -= runs
	it.blocks--
	if it.Awaited {
		s.going -= runs
	}
	s.lastFreed = it.index
	if p.mayHaveParked() {
		s.offerWorker(p)
	}

	if !succeeded {
		s.fail(it, runs)
		return
	}
	if it.FollowUp != nil {
		anotherRun := s.passFollowUp(it)
		if anotherRun {
			s.runAgain(it, runs)
			return
		}
	}
	switch {
	case it.waiting+it.going > 0:
	// The item's other runs will end it.
	case it.end > s.now:
		s.events.Push(it.end, event{item: int32(it.index), kind: stragglerEnded})
	default:
		s.complete(it)
	}
}

// passFollowUp moves an item whose run has succeeded into its follow-up, or back out of it. It reports
// whether the item needs another run.
func (s *Simulator) passFollowUp(it *item) bool {
	if it.inFollowUp {
		sendBack := s.toss(it.FollowUp.SendBack)
		if sendBack {
			it.inFollowUp = false
			it.sentBack = true
		}
		return sendBack
	}
	it.inFollowUp = it.sentBack || s.toss(it.FollowUp.Chance)
	return it.inFollowUp
}

func (s *Simulator) fail(it *item, runs int) {
	atLimit := it.FailureLimit > 0 && it.failures >= it.FailureLimit
	if atLimit && it.Awaited {
		s.GaveUp = true
	}
	if it.Hopeless && (atLimit || it.failures >= mostHopelessRuns) {
		return
	}
	s.runAgain(it, runs)
}

func (s *Simulator) runAgain(it *item, runs int) {
	// An item with runs waiting is in line already.
	if it.waiting == 0 {
		s.offer(it)
	}
	s.addWaiting(it, runs)
}

// complete ends an item and releases those that waited only for it.
func (s *Simulator) complete(it *item) {
	it.end = s.now
	if it.Awaited {
		s.open--
		s.lastEnded = it.index
	}
	for _, index := range it.successors {
		next := &s.items[index]
		next.dependencies--
		if next.dependencies == 0 && !next.Running {
			next.cause = it.index
			s.released = append(s.released, next)
		}
	}
}

// toss is true with some chance. It is keyed by the path and by how many were tossed before.
func (s *Simulator) toss(chance float64) bool {
	s.tosses++
	return portable.Uniform(portable.Random(s.path, keyTosses+s.tosses)) < chance
}
