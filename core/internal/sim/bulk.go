package sim

import (
	"math"

	"github.com/eta/eta/core/internal/portable"
)

// An item of very many runs is played in bulk, in two ways. One draw stands for a block of runs that go
// side by side. And the middle of the work is skipped by a fluid approximation, as a steady flow of starts,
// so that only its beginning and its end are played run by run. Both go through the calendar.

// All chosen: they keep a million runs within twenty times the cost of two dozen.
const (
	// mostBlocks is how many draws stand for the runs of an item that are going at once.
	mostBlocks = 64
	// A path learns its own mean length and failure rate from drawsBeforeSkip draws.
	drawsBeforeSkip   = 256
	drawsBetweenSkips = 64
	// At least lastRuns runs are left to be played after a skip.
	lastRuns = 16
)

// blockSize shares the runs that could start among the blocks that are not in use.
func blockSize(runs, blocksGoing int) int {
	unused := max(mostBlocks-blocksGoing, 1)
	if runs <= unused {
		return 1
	}
	return (runs-1)/unused + 1
}

// stragglers says how much longer the slowest run is when each draw stands for several.
type stragglers struct {
	spread float64
	// Blocks come in two sizes that differ by one, so the last even and the last odd size are kept.
	sizes   [2]int
	factors [2]float64
}

// factor takes lengths to be log-normal: the largest of n normal values is about √(2 ln n) deviations out.
func (s *stragglers) factor(size int) float64 {
	slot := size % 2
	if s.sizes[slot] != size {
		all := math.Sqrt(2 * portable.Log(float64(size)*mostBlocks))
		played := math.Sqrt(2 * portable.Log(mostBlocks))
		s.sizes[slot] = size
		s.factors[slot] = portable.Exp(float64(s.spread * (all - played)))
	}
	return s.factors[slot]
}

// skipAhead does whole waves of the bulk item's runs as a flow, up to the next event of any other item.
// The item's runs in progress are carried over to the end of the skip. It reports whether it skipped.
func (s *Simulator) skipAhead() bool {
	it := s.bulk
	s.bulk = nil
	// Looking at every event must stay a small part of the cost.
	it.skipAfter = it.draws + max(drawsBetweenSkips, len(s.events)/4)

	p := it.work.pool
	workers := it.going + max(s.free(p), 0)
	wave := workers
	if p.metered {
		wave = int(max(min(float64(workers), s.calendar.smallest()), 1))
	}
	waves := (it.waiting - max(wave, lastRuns)) / wave
	if waves <= 0 {
		return false
	}
	until := s.nextEventOfOthers(it)
	mean := max(it.occupied/float64(it.draws), shortestMean)
	if until-s.now < mean {
		return false
	}

	success := 1 - float64(it.failures)/float64(it.draws+1)
	wanted := flow{
		from:   s.now,
		until:  until,
		starts: math.Round(float64(waves*wave) / success),
		rate:   float64(workers) / mean,
	}
	var end, starts float64
	if p.metered {
		end, starts = s.calendar.spend(wanted)
	} else {
		end, starts = wanted.unhindered()
	}
	done := math.Round(min(starts*success, float64(waves*wave)))
	s.addWaiting(it, -int(done))
	s.accountForSkip(it, end-s.now, starts/wanted.rate, starts, starts-done)
	s.postpone(it, end-s.now)
	s.now = end
	return true
}

// shortestMean keeps the rate of a flow finite. Chosen.
const shortestMean = 1e-6

func (s *Simulator) nextEventOfOthers(it *item) float64 {
	next := float64(horizon)
	for _, due := range s.events {
		if int(due.value.item) != it.index {
			next = min(next, due.rank)
		}
	}
	return next
}

// accountForSkip adds a skip to the outcome. Of its length, the workers were busy for working seconds.
func (s *Simulator) accountForSkip(it *item, length, working, starts, failures float64) {
	if it.work.pool.metered && s.waiting > 0 {
		s.Held[s.calendar.tightest()] += max(length-working, 0)
	}
	if !it.Awaited {
		if s.going == 0 {
			s.Idle += working
		}
		return
	}
	mean := it.occupied / float64(it.draws)
	s.Failures += failures
	s.worked += float64(starts * mean)
	s.failed += float64(failures * mean)
}

// postpone moves an item's events later.
func (s *Simulator) postpone(it *item, seconds float64) {
	// Pushing writes no further than the entry that was just read.
	events := s.events
	s.events = s.events[:0]
	for _, due := range events {
		if int(due.value.item) == it.index {
			due.rank += seconds
		}
		s.events.Push(due.rank, due.value)
	}
}
