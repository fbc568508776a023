package model

import (
	"github.com/eta/eta/core/internal/portable"
	"github.com/eta/eta/hostabi"
)

// Left is the time that a run has left, at the median and at the 80th percentile.
type Left struct{ Likely, High float64 }

const highShare = 0.8

// Progress is how far a run has come: the seconds that it has worked, and its todos.
type Progress struct {
	Worked      float64
	Done, Total int
}

// Todos differ in size, so each counts as todoWorth of an even step, and all together as at most
// mostTodoSteps. Chosen: no trace has todo lists.
const todoWorth, mostTodoSteps = 0.75, 8.0

// TimeLeft forecasts one run in progress. It reports false when there is nothing to go on.
func TimeLeft(runs []hostabi.Run, progress Progress) (Left, bool) {
	lane := newPace(runs)
	// The first todo is often a token one, so it says nothing of the pace.
	if lane == nil && progress.Done >= 2 && progress.Worked > 0 {
		lane = paceOfLength(progress.Worked * float64(progress.Total) / float64(progress.Done))
	}
	if lane == nil {
		return Left{}, false
	}
	cases := make([]weighted, portable.Paths)
	var total float64
	for i, run := range survivors(lane.bands(), progress.Worked, portable.Paths) {
		cases[i] = weighted{run, progress.likelihood(run.Seconds)}
		total += cases[i].weight
	}
	sortByLength(cases)
	return Left{lengthWithin(cases, total*0.5), lengthWithin(cases, total*highShare)}, true
}

// likelihood is how well some time left fits the todos: as if each were done at a random moment of the run.
func (p Progress) likelihood(left float64) float64 {
	if p.Done == 0 || p.Worked == 0 {
		return 1
	}
	through := min(max(p.Worked/(p.Worked+left), 1e-6), 1-1e-6)
	worth := min(todoWorth, mostTodoSteps/float64(p.Total))
	return portable.Exp(float64(worth * (float64(float64(p.Done-1)*portable.Log(through)) + float64(float64(p.Total-p.Done)*portable.Log(1-through)))))
}

// Calibrate corrects a model's guess at the time left by how its guesses at whole runs turned out. The
// factor is zero while there are too few of those.
func Calibrate(guess Left, whole float64, runs []hostabi.Run) (left Left, factor float64) {
	taught := guessed(runs)
	if len(taught) < fewGuesses {
		return guess, 0
	}
	corrected := paceOfGuess(whole, taught)
	factor = corrected.quantile(0.5) / whole
	return Left{guess.Likely * factor, max(guess.High*factor, guess.Likely*corrected.quantile(highShare)/whole)}, factor
}
