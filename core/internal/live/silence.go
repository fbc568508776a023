package live

import "slices"

// A silent run is abandoned after silentLimit or twice the time that it might still need, whichever is
// longer, and one that waits for a person after waitingLimit. Chosen: the longest silent step, and a long weekend.
const silentLimit, waitingLimit = 6 * hour, 96 * hour

// leftWhenSeen is the 80th percentile of a run's time left when it was last heard from. Nothing later
// enters it, so a run expires at the same time however often it is looked at.
type leftWhenSeen struct {
	SeenAt float64 `json:"seenAt"`
	LeftMs float64 `json:"leftMs,omitempty"`
}

// noteSignOfLife takes any event for one, except a tick and the model's reply.
func (s *step) noteSignOfLife(event Event) {
	if run := s.find(event.RunID); run != nil && event.Type != "model" && event.Type != "tick" {
		for _, above := range s.upFrom(run) {
			above.Tracking.SeenAt = max(above.Tracking.SeenAt, s.now)
		}
	}
}

// expiresAt is when the run counts as abandoned. The first step at that time works out leftWhenSeen, which may put it off.
func (r *Run) expiresAt() float64 {
	seenAt := r.Tracking.SeenAt
	if r.UserWait.Since > 0 {
		return seenAt + waitingLimit
	}
	var left float64
	if r.Estimate != nil && r.Estimate.Source == fromModel {
		left = r.Estimate.HighMs - r.worked(seenAt)
	} else if known := r.private().LeftWhenSeen; known.SeenAt == seenAt {
		left = min(known.LeftMs, never)
	}
	return seenAt + max(silentLimit, left+left)
}

// isAbandoned reports whether the run had been silent for too long by some time.
func (s *step) isAbandoned(run *Run, at float64) bool {
	seenAt := run.Tracking.SeenAt
	if at >= run.expiresAt() && run.private().LeftWhenSeen.SeenAt != seenAt {
		left, _, _ := s.forecast(run, max(run.worked(seenAt), firstAfter))
		run.private().LeftWhenSeen = leftWhenSeen{SeenAt: seenAt, LeftMs: float64(left.High * second)}
	}
	return at >= run.expiresAt()
}

// expire drops the abandoned runs before an event can revive them, as their time holds a sleep or a hang.
// Only a finish that is dated before the silence grew too long still counts.
func (s *step) expire(event Event) {
	if run := s.find(event.RunID); run != nil && event.Type == "finish" && !s.isAbandoned(run, event.At) {
		s.noteSignOfLife(event)
	}
	for i := 0; i < len(s.Runs); i++ {
		if run := s.Runs[i]; s.isAbandoned(run, s.now) {
			s.remove(run, run.Tracking.SeenAt)
			i = -1 // start again, since the removal may have ended the waits of runs before it
		}
	}
	// An end after now was before the clock stepped back, and would make every new start look late.
	s.Ended = slices.DeleteFunc(s.Ended, func(ended Ended) bool { return s.now >= ended.forgottenAt() || s.now < ended.At })
}
