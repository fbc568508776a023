package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// All chosen. Among independent runs, seven of eight fall beyond the same quartile under 1 time in 1,000.
const (
	RecentRuns, earlierRuns = 8, 32
	// A change of speed is worth saying from this factor up.
	changeFactor = 1.5
	// History is old when its newest run ended this long ago.
	oldHistory = 7 * day
)

// Trend is what a reader should know about how well the past speaks for now.
type Trend struct {
	// Recent and Earlier are typical lengths after and before a change of speed; zero with no change.
	Recent, Earlier float64
	// Age is the time since the newest run, when that is long.
	Age float64
}

func trend(runs []hostabi.Run, now hostabi.Instant) (t Trend) {
	if age := float64(now - history.End(runs[len(runs)-1])); age > oldHistory {
		t.Age = age
	}
	split := len(runs) - RecentRuns
	if split < RecentRuns {
		return t
	}
	recent := sortedLengths(runs[split:])
	earlier := sortedLengths(history.Newest(runs[:split], earlierRuns))
	after := portable.Quantile(recent, 0.5)
	before := portable.Quantile(earlier, 0.5)
	slower := after > before*changeFactor && recent[1] > portable.Quantile(earlier, 0.75)
	faster := after*changeFactor < before && recent[RecentRuns-2] < portable.Quantile(earlier, 0.25)
	if (slower || faster) && after > 0 && before > 0 {
		t.Recent = after
		t.Earlier = before
	}
	return t
}

func sortedLengths(runs []hostabi.Run) []float64 {
	lengths := make([]float64, len(runs))
	for i, run := range runs {
		lengths[i] = run.DurationSeconds
	}
	slices.Sort(lengths)
	return lengths
}
