package model

import (
	"cmp"
	"slices"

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
	prediction := Fit(History{Runs: runs}).Predict(Evidence{})
	// The first todo is often a token one, so it says nothing of the pace.
	if prediction == nil && progress.Done >= 2 && progress.Worked > 0 {
		length := progress.Worked * float64(progress.Total) / float64(progress.Done)
		prediction = Fit(History{Length: length}).Predict(Evidence{})
	}
	if prediction == nil {
		return Left{}, false
	}
	cases := prediction.Remaining(progress.Worked, portable.Paths)
	slices.SortFunc(cases, func(a, b Attempt) int { return cmp.Compare(a.Seconds, b.Seconds) })
	passed := make([]float64, len(cases))
	var total float64
	for i, run := range cases {
		total += progress.likelihood(run.Seconds)
		passed[i] = total
	}
	within := func(share float64) float64 {
		at, _ := slices.BinarySearch(passed, total*share)
		return cases[at].Seconds
	}
	return Left{within(0.5), within(highShare)}, true
}

// likelihood is how well some time left fits the todos: as if each were done at a random moment of the run.
func (p Progress) likelihood(left float64) float64 {
	if p.Done == 0 || p.Worked == 0 {
		return 1
	}
	through := min(max(p.Worked/(p.Worked+left), 1e-6), 1-1e-6)
	worth := min(todoWorth, mostTodoSteps/float64(p.Total))
	done := float64(float64(p.Done-1) * portable.Log(through))
	open := float64(float64(p.Total-p.Done) * portable.Log(1-through))
	return portable.Exp(float64(worth * (done + open)))
}

// fewGuesses is how many earlier guesses it takes to correct a model's. Chosen.
const fewGuesses = 5

// Calibrate corrects a model's guess at the time left by how its guesses at whole runs turned out. The
// factor is zero while there are too few of those.
func Calibrate(guess Left, whole float64, runs []hostabi.Run) (left Left, factor float64) {
	corrected := Fit(History{Runs: runs}).predictGuessed(Evidence{GuessSeconds: whole})
	if corrected.Guesses() < fewGuesses {
		return guess, 0
	}
	factor = corrected.Quantile(0.5) / whole
	high := max(guess.High*factor, guess.Likely*corrected.Quantile(highShare)/whole)
	return Left{guess.Likely * factor, high}, factor
}
