package formula

import (
	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/hostabi"
)

const hour = 60 * 60

// Stats are hermes-eta's lane figures.
type Stats struct {
	Total, Last3h, Last24h int
	// Summary is of the last 24 hours, or of all history when those had no run.
	history.Summary
	// Streak is the number of failures in a row at the end of all history.
	Streak int
}

// Summarise computes the figures of runs that are sorted oldest first.
func Summarise(runs []hostabi.Run, now hostabi.Instant) Stats {
	day := history.StartedSince(runs, now-24*hour)
	window := day
	if len(day) == 0 {
		window = runs
	}
	return Stats{
		Total:   len(runs),
		Last24h: len(day),
		Last3h:  len(history.StartedSince(day, now-3*hour)),
		Summary: history.Summarise(window),
		Streak:  history.Streak(runs),
	}
}
