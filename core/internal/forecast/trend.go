package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/hostabi"
)

// All chosen. Among independent runs, seven of eight fall beyond the same quartile under 1 time in 1,000.
const (
	RecentRuns, earlierRuns = 8, 32
	// A change of pace is worth saying from this factor up.
	changeFactor = 1.5
	// History is old when its newest run ended this long ago.
	oldHistory = 7 * day
)

// Trend is what a reader should know about how well the past speaks for now.
type Trend struct {
	// Recent and Earlier are typical lengths after and before a change of pace; zero with no change.
	Recent, Earlier float64
	// Age is the time since the newest run, when that is long.
	Age float64
}

func trend(work evidence.Work) (t Trend) {
	runs := work.Runs
	if len(runs) == 0 {
		return t
	}
	if age := float64(hostabi.InstantOf(work.Now) - evidence.End(runs[len(runs)-1])); age > oldHistory {
		t.Age = age
	}
	split := len(runs) - RecentRuns
	if split < RecentRuns {
		return t
	}
	recent, earlier := sortedLengths(runs[split:]), sortedLengths(runs[max(split-earlierRuns, 0):split])
	now, before := evidence.Quantile(recent, 0.5), evidence.Quantile(earlier, 0.5)
	slower := now > before*changeFactor && recent[1] > evidence.Quantile(earlier, 0.75)
	faster := now*changeFactor < before && recent[RecentRuns-2] < evidence.Quantile(earlier, 0.25)
	if (slower || faster) && now > 0 && before > 0 {
		t.Recent, t.Earlier = now, before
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
