package evidence

import (
	"slices"
	"time"

	"github.com/eta/eta/hostabi"
)

// Stats are hermes-eta's lane figures. The window is the last 24 hours, or all history when that is empty.
type Stats struct {
	Total, Last3h, Last24h int
	// Window and Successes count the window's runs.
	Window, Successes int
	// Typical, P90 and Longest are over the window's lengths above zero, in seconds; zero with none.
	Typical, P90, Longest float64
	// Streak is the number of failures in a row at the end of all history.
	Streak int
}

// Rate is the window's share of successes.
func (s Stats) Rate() float64 { return float64(s.Successes) / float64(max(s.Window, 1)) }

// Summarise computes the figures of runs that are sorted oldest first.
func Summarise(runs []hostabi.Run, now time.Time) Stats {
	day := StartedSince(runs, now.Add(-24*time.Hour))
	window := day
	if len(day) == 0 {
		window = runs
	}
	stats := SummariseWindow(window)
	stats.Total, stats.Last24h, stats.Last3h = len(runs), len(day), len(StartedSince(day, now.Add(-3*time.Hour)))
	for stats.Streak < len(runs) && !runs[len(runs)-1-stats.Streak].Success {
		stats.Streak++
	}
	return stats
}

// SummariseWindow computes only the window's figures, taking these runs as the window.
func SummariseWindow(window []hostabi.Run) Stats {
	stats := Stats{Window: len(window)}
	lengths := make([]float64, 0, len(window))
	for _, run := range window {
		if run.Success {
			stats.Successes++
		}
		if run.DurationSeconds > 0 {
			lengths = append(lengths, run.DurationSeconds)
		}
	}
	if len(lengths) > 0 {
		slices.Sort(lengths)
		stats.Typical, stats.P90, stats.Longest = Quantile(lengths, 0.5), Quantile(lengths, 0.9), lengths[len(lengths)-1]
	}
	return stats
}

// StartedSince is the tail of sorted runs that started at or after a time.
func StartedSince(runs []hostabi.Run, since time.Time) []hostabi.Run {
	first, _ := slices.BinarySearchFunc(runs, hostabi.InstantOf(since), func(run hostabi.Run, at hostabi.Instant) int {
		if run.StartedAt < at {
			return -1
		}
		return 1
	})
	return runs[first:]
}

// Quantile interpolates linearly in a sorted list that is not empty.
func Quantile(sorted []float64, share float64) float64 {
	position := float64(float64(len(sorted)-1) * share)
	below := int(position)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + float64((position-float64(below))*(sorted[above]-sorted[below]))
}
