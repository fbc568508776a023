package evidence

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/model"
	"github.com/eta/eta/core/internal/precedent"
	"github.com/eta/eta/hostabi"
)

// All chosen.
const (
	// fewestPairs is how many items two batches must share before their ratio is called a slowdown.
	fewestPairs = 4
	// A ratio within this many standard errors of 1 is put down to chance.
	chanceErrors = 2
	// A batch repeats another once fewestRepeats items have been timesCloser times closer to their own lengths than to the mean.
	fewestRepeats = 8
	timesCloser   = 5
)

// pair is one item's length in the batch under way and in an earlier one.
type pair struct{ now, then float64 }

// learnSlowdown carries what the batch's finished items show over to the rest. It gives the most by which this
// batch is slower than an earlier one, which is at least 1.
func learnSlowdown(batch string, past *model.History) (slowest float64) {
	pairs := pairsByBatch(batch, past.Runs)
	// A pipeline's stages are different work, so an ordinary speed in the first says little of the rest.
	if isOrdinary(pairs) && !precedent.IsPool(past.Runs, batch) {
		return 1
	}
	factors := map[string]float64{}
	slowest = 1
	for id := range pairs {
		factor := slowdownOf(pairs[id])
		if factor != 1 {
			factors[id] = factor
			slowest = max(slowest, factor)
		}
	}
	for _, run := range slices.Backward(past.Runs) {
		if len(pairs[run.Batch]) > 0 {
			past.Repeats = repeats(pairs[run.Batch], cmp.Or(factors[run.Batch], 1), unevenness(run.Batch, past.Runs))
			break
		}
	}
	if len(factors) > 0 {
		past.Runs = rescale(past.Runs, factors)
	}
	return slowest
}

// isOrdinary reports whether the batch is slower than one earlier batch and faster than another.
func isOrdinary(pairs map[string][]pair) bool {
	var slower, faster bool
	for _, shared := range pairs {
		var excess float64
		for _, one := range shared {
			excess += one.now - one.then
		}
		slower = slower || excess > 0
		faster = faster || excess < 0
	}
	return slower && faster
}

// repeats reports whether items are far closer to their own earlier lengths than to each other's.
func repeats(pairs []pair, factor, unevenness float64) bool {
	var missed, total float64
	for _, one := range pairs {
		missed += math.Abs(one.now - float64(factor*one.then))
		total += one.now
	}
	return len(pairs) >= fewestRepeats && missed/total < unevenness/timesCloser
}

// unevenness is the mean distance of a batch's lengths from their mean, as a share of it.
func unevenness(batch string, runs []hostabi.Run) float64 {
	var lengths []float64
	var total, distance float64
	for i := range runs {
		if run := &runs[i]; run.Batch == batch && run.Success {
			lengths = append(lengths, run.DurationSeconds)
			total += run.DurationSeconds
		}
	}
	for _, length := range lengths {
		distance += math.Abs(length - total/float64(len(lengths)))
	}
	return distance / total
}

// rescale multiplies the lengths in each batch by its factor.
func rescale(runs []hostabi.Run, factors map[string]float64) []hostabi.Run {
	rescaled := slices.Clone(runs)
	for i := range rescaled {
		run := &rescaled[i]
		if factor, differs := factors[run.Batch]; differs {
			// The model orders runs by their ends, so those stay.
			length := float64(run.DurationSeconds * factor)
			run.StartedAt += hostabi.Instant(run.DurationSeconds - length)
			run.DurationSeconds = length
			run.GuessSeconds = float64(run.GuessSeconds * factor)
		}
	}
	return rescaled
}

// pairsByBatch matches successes by name, and a repeated name by its count.
func pairsByBatch(batch string, runs []hostabi.Run) map[string][]pair {
	isComparable := func(run *hostabi.Run) bool {
		return run.Batch != "" && run.Item != "" && run.Success && run.DurationSeconds > 0
	}
	lengths := map[string][]float64{}
	for i := range runs {
		if run := &runs[i]; run.Batch == batch && isComparable(run) {
			lengths[run.Item] = append(lengths[run.Item], run.DurationSeconds)
		}
	}
	pairs := map[string][]pair{}
	matched := map[[2]string]int{}
	for i := range runs {
		run := &runs[i]
		own := lengths[run.Item]
		if run.Batch == batch || len(own) == 0 || !isComparable(run) {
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

// slowdownOf is the ratio estimator, shrunk toward 1 as in the positive-part James-Stein estimator. Long items
// count most in it, as they do in the finish.
func slowdownOf(pairs []pair) float64 {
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
