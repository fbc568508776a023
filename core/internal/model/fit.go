package model

import "math"

// Limits on the fit, chosen for speed. More of any changes the loss by under 0.1%.
const (
	fitRuns   = 96
	fitLags   = 192
	fitRounds = 10
)

// trial is a past run, set against the runs that had ended when it started.
type trial struct {
	// density is the run's kernel density under each window, in units of the lane's spread.
	density weights
	// shorter is the share of each window that was clearly shorter than the run.
	shorter weights
}

// likeness is Student's t kernel with three degrees of freedom.
func likeness(run, earlier *observation, sharpness float64) float64 {
	distance := (run.log - earlier.log) * sharpness
	far := 1 + float64(distance*distance)
	if run.OK != earlier.OK {
		return otherOutcome / (far * far)
	}
	return 1 / (far * far)
}

// reference is a pool as it was when a run started.
type reference struct {
	kind   int
	before []observation
	spread float64
	// nextLag is nil where no cycle was followed.
	nextLag lagBelief
}

// compare fills in one pool's part of a trial.
func (t *trial) compare(run observation, with reference, laneSpread float64) {
	width := float64(with.spread * (kernelShare + kernelOverRuns/float64(len(with.before))))
	sharpness := 1 / width
	height := laneSpread * kernelShare / width
	density := &t.density[with.kind]
	shorter := &t.shorter[with.kind]
	var alike, below, inCycle, belowInCycle float64
	lag := 0
	for window := range windows {
		for size := min(windowSize(window), len(with.before), fitLags); lag < size; lag++ {
			earlier := &with.before[len(with.before)-1-lag]
			like := likeness(&run, earlier, sharpness)
			var isBelow float64
			if earlier.log < run.log-width {
				isBelow = 1
			}
			alike += like
			below += isBelow
			if lag < len(with.nextLag) {
				inCycle += float64(like * float64(with.nextLag[lag]))
				belowInCycle += float64(isBelow * float64(with.nextLag[lag]))
			}
		}
		density[window] = float64(height*alike/float64(lag)) + leastLikelihood
		shorter[window] = below / float64(lag)
	}
	density[cycleSource] = density[windows-1]
	shorter[cycleSource] = shorter[windows-1]
	if with.nextLag != nil {
		density[cycleSource] = float64(height*inCycle) + leastLikelihood
		shorter[cycleSource] = belowInCycle
	}
}

// fitMixture finds, by expectation-maximisation, the weights under which some trials were most likely.
// They are newest first.
func fitMixture(prior weights, trials []trial) *mixture {
	var kinds []int
	for kind := range prior {
		if prior[kind][0] > 0 {
			kinds = append(kinds, kind)
		}
	}
	fitted := prior
	for range fitRounds {
		credit := prior
		credit.scale(priorWeightRuns)
		total := priorWeightRuns
		recency := 1.0
		for i := range trials {
			credit.addPosterior(&fitted, &trials[i].density, kinds, recency)
			total += recency
			recency = float64(recency * (1 - fitDecay))
		}
		fitted = credit
		fitted.scale(1 / total)
	}
	mix := newMixture(fitted)
	mix.record = recordOf(&fitted, trials, kinds)
	return mix
}

func (w *weights) dot(other *weights, kinds []int) (sum float64) {
	for _, kind := range kinds {
		for source := range sources {
			sum += float64(w[kind][source] * other[kind][source])
		}
	}
	return sum
}

// addPosterior shares out an amount by the chance that each source gave a run.
func (w *weights) addPosterior(prior, likelihood *weights, kinds []int, amount float64) {
	factor := amount / prior.dot(likelihood, kinds)
	for _, kind := range kinds {
		for source := range sources {
			w[kind][source] += float64(prior[kind][source] * likelihood[kind][source] * factor)
		}
	}
}

// Record says how often a lane's latest runs outlasted nine in ten of the runs that they would have been
// copied from.
type Record struct{ Runs, Outlasted int }

// recordRuns is how far back a record goes. Chosen: far enough to tell 1 in 10 from 1 in 4.
const recordRuns = 50

func recordOf(fitted *weights, trials []trial, kinds []int) Record {
	record := Record{Runs: min(len(trials), recordRuns)}
	for i := range record.Runs {
		if fitted.dot(&trials[i].shorter, kinds) > 0.9 {
			record.Outlasted++
		}
	}
	return record
}

// Poor reports whether more runs outlasted the mark than chance explains: twice the honest tenth, and
// 2.5 standard deviations above it.
func (r Record) Poor() bool {
	const fewestRuns = 10
	honest := float64(r.Runs) / 10
	excess := float64(r.Outlasted) - honest
	return r.Runs >= fewestRuns && excess >= honest && excess > 2.5*math.Sqrt(0.9*honest)
}
