package core_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/internal/replay"
)

// An invented guesser guesses from minutes to hours. A run takes a third of its guess, with log-normal noise.
func inventedGuess(random *rand.Rand) float64 { return 1800 * math.Exp(random.NormFloat64()) }

func lengthAfterGuess(guess float64, random *rand.Rand) float64 {
	return guess / 3 * math.Exp(0.4*random.NormFloat64())
}

func TestCalibrationOfGuesses(t *testing.T) {
	row := calibrationRow{runs: 40, questions: 150, likelyPoints: 6, worstPoints: 4, mostLoss: 1.25}
	random := rand.New(rand.NewPCG(1, 1))
	var trials []trial
	for range row.questions {
		trials = append(trials, newGuessTrial(t, row.runs, random))
	}
	kinds := []kindTrials{{"guessed", trials}}
	t.Log(measureCalibration(kinds, byEta)[0])
	for _, fault := range row.faults(kinds, byEta, row.caution) {
		t.Error(fault)
	}
}

func newGuessTrial(t *testing.T, runs int, random *rand.Rand) trial {
	guesses := make([]float64, runs)
	lengths := make([]float64, runs)
	for i := range guesses {
		guesses[i] = inventedGuess(random)
		lengths[i] = lengthAfterGuess(guesses[i], random)
	}
	history := runsOf("work", lengths...)
	for i := range history {
		history[i].GuessSeconds = guesses[i]
	}

	guess := inventedGuess(random)
	args := core.EstimateArgs{Lane: "work", RemainingItems: new(1), GuessMinutes: new(guess / 60), RetryFailures: new(false)}
	answer := estimateIn(t, worldAt(noon, "UTC", history), args)
	finishes := make([]float64, truePaths)
	for i := range finishes {
		finishes[i] = lengthAfterGuess(guess, random)
	}
	return trial{
		eta:      replay.Range{Likely: *answer.LikelySeconds, Worst: *answer.WorstSeconds},
		oracle:   replay.RangeOf(finishes),
		finishes: finishes,
	}
}
