package precedent

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

type span struct{ start, end float64 }

func spansOf(runs []hostabi.Run) []span {
	spans := make([]span, len(runs))
	for i, run := range runs {
		spans[i] = span{float64(run.StartedAt), float64(run.StartedAt) + run.DurationSeconds}
	}
	return spans
}

func sortedEnds(spans []span) []float64 {
	ends := make([]float64, len(spans))
	for i, one := range spans {
		ends[i] = one.end
	}
	slices.Sort(ends)
	return ends
}

func peak(spans []span) int {
	ends := sortedEnds(spans)
	most, ended := 1, 0
	for i, one := range spans {
		for ended < i && ends[ended] <= one.start {
			ended++
		}
		most = max(most, i+1-ended)
	}
	return most
}

// Handover is the seconds that a worker stands idle between two runs. Running holds the seconds that
// each run in progress has run.
func Handover(now hostabi.Instant, runs []hostabi.Run, running []float64, workers int) float64 {
	if len(running) == 0 {
		return 0
	}
	spans := spansOf(runs[max(len(runs)-4*workers-16, 0):])
	ends, width := sortedEnds(spans), peak(spans)
	var longest, idle, gaps float64
	for _, one := range spans {
		longest = max(longest, one.end-one.start)
	}
	for i := width; i < len(spans); i++ {
		gap := spans[i].start - ends[i-width]
		if gap < longest {
			idle += max(gap, 0)
			gaps++
		}
	}
	return idle / max(gaps, 1)
}
