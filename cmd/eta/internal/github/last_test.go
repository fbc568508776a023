package github

import "testing"

func TestTheLastOfSeveralRuns(t *testing.T) {
	uniform := func(longest float64) []float64 {
		curve := make([]float64, 99)
		for i := range curve {
			curve[i] = longest * float64(i+1) / 100
		}
		return curve
	}
	// The larger of two uniform times has its median at the square root of a half.
	if got := curveOfMaximum([][]float64{uniform(100), uniform(100)})[49]; got != 71 {
		t.Errorf("two equal runs have even odds at %v, want 71", got)
	}
	if got := curveOfMaximum([][]float64{uniform(1), uniform(100), uniform(2)})[89]; got != 90 {
		t.Errorf("short runs moved a long one's 9 in 10 to %v, want 90", got)
	}
}
