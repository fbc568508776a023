package live

import (
	"cmp"
	"slices"
)

// Wait is one wait for a person. To is zero while it lasts.
type Wait struct {
	RunID  string  `json:"runId"`
	WaitID string  `json:"waitId,omitempty"`
	From   float64 `json:"from"`
	To     float64 `json:"to,omitempty"`
}

// wait pauses the run that asked and the runs above it.
func (s *step) wait(run *Run, event Event) {
	if run.waitsFor(event.WaitID) {
		return
	}
	for _, above := range s.pausedBy(run) {
		if t := &above.Tracking; len(t.Waits) < maxOpenWaits {
			t.Waits = append(t.Waits, Wait{run.RunID, event.WaitID, max(event.At, above.StartedAt, t.SettledAt), 0})
			above.addUpWaits()
		}
	}
}

func (r *Run) waitsFor(waitID string) bool {
	return slices.ContainsFunc(r.Tracking.Waits, func(wait Wait) bool {
		return wait.To == 0 && wait.RunID == r.RunID && wait.WaitID == waitID
	})
}

// endWaits ends one of a run's own waits, or all of them. The end may be in the past: some hosts learn
// of an approval only when the approved tool has finished.
func (s *step) endWaits(run *Run, waitID string, at float64) {
	if len(run.Tracking.Waits) == 0 {
		return
	}
	for _, above := range s.pausedBy(run) {
		for i, wait := range above.Tracking.Waits {
			if wait.To == 0 && wait.RunID == run.RunID && (waitID == "" || wait.WaitID == waitID) {
				above.Tracking.Waits[i].To = max(at, wait.From)
			}
		}
		above.addUpWaits()
	}
}

// addUpWaits counts overlapping waits once. They are kept apart while any is open, since its end may
// turn out to lie before the others.
func (r *Run) addUpWaits() {
	t := &r.Tracking
	slices.SortStableFunc(t.Waits, func(a, b Wait) int { return cmp.Compare(a.From, b.From) })
	total, until := t.SettledMs, t.SettledAt
	for i, wait := range t.Waits {
		from := max(wait.From, until)
		if wait.To == 0 {
			// Time up to an earlier wait's end is waiting either way, so the pause is dated from this one's start.
			r.UserWait = UserWait{Ms: total - (from - wait.From), Since: wait.From}
			t.SettledMs = total
			t.SettledAt = until
			t.Waits = t.Waits[i:]
			return
		}
		total += max(wait.To-from, 0)
		until = max(until, wait.To)
	}
	r.UserWait = UserWait{Ms: total}
	t.SettledMs = total
	t.SettledAt = until
	t.Waits = nil
}
