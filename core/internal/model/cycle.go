package model

import "github.com/eta/eta/core/internal/portable"

// Work often comes round again in the same order: a test suite, a pipeline's stages, a job that is slow
// every Monday. Without names that shows only in the lengths. A hidden Markov model follows it: each run is
// like the one that lies some lag before it, and the lag tends to stay the same from one run to the next.

const (
	// fewestCycleRuns is the least past in which a cycle is looked for. Chosen.
	fewestCycleRuns = 9
	// unlikeItsLag keeps one odd run from ruling out a lag. Chosen.
	unlikeItsLag = 0.01
	// lagCases equally likely lags stand for the belief about the next run's. Chosen.
	lagCases = 64
)

// lagBelief is the chance of each lag, from the latest run back.
type lagBelief []float32

// cycle holds the belief about the next run's lag, for each count of runs that were known.
type cycle []lagBelief

// followCycle runs the forward algorithm over the runs that are fitted to. It is nil for a short past.
func followCycle(lane *pool) cycle {
	past := lane.past
	if len(past) < fewestCycleRuns {
		return nil
	}
	beliefs := make(cycle, len(past)+1)
	inverseBandwidth := 1 / (lane.spread * kernelShare)
	first := max(len(past)-fitRuns-fewestCycleRuns, 1)
	space := make(lagBelief, (len(past)-first)*min(len(past), fitLags))
	for i := first; i < len(past); i++ {
		belief := space[:min(i, fitLags)]
		space = space[len(belief):]
		newLagChance := (1 - lagStays) / float64(len(belief))
		var total float64
		for lag := range belief {
			chance := newLagChance
			if lag < len(beliefs[i]) {
				chance += float64(lagStays * float64(beliefs[i][lag]))
			}
			chance = float64(chance * (kernel(&past[i], &past[i-1-lag], inverseBandwidth) + unlikeItsLag))
			belief[lag] = float32(chance)
			total += chance
		}
		scale := float32(1 / total)
		for lag := range belief {
			belief[lag] *= scale
		}
		beliefs[i+1] = belief
	}
	return beliefs
}

// after is the belief once some runs were known, or nil.
func (c cycle) after(runs int) lagBelief {
	if runs >= len(c) {
		return nil
	}
	return c[runs]
}

// cases gives equally likely lags that stand for the belief.
func (b lagBelief) cases() (lags [lagCases]int32) {
	chanceOf := func(lag int) float64 { return float64(b[lag]) }
	for i, lag := range portable.Resample(len(b), chanceOf, lagCases) {
		lags[i] = int32(lag)
	}
	return lags
}
