package model

import (
	"math"

	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// fewGuesses is how many earlier guesses it takes to correct a model's. Chosen.
const fewGuesses = 5

// All chosen, then checked against real guesses (docs/accuracy.md).
const (
	// An earlier guess counts half when its log differs from this one's by similarGuess.
	similarGuess = 0.25
	// It counts as (its lag + 1) to the power of minus guessRecency.
	guessRecency = 0.8
	// A guess twice as long means a run 2^guessSlope times as long: big guesses overshoot more.
	guessSlope = 0.8
	// guessCases equally likely lengths stand for the weighted ones.
	guessCases = 256
)

// guessed picks the runs that can teach a correction: those that had a guess and finished normally.
func guessed(runs []hostabi.Run) (taught []hostabi.Run) {
	for _, run := range runs[max(len(runs)-4*memory, 0):] {
		if run.Success && run.GuessSeconds > 0 && run.DurationSeconds > 0 && !math.IsInf(run.GuessSeconds, 0) {
			taught = append(taught, run)
		}
	}
	return taught[max(len(taught)-memory, 0):]
}

// paceOfGuess models a run from a guess at it. Each earlier guess says how this one may turn out;
// recent ones and those of a similar size count most.
func paceOfGuess(guess float64, taught []hostabi.Run) *pace {
	guess = max(guess, finest)
	lengths := make([]weighted, len(taught), len(taught)+1)
	var total, squares float64
	for i, run := range taught {
		apart := portable.Log(guess) - portable.Log(max(run.GuessSeconds, finest))
		weight := portable.Exp(float64(-guessRecency*portable.Log(float64(len(taught)-i)))) / (1 + float64(apart*apart/(similarGuess*similarGuess)))
		lengths[i] = weighted{Attempt{max(run.DurationSeconds*portable.Exp(float64(guessSlope*apart)), finest), true}, weight}
		total, squares = total+weight, squares+float64(weight*weight)
	}
	p := &pace{known: 1, mix: mixture{len(mixture{}) - 1: 1}}
	// The bare guess starts with all the weight and soon loses it. Chosen.
	bare := 1 / float64((len(taught)+1)*(len(taught)+1))
	for i := range lengths {
		lengths[i].weight = float64(lengths[i].weight * ((1 - bare) / total))
	}
	if len(taught) > 0 {
		// Between the runs there are and the fewer that their uneven weights are worth.
		p.known = math.Sqrt(float64(len(taught)) * (total * total / squares))
	}
	p.past = equallyLikely(append(lengths, weighted{Attempt{guess, true}, bare}))
	p.spread = withPriorSpread(float64(deviation(p.past)*(p.known-1)), p.known-1, p.known)
	p.noise = newNoise(p.spread, p.known)
	return p
}

// equallyLikely resamples lengths whose weights sum to one, shortest first.
func equallyLikely(lengths []weighted) []Attempt {
	sortByLength(lengths)
	cases := make([]Attempt, guessCases)
	at, passed := 0, lengths[0].weight
	for i := range cases {
		for at < len(lengths)-1 && passed < portable.Middle(i, guessCases) {
			at++
			passed += lengths[at].weight
		}
		cases[i] = lengths[at].Attempt
	}
	return cases
}

// deviation is the mean distance of sorted lengths from their median, in logs.
func deviation(sorted []Attempt) (sum float64) {
	median := sorted[len(sorted)/2].Seconds
	for _, run := range sorted {
		sum += math.Abs(portable.Log(run.Seconds / median))
	}
	return sum / float64(len(sorted))
}
