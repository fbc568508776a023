package evidence

import (
	"slices"

	"github.com/eta/eta/core/internal/request"
)

// withRunsUnderWay takes the runs that the host sees going in the lane for the first of the items that are
// left. A question that says for itself what is running, or who goes first, is left as it is.
func (w *Work) withRunsUnderWay(args request.EstimateArgs) request.EstimateArgs {
	const longestSeconds = 10 * 366 * 24 * 3600 // as for running_minutes
	saysWhatRuns := args.RunningMinutes != nil || args.Items != nil || args.Batch != "" || w.Ahead > 0
	if saysWhatRuns || args.KanbanAssignee != "" || args.CronJob != "" {
		return args
	}
	going := slices.DeleteFunc(slices.Clone(w.RunningSeconds), func(seconds float64) bool {
		return !(seconds >= 0 && seconds <= longestSeconds)
	})
	w.SeenRunning = min(len(going), request.Or(args.RemainingItems, 0))
	for _, seconds := range longestFirst(going)[:w.SeenRunning] {
		args.RunningMinutes = append(args.RunningMinutes, seconds/60)
	}
	return args
}
