package core_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func backtest(t *testing.T, runs hostabi.Runs, args core.BacktestArgs) core.BacktestReply {
	t.Helper()
	reply, err := core.Backtest(nil, core.Request[core.BacktestArgs]{Args: args, Context: worldAt(noon, "UTC", runs)})
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestOddsHoldOnIndependentRuns(t *testing.T) {
	runs := runsOf("work", randomLengths(rand.New(rand.NewPCG(5, 5)), 800, 300, 0.5, 0.1)...)
	asked := 0
	score := backtest(t, runs, core.BacktestArgs{Progress: func(int, int) { asked++ }}).All
	if asked != 799 || score.Questions < 780 {
		t.Errorf("asked %d and scored %d", asked, score.Questions)
	}
	for _, point := range score.Calibration {
		if math.Abs(point.Held-point.Promised) > 0.07 {
			t.Errorf("%+v", point)
		}
	}
}

func TestBacktestSeesNoFuture(t *testing.T) {
	// Each run is three times the last, so only a forecast that had seen it could be as long.
	score := backtest(t, runsOf("work", 1, 3, 9, 27, 81, 243, 729), core.BacktestArgs{RetryFailures: new(false)}).All
	if score.Questions != 6 || score.Simulation.DoneByLikely != 0 || score.Formula.DoneByWorst > 0.9 {
		t.Errorf("got %+v, %+v", score.Simulation, score.Formula)
	}
	// These all overlap: none had ended when the next began.
	overlapping := runsOf("work", 10, 10, 10)
	for i := range overlapping {
		overlapping[i].DurationSeconds = 100
	}
	if reply := backtest(t, overlapping, core.BacktestArgs{}); !slices.Contains(reply.NoteCodes, "nothing_to_replay") {
		t.Errorf("got %+v", reply)
	}
}
