package core_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// randomLengths invents log-normal lengths around a median; the negative ones are failures.
func randomLengths(random *rand.Rand, count int, median, sigma, failing float64) []float64 {
	lengths := make([]float64, count)
	for i := range lengths {
		lengths[i] = median * math.Exp(sigma*random.NormFloat64())
		// The last run succeeds, so that no streak refuses the question.
		if random.Float64() < failing && i < count-1 {
			lengths[i] = -lengths[i]
		}
	}
	return lengths
}

func randomQuestion(random *rand.Rand) (hostabi.Runs, core.EstimateArgs) {
	runs := runsOf("work", randomLengths(random, 1+random.IntN(80), 20+100*random.Float64(), random.Float64(), 0.3*random.Float64())...)
	args := core.EstimateArgs{RemainingItems: new(1 + random.IntN(30)), Lanes: new(1 + random.IntN(6)), QueueAhead: new(random.IntN(3))}
	for range random.IntN(min(*args.Lanes, *args.RemainingItems) + 1) {
		args.RunningMinutes = append(args.RunningMinutes, 4*random.Float64())
	}
	return runs, args
}

func TestSimulationProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		runs, args := randomQuestion(random)
		answer := estimate(t, runs, args)
		q := answer.QuantileSeconds
		if !slices.IsSorted([]float64{0, q.P10, q.P50, q.P80, q.P90, q.P95}) || q.P50 != *answer.LikelySeconds ||
			q.P90 != *answer.WorstSeconds {
			t.Fatalf("quantiles out of order: %+v", *q)
		}

		random.Shuffle(len(runs), reflect.Swapper(runs))
		if shuffled := estimate(t, runs, args); !reflect.DeepEqual(shuffled, answer) {
			t.Fatalf("the order of runs changed the answer:\n%q\n%q", answer.Lines(), shuffled.Lines())
		}

		later := args
		later.Lane, later.RunningMinutes = "work", nil
		for _, minutes := range args.RunningMinutes {
			later.RunningMinutes = append(later.RunningMinutes, minutes+1.0/60)
		}
		again := estimateIn(t, worldAt(noon.Add(time.Second), "UTC", runs), later)
		if moved := math.Abs(*again.LikelySeconds - q.P50); moved > 2+0.03*q.P50 {
			t.Errorf("a second later the likely time went from %v to %v", q.P50, *again.LikelySeconds)
		}
	}
}

func TestMoreItemsNeverFinishNoticeablySooner(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	// The counts straddle the points where a path stops playing every lane and every run.
	counts := []int{1, 2, 3, 8, 9, 63, 64, 65, 66, 200, 255, 256, 257, 1000, 1001, 20_000}
	for _, lanes := range []int{1, 3, 64, 65, 1000} {
		runs := runsOf("work", randomLengths(random, 3+random.IntN(60), 30, 0.6*random.Float64(), 0.2)...)
		var before core.Quantiles
		for _, items := range counts {
			q := *estimate(t, runs, core.EstimateArgs{RemainingItems: &items, Lanes: &lanes}).QuantileSeconds
			if q.P50 < 0.97*before.P50 || q.P90 < 0.97*before.P90 {
				t.Errorf("%d items on %d lanes: %+v after %+v", items, lanes, q, before)
			}
			before = q
		}
	}
}

func TestSimulationUsesEveryArgument(t *testing.T) {
	runs := runsOf("work", randomLengths(rand.New(rand.NewPCG(3, 3)), 200, 600, 0.02, 0)...)
	for _, c := range []struct {
		name      string
		args      core.EstimateArgs
		low, high float64
		risk      string
	}{
		{"a steady lane", core.EstimateArgs{RemainingItems: new(4)}, 2350, 2500, "slow_runs"},
		{"lanes", core.EstimateArgs{RemainingItems: new(8), Lanes: new(4)}, 1200, 1300, "slow_runs"},
		{
			"very many lanes", core.EstimateArgs{RemainingItems: new(30_000), Lanes: new(10_000), RetryFailures: new(false)},
			1800, 2700, "slow_runs",
		},
		{"a queue", core.EstimateArgs{RemainingItems: new(1), QueueAhead: new(9)}, 5900, 6200, "queue_ahead"},
		{"running work", core.EstimateArgs{RunningMinutes: []float64{4}}, 340, 380, "slow_runs"},
		{"an overdue run", core.EstimateArgs{RunningMinutes: []float64{60}}, 300, 7200, "run_overdue"},
		{"a success rate", core.EstimateArgs{RemainingItems: new(20), SuccessRate: new(0.5)}, 22_000, 26_000, "failures"},
		{"a known length", core.EstimateArgs{RemainingItems: new(1), AvgRunMinutes: new(1.0), Method: "simulation"}, 58, 62, "slow_runs"},
		{"a daily cap", core.EstimateArgs{RemainingItems: new(5), DailyRunCap: new(3), ResetHour: new(18)}, 22_700, 22_900, "daily_cap"},
		{"a review", core.EstimateArgs{RemainingItems: new(1), ReviewMinutes: new(10.0)}, 1170, 1260, "slow_runs"},
		{"a guess with none before it", core.EstimateArgs{RemainingItems: new(1), GuessMinutes: new(100.0)}, 5500, 6500, "few_runs"},
	} {
		answer := estimate(t, runs, c.args)
		if answer.Method != "simulation" || *answer.LikelySeconds < c.low || *answer.LikelySeconds > c.high || *answer.RiskCode != c.risk {
			t.Errorf("%s: %v s, %q", c.name, *answer.LikelySeconds, answer.Lines())
		}
	}
}

