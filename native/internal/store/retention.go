package store

import "slices"

const (
	// wholeBatches is how many of a lane's latest batches outlast keep_runs: the one under way, and two
	// to learn from, in case one of them was cut short.
	wholeBatches = 3
	// maxBatchedRuns bounds a lane whose runs all name one batch. It leaves room for batches of 100,000.
	maxBatchedRuns = wholeBatches * 100_000
)

// retention decides which of a lane's runs stay. It must be asked about each, latest first.
type retention struct {
	keep    int
	kept    int
	batches []string
}

func (r *retention) keeps(batch string) bool {
	if batch != "" && len(r.batches) < wholeBatches && !slices.Contains(r.batches, batch) {
		r.batches = append(r.batches, batch)
	}
	stays := r.kept < r.keep || r.kept < maxBatchedRuns && slices.Contains(r.batches, batch)
	if stays {
		r.kept++
	}
	return stays
}
