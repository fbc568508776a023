package core_test

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// variedRuns are invented runs of about a given length, of which every failEvery-th fails. Zero is none.
func variedRuns(lane string, count int, seconds float64, failEvery int) hostabi.Runs {
	lengths := make([]float64, count)
	for i := range lengths {
		lengths[i] = seconds * (0.8 + 0.04*float64(i*7%11))
		if failEvery > 0 && i%failEvery == 1 {
			lengths[i] *= -1
		}
	}
	return runsOf(lane, lengths...)
}

func equalRuns(seconds float64) hostabi.Runs {
	return runsOf("work", slices.Repeat([]float64{seconds}, 60)...)
}

func itemsLeft(n int) core.EstimateArgs { return core.EstimateArgs{Lane: "work", RemainingItems: &n} }

func wantLines(t *testing.T, got []string, want string) {
	t.Helper()
	if text := strings.Join(got, "\n"); text != want {
		t.Errorf("got:\n%s\nwant:\n%s", text, want)
	}
}

func TestSimulatedAnswersWordForWord(t *testing.T) {
	healthy := variedRuns("work", 60, 360, 0)
	with := func(n int, change func(*core.EstimateArgs)) core.EstimateArgs {
		args := itemsLeft(n)
		change(&args)
		return args
	}
	for _, c := range []struct {
		name string
		runs hostabi.Runs
		args core.EstimateArgs
		want string
	}{
		{"a healthy lane has no risk and no note", healthy, with(14, func(a *core.EstimateArgs) { a.Lanes = new(2) }),
			"14 work items: even odds by 12:43 PM today, 9 in 10 by 12:50 PM.\n" +
				"Rests on: 60 runs, typically 6 min, 100% succeed; 2 at once."},
		{"retries are a cause with a cost", variedRuns("work", 60, 360, 5), with(14, func(a *core.EstimateArgs) { a.Lanes = new(2) }),
			"14 work items: even odds by 12:53 PM today, 9 in 10 by 1:05 PM.\n" +
				"Rests on: 60 runs, typically 6 min, 80% succeed; 2 at once.\n" +
				"Biggest risk: retries, about 16 min of the late case."},
		{"costly retries get the note", variedRuns("work", 60, 360, 2), itemsLeft(5),
			"5 work items: even odds by 12:52 PM today, 9 in 10 by 1:12 PM.\n" +
				"Rests on: 60 runs, typically 6 min, 50% succeed; one at a time.\n" +
				"Biggest risk: retries, about 42 min of the late case.\n" +
				"Note: The times allow for retries. If failed items are not run again, turn retries off."},
		{"unless they were asked for", variedRuns("work", 60, 360, 2), with(5, func(a *core.EstimateArgs) { a.RetryFailures = new(true) }),
			"5 work items: even odds by 12:52 PM today, 9 in 10 by 1:12 PM.\n" +
				"Rests on: 60 runs, typically 6 min, 50% succeed; one at a time.\n" +
				"Biggest risk: retries, about 42 min of the late case."},
		{"equal times are said once", equalRuns(120), itemsLeft(1),
			"1 work item: 9 in 10 within 2 min.\n" +
				"Rests on: 60 runs, typically 2 min, 100% succeed."},
		{"short work", variedRuns("work", 60, 40, 0), itemsLeft(1),
			"1 work item: even odds within 35 s, 9 in 10 within 41 s.\n" +
				"Rests on: 60 runs, typically 40 s, 100% succeed."},
		{"far dates have no time of day", variedRuns("work", 60, 36000, 0), itemsLeft(30),
			"30 work items: even odds by Jan 18, 9 in 10 by Jan 20.\n" +
				"Rests on: 60 runs, typically 10 h, 100% succeed; one at a time."},
		{"few runs", runsOf("work", 300, 420), itemsLeft(1),
			"1 work item: even odds by 12:06 PM today, 9 in 10 by 12:31 PM.\n" +
				"Rests on: only 2 runs, typically 6 min, 100% succeed.\n" +
				"Biggest risk: too little history, about 23 min of the late case."},
		{"a long tail explains the finish", runsOf("work", slices.Repeat([]float64{60, 50, 70, 3600, 55}, 12)...), itemsLeft(20),
			"20 work items: even odds by 4:20 PM today, 9 in 10 by 7:09 PM.\n" +
				"Rests on: 60 runs, typically 1 min but up to 1 h, 100% succeed; one at a time."},
		{"a queue", healthy, with(1, func(a *core.EstimateArgs) { a.QueueAhead = new(2000); a.Lanes = new(100) }),
			"1 work item: even odds by 2:05 PM today, 9 in 10 by 2:27 PM.\n" +
				"Rests on: 60 runs, typically 6 min, 100% succeed; 100 at once, 2,000 queued ahead.\n" +
				"Biggest risk: the queue ahead, nearly all of the late case."},
		{"more running than may start", healthy, with(5, func(a *core.EstimateArgs) {
			a.RunningMinutes = []float64{1, 2}
			a.Lanes = new(1)
		}),
			"5 work items: even odds by 12:23 PM today, 9 in 10 by 12:26 PM.\n" +
				"Rests on: 60 runs, typically 6 min, 100% succeed; 2 running now, then one at a time."},
		{"an overdue run", healthy, with(1, func(a *core.EstimateArgs) { a.RunningMinutes = []float64{30} }),
			"1 work item: even odds by 12:10 PM today, 9 in 10 by 12:54 PM.\n" +
				"Rests on: 60 runs, typically 6 min, 100% succeed; running for 30 min.\n" +
				"Biggest risk: an overdue run that may be stuck, nearly all of the late case."},
		{"a person goes first", healthy, with(3, func(a *core.EstimateArgs) { a.WaitingOn = "you approve"; a.Deadline = "13:00" }),
			"Clock starts when you approve. After that, 3 work items: even odds within 18 min, 9 in 10 within 21 min. " +
				"Chance by 1:00 PM today: over 99%, if it starts now.\n" +
				"Rests on: 60 runs, typically 6 min, 100% succeed; one at a time."},
		{"a finish seconds after the deadline", equalRuns(640), with(1, func(a *core.EstimateArgs) { a.Deadline = "12:10pm" }),
			"1 work item: 9 in 10 by 12:10:40 PM today. Chance by 12:10 PM today: under 1%.\n" +
				"Rests on: 60 runs, typically 11 min, 100% succeed."},
		{"a usage window", healthy, with(6, func(a *core.EstimateArgs) {
			a.Limits = []core.UsageLimit{{UsedPercent: 80, ResetsAt: minutesAgo(-180), WindowMinutes: 300, PercentPerRun: new(10.0)}}
		}),
			"6 work items: even odds by 3:23 PM today, 9 in 10 by 3:27 PM. " +
				"That allows for a usage limit, which is likely to stop the work until 3:00 PM today.\n" +
				"Rests on: 60 runs, typically 6 min, 100% succeed; one at a time.\n" +
				"Biggest risk: waiting for a usage window to reset, about 2 h 50 min of the late case."},
		{"a refusal gives its cause once", runsOf("work", 60, -5, -5, -5), itemsLeft(1),
			"No honest ETA: the last 3 runs all failed. Mend what is failing, then ask again.\n" +
				"Note: This takes it that a failed item must be run again. If it is not, turn retries off."},
	} {
		t.Run(c.name, func(t *testing.T) { wantLines(t, estimate(t, c.runs, c.args).Lines(), c.want) })
	}
}

