package model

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

// compare fills in one pool's part of a trial.
func (t *trial) compare(kind int, run observation, before []observation, spread, laneSpread float64) {
	width := spread * (kernelShare + kernelOverRuns/float64(len(before)))
	sharpness := 1 / width
	height := laneSpread * kernelShare / width
	var sum float64
	var lag, shorter int
	for window := range windows {
		for size := min(windowSize(window), len(before), fitLags); lag < size; lag++ {
			earlier := &before[len(before)-1-lag]
			distance := (run.log - earlier.log) * sharpness
			if distance > 1 {
				shorter++
			}
			likeness := 1.0
			if run.OK != earlier.OK {
				likeness = otherOutcome
			}
			// Student's t with three degrees of freedom.
			far := 1 + float64(distance*distance)
			sum += likeness / (far * far)
		}
		t.density[kind][window] = float64(height*sum/float64(lag)) + leastLikelihood
		t.shorter[kind][window] = float64(shorter) / float64(lag)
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
		for window := range windows {
			sum += float64(w[kind][window] * other[kind][window])
		}
	}
	return sum
}

// addPosterior shares out an amount by the chance that each window gave a run.
func (w *weights) addPosterior(prior, likelihood *weights, kinds []int, amount float64) {
	factor := amount / prior.dot(likelihood, kinds)
	for _, kind := range kinds {
		for window := range windows {
			w[kind][window] += float64(prior[kind][window] * likelihood[kind][window] * factor)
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
