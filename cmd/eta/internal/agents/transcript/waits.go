package transcript

import (
	"slices"
	"time"
)

// LongestSilence is how long a turn may log nothing, for no reason that the file shows, before that is taken
// for an unanswered permission prompt or a sleeping computer. Chosen: thrice the longest that a command may
// run by default.
const LongestSilence = 30 * time.Minute

// Waits are the times that a turn spent waiting for a person. They may overlap.
type Waits []wait

type wait struct{ from, to time.Time }

// Add notes a wait.
func (w *Waits) Add(from, to time.Time) { *w = append(*w, wait{from, to}) }

// Worked gives the time from start to end that no wait covers.
func (w Waits) Worked(start, end time.Time) time.Duration {
	slices.SortFunc(w, func(a, b wait) int { return a.from.Compare(b.from) })
	worked := end.Sub(start)
	counted := start
	for _, next := range w {
		from := Latest(next.from, counted)
		to := next.to
		if to.After(end) {
			to = end
		}
		if to.After(from) {
			worked -= to.Sub(from)
			counted = to
		}
	}
	return worked
}

// Latest gives the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
