package question

import (
	"math"
	"slices"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/runfile"
	"github.com/eta/eta/hostabi"
)

// batchLog is a copy of the caller's, which the methods may change.
type batchLog runfile.BatchLog

// FromLog completes an estimate's arguments from a batch's log, and gives the runs to answer it from.
func FromLog(given runfile.BatchLog, args request.EstimateArgs, now time.Time) (request.EstimateArgs, hostabi.Runs) {
	log := batchLog(given)
	log.adopt()
	args.Lane = log.Lane
	args.Batch = log.Batch
	args.Progress = true
	args.RetryFailures = new(false)
	at := hostabi.InstantOf(now)
	args.FinishedOnly = len(log.Unfinished) == 0
	total := max(log.Total, len(log.Items))
	switch {
	case len(log.Unfinished) > 0:
		log.addUnfinished(&args, at)
	case !log.addByPlace(&args, total, at):
		args.Items = log.itemsLeft()
	}
	switch {
	case log.Total > 0:
		args.RemainingItems = new(max(log.Total-len(log.Finished), len(args.Items)))
	case total > 0:
		args.RemainingItems = new(len(args.Items))
	}
	return args, append(log.Earlier, log.Finished...)
}

// addUnfinished lists what the log says is running or waiting, with the rest of the user's list.
func (log *batchLog) addUnfinished(args *request.EstimateArgs, now hostabi.Instant) {
	args.Items = log.itemsLeft()
	if len(args.Items) == 0 {
		args.Items = asItems(log.Unfinished, nil, now)
		return
	}
	args.Items = completeList(*args, log.Unfinished, now)
}

// addByPlace works out what is running from the order of starting, and reports whether that order allowed it.
func (log *batchLog) addByPlace(args *request.EstimateArgs, total int, now hostabi.Instant) bool {
	q := log.queue()
	earlier := log.earlierBatches()
	counted := total > 0
	if !counted && len(earlier) > 0 {
		total = len(earlier[0])
	}
	if q == nil || total == 0 || total > request.MaxItems {
		return false
	}
	workers, settled := q.workers()
	idle, meanLength := q.handover(workers)
	if workers > maxWorkers {
		return false
	}
	// A list's order may be that of a pipeline, whose items wait for more than a worker.
	if len(log.Places) == 0 && (!settled || 2*idle > meanLength) {
		return false
	}
	names := log.nameByPlace(q, earlier, total)
	if !settled && len(earlier) > 0 {
		workers = max(workers, firstWave(earlier[0]))
	}
	workers = request.Or(args.Lanes, workers)
	args.Lanes = &workers
	args.Items = []request.Item{}
	starts := q.starts(total, workers, idle)
	for place, name := range names {
		start, started := starts[place]
		if q.finished(place) || !started && (name == "" || !counted) {
			continue
		}
		var item request.Item
		if place < len(log.Items) {
			item = log.Items[place]
		}
		item.Item = name
		if started {
			item.RunningMinutes = new(max(float64(now)-start, 0) / 60)
		}
		args.Items = append(args.Items, item)
	}
	return true
}

// firstWave counts the runs of a batch that started before any had ended.
func firstWave(batch []*hostabi.Run) int {
	firstEnd := math.Inf(1)
	for count, run := range batch {
		if float64(run.StartedAt)+rounding(run) >= firstEnd {
			return count
		}
		firstEnd = min(firstEnd, float64(run.StartedAt)+run.DurationSeconds)
	}
	return len(batch)
}

// adopt copies the runs, and puts the batch's own into its lane.
func (log *batchLog) adopt() {
	log.Lane = request.LaneName(log.Lane)
	log.Batch = request.Name(log.Batch)
	log.Finished = slices.Clone(log.Finished)
	slices.SortStableFunc(log.Finished, func(a, b hostabi.Run) int { return byStart(&a, &b) })
	for i := range log.Finished {
		log.Finished[i].Lane = log.Lane
		log.Finished[i].Batch = log.Batch
	}
	log.Earlier = slices.DeleteFunc(slices.Clone(log.Earlier), func(run hostabi.Run) bool {
		return run.Lane == log.Lane && run.Batch == log.Batch
	})
}

// itemsLeft takes one item out of the list for each finished run of its name.
func (log *batchLog) itemsLeft() (left []request.Item) {
	ended := map[string]int{}
	for i := range log.Finished {
		ended[log.Finished[i].Item]++
	}
	for _, item := range log.Items {
		name := request.Name(item.Item)
		if ended[name] > 0 {
			ended[name]--
			continue
		}
		left = append(left, item)
	}
	return left
}
