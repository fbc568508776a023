package model

import "github.com/eta/eta/hostabi"

// Left is the time that a run has left, at the median and at the 80th percentile.
type Left struct{ Likely, High float64 }

// highShare is the quantile that Left.High stands for.
const highShare = 0.8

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
