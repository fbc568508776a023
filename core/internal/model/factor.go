package model

import "math"

// All chosen. On real traces, halving or doubling any of them moves the loss by under 0.3%.
const (
	// Each older run of a level counts levelDecay less in its effect, and each older error errorDecay less
	// in the choice of settings.
	levelDecay = 0.1
	errorDecay = 0.005
	// An error counts as at most outlierErrors usual ones, as in Huber's estimator.
	outlierErrors = 2.5
	// A factor must lessen the error by this share to be kept.
	leastGain = 0.03
)

const noLevel = -1

// factor is a term with an effect for each level of a category, such as each item's name. An effect is the
// mean of that level's runs, shrunk toward zero as in Bühlmann's credibility theory.
type factor struct {
	read    feature[string]
	levels  map[string]int
	ofRun   []int
	effects []float64
}

func newFactor(runs []residual, read feature[string]) factor {
	f := factor{read: read, levels: map[string]int{}, ofRun: make([]int, len(runs))}
	for i, run := range runs {
		f.ofRun[i] = noLevel
		if value, has := read(run.item, run.tags); has {
			f.ofRun[i] = indexOf(f.levels, value)
		}
	}
	f.effects = make([]float64, len(f.levels))
	return f
}

// indexOf numbers names in the order in which they are met.
func indexOf(indexes map[string]int, name string) int {
	index, known := indexes[name]
	if !known {
		index = len(indexes)
		indexes[name] = index
	}
	return index
}

func (f factor) on(item string, tags tagValues) float64 {
	value, has := f.read(item, tags)
	level, known := f.levels[value]
	if !has || !known {
		return 0
	}
	return f.effects[level]
}

// factorSettings are the hyperparameters of a factor.
type factorSettings struct {
	// shrinkage is how many runs a level needs before its mean counts half.
	shrinkage float64
	// baselineGain is the share of an error that is put down to the lane's baseline, which drifts, and not to the level.
	baselineGain float64
	// failureWeight is what a failed run counts as. Where runs fail early it says little of the length.
	failureWeight float64
}

// fit chooses the settings that predict the runs best, by one pass of coordinate descent. It gives the
// effect that was predicted for each run, and reports whether that beat ignoring the factor.
func (f factor) fit(runs []residual) (predicted []float64, useful bool) {
	// These and the values tried below are chosen. Shrinkage as large as ignored leaves no effect.
	const slowGain, fastGain, ignored = 0.03, 0.25, 1e9
	replay := newReplay(f, runs)
	best := factorSettings{shrinkage: 0.3, baselineGain: slowGain, failureWeight: 1}
	least := replay.loss(best)
	try := func(settings factorSettings) {
		loss := replay.loss(settings)
		if loss < least {
			best = settings
			least = loss
		}
	}
	try(factorSettings{best.shrinkage, fastGain, best.failureWeight})
	for _, shrinkage := range []float64{0.02, 1.5, 6} {
		try(factorSettings{shrinkage, best.baselineGain, best.failureWeight})
	}
	try(factorSettings{best.shrinkage, best.baselineGain, 0.1})

	withoutSlow := replay.loss(factorSettings{ignored, slowGain, 1})
	withoutFast := replay.loss(factorSettings{ignored, fastGain, 1})
	without := min(withoutSlow, withoutFast)
	if least >= without*(1-leastGain) {
		return nil, false
	}
	// This leaves the tallies and the predictions of the best settings.
	replay.loss(best)
	for level, seen := range replay.tallies {
		f.effects[level] = seen.sum / (seen.weight + best.shrinkage)
	}
	return replay.predicted, true
}

// replay predicts each run from those before it.
type replay struct {
	runs  []residual
	ofRun []int
	// The baseline and the usual error start from the mean and the mean deviation of all runs.
	mean, meanDeviation float64
	tallies             []tally
	predicted           []float64
}

type tally struct{ sum, weight float64 }

func newReplay(f factor, runs []residual) *replay {
	r := &replay{runs: runs, ofRun: f.ofRun, tallies: make([]tally, len(f.levels)), predicted: make([]float64, len(runs))}
	count := float64(len(runs))
	for _, run := range runs {
		r.mean += run.value / count
	}
	for _, run := range runs {
		r.meanDeviation += math.Abs(run.value-r.mean) / count
	}
	return r
}

// loss goes through the runs, smoothing the baseline and each level's effect exponentially. It sums the
// absolute errors on the runs whose level had been seen, the newest most.
func (r *replay) loss(settings factorSettings) (loss float64) {
	clear(r.tallies)
	baseline := r.mean
	usualError := r.meanDeviation
	for i, level := range r.ofRun {
		if level == noLevel {
			continue
		}
		run := &r.runs[i]
		seen := &r.tallies[level]
		precision := seen.weight + settings.shrinkage
		r.predicted[i] = seen.sum / precision
		deviation := run.value - baseline - r.predicted[i]
		clipped := deviation
		if seen.weight > 0 {
			loss = float64(loss*(1-errorDecay)) + math.Abs(deviation)
			limit := float64(outlierErrors * usualError)
			clipped = min(max(deviation, -limit), limit)
			usualError += float64(levelDecay * (math.Abs(deviation) - usualError))
		}
		weight := 1.0
		if !run.ok {
			weight = settings.failureWeight
		}
		// The less is known of the level, the less its error says of the baseline.
		baseline += float64(settings.baselineGain * weight * clipped * (precision / (precision + 1)))
		observed := run.value - baseline
		// It takes two earlier runs to tell which one is the outlier.
		if seen.weight > 1.5 {
			observed -= deviation - clipped
		}
		kept := 1 - float64(levelDecay*weight)
		seen.weight = float64(seen.weight*kept) + weight
		seen.sum = float64(seen.sum*kept) + float64(weight*observed)
	}
	return loss
}
