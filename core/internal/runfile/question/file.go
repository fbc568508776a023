// Package question makes an estimate's arguments from the work in progress that a file or a batch's log shows.
package question

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile"
	"github.com/eta/eta/hostabi"
)

// FromFile completes an estimate's arguments from the file, and gives the runs to answer it from: those of
// every lane, because an item also goes by its runs in other lanes.
func FromFile(r runfile.Result, args request.EstimateArgs, now time.Time) (request.EstimateArgs, hostabi.Runs, error) {
	batch := request.Name(args.Batch)
	if args.Lane == "" {
		lanes := likelyLanes(r, batch)
		if len(lanes) > 1 {
			return args, nil, severalLanes(lanes)
		}
		args.Lane = strings.Join(lanes, "")
	}
	unfinished := unfinishedIn(r, request.LaneName(args.Lane), batch)
	at := hostabi.InstantOf(now)
	switch {
	case args.RunningMinutes != nil: // the user says what is in progress
	case len(args.Items) > 0:
		args.Items = completeList(args, unfinished, at)
		args.FinishedOnly = len(r.Running) == 0 && !slices.ContainsFunc(args.Items, isRunning)
	case batch != "":
		args.Items = append(args.Items, asItems(unfinished, args.RemainingItems, at)...)
	case slices.ContainsFunc(unfinished, isDescribed):
		args.Items = asItems(unfinished, args.RemainingItems, at)
		args.RemainingItems = cmp.Or(args.RemainingItems, new(len(unfinished)))
	case len(unfinished) > 0:
		args.RunningMinutes = runningMinutes(unfinished, at)
		args.RemainingItems = cmp.Or(args.RemainingItems, new(len(unfinished)))
	}
	if args.RemainingItems == nil && args.RunningMinutes == nil && len(args.Items) == 0 && batch == "" {
		return args, nil, request.Errorf(request.MissingArgument,
			"the file shows nothing in progress in lane %q, so %s is required", args.Lane, request.Arg("remaining_items"))
	}
	return args, r.Runs, nil
}

func isRunning(item request.Item) bool { return item.RunningMinutes != nil }

func severalLanes(lanes []string) error {
	return request.Errorf(request.MissingArgument,
		"the file has %d lanes; choose one with %s: %.300s", len(lanes), request.Arg("lane"), strings.Join(lanes, ", "))
}

// likelyLanes gives the lanes in which the batch is unfinished, or else those that have it, or else all.
func likelyLanes(r runfile.Result, batch string) []string {
	all, having, underWay := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, run := range r.Runs {
		all[run.Lane] = true
		if batch != "" && run.Batch == batch {
			having[run.Lane] = true
		}
	}
	for _, run := range r.Running {
		all[run.Lane] = true
		if batch != "" && run.Batch == batch {
			underWay[run.Lane] = true
		}
	}
	switch {
	case len(underWay) > 0:
		return slices.Sorted(maps.Keys(underWay))
	case len(having) > 0:
		return slices.Sorted(maps.Keys(having))
	}
	return slices.Sorted(maps.Keys(all))
}

// unfinishedIn gives the runs in progress, then those that wait. An empty batch stands for any.
func unfinishedIn(r runfile.Result, lane, batch string) []runfile.Unfinished {
	var started, waiting []runfile.Unfinished
	for _, run := range r.Running {
		switch {
		case run.Lane != lane || batch != "" && run.Batch != batch:
		case run.Queued:
			waiting = append(waiting, run)
		default:
			started = append(started, run)
		}
	}
	return append(started, waiting...)
}

func isDescribed(u runfile.Unfinished) bool { return u.Item != "" || !u.Tags.IsZero() }

// minutesOf is how long the run has been going, or nil while it waits.
func minutesOf(u runfile.Unfinished, now hostabi.Instant) *float64 {
	if u.Queued {
		return nil
	}
	return new(max(float64(now-u.StartedAt)/60, 0))
}

func asItem(u runfile.Unfinished, now hostabi.Instant) request.Item {
	return request.Item{Item: u.Item, Tags: u.Tags, RunningMinutes: minutesOf(u, now)}
}

func runningMinutes(unfinished []runfile.Unfinished, now hostabi.Instant) (minutes []float64) {
	for _, run := range unfinished {
		if !run.Queued {
			minutes = append(minutes, *minutesOf(run, now))
		}
	}
	return minutes
}

// asItems leaves out the waiting runs that are past the user's own count.
func asItems(unfinished []runfile.Unfinished, remaining *int, now hostabi.Instant) (items []request.Item) {
	for _, run := range unfinished {
		if !run.Queued || remaining == nil || len(items) < *remaining {
			items = append(items, asItem(run, now))
		}
	}
	return items
}

// completeList tells the user's items how long they have been going. The list is all that is left, unless
// it is part of a batch, whose other named runs then join it.
func completeList(args request.EstimateArgs, unfinished []runfile.Unfinished, now hostabi.Instant) []request.Item {
	items := slices.Clone(args.Items)
	places := map[string][]int{}
	for i, item := range items {
		if item.Lane == "" || request.LaneName(item.Lane) == request.LaneName(args.Lane) {
			name := request.Name(item.Item)
			places[name] = append(places[name], i)
		}
	}
	for _, run := range unfinished {
		listed := places[run.Item]
		switch {
		case len(listed) > 0:
			item := &items[listed[0]]
			places[run.Item] = listed[1:]
			item.RunningMinutes = cmp.Or(item.RunningMinutes, minutesOf(run, now))
			item.Tags = cmp.Or(item.Tags, run.Tags)
		case run.Item != "" && request.Name(args.Batch) != "" && args.RemainingItems == nil:
			items = append(items, asItem(run, now))
		}
	}
	return items
}
