package evidence

import (
	"slices"

	"github.com/eta/eta/hostabi"
)

// Both chosen.
const (
	// fewestPairs is how many items two batches must share before their ratio is called a pace.
	fewestPairs = 4
	// A ratio within this many standard errors of 1 is put down to chance.
	chanceErrors = 2
)

// pair is one item's length in the batch under way and in an earlier one.
type pair struct{ now, then float64 }

// atPaceOf rescales each earlier batch to the pace of the one under way, so that what the finished items
// show carries over to the rest. It also gives the largest factor, or 1 if that is less.
func atPaceOf(batch string, runs []hostabi.Run) (rescaled []hostabi.Run, slowest float64) {
	paces := map[string]float64{}
	slowest = 1
	for id, pairs := range pairsByBatch(batch, runs) {
		pace := paceOf(pairs)
		if pace != 1 {
			paces[id] = pace
			slowest = max(slowest, pace)
		}
	}
	if len(paces) == 0 {
		return runs, 1
	}
	rescaled = slices.Clone(runs)
	for i := range rescaled {
		run := &rescaled[i]
		if pace, differs := paces[run.Batch]; differs {
			// The model orders runs by their ends, so those stay.
			length := float64(run.DurationSeconds * pace)
			run.StartedAt += hostabi.Instant(run.DurationSeconds - length)
			run.DurationSeconds = length
			run.GuessSeconds = float64(run.GuessSeconds * pace)
		}
	}
	return rescaled, slowest
}

// pairsByBatch matches successes by name, and a repeated name by its count.
func pairsByBatch(batch string, runs []hostabi.Run) map[string][]pair {
	telling := func(run *hostabi.Run) bool {
		return run.Batch != "" && run.Item != "" && run.Success && run.DurationSeconds > 0
	}
	lengths := map[string][]float64{}
	for i := range runs {
		if run := &runs[i]; run.Batch == batch && telling(run) {
			lengths[run.Item] = append(lengths[run.Item], run.DurationSeconds)
		}
	}
	pairs := map[string][]pair{}
	matched := map[[2]string]int{}
	for i := range runs {
		run := &runs[i]
		own := lengths[run.Item]
		if run.Batch == batch || len(own) == 0 || !telling(run) {
			continue
		}
		key := [2]string{run.Batch, run.Item}
		if nth := matched[key]; nth < len(own) {
			pairs[run.Batch] = append(pairs[run.Batch], pair{own[nth], run.DurationSeconds})
			matched[key]++
		}
	}
	return pairs
}

// paceOf is the ratio estimator, shrunk toward 1 as in the positive-part James-Stein estimator. Long items
// count most in it, as they do in the finish.
func paceOf(pairs []pair) float64 {
	if len(pairs) < fewestPairs {
		return 1
	}
	var now, then float64
	for _, one := range pairs {
		now += one.now
		then += one.then
	}
	ratio := now / then
	// The jackknife's variance is large when one item makes the ratio.
	var squares float64
	for _, one := range pairs {
		rest := then - one.then
		if rest <= 0 {
			return 1
		}
		change := (now-one.now)/rest - ratio
		squares += float64(change * change)
	}
	excess := ratio - 1
	chance := float64(chanceErrors * chanceErrors * squares)
	signal := float64(excess * excess)
	if signal <= chance {
		return 1
	}
	return 1 + float64(excess*(1-chance/signal))
}
