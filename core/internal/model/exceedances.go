package model

import "math"

// Exceedances is a backtest of the model's 90th percentile: of a lane's latest Runs, Count lasted longer
// than the 90th percentile that was predicted for them.
type Exceedances struct{ Runs, Count int }

// exceedanceRuns is how far back the test goes. Chosen: far enough to tell 1 in 10 from 1 in 4.
const exceedanceRuns = 50

func countExceedances(fitted *weights, trials []trial, kinds []int) Exceedances {
	exceedances := Exceedances{Runs: min(len(trials), exceedanceRuns)}
	for i := range exceedances.Runs {
		if fitted.dot(&trials[i].shorter, kinds) > 0.9 {
			exceedances.Count++
		}
	}
	return exceedances
}

// TooMany reports whether there are more than chance explains: at least twice the expected tenth, and more
// than 2.5 binomial standard deviations above it. Chosen.
func (e Exceedances) TooMany() bool {
	const fewestRuns = 10
	expected := float64(e.Runs) / 10
	deviation := math.Sqrt(0.9 * expected)
	excess := float64(e.Count) - expected
	return e.Runs >= fewestRuns && excess >= expected && excess > 2.5*deviation
}
