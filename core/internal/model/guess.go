package model

import (
	"cmp"
	"math"
	"slices"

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

// guessRecord is how a lane's earlier guesses turned out.
type guessRecord struct {
	// runs had a guess and finished normally.
	runs []hostabi.Run
	// corrected has a prediction for the first guess of each size.
	corrected map[int]correctedGuess
	uniform   *mixture
}

type correctedGuess struct {
	guess float64
	pool  *pool
}

func (m *Model) guessRecord() *guessRecord {
	if m.guesses != nil {
		return m.guesses
	}
	var runs []hostabi.Run
	for _, run := range newest(m.history.Runs, 4*memory) {
		if run.Success && run.GuessSeconds > 0 && run.DurationSeconds > 0 && !math.IsInf(run.GuessSeconds, 0) {
			runs = append(runs, run)
		}
	}
	m.guesses = &guessRecord{
		runs:      newest(runs, memory),
		corrected: map[int]correctedGuess{},
		uniform:   newMixture(weights{lanePool: {windows - 1: 1}}),
	}
	return m.guesses
}

func (m *Model) predictGuessed(evidence Evidence) *Prediction {
	record := m.guessRecord()
	guess := max(evidence.GuessSeconds, finest)
	size := int(math.Floor(portable.Log(guess) / sameGuess))
	like, known := record.corrected[size]
	if !known {
		like = correctedGuess{guess, m.poolOfGuess(guess, record.runs)}
		record.corrected[size] = like
	}
	p := m.newPrediction()
	p.pools[lanePool] = like.pool
	p.withoutPeers = record.uniform
	p.scale = guess / like.guess
	p.guesses = len(record.runs)
	p.seen = evidence.Item != "" && m.describe().seen(evidence.Item)
	if p.rate == nil && m.count > 0 {
		p.rate = &m.freshRate
	}
	return p
}

// poolOfGuess is a kernel regression. Each earlier guess says how this one may turn out; recent ones and
// those of a similar size count most.
func (m *Model) poolOfGuess(guess float64, guessed []hostabi.Run) *pool {
	outcomes := make([]original, len(guessed), len(guessed)+1)
	var total, squares float64
	for i, run := range guessed {
		apart := portable.Log(guess) - portable.Log(max(run.GuessSeconds, finest))
		recency := portable.Exp(float64(-guessRecency * portable.Log(float64(len(guessed)-i))))
		weight := recency / (1 + float64(apart*apart/(similarGuess*similarGuess)))
		seconds := run.DurationSeconds * portable.Exp(float64(guessSlope*apart))
		outcomes[i] = original{seconds: seconds, chance: weight}
		total += weight
		squares += float64(weight * weight)
	}
	// The bare guess starts with all the weight and soon loses it. Chosen.
	bare := 1 / float64((len(guessed)+1)*(len(guessed)+1))
	for i := range outcomes {
		outcomes[i].chance = float64(outcomes[i].chance * ((1 - bare) / total))
	}
	known := 1.0
	if len(guessed) > 0 {
		// The geometric mean of the count and Kish's effective sample size.
		effective := total * total / squares
		known = math.Sqrt(float64(len(guessed)) * effective)
	}
	corrected := m.newPool(equallyLikely(append(outcomes, original{seconds: guess, chance: bare})))
	meter := spreadMeter{sum: float64(deviation(corrected.past) * (known - 1)), weight: known - 1, steps: int(known - 1)}
	corrected.noise = m.newNoise(scalesFor(meter.spread(priorGuessSpread), known))
	return corrected
}

// equallyLikely resamples runs whose chances sum to one, shortest first.
func equallyLikely(runs []original) []observation {
	slices.SortFunc(runs, func(a, b original) int { return cmp.Compare(a.seconds, b.seconds) })
	cases := make([]observation, guessCases)
	at := 0
	passed := runs[0].chance
	for i := range cases {
		for at < len(runs)-1 && passed < portable.Middle(i, guessCases) {
			at++
			passed += runs[at].chance
		}
		cases[i] = assumed(runs[at].seconds)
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