func TestAnAnswerWithNoRiskToNameKeepsItsFields(t *testing.T) {
	answer := estimate(t, variedRuns("work", 60, 360, 0), itemsLeft(3))
	if *answer.RiskCode != "slow_runs" || *answer.BiggestRisk != "none stands out." {
		t.Errorf("got %s: %s", *answer.RiskCode, *answer.BiggestRisk)
	}
}

func TestARecoveredLaneIsGivenOneSuccessRate(t *testing.T) {
	runs := runsOf("work", append(slices.Repeat([]float64{-300}, 160), slices.Repeat([]float64{300}, 40)...)...)
	text := strings.Join(estimate(t, runs, itemsLeft(1)).Lines(), "\n")
	if strings.Count(text, "%") != 1 || !strings.Contains(text, "expected to succeed") || !strings.Contains(text, "far fewer failures") {
		t.Errorf("got %s", text)
	}
}

func TestTimesAcrossAClockChangeNameTheirZones(t *testing.T) {
	now := momentIn(t, "2027-11-07T00:45:00-04:00", "America/New_York")
	answer := estimateIn(t, worldAt(now, "America/New_York", variedRuns("work", 60, 4800, 0)), itemsLeft(1))
	wantLines(t, []string{answer.Answer, answer.Notes[0]},
		"1 work item: even odds by 1:55 AM EDT today, 9 in 10 by 1:06 AM EST.\n"+
			"The history is old: its newest run ended 10 months ago.")
}

