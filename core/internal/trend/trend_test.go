package trend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/eta/eta/hostabi"
)

const minute = 60

// lane invents runs, day by day from Monday 4 January 2027.
type lane struct {
	days, perDay int
	// spread and daySpread are the deviations of log length among runs and among days.
	spread, daySpread float64
	// badDays is the share of days on which most runs fail and the rest take three times as long.
	badDays float64
	// run gives a run's item, median length and chance of success.
	run func(day int, random *rand.Rand) (item string, seconds, rate float64)
}

func dateOfDay(day int) time.Time { return time.Date(2027, 1, 4+day, 0, 0, 0, 0, time.UTC) }

func (l lane) invent(seed uint64) (runs []hostabi.Run) {
	random := rand.New(rand.NewPCG(seed, 1))
	for day := range l.days {
		pace := math.Exp(l.daySpread * random.NormFloat64())
		bad := random.Float64() < l.badDays
		for i := range l.perDay {
			item, seconds, rate := l.run(day, random)
			if bad {
				seconds, rate = 3*seconds, 0.2
			}
			runs = append(runs, hostabi.Run{
				Item: item, StartedAt: hostabi.InstantOf(dateOfDay(day).Add(9*time.Hour + time.Duration(i)*time.Second)),
				DurationSeconds: seconds * pace * math.Exp(l.spread*random.NormFloat64()), Success: random.Float64() < rate,
			})
		}
	}
	return runs
}

func (l lane) trend(seed uint64) Trend { return Of(l.invent(seed), time.UTC, "") }

// share is how often a trend passes a test, over some seeds.
func (l lane) share(seeds int, test func(Trend) bool) float64 {
	passed := 0
	for seed := range seeds {
		if test(l.trend(uint64(seed))) {
			passed++
		}
	}
	return float64(passed) / float64(seeds)
}

func steady(seconds, rate float64) func(int, *rand.Rand) (string, float64, float64) {
	return func(int, *rand.Rand) (string, float64, float64) { return "", seconds, rate }
}

func step[T any](day, at int, before, after T) T {
	if day < at {
		return before
	}
	return after
}

func TestSteadyLanesRaiseFewAlarms(t *testing.T) {
	const seeds = 200
	mixed := func(_ int, random *rand.Rand) (string, float64, float64) {
		item := random.IntN(8)
		return fmt.Sprint("job", item), float64(int(30) << item), 0.9
	}
	lanes := map[string]lane{
		"nightly":        {days: 84, perDay: 1, spread: 0.3, run: steady(600, 0.9)},
		"two weeks":      {days: 14, perDay: 10, spread: 0.5, run: steady(600, 0.8)},
		"half a year":    {days: 180, perDay: 2, spread: 1, run: steady(600, 0.7)},
		"rare failures":  {days: 60, perDay: 3, spread: 0.1, run: steady(600, 0.99)},
		"days differ":    {days: 60, perDay: 20, spread: 0.1, daySpread: 0.3, run: steady(600, 0.95)},
		"some bad days":  {days: 60, perDay: 20, spread: 0.2, badDays: 0.1, run: steady(600, 0.95)},
		"a changing mix": {days: 60, perDay: 6, spread: 0.3, run: mixed},
	}
	var overall float64
	for name, l := range lanes {
		alarms := l.share(seeds, func(found Trend) bool { return found.Length.Change != nil || found.Reliability.Change != nil })
		t.Logf("%s: %.1f%%", name, 100*alarms)
		if alarms > 0.05 {
			t.Errorf("%s: %.1f%% of steady lanes are said to have changed", name, 100*alarms)
		}
		overall += alarms / float64(len(lanes))
	}
	t.Logf("overall: %.1f%%", 100*overall)
	if overall > 0.02 {
		t.Errorf("%.1f%% of all steady lanes are said to have changed", 100*overall)
	}
}

func TestRealChangesAreSeen(t *testing.T) {
	slower := func(found Trend) bool { return found.Length.Change != nil && found.Length.Change.Rose }
	failing := func(found Trend) bool { return found.Reliability.Change != nil && !found.Reliability.Change.Rose }
	stepped := func(day int, _ *rand.Rand) (string, float64, float64) {
		return "", step(day, 30, 21.0, 26) * minute, 0.9
	}
	drifting := func(day int, _ *rand.Rand) (string, float64, float64) { return "", (21 + float64(day)/6) * minute, 0.9 }
	flaky := func(day int, _ *rand.Rand) (string, float64, float64) { return "", 600, step(day, 46, 0.95, 0.7) }
	for name, c := range map[string]struct {
		lane
		seen func(Trend) bool
	}{
		"21 to 26 min, 5 runs a day":  {lane{days: 60, perDay: 5, spread: 0.2, daySpread: 0.05, badDays: 0.03, run: stepped}, slower},
		"21 to 26 min, nightly":       {lane{days: 60, perDay: 1, spread: 0.12, run: stepped}, slower},
		"21 to 26 min, bit by bit":    {lane{days: 31, perDay: 10, spread: 0.1, run: drifting}, slower},
		"95% to 70% for the last two": {lane{days: 60, perDay: 10, spread: 0.2, run: flaky}, failing},
	} {
		seen := c.share(100, c.seen)
		t.Logf("%s: %.0f%%", name, 100*seen)
		if seen < 0.9 {
			t.Errorf("%s: seen in only %.0f%% of lanes", name, 100*seen)
		}
	}
}

func near(got, want float64) bool { return math.Abs(got-want) <= 0.15*math.Abs(want) }

