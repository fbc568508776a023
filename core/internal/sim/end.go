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
	s.offerWorker(p)

	switch {
	case !succeeded:
		s.fail(it, runs)
	case it.inFollowUp && s.happens(it.FollowUp.SendBack):
		it.inFollowUp = false
		it.sentBack = true
		s.runAgain(it, runs)
	case it.FollowUp != nil && !it.inFollowUp && (it.sentBack || s.happens(it.FollowUp.Chance)):
		it.inFollowUp = true
		s.runAgain(it, runs)
	case it.waiting+it.going > 0:
	case it.end > s.now:
		s.events.Push(it.end, event{item: int32(it.index), kind: stragglerEnded})
	default:
		s.complete(it)
	}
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

// happens tosses a coin that is keyed by the path and by how many were tossed before.
func (s *Simulator) happens(chance float64) bool {
	s.coins++
	return portable.Uniform(portable.Scramble((keyCoins+s.coins)<<portable.PathBits|uint64(s.path))) < chance
}
