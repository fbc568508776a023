package formula

import (
	"math"
	"slices"

	"github.com/eta/eta/core/internal/history"
	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/core/internal/verdict"
	"github.com/eta/eta/hostabi"
)

const (
	// Under fewRuns runs the range is widened, and the rate is pulled toward priorRate as if by
	// priorRuns more runs, so that one lucky or unlucky run cannot decide it.
	fewRuns   = 5
	priorRate = 0.8
	priorRuns = 2
	// givenSlowFactor makes a slow run out of a length that came with no spread.
	givenSlowFactor = 1.5
	// minElapsed is the least time that a run must have lasted to say anything about its length.
	minElapsed = 60

	// From fewRuns earlier guesses, a guess is multiplied by the median of the last guessRatios ratios of
	// real to guessed length, kept between minFactor and maxFactor. They are sought in guessRuns runs.
	guessRatios, guessRuns = 50, 2000
	minFactor, maxFactor   = 0.5, 3
)

func basisOf(q Question) verdict.Basis {
	var basis verdict.Basis
	lengths := q.Stats.Summary
	outcomes := q.Stats.Summary
	others := Summarise(q.Others, q.Now).Summary
	switch {
	case q.Length > 0:
		basis.Origin = verdict.FromArgument
		lengths.Typical = q.Length
		lengths.P90 = q.Length * givenSlowFactor
	case q.Guess > 0:
		basis.Origin = verdict.FromGuess
		basis.Rough = lengths.Typical == 0
		factor, guesses := guessFactor(q.Runs)
		basis.Guesses = guesses
		typical := q.Guess * factor
		lengths = history.Summary{Typical: typical, P90: typical * givenSlowFactor}
	case lengths.Typical > 0:
		basis.Origin = verdict.FromHistory
	case len(q.Running) > 0 && q.Running[0] >= minElapsed:
		// A run seen at a random moment is as likely to be in its first half as in its second, and
		// in its first quarter one time in four.
		basis.Origin = verdict.FromElapsed
		basis.Rough = true
		lengths.Typical = 2 * q.Running[0]
		lengths.P90 = 4 * q.Running[0]
	case others.Typical > 0:
		basis.Origin = verdict.FromOtherLanes
		basis.Rough = true
		basis.OtherRuns = others.Count
		lengths = others
		if outcomes.Count == 0 {
			outcomes = others
		}
	}
	setRates(&basis, outcomes, q.SuccessRate)
	fewLengths := basis.Origin == verdict.FromHistory && lengths.Count < fewRuns
	uncorrected := basis.Origin == verdict.FromGuess && basis.Guesses == 0
	basis.Wide = basis.Rough || fewLengths || uncorrected
	basis.Typical = lengths.Typical
	basis.Slow = max(lengths.P90, lengths.Typical)
	if basis.Wide {
		basis.Slow = max(basis.Slow, lengths.Longest, 2*lengths.Typical)
	}
	return basis
}

// setRates pulls a rate that rests on few runs toward the prior.
func setRates(basis *verdict.Basis, outcomes history.Summary, given *float64) {
	basis.SetRates(outcomes, given)
	if given == nil && outcomes.Count > 0 && outcomes.Count < fewRuns {
		basis.ExpectedRate = (float64(outcomes.Successes) + priorRate*priorRuns) / float64(outcomes.Count+priorRuns)
	}
}

// guessFactor gives the correction for a guess, and the number of earlier guesses that it rests on.
func guessFactor(runs []hostabi.Run) (factor float64, guesses int) {
	var ratios []float64
	for _, run := range history.Newest(runs, guessRuns) {
		if run.Success && run.GuessSeconds > 0 && run.DurationSeconds > 0 && !math.IsInf(run.GuessSeconds, 0) {
			ratios = append(ratios, run.DurationSeconds/run.GuessSeconds)
		}
	}
	if len(ratios) < fewRuns {
		return 1, 0
	}
	ratios = history.Newest(ratios, guessRatios)
	slices.Sort(ratios)
	return min(max(portable.Quantile(ratios, 0.5), minFactor), maxFactor), len(ratios)
}