func TestSimulationSaysWhenThePastIsAPoorGuide(t *testing.T) {
	runs := runsOf("work", append(slices.Repeat([]float64{60, 66}, 20), slices.Repeat([]float64{600, 640}, 4)...)...)
	answer := estimateIn(t, worldAt(noon.AddDate(0, 1, 0), "UTC", runs), core.EstimateArgs{Lane: "work", RemainingItems: new(1)})
	if !slices.Contains(answer.NoteCodes, "pace_changed") || !slices.Contains(answer.NoteCodes, "old_history") ||
		*answer.LikelySeconds < 500 {
		t.Errorf("got %q", answer.Lines())
	}
}

func TestIdleGapsCountInABatchUnderWay(t *testing.T) {
	var runs hostabi.Runs
	for i := range 30 {
		runs = append(runs, hostabi.Run{
			Lane:            "work",
			StartedAt:       hostabi.InstantOf(noon) - hostabi.Instant(90*(i+1)),
			DurationSeconds: 60,
			Success:         true,
		})
	}
	args := core.EstimateArgs{RemainingItems: new(11), RunningMinutes: []float64{0}, RetryFailures: new(false)}
	if likely := *estimate(t, runs, args).LikelySeconds; likely < 940 || likely > 1000 {
		t.Errorf("one run, then ten with 30 s before each, took %v s", likely)
	}
}

func TestGuessesAreCorrected(t *testing.T) {
	runs := runsOf("work", 100, 90, 110, 100, 105, 95, -5, 100)
	for i := range runs {
		runs[i].GuessSeconds = 600
	}
	for method, want := range map[string]float64{"formula": 300, "auto": 100} {
		likely := *estimate(t, runs, core.EstimateArgs{
			RemainingItems: new(1),
			GuessMinutes:   new(10.0),
			Method:         method,
			RetryFailures:  new(false),
		}).LikelySeconds
		if math.Abs(likely-want) > 5 {
			t.Errorf("%s: got %v, want %v", method, likely, want)
		}
	}
}

func TestDeadlines(t *testing.T) {
	runs := runsOf("work", 3600, 3500, 3700, 3600, 3650, 3550)
	ask := func(deadline string) (core.Answer, error) {
		args := core.EstimateArgs{Lane: "work", RemainingItems: new(2), Deadline: deadline}
		return core.Estimate(nil, core.Request[core.EstimateArgs]{Args: args, Context: worldAt(noon, "Europe/Berlin", runs)})
	}
	// It is Tuesday, 13:00 in Berlin.
	for typed, want := range map[string]string{
		"17:00": "05T17:00", "5 PM": "05T17:00", "5.30pm": "05T17:30", "9am": "06T09:00", "noon": "06T12:00", "midnight": "06T00:00",
		"Tomorrow 9am": "06T09:00", "9:15 tomorrow": "06T09:15", "tomorrow at 9 a.m.": "06T09:00", "today": "05T23:59",
		"today 9am": "05T09:00",
		"fri 17:00": "08T17:00", "Tuesday 9am": "12T09:00", "2h": "05T15:00", "in 1 hour 30 min": "05T14:30", "2027-01-09": "09T23:59",
		"2027-01-09 8:00": "09T08:00", "2027-01-09T08:00": "09T08:00", "2027-01-09T08:00:00Z": "09T09:00", "1799154000": "05T14:00",
	} {
		if answer, err := ask(typed); err != nil || !strings.HasPrefix(*answer.DeadlineAt, "2027-01-"+want) {
			t.Errorf("%q: got %q, %v", typed, answer.Answer, err)
		}
	}
	for _, ambiguous := range []string{"5", "01/02/2027", "soon", "25:00", "tomorrow 9"} {
		if _, err := ask(ambiguous); err == nil || !strings.Contains(err.Error(), "deadline") {
			t.Errorf("%q: got %v", ambiguous, err)
		}
	}
	var chances []float64
	for _, deadline := range []string{"today 9am", "30m", "2h10m", "3 days"} {
		answer, _ := ask(deadline)
		chances = append(chances, *answer.ChanceByDeadline)
	}
	if chances[0] != 0 || chances[1] > 0.05 || math.Abs(chances[2]-0.85) > 0.1 || chances[3] < 0.99 || chances[3] == 1 {
		t.Errorf("got %v", chances)
	}
}

func TestALaneThatHasRecoveredSaysSo(t *testing.T) {
	runs := runsOf("work", slices.Repeat([]float64{60, 66}, 60)...)
	for i := range 90 {
		runs[i].Success = false
	}
	answer := estimateIn(t, worldAt(noon, "UTC", runs), core.EstimateArgs{Lane: "work", RemainingItems: new(1)})
	if !slices.Contains(answer.NoteCodes, "rate_changed") {
		t.Errorf("got %q", answer.Lines())
	}
}
