package core_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func benchmarkRuns() hostabi.Runs {
	return runsOf("work", randomLengths(rand.New(rand.NewPCG(4, 4)), 2000, 10, 0.4, 0.1)...)
}

func benchmarkQuestion(b *testing.B, name string, runs hostabi.Runs, args core.EstimateArgs) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			estimate(b, runs, args)
		}
	})
}

func BenchmarkEstimate(b *testing.B) {
	runs := benchmarkRuns()
	for _, size := range [][2]int{{1, 1}, {24, 4}, {1_000_000, 4}, {10_000, 10_000}, {1_000_000, 10_000}} {
		name := fmt.Sprintf("%d_items_%d_lanes", size[0], size[1])
		benchmarkQuestion(b, name, runs, core.EstimateArgs{RemainingItems: &size[0], Lanes: &size[1]})
	}
	capped := core.EstimateArgs{RemainingItems: new(1_000_000_000), Lanes: new(100_000), DailyRunCap: new(5_000_000)}
	benchmarkQuestion(b, "a_billion_with_a_cap", runs, capped)
}

// BenchmarkBaselineOfJS asks what js/bench.mjs asks, over the same runs.
func BenchmarkBaselineOfJS(b *testing.B) {
	const now = hostabi.Instant(1_799_150_400)
	world := &core.World{Now: new(now), Runs: make(hostabi.Runs, 2000)}
	for i := range world.Runs {
		start := now - hostabi.Instant(600*(i+1))
		world.Runs[i] = hostabi.Run{Lane: "render", StartedAt: start, DurationSeconds: float64(200 + i*7919%300), Success: i%10 > 0}
	}
	for b.Loop() {
		estimateIn(b, core.Context{World: world}, core.EstimateArgs{Lane: "render", RemainingItems: new(24)})
	}
}

// BenchmarkNamed lists items of which 200 have run before.
func BenchmarkNamed(b *testing.B) {
	name := func(i int) string { return fmt.Sprint("item", i) }
	runs := benchmarkRuns()
	for i := range runs {
		runs[i].Item = name(i % 200)
	}
	list := func(count, dependencies int) core.EstimateArgs {
		items := make([]core.Item, count)
		for i := range items {
			items[i].Item = name(i)
			for back := 1; back <= dependencies && 7*back <= i; back++ {
				items[i].After = append(items[i].After, name(i-7*back))
			}
		}
		return core.EstimateArgs{Items: items, Lanes: new(4)}
	}
	for _, size := range [][2]int{{200, 0}, {1000, 0}, {10_000, 0}, {100_000, 0}, {10_000, 1}, {100_000, 1}, {10_000, 10}} {
		benchmarkQuestion(b, fmt.Sprintf("%d_items_%d_after_each", size[0], size[1]), runs, list(size[0], size[1]))
	}
}

func BenchmarkBoard(b *testing.B) {
	for _, tasks := range []int{20, 200, 2000} {
		board := newBoard().steady("a", 600).steady("b", 900)
		board.Dispatch = &hostabi.Dispatch{MaxInProgress: 8, MaxInProgressPerProfile: 5}
		for i := range tasks {
			board.task(fmt.Sprint("t", i), []string{"a", "b"}[i%2], "todo", fmt.Sprint("t", i-10))
		}
		b.Run(fmt.Sprint(tasks, "_tasks"), func(b *testing.B) {
			for b.Loop() {
				board.whole(b)
			}
		})
	}
}
