package sim

import (
	"github.com/eta/eta/core/internal/plan"
	"github.com/eta/eta/core/internal/portable"
)

// Keys of the simulator's own draws. They lie between those of one sampler and the next.
const (
	keyReview = 1<<42 + iota
	keyTick
	keyScenario
	keyTosses
	// The tosses take the keys that follow theirs.
	keyHandover = keyReview - 1
)

// reviewScale makes a review take its given time at the median and twice that at the 90th percentile,
// as in the formula: ln 2 / ln 9. Chosen.
const reviewScale = 0.3155

// logisticScale is the scale of a logistic distribution whose standard deviation is 1: √3 / π.
const logisticScale = 0.5513

type eventKind uint8

const (
	runsSucceeded eventKind = iota
	runsFailed
	delayEnded
	stragglerEnded
)

type event struct {
	item, runs int32
	kind       eventKind
}

// Play plays one path: it starts what can start, moves to the next event, and handles all that are due.
func (s *Simulator) Play(path int) Outcome {
	s.begin(path)
	for s.open > 0 && s.now < horizon {
		nextStart := s.dispatch()
		s.advance(nextStart)
		for len(s.events) > 0 && s.events[0].rank <= s.now && s.open > 0 {
			_, due := s.events.Pop()
			s.handle(due)
		}
	}
	return s.conclude()
}

func (s *Simulator) begin(path int) {
	s.pathState = pathState{path: path, scenario: portable.Stratum(path, keyScenario), lastFreed: none, lastEnded: none}
	s.AtOnce = s.plan.WidthSoFar
	if handover := s.plan.Handover; handover.Seconds > 0 {
		scale := logisticScale * handover.RelativeError
		s.handover = float64(handover.Seconds * portable.LogLogistic(scale, s.share(keyHandover)))
	}
	s.events = s.events[:0]
	s.ready.clear()
	s.followUps.clear()
	s.calendar.begin(s.share(keyTick))
	for _, sampler := range s.samplers {
		sampler.Begin(path)
	}
	for i := range s.pools {
		s.pools[i].addBusy(-s.pools[i].busy)
		s.pools[i].parked = s.pools[i].parked[:0]
	}
	s.beginItems()
}

// beginItems takes up the items that are running, and releases those that wait for no other.
func (s *Simulator) beginItems() {
	running := 0
	for i := range s.items {
		it := &s.items[i]
		it.itemState = itemState{waiting: it.Count, dependencies: len(it.After), skipAfter: drawsBeforeSkip, cause: none}
		it.inFollowUp = it.FollowUp != nil && it.FollowUp.Reached
		if it.Awaited {
			s.open++
			s.waiting += it.Count
		}
		if it.Running {
			s.resume(it, it.remaining, running)
			running++
		} else if it.dependencies == 0 {
			s.released = append(s.released, it)
		}
	}
	s.admitReleased()
}

// share is this path's quantile of a distribution that is drawn from once, by stratified sampling.
func (s *Simulator) share(key uint64) float64 {
	return portable.Middle(portable.Stratum(s.path, key), portable.Paths)
}

// advance moves to the next event, or to the time at which a run may next start if that is sooner.
func (s *Simulator) advance(nextStart float64) {
	next := float64(Never)
	if len(s.events) > 0 {
		next = s.events[0].rank
	}
	if nextStart < next {
		next = nextStart
	}
	if next <= s.now {
		return
	}
	switch {
	case s.heldByAllowance():
		s.Held[s.calendar.closedBy] += next - s.now
		s.calendar.noteStop()
	case s.going == 0:
		s.Idle += next - s.now
	}
	s.now = next
}

// heldByAllowance reports whether an awaited run has a free worker and waits only for an allowance.
func (s *Simulator) heldByAllowance() bool {
	own := &s.pools[plan.Own]
	return len(own.parked) > 0 && s.calendar.room < 1 && s.waiting > 0 && s.free(own) > 0
}

func (s *Simulator) handle(due event) {
	it := &s.items[due.item]
	switch due.kind {
	case delayEnded:
		s.offer(it)
	case stragglerEnded:
		s.complete(it)
	case runsSucceeded, runsFailed:
		s.endRuns(it, int(due.runs), due.kind == runsSucceeded)
	}
	if len(s.released) > 0 {
		s.admitReleased()
	}
}

func (s *Simulator) conclude() Outcome {
	s.Finish = s.now
	s.Resumes = s.calendar.resumes
	if s.worked > 0 {
		working := s.Finish - s.Idle - s.Held[plan.DailyCap] - s.Held[plan.UsageWindow]
		s.FailureDelay = float64(working * (s.failed / s.worked))
	}
	if s.plan.Review > 0 {
		s.Finish += float64(s.plan.Review * portable.LogLogistic(reviewScale, s.share(keyReview)))
	}
	return s.Outcome
}