func TestAnIdleJobLeadsWithItsRealFinish(t *testing.T) {
	ask := func(change func(*hostabi.CronJob), args core.EstimateArgs) core.Answer {
		job := hourlyJob()
		change(&job)
		context := worldAt(noon, "UTC", nil)
		context.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{job}}
		args.CronJob = job.ID
		return estimateIn(t, context, args)
	}
	idle := ask(func(*hostabi.CronJob) {}, core.EstimateArgs{Deadline: "12:15pm"})
	wantLines(t, idle.Lines(),
		"The next run of Sweep, due at 12:30 PM today: 9 in 10 by 12:40 PM today. "+
			"Chance by 12:15 PM today: none, as the run is not due before then.\n"+
			"Rests on: 50 runs, typically 10 min, 100% succeed.")
	wantAbout(t, "one run", idle.LikelySeconds, 600)
	wantAbout(t, "the next run's end", idle.KeyNumbers.Cron.NextLikelySeconds, 2400)

	pause := func(job *hostabi.CronJob) { job.PausedAt = minutesAgo(5) }
	wantLines(t, ask(pause, core.EstimateArgs{}).Lines(),
		"1 run of Sweep, once started: 9 in 10 within 10 min.\n"+
			"Rests on: 50 runs, typically 10 min, 100% succeed.\n"+
			"Note: The job is paused, so it will not run again until it is resumed.")
	wantLines(t, ask(pause, core.EstimateArgs{DailyRunCap: new(5)}).Lines()[:1],
		"1 run of Sweep, if due now: 9 in 10 within 10 min.")
	failing := ask(func(job *hostabi.CronJob) {
		for i := range 3 {
			job.Executions[i].Status = "failed"
		}
	}, core.EstimateArgs{})
	wantLines(t, failing.Notes,
		"The last 3 runs all failed, so the next may end without doing its job.")
}

func TestABoardTakesADeadline(t *testing.T) {
	b := newBoard().steady("writer", 600)
	b.task("a", "writer", "ready")
	b.task("b", "writer", "blocked")
	ask := func(deadline string) (core.BoardReply, error) {
		return core.Board(nil, core.Request[core.BoardArgs]{Args: core.BoardArgs{Deadline: deadline}, Context: b.context()})
	}
	reply, err := ask("12:05pm")
	if err != nil || *reply.ChanceByDeadline > 0.05 || *reply.DeadlineAt != "2027-01-05T12:05:00+00:00" {
		t.Fatalf("got %+v, %v", reply, err)
	}
	wantLines(t, reply.Lines(),
		"1 of 2 open tasks: 9 in 10 by 12:10 PM today. Chance by 12:05 PM today: under 1%. The other task has no ETA.\n"+
			"writer: 1 task, 9 in 10 within 10 min; 1 task with no ETA")
	if _, err := ask("soonish"); err == nil {
		t.Error("a deadline that is no time was taken")
	}
}

func TestAnAssigneeIsNotToldOfOthersTasks(t *testing.T) {
	b := newBoard().steady("writer", 600).steady("planner", 600)
	b.task("a", "writer", "ready")
	b.task("b", "planner", "triage")
	if codes := b.ask(t, "writer", "").NoteCodes; len(codes) > 0 {
		t.Errorf("writer: got %v", codes)
	}
	if codes := b.ask(t, "planner", "").NoteCodes; !slices.Contains(codes, "triage_counted") {
		t.Errorf("planner: got %v", codes)
	}
}

func TestNotesAndRefusalsGiveTheirArguments(t *testing.T) {
	args := itemsLeft(5)
	args.Method, args.Deadline = "formula", "2h"
	answer := estimate(t, append(variedRuns("work", 60, 360, 2), hostabi.Run{Lane: "work", StartedAt: 1, DurationSeconds: -1}), args)
	if want := []string{"", "method", "retry_failures"}; !slices.Equal(answer.NoteArguments, want) {
		t.Errorf("got %q for %q", answer.NoteArguments, answer.NoteCodes)
	}
	if needs := estimate(t, nil, itemsLeft(1)).Needs; !slices.Equal(needs, []string{"avg_run_minutes", "running_minutes"}) {
		t.Errorf("with no runs: got %q", needs)
	}
	if needs := estimate(t, equalRuns(60), core.EstimateArgs{Batch: "new"}).Needs; !slices.Equal(needs, []string{"remaining_items"}) {
		t.Errorf("for a first batch: got %q", needs)
	}
}

