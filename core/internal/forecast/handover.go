package forecast

import (
	"slices"

	"github.com/eta/eta/core/internal/evidence"
	"github.com/eta/eta/hostabi"
)

// handover measures how long a lane stands idle between two runs of a batch. Only work that is under
// way shows this: otherwise a gap in the history may just be nobody asking for anything.
func handover(work evidence.Work) float64 {
	if len(work.Running) == 0 || work.Items+work.Ahead == len(work.Running) {
		return 0
	}
	// Chosen: a few waves, and enough for a mean when there is one lane.
	recent := work.Runs[max(len(work.Runs)-4*work.Lanes-16, 0):]
	var starts, ends []float64
	var longest float64
	for _, run := range recent {
		starts, ends = append(starts, float64(run.StartedAt)), append(ends, float64(evidence.End(run)))
		longest = max(longest, run.DurationSeconds)
	}
	for _, elapsed := range work.Running {
		starts = append(starts, float64(hostabi.InstantOf(work.Now))-elapsed)
	}
	slices.Sort(starts)
	slices.Sort(ends)
	var idle, gaps float64
	// With every lane in use, a run starts in the lane freed by the end that is one wave before it.
	for i := 0; i < len(ends) && i+work.Lanes < len(starts); i++ {
		// A gap longer than any run is a break between batches.
		if gap := starts[i+work.Lanes] - ends[i]; gap < longest {
			idle, gaps = idle+max(gap, 0), gaps+1
		}
	}
	return idle / max(gaps, 1)
}
