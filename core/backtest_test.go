package core_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/invented"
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

func TestBacktestNamesOnlyWhatTheHistoryCanJudge(t *testing.T) {
	// A benchmark: every third task fails, and none is run again.
	runs := runsOf("work", slices.Repeat([]float64{60}, 30)...)
	for i := range runs {
		runs[i].Item = fmt.Sprint("task-", i)
		runs[i].Success = i%3 != 1
	}
	if reply := backtest(t, runs, core.BacktestArgs{RetryFailures: new(false)}); reply.NamedQuestions != 29 {
		t.Errorf("with no retries, %d of %d questions were named", reply.NamedQuestions, reply.All.Questions)
	}
	if reply := backtest(t, runs, core.BacktestArgs{}); reply.NamedQuestions != 0 || reply.All.Questions != 29 {
		t.Errorf("with retries, %d of %d questions were named", reply.NamedQuestions, reply.All.Questions)
	}
}

func TestBacktestOfInstantRunsBesideAnotherLane(t *testing.T) {
	runs := append(runsOf("slow", 60, 60, 60), runsOf("work", 0, 0, 0)...)
	for i := range runs {
		runs[i].Item = "build"
	}
	if reply := backtest(t, runs, core.BacktestArgs{Lane: "work", RetryFailures: new(false)}); len(reply.Lanes) != 1 {
		t.Errorf("got %+v", reply)
	}
}

func BenchmarkBacktest(b *testing.B) {
	for _, recipe := range invented.Recipes() {
		if recipe.Name != "ordinary" && recipe.Name != "named items" {
			continue
		}
		random := rand.New(rand.NewPCG(1, 1))
		var runs hostabi.Runs
		for i := range 4 {
			lane := recipe.NewLane(fmt.Sprint("lane-", i), random)
			runs = append(runs, lane.Runs(1000, random)...)
		}
		request := core.Request[core.BacktestArgs]{
			Args:    core.BacktestArgs{Items: new(8), Questions: new(100)},
			Context: worldAt(noon, "UTC", runs),
		}
		b.Run(recipe.Name, func(b *testing.B) {
			for b.Loop() {
				if _, err := core.Backtest(nil, request); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
