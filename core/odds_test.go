package core_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eta/eta/core"
)

func TestALaneWhoseOddsDoNotHoldSaysSo(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	growing := make([]float64, 60)
	for i := range growing {
		growing[i] = 10 * math.Pow(1.06, float64(i)) * math.Exp(0.03*random.NormFloat64())
	}
	one := core.EstimateArgs{RemainingItems: new(1)}
	if answer := estimate(t, runsOf("work", growing...), one); !slices.Contains(answer.NoteCodes, "odds_not_holding") {
		t.Errorf("runs that keep growing: %q", answer.Lines())
	}
	alarms := 0
	for range 40 {
		answer := estimate(t, runsOf("work", randomLengths(random, 100, 60, 0.5, 0.1)...), one)
		if slices.Contains(answer.NoteCodes, "odds_not_holding") {
			alarms++
		}
	}
	if alarms > 1 {
		t.Errorf("%d of 40 lanes of independent runs were said not to hold", alarms)
	}
}

func TestRunsStillGoingShowThatTheFinishedOnesFlatter(t *testing.T) {
	running := slices.Repeat([]float64{10}, 8)
	args := core.EstimateArgs{RemainingItems: new(88), RunningMinutes: running, RetryFailures: new(false)}
	// Ten more waves of runs that last at least ten minutes, though two ended in seconds.
	if likely := *estimate(t, runsOf("work", 5, 6), args).LikelySeconds; likely < 4000 {
		t.Errorf("got %v s", likely)
	}

	args = core.EstimateArgs{RemainingItems: new(801), Lanes: new(8), RunningMinutes: []float64{10}, RetryFailures: new(false)}
	steady := runsOf("work", slices.Repeat([]float64{59, 61}, 100)...)
	wantAbout(t, "beside one stuck run", estimate(t, steady, args).LikelySeconds, 100*60)
}

func TestACycleIsFollowedWithoutNames(t *testing.T) {
	suite := []float64{20, 300, 45, 8, 900, 120, 15}
	for next, want := range suite {
		runs := runsOf("work", append(slices.Repeat(suite, 12), suite[:next]...)...)
		wantAbout(t, "the next in the suite", estimate(t, runs, core.EstimateArgs{RemainingItems: new(1)}).LikelySeconds, want)
	}
}

func TestALongBatchFromAShortPastDoesNotRunAway(t *testing.T) {
	args := core.EstimateArgs{RemainingItems: new(200), RetryFailures: new(false)}
	if likely := *estimate(t, runsOf("work", 100, 140), args).LikelySeconds; likely < 20_000 || likely > 45_000 {
		t.Errorf("200 runs of about 120 s took %v s", likely)
	}
}

func TestAKnownLengthIsNoWildGuess(t *testing.T) {
	args := core.EstimateArgs{RemainingItems: new(3), AvgRunMinutes: new(5.0), Method: "simulation"}
	answer := estimate(t, nil, args)
	wantAbout(t, "three runs of five minutes", answer.LikelySeconds, 900)
	if *answer.WorstSeconds > 1500 {
		t.Errorf("worst is %v s", *answer.WorstSeconds)
	}
}
