package core_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

func steadyRuns(lane string, count int, seconds float64) hostabi.Runs {
	return runsOf(lane, slices.Repeat([]float64{seconds}, count)...)
}

func secondsUntil(t *testing.T, instant *string) float64 {
	t.Helper()
	if instant == nil {
		t.Fatal("there is no time")
	}
	at, err := time.Parse(time.RFC3339, *instant)
	if err != nil {
		t.Fatal(err)
	}
	return at.Sub(noon).Seconds()
}

func wantWithin(t *testing.T, what string, answer core.Answer, want, margin float64) {
	t.Helper()
	if answer.LikelySeconds == nil {
		t.Errorf("%s: %s", what, answer.Answer)
	} else if math.Abs(*answer.LikelySeconds-want) > margin {
		t.Errorf("%s: %v s, want %v ± %v", what, *answer.LikelySeconds, want, margin)
	}
}

func usageLimit(used, perRun, resetsInMinutes, windowMinutes float64) []core.UsageLimit {
	return []core.UsageLimit{{
		UsedPercent:   used,
		PercentPerRun: &perRun,
		ResetsAt:      minutesAgo(-resetsInMinutes),
		WindowMinutes: windowMinutes,
	}}
}

func TestABoardKeepsItsDependenciesWhateverElseIsGiven(t *testing.T) {
	fan := newBoard().steady("ci", 600)
	chain := newBoard().steady("ci", 600)
	fan.task("root", "ci", "ready")
	for i := range 8 {
		fan.task(fmt.Sprint(i), "ci", "todo", "root")
		chain.task(fmt.Sprint(i), "ci", "todo", fmt.Sprint(i-1))
	}
	for name, c := range map[string]struct {
		board *inventedBoard
		args  core.EstimateArgs
		want  float64
	}{
		"no retries":      {fan, core.EstimateArgs{RetryFailures: new(false)}, 1260},
		"a success rate":  {fan, core.EstimateArgs{SuccessRate: new(1.0)}, 1260},
		"a known length":  {fan, core.EstimateArgs{AvgRunMinutes: new(1.0), SuccessRate: new(1.0)}, 126},
		"fewer lanes":     {fan, core.EstimateArgs{Lanes: new(2)}, 3100},
		"spare lanes":     {chain, core.EstimateArgs{Lanes: new(8)}, 4900},
		"a smaller count": {chain, core.EstimateArgs{RemainingItems: new(3), Lanes: new(8)}, 1800},
		"a larger count":  {chain, core.EstimateArgs{RemainingItems: new(12), Lanes: new(1)}, 7400},
		"a running time":  {chain, core.EstimateArgs{RunningMinutes: []float64{9}, Lanes: new(8)}, 4360},
		"a listed task":   {chain, core.EstimateArgs{Items: []core.Item{{Item: "3"}}}, 2400},
	} {
		c.args.KanbanAssignee = "ci"
		wantWithin(t, name, estimateIn(t, c.board.context(), c.args), c.want, c.want/8)
	}
}

func TestARunningRunNeedsNoStart(t *testing.T) {
	runs := steadyRuns("work", 40, 600)
	unhindered := estimate(t, nil, core.EstimateArgs{RunningMinutes: []float64{9}, AvgRunMinutes: new(10.0), Method: "simulation"})
	for name, args := range map[string]core.EstimateArgs{
		"a queue":           {QueueAhead: new(20)},
		"a cap of zero":     {DailyRunCap: new(0)},
		"no runs left":      {RunsLeftToday: new(0)},
		"a full window":     {Limits: usageLimit(100, 10, 120, 300)},
		"too big a run":     {Limits: usageLimit(0, 101, 120, 300)},
		"a queue and a cap": {QueueAhead: new(20), DailyRunCap: new(0)},
	} {
		args.RemainingItems = new(1)
		args.RunningMinutes = []float64{9}
		wantWithin(t, name, estimate(t, runs, args), 60, 15)
		args.AvgRunMinutes = new(10.0)
		wantWithin(t, name+" and a known length", estimate(t, runs, args), 60, 15)
		wantWithin(t, name+" and no history", estimate(t, nil, args), *unhindered.LikelySeconds, 15)
	}
	args := core.EstimateArgs{RemainingItems: new(2), RunningMinutes: []float64{1}, RunsLeftToday: new(0)}
	wantWithin(t, "one more after the reset", estimate(t, steadyRuns("work", 40, 4*hour), args), 16*hour, 600)
	args.AvgRunMinutes = new(240.0)
	wantWithin(t, "one more of a known length", estimate(t, runs, args), 16*hour, 600)
}

