package live

import "slices"

// A silent run is abandoned after silentLimit or twice the time that it might still need, whichever is
// longer, and one that waits for a person after waitingLimit. Chosen: the longest silent step, and a long weekend.
const silentLimit, waitingLimit = 6 * hour, 96 * hour

// patience is the time that a run had left, at its high mark, when it was last heard from. It goes by
// nothing later, so that a run's fate does not depend on whether or when something looked at it.
type patience struct {
	SeenAt float64 `json:"seenAt"`
	LeftMs float64 `json:"leftMs,omitempty"`
}

// hear notes a sign of life. Neither the model's reply nor a tick is one.
func (s *step) hear(event Event) {
	if run := s.find(event.RunID); run != nil && event.Type != "model" && event.Type != "tick" {
		for _, above := range s.upFrom(run) {
			above.Tracking.SeenAt = max(above.Tracking.SeenAt, s.now)
		}
	}
}

// expiresAt may be too early until a step has fallen due then, and has learned the run's patience.
func (r *Run) expiresAt() float64 {
	seenAt := r.Tracking.SeenAt
	if r.UserWait.Since > 0 {
		return seenAt + waitingLimit
	}
	var left float64
	if r.Estimate != nil && r.Estimate.Source == fromModel {
		left = r.Estimate.HighMs - r.worked(seenAt)
	} else if known := r.private().Patience; known.SeenAt == seenAt {
		left = min(known.LeftMs, never)
	}
	return seenAt + max(silentLimit, left+left)
}

// isAbandoned reports whether the run had been silent for too long by some time.
func (s *step) isAbandoned(run *Run, at float64) bool {
	seenAt := run.Tracking.SeenAt
	if at >= run.expiresAt() && run.private().Patience.SeenAt != seenAt {
		left, _, _ := s.forecast(run, max(run.worked(seenAt), firstAfter))
		run.private().Patience = patience{SeenAt: seenAt, LeftMs: float64(left.High * second)}
	}
	return at >= run.expiresAt()
}

// expire drops the abandoned runs before an event can revive them, as their time holds a sleep or a hang.
// Only a finish that is dated before the silence grew too long still counts.
func (s *step) expire(event Event) {
	if run := s.find(event.RunID); run != nil && event.Type == "finish" && !s.isAbandoned(run, event.At) {
		s.hear(event)
	}
	for i := 0; i < len(s.Runs); i++ {
		if run := s.Runs[i]; s.isAbandoned(run, s.now) {
			s.remove(run, run.Tracking.SeenAt)
			i = -1
		}
	}
	// An end after now was before the clock stepped back, and would make every new start look late.
	s.Ended = slices.DeleteFunc(s.Ended, func(ended Ended) bool { return s.now >= ended.forgottenAt() || s.now < ended.At })
}
