package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// All chosen, then checked against real guesses (docs/accuracy.md).
const (
	// An earlier guess counts half when its log differs from this one's by similarGuess.
	similarGuess = 0.25
	// It counts as (its lag + 1) to the power of minus guessRecency.
	guessRecency = 0.8
	// A guess twice as long means a run 2^guessSlope times as long: big guesses overshoot more.
	guessSlope = 0.8
	// priorGuessSpread makes one run in ten about five times as long as a guess that nothing corrects.
	priorGuessSpread = 0.3
	// guessCases equally likely lengths stand for the weighted ones.
	guessCases = 256
	// Guesses whose logs differ by less than sameGuess share a pool, so that a long list needs few.
	sameGuess = 0.05
)

// guessHistory is how a lane's earlier guesses turned out.
type guessHistory struct {
	// runs had a guess and finished normally.
	runs []hostabi.Run
	// corrected has a pool for the first guess that fell in each bucket of width sameGuess.
	corrected map[int]correctedGuess
	// uniform copies every run of a pool with the same chance.
	uniform *mixture
}

type correctedGuess struct {
	guess float64
	pool  *pool
}

func (m *Model) guessHistory() *guessHistory {
	if m.guesses != nil {
		return m.guesses
	}
	var runs []hostabi.Run
	for _, run := range history.Newest(m.history.Runs, 4*memory) {
		if run.Success && run.GuessSeconds > 0 && run.DurationSeconds > 0 && !math.IsInf(run.GuessSeconds, 0) {
			runs = append(runs, run)
		}
	}
	m.guesses = &guessHistory{
		runs:      history.Newest(runs, memory),
		corrected: map[int]correctedGuess{},
		uniform:   newMixture(weights{lanePool: {windows - 1: 1}}),
	}
	return m.guesses
}

func (m *Model) predictGuessed(evidence Evidence) *Prediction {
	earlier := m.guessHistory()
	guess := max(evidence.GuessSeconds, shortestLength)
	bucket := int(math.Floor(portable.Log(guess) / sameGuess))
	similar, known := earlier.corrected[bucket]
	if !known {
		similar = correctedGuess{guess, m.poolOfGuess(guess, earlier.runs)}
		earlier.corrected[bucket] = similar
	}
	p := m.newPrediction()
	p.pools[lanePool] = similar.pool
	p.withoutPeers = earlier.uniform
	p.scale = guess / similar.guess
	p.guesses = len(earlier.runs)
	p.seen = evidence.Item != "" && m.describe().seen(evidence.Item)
	if p.rate == nil && m.count > 0 {
		p.rate = &m.longRunRate
	}
	return p
}

// poolOfGuess is the lengths that a guess may turn out to mean.
//
// A guess is not one of the effects, as a numeric tag is. Effects adjust the lane's runs, and a guess must
// give a length in a lane that has none.
func (m *Model) poolOfGuess(guess float64, guessed []hostabi.Run) *pool {
	outcomes, sampleSize := outcomesOfGuess(guess, guessed)
	corrected := m.newPool(equallyLikely(outcomes))
	// These runs are no series, so their mean deviation stands in for each step from one to the next.
	steps := sampleSize - 1
	meter := spreadMeter{sum: float64(deviation(corrected.past) * steps), weight: steps, steps: int(steps)}
	corrected.noise = m.newNoise(scalesFor(meter.spread(priorGuessSpread), sampleSize))
	return corrected
}

// outcomesOfGuess is a kernel regression with a Cauchy kernel. Each earlier guess says how this one may turn
// out, and recent ones and those of a similar size count most. The chances sum to one.
func outcomesOfGuess(guess float64, guessed []hostabi.Run) (outcomes []weightedRun, sampleSize float64) {
	count := len(guessed)
	if count == 0 {
		return []weightedRun{{seconds: guess, chance: 1}}, 1
	}
	outcomes = make([]weightedRun, count, count+1)
	var total, squares float64
	for i, run := range guessed {
		distance := portable.Log(guess) - portable.Log(max(run.GuessSeconds, shortestLength))
		recency := portable.Exp(float64(-guessRecency * portable.Log(float64(count-i))))
		weight := recency / (1 + float64(distance*distance/(similarGuess*similarGuess)))
		seconds := run.DurationSeconds * portable.Exp(float64(guessSlope*distance))
		outcomes[i] = weightedRun{seconds: seconds, chance: weight}
		total += weight
		squares += float64(weight * weight)
	}

	// The uncorrected guess keeps a chance that falls quickly as earlier guesses mount up. Chosen.
	uncorrected := 1 / float64((count+1)*(count+1))
	for i := range outcomes {
		outcomes[i].chance = float64(outcomes[i].chance * ((1 - uncorrected) / total))
	}
	outcomes = append(outcomes, weightedRun{seconds: guess, chance: uncorrected})

	// The sample size is the geometric mean of the count and Kish's effective sample size.
	effective := total * total / squares
	return outcomes, math.Sqrt(float64(count) * effective)
}

// equallyLikely resamples runs whose chances sum to one, shortest first.
func equallyLikely(runs []weightedRun) []observation {
	slices.SortFunc(runs, func(a, b weightedRun) int { return cmp.Compare(a.seconds, b.seconds) })
	cases := make([]observation, guessCases)
	chanceOf := func(index int) float64 { return runs[index].chance }
	for i, index := range portable.Resample(len(runs), chanceOf, guessCases) {
		cases[i] = assumed(runs[index].seconds)
	}
	return cases
}

// deviation is the mean distance of sorted runs from their median, in log length.
func deviation(sorted []observation) (sum float64) {
	median := sorted[len(sorted)/2].log
	for _, run := range sorted {
		sum += math.Abs(run.log - median)
	}
	return sum / float64(len(sorted))
}