func TestAllowancesThatLeaveNoETA(t *testing.T) {
	for words, args := range map[string]core.EstimateArgs{
		"cap of 0":                  {DailyRunCap: new(0)},
		"daily run cap stretches":   {DailyRunCap: new(1)},
		"more than a whole usage":   {Limits: usageLimit(0, 101, 120, 300)},
		"usage limits stretch this": {Limits: usageLimit(0, 60, 120, 7*24*60)},
	} {
		args.RemainingItems = new(1000)
		if answer := estimate(t, steadyRuns("work", 40, 600), args); answer.Status != "unbounded" ||
			!strings.Contains(answer.Answer, words) {
			t.Errorf("got %q, want %q in it", answer.Answer, words)
		}
	}
}

func TestHugeWorkHonoursTheCalendar(t *testing.T) {
	runs := steadyRuns("work", 500, 60)
	for name, c := range map[string]struct {
		items, lanes int
		args         core.EstimateArgs
		want, margin float64
		risk         string
	}{
		"no calendar":      {1_000_000, 100, core.EstimateArgs{}, 600_000, 18_000, "slow_runs"},
		"a queue":          {1, 100, core.EstimateArgs{QueueAhead: new(1_000_000)}, 600_000, 18_000, "queue_ahead"},
		"a loose cap":      {1_000_000, 100, core.EstimateArgs{DailyRunCap: new(200_000)}, 600_000, 18_000, "slow_runs"},
		"five a day":       {1503, 1, core.EstimateArgs{DailyRunCap: new(5)}, 299.5*day + 180, 90, "daily_cap"},
		"spare lanes":      {100_500, 100_000, core.EstimateArgs{DailyRunCap: new(1000)}, 99.5*day + 60, 90, "daily_cap"},
		"a billion":        {1_000_000_000, 100_000, core.EstimateArgs{DailyRunCap: new(5_000_000)}, 198.5*day + 3000, 300, "daily_cap"},
		"five-hour limits": {10_050, 10, core.EstimateArgs{Limits: usageLimit(100, 1, 60, 300)}, 501*hour + 300, 120, "usage_limit"},
		"minute limits":    {1_000_000, 100, core.EstimateArgs{Limits: usageLimit(0, 10, 1, 1)}, 6_000_000, 6000, "usage_limit"},
		"limits and a cap": {
			100_500, 100, core.EstimateArgs{Limits: usageLimit(0, 10, 1, 1), DailyRunCap: new(1000)}, 99.5*day + 3000, 200, "daily_cap",
		},
	} {
		c.args.RemainingItems = &c.items
		c.args.Lanes = &c.lanes
		c.args.RetryFailures = new(false)
		answer := estimate(t, runs, c.args)
		wantWithin(t, name, answer, c.want, c.margin)
		if *answer.RiskCode != c.risk {
			t.Errorf("%s: the risk is %s", name, *answer.RiskCode)
		}
	}
}

func TestALongItemRunsBesideAHugeCount(t *testing.T) {
	runs := append(steadyRuns("work", 500, 10), steadyRuns("long", 100, 10*hour)...)
	args := core.EstimateArgs{Items: []core.Item{{Lane: "long"}}, RemainingItems: new(10_801), Lanes: new(2), SuccessRate: new(1.0)}
	wantWithin(t, "10 h and 30 h on two lanes", estimate(t, runs, args), 20*hour, hour/2)
}

func TestTheFormulasDayDecidesNothingForTheSimulation(t *testing.T) {
	runs := steadyRuns("work", 200, 360)
	for i := range runs {
		runs[i].StartedAt -= 2 * day
	}
	runs = append(runs, hostabi.Run{Lane: "work", StartedAt: minutesAgo(5)})
	for name, runs := range map[string]hostabi.Runs{"alone": runs, "beside a quick lane": append(steadyRuns("quick", 30, 5), runs...)} {
		wantWithin(t, name, estimate(t, runs, core.EstimateArgs{RemainingItems: new(3)}), 1080, 150)
	}

	recovered := runsOf("work", append(slices.Repeat([]float64{-60}, 200), slices.Repeat([]float64{60}, 10)...)...)
	if answer := estimate(t, recovered, core.EstimateArgs{RemainingItems: new(1)}); answer.Status != "ok" {
		t.Errorf("a lane that has recovered: %s", answer.Answer)
	}
	rare := runsOf("work", slices.Repeat(append(slices.Repeat([]float64{-60}, 9), 60), 4)...)
	if answer := estimate(t, rare, core.EstimateArgs{RemainingItems: new(1)}); !strings.Contains(answer.Answer, "only 10% of work runs") {
		t.Errorf("a lane that rarely succeeds: %s", answer.Answer)
	}
}

