package model

// Limits on the fit, chosen for speed. More of any changes the loss by under 0.1%.
const (
	fitRuns   = 96
	fitLags   = 192
	fitRounds = 10
)

// trial is an out-of-sample test: how well each source predicted one past run, from only the runs that had
// ended when it started.
type trial struct {
	// density is the run's kernel density under each source, in units of the lane's spread.
	density weights
	// shorter is the share of each source's runs that were shorter than the run by more than the bandwidth.
	shorter weights
}

// kernel is Student's t kernel with three degrees of freedom. It is lower between runs whose outcomes differ.
func kernel(run, earlier *observation, inverseBandwidth float64) float64 {
	distance := (run.log - earlier.log) * inverseBandwidth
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
	bandwidth := float64(with.spread * (kernelShare + kernelOverRuns/float64(len(with.before))))
	inverseBandwidth := 1 / bandwidth
	height := laneSpread * kernelShare / bandwidth
	density := &t.density[with.kind]
	shorter := &t.shorter[with.kind]
	var kernelSum, below, inCycle, belowInCycle float64
	lag := 0
	for window := range windows {
		// Each window holds the one before it, so the sums carry on.
		size := min(windowSize(window), len(with.before), fitLags)
		for ; lag < size; lag++ {
			earlier := &with.before[len(with.before)-1-lag]
			weight := kernel(&run, earlier, inverseBandwidth)
			var isBelow float64
			if earlier.log < run.log-bandwidth {
				isBelow = 1
			}
			kernelSum += weight
			below += isBelow
			if lag < len(with.nextLag) {
				inCycle += float64(weight * float64(with.nextLag[lag]))
				belowInCycle += float64(isBelow * float64(with.nextLag[lag]))
			}
		}
		density[window] = float64(height*kernelSum/float64(lag)) + leastLikelihood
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
		responsibility := prior
		responsibility.scale(priorWeightRuns)
		total := priorWeightRuns
		recency := 1.0
		for i := range trials {
			responsibility.addPosterior(&fitted, &trials[i].density, kinds, recency)
			total += recency
			recency = float64(recency * (1 - fitDecay))
		}
		fitted = responsibility
		fitted.scale(1 / total)
	}
	mix := newMixture(fitted)
	mix.exceedances = countExceedances(&fitted, trials, kinds)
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
