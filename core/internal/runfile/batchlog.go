package runfile

import (
	"slices"
	"time"

	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/hostabi"
)

// BatchLog is what the log of one batch shows so far, with what else is known of the batch.
type BatchLog struct {
	Lane, Batch string
	Finished    hostabi.Runs
	// Places gives, by a finished run's ID, its place in the order of starting, from 1. It may be nil.
	Places     map[string]int
	Unfinished []Unfinished
	// Total counts all of the batch's items, and Items lists them in order. Either may be left out.
	Total int
	Items []request.Item
	// Earlier are the runs to learn from. Those of this lane are its earlier batches.
	Earlier hostabi.Runs
}

// AskLog completes an estimate's arguments from a batch's log, and gives the runs to answer it from.
func AskLog(log BatchLog, args request.EstimateArgs, now time.Time) (request.EstimateArgs, hostabi.Runs) {
	log.adopt()
	args.Lane = log.Lane
	args.Batch = log.Batch
	args.Progress = true
	args.RetryFailures = new(false)
	at := hostabi.InstantOf(now)
	args.Items = log.itemsLeft()
	if len(log.Unfinished) > 0 {
		args.Items = completeList(args, log.Unfinished, at)
	}
	if log.Total > 0 {
		args.RemainingItems = new(max(log.Total-len(log.Finished), len(args.Items)))
	} else if len(log.Items) > 0 {
		args.RemainingItems = new(len(args.Items))
	}
	return args, append(log.Earlier, log.Finished...)
}

// adopt copies the runs, and puts the batch's own into its lane.
func (log *BatchLog) adopt() {
	log.Lane = request.LaneName(log.Lane)
	log.Batch = request.Name(log.Batch)
	log.Finished = slices.Clone(log.Finished)
	for i := range log.Finished {
		log.Finished[i].Lane = log.Lane
		log.Finished[i].Batch = log.Batch
	}
	log.Earlier = slices.DeleteFunc(slices.Clone(log.Earlier), func(run hostabi.Run) bool {
		return run.Lane == log.Lane && run.Batch == log.Batch
	})
}

// itemsLeft takes one item out of the list for each finished run of its name.
func (log *BatchLog) itemsLeft() (left []request.Item) {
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