func TestEqualRunsSideBySideTakeOneLength(t *testing.T) {
	args := core.EstimateArgs{RemainingItems: new(64), Lanes: new(64)}
	wantWithin(t, "64 on 64 lanes", estimate(t, steadyRuns("work", 100, 600), args), 600, 60)
}

func TestABoardAndABatchOfTheSameWorkAgree(t *testing.T) {
	board := newBoard()
	for i := range 100 {
		board.attempt(fmt.Sprint("done", i), "work", "completed", 600)
	}
	board.Dispatch.MaxInProgress = 8
	for i := range 2000 {
		board.task(fmt.Sprint(i), "work", "ready")
	}
	batch := estimate(t, steadyRuns("work", 100, 600), core.EstimateArgs{RemainingItems: new(2000), Lanes: new(8)})
	wantWithin(t, "the board against the batch", board.ask(t, "work", ""), *batch.LikelySeconds, 0.04*150_000)
	wantWithin(t, "the batch against 250 waves", batch, 150_000, 0.04*150_000)
}

func TestAFailingCronJobIsNotRetried(t *testing.T) {
	job := hourlyJob()
	for i := range 3 {
		job.Executions[i].Status = "failed"
	}
	context := worldAt(noon, "UTC", nil)
	context.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{job}}
	answer := estimateIn(t, context, core.EstimateArgs{CronJob: "abc"})
	wantWithin(t, "one run", answer, 600, 30)
	if next := secondsUntil(t, answer.KeyNumbers.Cron.NextLikelyAt); math.Abs(next-2400) > 30 {
		t.Errorf("the next run ends in %v s", next)
	}
	wantWithin(t, "a known length", estimateIn(t, context, core.EstimateArgs{CronJob: "abc", AvgRunMinutes: new(5.0)}), 300, 0)
	if answer := estimateIn(t, context, core.EstimateArgs{CronJob: "abc", RetryFailures: new(true)}); answer.Status != "unbounded" {
		t.Errorf("when it is retried: %s", answer.Answer)
	}
}

func TestTheCountdownIsSilentWhereAnEstimateRefuses(t *testing.T) {
	failures := slices.Repeat([]float64{-16}, 5)
	start := core.LiveEvent{Type: "start", Lane: "work"}
	tick := core.LiveEvent{Type: "tick"}
	s := newSession(t)
	s.runs = runsOf("work", append(slices.Repeat([]float64{600}, 20), failures...)...)
	if answer := estimate(t, s.runs, core.EstimateArgs{RunningMinutes: []float64{0.2}}); answer.Status != "unbounded" {
		t.Fatal(answer.Answer)
	}
	if shown := s.at(0, start).at(10, tick).State.Runs[0].Estimate; shown != nil || *s.NextTickAt != millis(17) {
		t.Fatalf("before the failures are outlived: %+v, with a tick at %v", shown, *s.NextTickAt)
	}
	if shown := s.at(17, tick).State.Runs[0].Estimate; shown == nil || math.Abs(shown.TotalMs-600_000) > 30_000 {
		t.Errorf("after they are outlived: %+v", shown)
	}

	s = newSession(t)
	s.runs = runsOf("work", slices.Repeat([]float64{-6}, 5)...)
	if shown := s.at(0, start).at(10, tick).State.Runs[0].Estimate; shown != nil {
		t.Errorf("with no success: %+v", shown)
	}
}

// pipelineLanes has a lane for each length, so that the plan is tested apart from how names are modelled.
func pipelineLanes() hostabi.Runs {
	return slices.Concat(steadyRuns("work", 60, 100), steadyRuns("long", 60, 1000))
}

