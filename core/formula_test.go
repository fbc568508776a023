package core_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

var noon = time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)

// runsOf makes invented runs that follow one another and end at noon. A negative length is a failure.
func runsOf(lane string, seconds ...float64) hostabi.Runs {
	runs := make(hostabi.Runs, len(seconds))
	at := hostabi.InstantOf(noon)
	for i, length := range slices.Backward(seconds) {
		at -= hostabi.Instant(math.Abs(length))
		runs[i] = hostabi.Run{Lane: lane, StartedAt: at, DurationSeconds: math.Abs(length), Success: length > 0}
	}
	return runs
}

func worldAt(now time.Time, zone string, runs hostabi.Runs) core.Context {
	return core.Context{World: &core.World{Now: new(hostabi.InstantOf(now)), Timezone: zone, Runs: runs}}
}

func estimateIn(t testing.TB, context core.Context, args core.EstimateArgs) core.Answer {
	t.Helper()
	answer, err := core.Estimate(nil, core.Request[core.EstimateArgs]{Args: args, Context: context})
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func estimate(t testing.TB, runs hostabi.Runs, args core.EstimateArgs) core.Answer {
	t.Helper()
	if args.Lane == "" {
		args.Lane = "work"
	}
	return estimateIn(t, worldAt(noon, "UTC", runs), args)
}

func TestFormulaRanges(t *testing.T) {
	steady := runsOf("work", 600, 600, 600, 600, 600)
	for _, c := range []struct {
		name          string
		runs          hostabi.Runs
		args          core.EstimateArgs
		likely, worst float64
		risk          string
	}{
		{"retries go in the worst case", steady, core.EstimateArgs{RemainingItems: new(6), Lanes: new(2)}, 1800, 2400, "slow_runs"},
		{
			"without retries the range is five minutes", steady,
			core.EstimateArgs{RemainingItems: new(2), RetryFailures: new(false)}, 1200, 1500, "slow_runs",
		},
		{"the queue goes first", steady, core.EstimateArgs{RemainingItems: new(1), QueueAhead: new(3)}, 2400, 3000, "queue_ahead"},
		{"a low rate is not rounded up", steady, core.EstimateArgs{RemainingItems: new(1), SuccessRate: new(0.4)}, 1500, 2400, "failures"},
		{"running work is credited", steady, core.EstimateArgs{RunningMinutes: []float64{4}}, 360, 960, "slow_runs"},
		{"an overdue run may start over", steady, core.EstimateArgs{RunningMinutes: []float64{20}}, 0, 1200, "run_overdue"},
		{
			"review counts twice at worst", steady, core.EstimateArgs{RemainingItems: new(1), ReviewMinutes: new(5.0)}, 900,
			1800, "slow_runs",
		},
		{"the rest waits for midnight", steady, core.EstimateArgs{RemainingItems: new(3), DailyRunCap: new(2)}, 43800, 44400, "daily_cap"},
		{"few runs widen it", runsOf("work", 600), core.EstimateArgs{RemainingItems: new(1)}, 600, 2400, "few_runs"},
		{"elapsed time alone", nil, core.EstimateArgs{RunningMinutes: []float64{10}}, 600, 4200, "few_runs"},
		{
			"other lanes, whatever their streak", runsOf("other", 60, 60, 60, 60, 60, 60, 60, -60, -60, -60),
			core.EstimateArgs{RemainingItems: new(1)}, 60, 360, "few_runs",
		},
	} {
		c.args.Method = "formula"
		answer := estimate(t, c.runs, c.args)
		if answer.Status != "ok" {
			t.Errorf("%s: %s", c.name, answer.Answer)
		} else if *answer.LikelySeconds != c.likely || *answer.WorstSeconds != c.worst || *answer.RiskCode != c.risk {
			t.Errorf("%s: got %v to %v, %s", c.name, *answer.LikelySeconds, *answer.WorstSeconds, *answer.RiskCode)
		}
	}
}

func TestRunsOfNoLengthAreNamed(t *testing.T) {
	instant := hostabi.Runs{{Lane: "work", StartedAt: hostabi.InstantOf(noon), Success: true}}
	for want, runs := range map[string]hostabi.Runs{
		"one finished run longer than 0 s": instant,
		"latest runs lasted 0 s":           append(runsOf("other", 120), instant...),
	} {
		if answer := estimate(t, runs, core.EstimateArgs{RemainingItems: new(3)}); !strings.Contains(answer.Answer, want) {
			t.Errorf("got %q, want %q in it", answer.Answer, want)
		}
	}
}

func TestFailuresRefuseOnlyWorkThatIsRetried(t *testing.T) {
	runs := runsOf("work", 60, 60, -60, -60, -60)
	refused := estimate(t, runs, core.EstimateArgs{RemainingItems: new(1)})
	if refused.Status != "unbounded" || !strings.Contains(strings.Join(refused.Notes, " "), "turn retries off") {
		t.Errorf("got %q", refused.Lines())
	}
	if answer := estimate(t, runs, core.EstimateArgs{RemainingItems: new(1), RetryFailures: new(false)}); answer.Status != "ok" {
		t.Errorf("got %q", answer.Lines())
	}
}

func TestResetHourAcrossClockChanges(t *testing.T) {
	for _, c := range []struct {
		zone, now string
		hour      int
		want      string
	}{
		{"America/New_York", "2027-03-13T20:00:00Z", 2, "2027-03-14T03:10:00-04:00"},
		{"America/New_York", "2027-11-06T20:00:00Z", 1, "2027-11-07T01:10:00-04:00"},
		{"Europe/Berlin", "2027-03-27T20:00:00Z", 2, "2027-03-28T03:10:00+02:00"},
		{"Europe/Berlin", "2027-10-30T20:00:00Z", 2, "2027-10-31T02:10:00+02:00"},
		{"Europe/Berlin", "2027-10-30T20:00:00Z", 9, "2027-10-31T09:10:00+01:00"},
	} {
		now, _ := time.Parse(time.RFC3339, c.now)
		args := core.EstimateArgs{RemainingItems: new(1), AvgRunMinutes: new(10.0), RunsLeftToday: new(0), ResetHour: &c.hour}
		if got := *estimateIn(t, worldAt(now, c.zone, nil), args).LikelyAt; got != c.want {
			t.Errorf("%s at %s: got %s, want %s", c.zone, c.now, got, c.want)
		}
	}
}

func TestPhrases(t *testing.T) {
	for minutes, want := range map[float64]string{
		60:    "Likely between 1:00 PM and 3:00 PM today.",
		600:   "Likely 10:00 PM today, 6:00 PM tomorrow at worst.",
		3_600: "Likely 12:00 AM Fri Jan 8, 12:00 AM Jan 13, 2027 at worst.",
		0.1:   "Likely around 12:00 PM today.",
	} {
		if got := estimate(t, nil, core.EstimateArgs{RemainingItems: new(1), AvgRunMinutes: &minutes}).Answer; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	waiting := estimate(t, nil, core.EstimateArgs{RemainingItems: new(1), AvgRunMinutes: new(30.0), WaitingOn: "you approve."})
	if want := "Clock starts when you approve. After that: 30 min to 1.5 h."; waiting.Answer != want {
		t.Errorf("got %q", waiting.Answer)
	}
	mistyped := estimate(t, runsOf("writer", 60), core.EstimateArgs{Lane: "writr", RemainingItems: new(1), Method: "formula"})
	if !strings.HasPrefix(mistyped.Answer, `Lane "writr" has no runs. Did you mean "writer"? Rough guess:`) {
		t.Errorf("got %q", mistyped.Answer)
	}
}