// pipeline runs three jobs, of which test has a length, a share of the runs and a rate that may change.
func pipeline(test func(day int) (seconds, share, rate float64)) lane {
	return lane{days: 42, perDay: 30, spread: 0.05, run: func(day int, random *rand.Rand) (string, float64, float64) {
		seconds, share, rate := test(day)
		switch draw := random.Float64(); {
		case draw < share:
			return "test", seconds, rate
		case draw < (1+share)/2:
			return "lint", 1 * minute, 1
		}
		return "build", 5 * minute, 1
	}}
}

func TestOwnLengthsAreToldFromTheMix(t *testing.T) {
	for name, c := range map[string]struct {
		seconds, share       float64
		byOwn, byMix, masked bool
		cost                 float64
	}{
		"a slower item":        {seconds: 30 * minute, share: 0.3, byOwn: true, cost: 180},
		"more of a long item":  {seconds: 20 * minute, share: 0.6, byMix: true, cost: 0.3 * (1200 - 486)},
		"both":                 {seconds: 30 * minute, share: 0.6, byOwn: true, byMix: true, cost: 360 + 0.3*(1200-486)},
		"slower, but run less": {seconds: 40 * minute, share: 0.13, byOwn: true, byMix: true, masked: true, cost: 156},
	} {
		found := pipeline(func(day int) (float64, float64, float64) {
			return step(day, 21, 20*minute, c.seconds), step(day, 21, 0.3, c.share), 1
		}).trend(1)
		change := found.Length.Change
		if change == nil || !change.Rose || change.Since.Sub(dateOfDay(21)).Abs() > 48*time.Hour {
			t.Errorf("%s: got %+v", name, change)
			continue
		}
		if change.Parts.ByOwn != c.byOwn || change.Parts.ByMix != c.byMix || change.Masked() != c.masked {
			t.Errorf("%s: got %+v, masked %v", name, *change.Parts, change.Masked())
		}
		if len(change.Items) == 0 || change.Items[0].Name != "test" || !near(change.Items[0].Cost, c.cost) {
			t.Errorf("%s: blamed %+v, want test at %.0f s", name, change.Items, c.cost)
		}
	}
}

func TestAFlakyItemIsBlamedAndItsQuickFailuresAreNoSpeedUp(t *testing.T) {
	runs := pipeline(func(day int) (float64, float64, float64) { return 5 * minute, 0.3, step(day, 28, 1, 0.5) }).invent(1)
	failures := 0
	for i := range runs {
		if !runs[i].Success {
			runs[i].DurationSeconds = 5
			failures++
		}
	}
	found := Of(runs, time.UTC, Week)
	if found.Length.Change != nil {
		t.Errorf("length: got %+v", *found.Length.Change)
	}
	change := found.Reliability.Change
	if change == nil || change.Rose || len(change.Items) != 1 || change.Items[0].Name != "test" ||
		!near(change.Items[0].Cost, float64(failures)) {
		t.Errorf("got %+v, want test blamed for %d failures", change, failures)
	}
}

func TestTheLatestChangeIsTold(t *testing.T) {
	recovered := lane{days: 63, perDay: 5, spread: 0.1, run: func(day int, _ *rand.Rand) (string, float64, float64) {
		return "", step(day, 21, 600, step(day, 49, 1200.0, 600)), 1
	}}
	change := recovered.trend(1).Length.Change
	if change == nil || change.Rose || !change.Since.Equal(dateOfDay(49)) || !near(change.Before, 1200) {
		t.Errorf("got %+v, want a fall from 1,200 s on day 49", change)
	}
}

func TestLengthsThatNeverVary(t *testing.T) {
	if found := (lane{days: 30, perDay: 3, run: steady(0.1, 1)}).trend(1); !found.Length.Tested || found.Length.Change != nil {
		t.Errorf("steady: got %+v", found.Length)
	}
	doubled := lane{
		days:   8,
		perDay: 1,
		run:    func(day int, _ *rand.Rand) (string, float64, float64) { return "", step(day, 4, 60.0, 120), 1 },
	}
	if change := doubled.trend(1).Length.Change; change == nil || change.Before != 60 || change.After != 120 {
		t.Errorf("doubled: got %+v", change)
	}
	if found := (lane{days: 30, perDay: 3, run: steady(0, 0)}).trend(1); found.Length.Tested || found.Reliability.Change != nil {
		t.Errorf("all failed: got %+v", found)
	}
}

func TestPeriodsFollowTheZoneAndTheSpan(t *testing.T) {
	year := lane{days: 400, perDay: 1, run: steady(600, 1)}.invent(1)
	if found := Of(year, time.UTC, ""); found.Unit != Month || len(found.Periods) != mostPeriods {
		t.Errorf("400 days: got %d of %s", len(found.Periods), found.Unit)
	}
	// 09:00 UTC on Monday is still Sunday in Honolulu.
	weeks := Of(year[:8], time.FixedZone("HST", -10*60*60), "").Periods
	if len(weeks) != 2 || !weeks[0].Start.Equal(dateOfDay(-7)) || weeks[0].Runs != 1 || weeks[1].Runs != 7 {
		t.Errorf("got %+v", weeks)
	}
}

func BenchmarkTrend(b *testing.B) {
	l := pipeline(func(int) (float64, float64, float64) { return 20 * minute, 0.3, 0.9 })
	l.days, l.perDay = 365, 6
	runs := l.invent(1)
	for b.Loop() {
		Of(runs, time.UTC, "")
	}
}