func TestTheAnswerNamesWhatDecidesTheFinish(t *testing.T) {
	pipeline := []core.Item{
		{Item: "build"}, {Item: "lint"}, {Item: "unit", After: []string{"build"}}, {Item: "unit", After: []string{"build"}},
		{Item: "e2e", Lane: "long", After: []string{"build"}}, {Item: "deploy", After: []string{"unit", "e2e", "lint"}},
	}
	answer := estimate(t, pipelineLanes(), core.EstimateArgs{Items: pipeline, Lanes: new(4), Timeline: true, RetryFailures: new(false)})
	wantWithin(t, "the pipeline", answer, 1200, 40)
	if !strings.Contains(answer.Answer, `6 items: 9 in 10 by 12:20 PM today. The chain "build", then "e2e", then "deploy" decides`) {
		t.Errorf("got %q", answer.Answer)
	}
	if e2e := answer.Items[4]; len(answer.Items) != 6 || e2e.Lane != "long" ||
		math.Abs(e2e.StartSeconds-100)+math.Abs(e2e.EndSeconds-1100) > 30 {
		t.Errorf("got %+v", answer.Items)
	}

	serial := estimate(t, pipelineLanes(), core.EstimateArgs{Items: []core.Item{{Item: "a"}, {Item: "b", Lane: "long"}, {Item: "c"}}})
	if !slices.Equal(serial.Chain, []string{"b"}) || serial.Items != nil {
		t.Errorf("one at a time: %v and %v", serial.Chain, serial.Items)
	}
	if plain := estimate(t, pipelineLanes(), core.EstimateArgs{RemainingItems: new(3)}); plain.Chain != nil ||
		plain.KeyNumbers.ItemsSeen != nil {
		t.Errorf("a count: %+v", plain)
	}
}

func TestListsAndCounts(t *testing.T) {
	a := core.Item{Item: "a"}
	afterA := core.Item{Item: "b", After: []string{"a"}}
	for name, c := range map[string]struct {
		args core.EstimateArgs
		want float64
		note string
	}{
		"a blocked item holds up no other": {core.EstimateArgs{Items: []core.Item{a, afterA, {Lane: "long"}}, Lanes: new(2)}, 1000, ""},
		"the first item is the running one": {
			core.EstimateArgs{Items: []core.Item{{Lane: "long"}, a}, RunningMinutes: []float64{10}}, 500, "",
		},
		"dependencies with no lanes": {core.EstimateArgs{Items: []core.Item{a, afterA, afterA}}, 300, "one_at_a_time"},
		"a lane with no runs":        {core.EstimateArgs{Items: []core.Item{{Lane: "lnog"}}}, 100, "item_lane_empty"},
		"a guess on one item":        {core.EstimateArgs{Items: []core.Item{a, {GuessMinutes: new(30.0)}}}, 1900, ""},
		"a known length with an order": {
			core.EstimateArgs{Items: []core.Item{a, afterA}, Lanes: new(2), AvgRunMinutes: new(5.0)}, 600, "",
		},
		"the formula only counts": {
			core.EstimateArgs{Items: []core.Item{a, afterA}, Lanes: new(2), Method: "formula"}, 100, "items_counted",
		},
	} {
		c.args.RetryFailures = new(false)
		answer := estimate(t, pipelineLanes(), c.args)
		wantWithin(t, name, answer, c.want, c.want/10)
		if c.note != "" && !slices.Contains(answer.NoteCodes, c.note) {
			t.Errorf("%s: got %q", name, answer.Notes)
		}
	}
}

func TestABadListIsNamed(t *testing.T) {
	item := func(name string, after ...string) core.Item { return core.Item{Item: name, After: after} }
	for words, args := range map[string]core.EstimateArgs{
		`"b" after "c" after "b"`:           {Items: []core.Item{item("a", "b"), item("b", "c"), item("c", "b"), item("d", "c")}},
		`"a" after "a"`:                     {Items: []core.Item{item("a"), item("a", "a")}},
		`"biuld", which is not among`:       {Items: []core.Item{item("build"), item("test", "biuld")}},
		`did you mean "build"?`:             {Items: []core.Item{item("build"), item("test", "biuld")}},
		"remaining_items is 1, but items":   {Items: []core.Item{item("a"), item("b")}, RemainingItems: new(1)},
		"running_minutes is given both for": {Items: []core.Item{{RunningMinutes: new(1.0)}}, RunningMinutes: []float64{1}},
	} {
		args.Lane = "work"
		_, err := core.Estimate(nil, core.Request[core.EstimateArgs]{Args: args, Context: worldAt(noon, "UTC", pipelineLanes())})
		if failure, _ := errors.AsType[*core.Error](err); failure == nil || failure.Code != "invalid_argument" ||
			!strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q in it", err, words)
		}
	}
}

