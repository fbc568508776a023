package core_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func historyOf(t testing.TB, context core.Context, args core.HistoryArgs) core.HistoryReply {
	t.Helper()
	reply, err := core.History(nil, core.Request[core.HistoryArgs]{Args: args, Context: context})
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestHistoryStatesWhatAnEstimateGoesBy(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 40 {
		runs := runsOf("work", randomLengths(random, 1+random.IntN(1<<random.IntN(11)), 600, random.Float64(), 0.4*random.Float64())...)
		numbers := estimate(t, runs, core.EstimateArgs{RemainingItems: new(3)}).KeyNumbers
		usual := historyOf(t, worldAt(noon, "UTC", runs), core.HistoryArgs{}).Lanes["work"].Forecast
		if usual.RunsUsed != *numbers.RunsUsed || math.Abs(usual.SuccessRate-*numbers.SuccessRate) > 0.001 ||
			math.Abs(*usual.TypicalRunSeconds/60-*numbers.TypicalRunMinutes) > 0.06 ||
			math.Abs(*usual.SlowRunSeconds/60-*numbers.SlowRunMinutes) > 0.06 {
			t.Errorf("%d runs: history has %v s, %v s and %v; the estimate has %v min, %v min and %v", len(runs), *usual.TypicalRunSeconds,
				*usual.SlowRunSeconds, usual.SuccessRate, *numbers.TypicalRunMinutes, *numbers.SlowRunMinutes, *numbers.SuccessRate)
		}
	}
}

func TestARecoveredLaneShowsTheRateThatItsEstimateExpects(t *testing.T) {
	runs := runsOf("work", slices.Concat(slices.Repeat([]float64{-600}, 160), slices.Repeat([]float64{600, 620, 590}, 13))...)
	answer := estimate(t, runs, core.EstimateArgs{RemainingItems: new(1)})
	rate := historyOf(t, worldAt(noon, "UTC", runs), core.HistoryArgs{}).Lanes["work"].Forecast.SuccessRate
	if text := strings.Join(answer.Lines(), "\n"); rate < 0.5 || !strings.Contains(text, core.FormatPercent(rate)+" expected to succeed") {
		t.Errorf("history has %v beside:\n%s", rate, text)
	}
}

// dailyRuns invents a run of each item at 02:00 UTC on each of the days before noon's.
func dailyRuns(days int, items []string, run func(daysAgo int, item string) (seconds float64, success bool)) (runs hostabi.Runs) {
	for ago := days; ago > 0; ago-- {
		for _, item := range items {
			seconds, success := run(ago, item)
			start := hostabi.InstantOf(noon.AddDate(0, 0, -ago).Add(-10 * time.Hour))
			runs = append(runs, hostabi.Run{Lane: "ci", Item: item, StartedAt: start, DurationSeconds: seconds, Success: success})
		}
	}
	return runs
}

func TestOneQuickFailureTodayLeavesTheLaneItsLength(t *testing.T) {
	runs := dailyRuns(19, []string{""}, func(int, string) (float64, bool) { return 360, true })
	runs = append(runs, hostabi.Run{Lane: "ci", StartedAt: hostabi.InstantOf(noon.Add(-time.Hour)), DurationSeconds: 5})
	stats := historyOf(t, worldAt(noon, "UTC", runs), core.HistoryArgs{}).Lanes["ci"]
	if want := "20 runs (1 in 24 h), 95% succeed, typical run 6 min, last 1 run failed"; stats.Summary() != want {
		t.Errorf("got %q, want %q", stats.Summary(), want)
	}
	if *stats.Forecast.SlowRunSeconds != 360 || *stats.MedianRunSeconds != 5 || *stats.SuccessRate != 0 || stats.Trend != nil {
		t.Errorf("got %+v and %+v", stats, *stats.Forecast)
	}
}

func TestALaneWithNoLengthHasOnlyARate(t *testing.T) {
	runs := dailyRuns(10, []string{""}, func(ago int, _ string) (float64, bool) { return 0, ago%2 == 1 })
	stats := historyOf(t, worldAt(noon, "UTC", runs), core.HistoryArgs{Lane: "ci"}).Lanes["ci"]
	if stats.Forecast.SuccessRate != 0.5 || stats.Forecast.TypicalRunSeconds != nil || stats.Trend.Length.Verdict != "too_few_days" {
		t.Errorf("got %+v and %+v", *stats.Forecast, *stats.Trend)
	}
}

func TestChatTellsALanesTrendInTheUsersZone(t *testing.T) {
	runs := dailyRuns(35, []string{"build", "test", "upload"}, func(ago int, item string) (float64, bool) {
		if item == "test" && ago <= 14 {
			return 36 * 60, true
		}
		return 21 * 60, item != "upload" || ago > 7
	})
	ask := func(zone string) []string {
		request := core.Request[core.CommandArgs]{Args: core.CommandArgs{Text: "history ci"}, Context: worldAt(noon, zone, runs)}
		reply, err := core.Command(nil, request)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(reply.Text, "\n")
	}
	want := []string{
		"Slower since about Dec 22, 2026: a run averages 27 min, up from 21 min in the 3 weeks before.",
		"1 of 3 items takes longer.",
		"- test: 36 min, up from 21 min; adds 6 min to the average",
		"Less reliable since about Dec 29, 2026: 67% succeed, down from 100% in the 4 weeks before.",
		"- upload: 0% succeed, down from 100%; 7 more failures",
		"By week:",
		"- Nov 30, 2026: 18 runs, 100% OK, average 21 min",
	}
	if got := ask("UTC"); !slices.Equal(got[1:1+len(want)], want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if got := ask("America/New_York")[1]; !strings.HasPrefix(got, "Slower since about Dec 21, 2026:") {
		t.Errorf("in New York: %s", got)
	}
}

func BenchmarkHistoryOfALane(b *testing.B) {
	context := worldAt(noon, "UTC", benchmarkRuns())
	for b.Loop() {
		historyOf(b, context, core.HistoryArgs{})
	}
}