// anyQuestion combines histories, sources and arguments.
func anyQuestion(random *rand.Rand) core.Request[core.EstimateArgs] {
	sometimes := func() bool { return random.IntN(5) == 0 }
	runs := variedRuns("work", []int{0, 1, 3, 30}[random.IntN(4)], []float64{2, 400, 40000}[random.IntN(3)], random.IntN(4))
	if sometimes() {
		runs = append(runs, runsOf("work", -5, -5, -5)...)
	}
	if sometimes() {
		runs = append(runs, runsOf("worm", 60)...)
	}
	b := newBoard().steady("writer", 600)
	b.task("a", "writer", []string{"ready", "blocked", "triage", "scheduled"}[random.IntN(4)])
	b.task("b", "editor", "todo", "a")
	context := worldAt(noon.Add(time.Duration(random.IntN(2))*1000*time.Hour), []string{"UTC", "", "Nowhere"}[random.IntN(3)], runs)
	context.World.Kanban = &b.Board
	context.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{hourlyJob()}, HeartbeatAt: minutesAgo(float64(random.IntN(9)))}

	args := []core.EstimateArgs{
		itemsLeft(1), itemsLeft(4), {Lane: "work", Batch: "b"}, {Lane: "w*", RemainingItems: new(1)},
		{Lane: "work", Items: []core.Item{{Item: "x"}, {Item: "y", After: []string{"x"}, Lane: "other"}}},
		{KanbanAssignee: "writer"}, {KanbanAssignee: "editor"}, {KanbanAssignee: "writr"}, {CronJob: "abc"}, {CronJob: "sweeps"},
	}[random.IntN(10)]
	args.Method = []string{"", "formula", "simulation"}[random.IntN(3)]
	for _, option := range []func(){
		func() { args.Deadline = "2h" },
		func() { args.GuessMinutes = new(5.0) },
		func() { args.AvgRunMinutes = new(5.0) },
		func() { args.RunningMinutes = []float64{3} },
		func() { args.DailyRunCap = new(random.IntN(3)) },
		func() { args.QueueAhead = new(3) },
		func() { args.SuccessRate = new(random.Float64()) },
		func() { args.WaitingOn = "you approve" },
	} {
		if sometimes() {
			option()
		}
	}
	return core.Request[core.EstimateArgs]{Args: args, Context: context}
}

func TestSentencesHoldNoFlagOrJSONName(t *testing.T) {
	// Hermes's own settings and the names of zones are not eta's words.
	foreign := regexp.MustCompile(`kanban\.\w+|America/New_York`)
	jargon := regexp.MustCompile("--\\w|\\w_\\w|`|%!|\\bNaN\\b|Inf\\b|  | [.,;]|[,;:][.,;]")
	arguments := map[string]bool{"": true}
	for field := range reflect.TypeFor[core.EstimateArgs]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		arguments[name] = true
	}
	random := rand.New(rand.NewPCG(1, 2))
	codes := map[string]bool{}
	for range 1000 {
		question := anyQuestion(random)
		answer, err := core.Estimate(nil, question)
		if err != nil {
			t.Fatal(err)
		}
		text := strings.Join(answer.Lines(), "\n")
		if found := jargon.FindString(foreign.ReplaceAllString(text, "it")); found != "" {
			t.Fatalf("%q in:\n%s", found, text)
		}
		if answer.NoteArguments != nil && len(answer.NoteArguments) != len(answer.Notes) {
			t.Fatalf("arguments %q for the notes %q", answer.NoteArguments, answer.NoteCodes)
		}
		for _, name := range slices.Concat(answer.NoteArguments, answer.Needs) {
			if !arguments[name] {
				t.Fatalf("%q is no argument, in:\n%s", name, text)
			}
		}
		for _, code := range answer.NoteCodes {
			codes[code] = true
		}
	}
	if len(codes) < 15 {
		t.Errorf("the questions drew only the notes %v", codes)
	}
}

func TestAnIdleJobWithAGivenLengthLeadsWithItsRealFinish(t *testing.T) {
	context := worldAt(noon, "UTC", nil)
	context.World.Cron = &hostabi.Cron{Jobs: []hostabi.CronJob{{ID: "due", NextRunAt: minutesAgo(-120)}, {ID: "paused", State: "paused"}}}
	for job, want := range map[string]string{
		"due":    "The next run is due at 2:00 PM today. Likely between 2:05 PM and 2:07 PM today.",
		"paused": "The job is not running now. Once it starts: 5 min to 8 min.",
	} {
		answer := estimateIn(t, context, core.EstimateArgs{CronJob: job, AvgRunMinutes: new(5.0)})
		wantLines(t, []string{answer.Answer}, want)
	}
}

func TestOneFailureTodayIsNotTakenForTheLanesRate(t *testing.T) {
	later := noon.Add(48 * time.Hour)
	runs := append(equalRuns(360), hostabi.Run{Lane: "work", StartedAt: hostabi.InstantOf(later) - 5, DurationSeconds: 5})
	args := itemsLeft(3)
	args.AvgRunMinutes = new(6.0)
	answer := estimateIn(t, worldAt(later, "UTC", runs), args)
	if !slices.Equal(answer.NoteCodes, []string{"thin_day"}) || answer.NoteArguments[0] != "method" {
		t.Errorf("got %q", answer.Lines())
	}
}