// stagedBatches has run build, test and deploy in turn, 100 s each, and the batch "now" has had the first few.
func stagedBatches(finished int) (runs hostabi.Runs) {
	stages := []string{"build", "test", "deploy"}
	add := func(batch string, start hostabi.Instant, stages []string) {
		for i, stage := range stages {
			at := start + hostabi.Instant(100*i)
			runs = append(runs, hostabi.Run{Lane: "work", Batch: batch, Item: stage, StartedAt: at, DurationSeconds: 100, Success: true})
		}
	}
	for i := range 20 {
		add(fmt.Sprint("b", i), minutesAgo(float64(60*(i+1))), stages)
	}
	add("now", hostabi.InstantOf(noon)-hostabi.Instant(100*finished), stages[:finished])
	return runs
}

func TestABatchUnderWay(t *testing.T) {
	args := core.EstimateArgs{Batch: "now", RetryFailures: new(false)}
	answer := estimate(t, stagedBatches(1), args)
	wantWithin(t, "two stages are left", answer, 200, 15)
	if numbers := answer.KeyNumbers; *numbers.RemainingItems != 2 || *numbers.BatchFinished != 1 || *numbers.EarlierBatches == 0 {
		t.Errorf("got %q", answer.Lines())
	}
	if answer := estimate(t, stagedBatches(3), args); answer.Status != "done" {
		t.Errorf("with nothing left: %s", answer.Answer)
	}
	if answer := estimate(t, steadyRuns("work", 9, 60), args); answer.Status != "no_data" ||
		!strings.Contains(answer.Answer, `batch "now"`) {
		t.Errorf("with no batches: %s", answer.Answer)
	}

	args.Items = []core.Item{{Item: "test", After: []string{"build", "deploy"}}}
	answer = estimate(t, stagedBatches(1), args)
	if !slices.Equal(answer.Chain, []string{"deploy", "test"}) {
		t.Errorf("after a finished item, and against the learned order: %q", answer.Lines())
	}
}

func TestABatchNamesItsLane(t *testing.T) {
	ask := func(runs hostabi.Runs, args core.EstimateArgs) (core.Answer, error) {
		return core.Estimate(nil, core.Request[core.EstimateArgs]{Args: args, Context: worldAt(noon, "UTC", runs)})
	}
	runs := append(stagedBatches(1), steadyRuns("other", 40, 5)...)
	answer, err := ask(runs, core.EstimateArgs{Batch: "now"})
	if err != nil || answer.Lane == nil || *answer.Lane != "work" {
		t.Fatalf("got %q, %v", answer.Lines(), err)
	}
	wantWithin(t, "two stages are left", answer, 200, 15)

	answer, err = ask(runs, core.EstimateArgs{Batch: "nwo"})
	if err != nil || !strings.Contains(answer.Answer, `No lane has a run of batch "nwo"`) {
		t.Errorf("in no lane: %q, %v", answer.Answer, err)
	}

	runs[len(runs)-1].Batch = "now"
	if _, err := ask(runs, core.EstimateArgs{Batch: "now"}); err == nil || !strings.Contains(err.Error(), `"other", "work"`) {
		t.Errorf("in two lanes: %v", err)
	}
	items := []core.Item{{Item: "test", Lane: "work", After: []string{"build"}}}
	answer, err = ask(runs, core.EstimateArgs{Batch: "now", Items: items})
	if err != nil {
		t.Fatal(err)
	}
	wantWithin(t, "an item with its own lane", answer, 100, 15)
}

func TestABatchTakenToBeNewOrOverSaysSo(t *testing.T) {
	for finished, want := range [][]string{{"batch_not_begun"}, {}, {}, {"batch_over"}} {
		answer := estimate(t, stagedBatches(finished), core.EstimateArgs{Batch: "now", RetryFailures: new(false)})
		if !slices.Equal(answer.NoteCodes, want) {
			t.Errorf("with %d finished: %q", finished, answer.Lines())
		}
	}
}
