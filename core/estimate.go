package core

import (
	"github.com/eta/eta/core/internal/forecast"
	"github.com/eta/eta/core/internal/request"
	"github.com/eta/eta/core/internal/wording"
	"github.com/eta/eta/hostabi"
)

type (
	// EstimateArgs describes the work to forecast.
	EstimateArgs = request.EstimateArgs
	// Item is one piece of the work that is left.
	Item = request.Item
	// UsageLimit is a window in which only so much may be used.
	UsageLimit = request.UsageLimit
	// Answer is a range with what it rests on, or the reason that there is none.
	Answer = wording.Answer
	// Quantiles are the times by which some shares of the simulated paths are done.
	Quantiles = wording.Quantiles
	// ItemTiming is an item's likely start and end.
	ItemTiming = wording.ItemTiming
	// BatchProgress is how far a batch has got.
	BatchProgress = wording.BatchProgress
	// RunningItem is an item in progress.
	RunningItem = wording.RunningItem
	// KeyNumbers are the figures behind an Answer.
	KeyNumbers = wording.KeyNumbers
)

// Estimate forecasts when some work will be done. "No honest ETA" is an Answer, not an error.
func Estimate(host hostabi.Host, req Request[EstimateArgs]) (Answer, error) {
	source, err := open(host, &req)
	if err != nil {
		return Answer{}, err
	}
	work, err := source.Gather(req.Args)
	if err != nil {
		return Answer{}, err
	}
	work.Plan.Checkpoint = checkpointOf(host)
	return wording.Estimate(work, forecast.Make(work)), nil
}
