package runfile

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// Ask completes an estimate's arguments from the file, and gives the runs to answer it from.
func Ask(r Result, args request.EstimateArgs, now time.Time) (request.EstimateArgs, hostabi.Runs, error) {
	if args.Lane == "" {
		lanes := r.lanes()
		if len(lanes) > 1 {
			return args, nil, request.Errorf(request.MissingArgument, "the file has %d lanes; choose one with --lane: %.300s", len(lanes), strings.Join(lanes, ", "))
		}
		args.Lane = strings.Join(lanes, "")
	}
	var unfinished int
	var running []float64
	for _, run := range r.Running {
		if run.Lane != request.LaneName(args.Lane) {
			continue
		}
		if unfinished++; !run.Queued {
			running = append(running, max(float64(hostabi.InstantOf(now)-run.StartedAt)/60, 0))
		}
	}
	if args.RunningMinutes == nil {
		if args.RemainingItems == nil && unfinished > 0 {
			args.RemainingItems = &unfinished
		}
		args.RunningMinutes = running
	}
	if args.RemainingItems == nil && args.RunningMinutes == nil {
		return args, nil, request.Errorf(request.MissingArgument, "the file shows nothing in progress in lane %q, so remaining_items is required: add --remaining N", args.Lane)
	}
	return args, r.Runs, nil
}

func (r Result) lanes() []string {
	lanes := map[string]bool{}
	for _, run := range r.Runs {
		lanes[run.Lane] = true
	}
	for _, run := range r.Running {
		lanes[run.Lane] = true
	}
	return slices.Sorted(maps.Keys(lanes))
}
