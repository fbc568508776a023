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

// credibility is one way to learn a factor.
type credibility struct {
	// shrinkage is how many runs a level needs before its mean counts half.
	shrinkage float64
	// paceGain is the share of an error that is put down to the lane's pace and not to the level.
	paceGain float64
	// failureWeight is what a failed run counts as. Where runs fail early it says little of the length.
	failureWeight float64
}

// fit chooses the settings that foretold the runs best, changing one at a time. It gives the effect that
// was foretold for each run, and reports whether that beat ignoring the factor.
func (f factor) fit(runs []residual) (foretold []float64, useful bool) {
	const slowPace, fastPace, ignored = 0.03, 0.25, 1e9
	replay := newReplay(f, runs)
	best := credibility{shrinkage: 0.3, paceGain: slowPace, failureWeight: 1}
	least := replay.walk(best)
	try := func(settings credibility) {
		if loss := replay.walk(settings); loss < least {
			best = settings
			least = loss
		}
	}
	try(credibility{best.shrinkage, fastPace, best.failureWeight})
	for _, shrinkage := range []float64{0.02, 1.5, 6} {
		try(credibility{shrinkage, best.paceGain, best.failureWeight})
	}
	try(credibility{best.shrinkage, best.paceGain, 0.1})

	without := min(replay.walk(credibility{ignored, slowPace, 1}), replay.walk(credibility{ignored, fastPace, 1}))
	if least >= without*(1-leastGain) {
		return nil, false
	}
	replay.walk(best)
	for level, seen := range replay.tallies {
		f.effects[level] = seen.sum / (seen.weight + best.shrinkage)
	}
	return replay.foretold, true
}

// replay foretells each run from those before it.
type replay struct {
	runs  []residual
	ofRun []int
	// The pace and the usual error start from the mean and the mean deviation of all runs.
	mean, deviation float64
	tallies         []tally
	foretold        []float64
}

type tally struct{ sum, weight float64 }

func newReplay(f factor, runs []residual) *replay {
	r := &replay{runs: runs, ofRun: f.ofRun, tallies: make([]tally, len(f.levels)), foretold: make([]float64, len(runs))}
	count := float64(len(runs))
	for _, run := range runs {
		r.mean += run.left / count
	}
	for _, run := range runs {
		r.deviation += math.Abs(run.left-r.mean) / count
	}
	return r
}

// walk gives the error on the runs whose level had been seen.
func (r *replay) walk(settings credibility) (loss float64) {
	clear(r.tallies)
	pace := r.mean
	usualError := r.deviation
	for i, level := range r.ofRun {
		if level == noLevel {
			continue
		}
		run := &r.runs[i]
		seen := &r.tallies[level]
		precision := seen.weight + settings.shrinkage
		r.foretold[i] = seen.sum / precision
		miss := run.left - pace - r.foretold[i]
		clipped := miss
		if seen.weight > 0 {
			loss = float64(loss*(1-errorDecay)) + math.Abs(miss)
			limit := float64(outlierErrors * usualError)
			clipped = min(max(miss, -limit), limit)
			usualError += float64(levelDecay * (math.Abs(miss) - usualError))
		}
		weight := 1.0
		if !run.ok {
			weight = settings.failureWeight
		}
		// The less is known of the level, the less its miss says of the pace.
		pace += float64(settings.paceGain * weight * clipped * (precision / (precision + 1)))
		observed := run.left - pace
		// It takes two earlier runs to tell which one is the outlier.
		if seen.weight > 1.5 {
			observed -= miss - clipped
		}
		kept := 1 - float64(levelDecay*weight)
		seen.weight = float64(seen.weight*kept) + weight
		seen.sum = float64(seen.sum*kept) + float64(weight*observed)
	}
	return loss
}
