package core_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/internal/runquery"
)

const storeNow, storeDay = 1_800_000_000, 24 * 60 * 60

// memoryHost answers queries in one of the ways that hosts may, and counts the runs that it sends.
type memoryHost struct {
	hostabi.Unavailable
	runs   hostabi.Runs
	answer func(hostabi.RunsQuery, hostabi.Runs) hostabi.History
	sent   int
}

func (*memoryHost) Now() (time.Time, error) { return time.Unix(storeNow, 0), nil }

func (h *memoryHost) AppendRun(run hostabi.Run) error {
	h.runs = append(slices.Clip(h.runs), run)
	return nil
}

func (h *memoryHost) Runs(query hostabi.RunsQuery) (hostabi.History, error) {
	history := h.answer(query, h.runs)
	h.sent += len(history.Runs)
	for i := range 6 {
		history.Usage = append(history.Usage, hostabi.UsageReading{
			Agent: "claude", At: hostabi.Instant(storeNow - 3000 + 500*i), UsedPercent: float64(80 + 3*i),
			WindowMinutes: 300, ResetsAt: storeNow + 7200,
		})
	}
	return history, nil
}

func ignoreQuery(_ hostabi.RunsQuery, runs hostabi.Runs) hostabi.History {
	return hostabi.History{Runs: runs}
}

var waysToAnswer = map[string]func(hostabi.RunsQuery, hostabi.Runs) hostabi.History{
	"every field": runquery.Answer,
	"only the first fields": func(query hostabi.RunsQuery, runs hostabi.Runs) hostabi.History {
		released := hostabi.RunsQuery{Lane: query.Lane, Prefix: query.Prefix, Contains: query.Contains, Items: query.Items}
		return runquery.Answer(released, runs)
	},
	"limits but no filters": func(query hostabi.RunsQuery, runs hostabi.Runs) hostabi.History {
		query.Contains, query.Batch = "", ""
		query.Items, query.Lanes = nil, nil
		query.Until = 0
		return runquery.Answer(query, runs)
	},
	"each lane's newest only": func(query hostabi.RunsQuery, runs hostabi.Runs) hostabi.History {
		query.Pooled, query.NamesOnly = false, false
		return runquery.Answer(query, runs)
	},
}

// inventLane makes runs with tied starts, slow spells, failures, and a few that cannot be true.
func inventLane(random *rand.Rand, lane string, count int) (runs hostabi.Runs) {
	last := storeNow - 4000 - random.IntN(2)*3*storeDay
	gap := []int{20, 400, 5000}[random.IntN(3)]
	tied := []int{1, 1, 40}[random.IntN(3)]
	batchSize := []int{12, 700}[random.IntN(2)]
	failing := []float64{0.05, 0.05, 0.3, 0.95, 1}[random.IntN(5)]
	for age := range count {
		run := hostabi.Run{
			Lane:            lane,
			StartedAt:       hostabi.Instant(last - age/tied*gap),
			DurationSeconds: float64(10 + random.IntN(300)),
			Success:         random.Float64() >= failing,
			GuessSeconds:    float64(60 * random.IntN(3)),
			ID:              fmt.Sprint(lane, "-id-", age),
		}
		if lane == "tests" || lane == "nightly" {
			run.Item = fmt.Sprint("item", age%batchSize+age/2400*1000)
			run.Batch = fmt.Sprint(lane, age/batchSize)
		}
		if random.IntN(40) == 0 {
			run.DurationSeconds = []float64{-1, 1e9}[random.IntN(2)]
		}
		runs = append(runs, run)
	}
	return runs
}

func inventStore(random *rand.Rand) (runs hostabi.Runs) {
	lanes := []string{
		"build", "builds", "tests", "nightly", "subagent:leaf", "subagent:lead", "shop/session", "blog/session", "shop/subagent/plan",
	}
	for _, lane := range lanes {
		runs = append(runs, inventLane(random, lane, []int{3, 510, 900, 2700}[random.IntN(4)])...)
	}
	random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
	return runs
}

func countdownOf(event string) string {
	return `{"op":"live_step","args":{"event":{"type":"start","sessionId":"s","at":1799999950000,` + event + `}}}`
}

var questionsOfEveryKind = []string{
	`{"op":"estimate","args":{"lane":"build","remaining_items":3}}`,
	`{"op":"estimate","args":{"lane":"build","remaining_items":3,"retry_failures":false,"running_minutes":[1]}}`,
	`{"op":"estimate","args":{"lane":"build","remaining_items":3,"method":"formula"}}`,
	`{"op":"estimate","args":{"lane":"builds","remaining_items":3,"guess_minutes":2}}`,
	`{"op":"estimate","args":{"lane":"builds","remaining_items":3,"avg_run_minutes":2}}`,
	`{"op":"estimate","args":{"lane":"subagent","remaining_items":2}}`,
	`{"op":"estimate","args":{"lane":"shop/session","remaining_items":9}}`,
	`{"op":"estimate","args":{"lane":"tests","items":[{"item":"item3"},{"item":"item1003"}]}}`,
	`{"op":"estimate","args":{"lane":"tests","remaining_items":4,"running_minutes":[1]}}`,
	`{"op":"estimate","args":{"lane":"tests","batch":"tests0","remaining_items":2}}`,
	`{"op":"estimate","args":{"batch":"nightly3","remaining_items":2}}`,
	`{"op":"estimate","args":{"items":[{"lane":"build"},{"lane":"builds"},{"lane":"tests"},{"lane":"nightly"},{"lane":"subagent"},` +
		`{"lane":"shop/session"},{"lane":"blog/session"},{"lane":"new"},{"lane":"newer"}]}}`,
	`{"op":"estimate","args":{"lane":"nope","remaining_items":3}}`,
	`{"op":"estimate","args":{"lane":"nope","remaining_items":3,"method":"formula"}}`,
	`{"op":"estimate","args":{"lane":"nope","remaining_items":3,"method":"simulation"}}`,
	`{"op":"estimate","args":{"lane":"nope","remaining_items":3},"overrides":{"now":1799700000}}`,
	`{"op":"estimate","args":{"lane":"tests","items":[{"item":"item3"}]},"overrides":{"now":1799700000}}`,
	`{"op":"estimate","args":{"lane":"buildz","remaining_items":3}}`,
	`{"op":"estimate","args":{"lane":"s*","remaining_items":3}}`,
	`{"op":"estimate","args":{"lane":"item2","remaining_items":3}}`,
	`{"op":"estimate","args":{"remaining_items":3}}`,
	`{"op":"estimate","args":{"remaining_items":5,"avg_run_minutes":6}}`,
	`{"op":"history","args":{}}`,
	`{"op":"history","args":{"recent":3}}`,
	`{"op":"history","args":{"lane":"subagent"}}`,
	`{"op":"history","args":{"lane":"build-id-1"}}`,
	`{"op":"backtest","args":{"questions":4}}`,
	`{"op":"backtest","args":{"lane":"tests","questions":3}}`,
	`{"op":"record_run","args":{"lane":"build","duration_minutes":2,"ok":false}}`,
	`{"op":"record_run","args":{"lane":"subagent","duration_minutes":2000,"ok":true}}`,
	countdownOf(`"lane":"build"`),
	countdownOf(`"lane":"tests","item":"item1003"`),
	countdownOf(`"project":"/new","task":"Add a page"`),
}

func wantSameReplies(t *testing.T, runs hostabi.Runs, questions []string) {
	t.Helper()
	for _, question := range questions {
		want := string(core.Call(&memoryHost{runs: runs, answer: ignoreQuery}, []byte(question)))
		if strings.Contains(want, `"error"`) {
			t.Errorf("%s: %s", question, want)
		}
		for way, answer := range waysToAnswer {
			if got := string(core.Call(&memoryHost{runs: runs, answer: answer}, []byte(question))); got != want {
				t.Errorf("%s\nhonouring %s: %.900s\nignoring all: %.900s", question, way, got, want)
			}
		}
	}
}

func TestRepliesDoNotDependOnWhichQueryFieldsAHostHonours(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			wantSameReplies(t, inventStore(rand.New(rand.NewPCG(seed, 1))), questionsOfEveryKind)
		})
	}
}

func manyLanes(lanes, each int) (runs hostabi.Runs) {
	for i := range lanes * each {
		runs = append(runs, hostabi.Run{
			Lane: fmt.Sprintf("lane-%03d", i%lanes), StartedAt: hostabi.Instant(storeNow - 1000 - 200*i),
			DurationSeconds: float64(60 + i%97), Success: true,
		})
	}
	return runs
}

func TestPagesJoinALaneThatIsStoredUnderTwoNames(t *testing.T) {
	runs := manyLanes(30, 1500)
	runs[29].Lane = " lane-029"
	runs[0].Lane = "lane-000 "
	runs[40].DurationSeconds = -1
	questions := []string{`{"op":"history","args":{}}`, `{"op":"backtest","args":{"questions":20}}`}
	wantSameReplies(t, runs, questions)

	onlyRuns := func(query hostabi.RunsQuery, runs hostabi.Runs) hostabi.History {
		return hostabi.History{Runs: runquery.Answer(query, runs).Runs}
	}
	reply, err := core.History(&memoryHost{runs: manyLanes(30, 1500), answer: onlyRuns}, core.Request[core.HistoryArgs]{})
	if err != nil || len(reply.Lanes) != 30 {
		t.Errorf("a host that passes on only the runs of each page gave %d lanes, %v", len(reply.Lanes), err)
	}
	const backtest = `{"op":"backtest","args":{"questions":20}}`
	got := core.Call(&memoryHost{runs: manyLanes(30, 1500), answer: onlyRuns}, []byte(backtest))
	if want := core.Call(&memoryHost{runs: manyLanes(30, 1500), answer: ignoreQuery}, []byte(backtest)); string(got) != string(want) {
		t.Errorf("that host's backtest is %.300s, want %.300s", got, want)
	}
}

func TestSmallQuestionsReadFewRuns(t *testing.T) {
	runs := manyLanes(6, 5000)
	for question, most := range map[string]int{
		`{"op":"estimate","args":{"lane":"lane-001","remaining_items":3}}`:               520,
		`{"op":"estimate","args":{"lane":"lane-001","items":[{"item":"a"}]}}`:            2100,
		`{"op":"estimate","args":{"lane":"nope","remaining_items":3}}`:                   2600,
		`{"op":"estimate","args":{"lane":"subagent","remaining_items":3}}`:               2600,
		`{"op":"estimate","args":{"remaining_items":3}}`:                                 520,
		`{"op":"estimate","args":{"remaining_items":5,"avg_run_minutes":6}}`:             0,
		`{"op":"estimate","args":{"remaining_items":0}}`:                                 0,
		`{"op":"history","args":{}}`:                                                     6 * 2010,
		`{"op":"history","args":{"lane":"nope"}}`:                                        2100,
		`{"op":"record_run","args":{"lane":"lane-001","duration_minutes":2,"ok":false}}`: 520,
		countdownOf(`"lane":"lane-001"`):                                                 2100,
	} {
		host := &memoryHost{runs: runs, answer: runquery.Answer}
		reply := core.Call(host, []byte(question))
		if host.sent > most || strings.Contains(string(reply), `"error"`) {
			t.Errorf("%s read %d runs, want at most %d: %.200s", question, host.sent, most, reply)
		}
	}
}

func TestARoughGuessReadsFewRunsOfABusyDayOrAPastOne(t *testing.T) {
	runs := manyLanes(6, 5000)
	for i := range runs {
		runs[i].StartedAt = hostabi.Instant(storeNow - 1000 - 10*i)
	}
	for _, ago := range []int{0, 2 * storeDay} {
		const question = `{"op":"estimate","args":{"lane":"nope","remaining_items":3,"method":%q},"overrides":{"now":%d}}`
		host := &memoryHost{runs: runs, answer: runquery.Answer}
		reply := core.Call(host, fmt.Appendf(nil, question, "auto", storeNow-ago))
		if host.sent > 2600 || !strings.Contains(string(reply), `"based_on_runs":2000`) {
			t.Errorf("%d s ago: read %d runs for %.600s", ago, host.sent, reply)
		}
		wantSameReplies(t, runs, []string{fmt.Sprintf(question, "formula", storeNow-ago)})
	}
}

func TestALongListOfLanesSaysThatItsFiguresAreAsSeen(t *testing.T) {
	runs := manyLanes(501, 45)
	random := rand.New(rand.NewPCG(1, 1))
	odd := slices.Concat(manyLanes(480, 2), inventLane(random, " odd0", 70))
	for i := range 60 {
		odd = append(odd, inventLane(random, fmt.Sprint("odd", i), 30+3*i)...)
	}
	wantSameReplies(t, odd, []string{`{"op":"history","args":{"recent":2}}`, `{"op":"history","args":{}}`})
	host := &memoryHost{runs: runs, answer: runquery.Answer}
	all, err := core.History(host, core.Request[core.HistoryArgs]{})
	if err != nil || len(all.Lanes) != 501 || !slices.Equal(all.NoteCodes, []string{"many_lanes"}) {
		t.Fatalf("got %d lanes, notes %q, %v", len(all.Lanes), all.NoteCodes, err)
	}
	one, err := core.History(host, core.Request[core.HistoryArgs]{Args: core.HistoryArgs{Lane: "lane-007"}})
	if err != nil {
		t.Fatal(err)
	}
	if listed, named := all.Lanes["lane-007"].Summary(), one.Lanes["lane-007"].Summary(); listed != named {
		t.Errorf("the list says %q, and the lane by itself %q", listed, named)
	}
}

func TestLaneNamesReadsNoRun(t *testing.T) {
	for way, answer := range waysToAnswer {
		host := &memoryHost{runs: manyLanes(12, 2), answer: answer}
		names, err := core.LaneNames(host, "lane-01")
		if err != nil || !slices.Equal(names, []string{"lane-010", "lane-011"}) || way == "every field" && host.sent > 0 {
			t.Errorf("honouring %s: got %q, %v after %d runs", way, names, err, host.sent)
		}
	}
}

func TestSubagentsThatAreDueTogetherShareOneReadAndGetTheirOwnEstimates(t *testing.T) {
	runs := inventLane(rand.New(rand.NewPCG(3, 1)), "live/subagent/plan", 300)
	for i := range runs {
		runs[i].Success = true
	}
	// estimates starts subagents that have worked some seconds, and gives their views at the next tick.
	estimates := func(worked ...float64) (views []core.RunEstimateView, sent int) {
		host := &memoryHost{runs: runs, answer: runquery.Answer}
		var reply core.LiveStepReply
		step := func(event core.LiveEvent, now float64) {
			event.SessionID = "s"
			context := core.Context{Overrides: &core.World{Now: new(hostabi.Instant(now))}}
			request := core.Request[core.LiveStepArgs]{Args: core.LiveStepArgs{State: reply.State, Event: &event}, Context: context}
			var err error
			reply, err = core.LiveStep(host, request)
			if err != nil {
				t.Fatal(err)
			}
		}
		step(core.LiveEvent{Type: "start"}, storeNow-500)
		for i, seconds := range worked {
			step(core.LiveEvent{Type: "start", RunID: fmt.Sprint("agent", i), ParentID: "s", AgentType: "plan"}, storeNow-seconds)
		}
		host.sent = 0
		step(core.LiveEvent{Type: "tick"}, storeNow)
		return reply.Views[1:], host.sent
	}
	// They start within ten seconds, so that none is due before the tick.
	together, sent := estimates(409, 405, 401)
	if sent > len(runs) {
		t.Errorf("read %d runs of a lane of %d", sent, len(runs))
	}
	for i, seconds := range []float64{409, 405, 401} {
		alone, _ := estimates(seconds)
		got, want := core.EstimateReadout(together[i], time.Unix(storeNow, 0)), core.EstimateReadout(alone[0], time.Unix(storeNow, 0))
		if got.LeftMs != want.LeftMs || got.LeftMs == 0 {
			t.Errorf("after %v s: %v ms left beside others, and %v ms alone", seconds, got.LeftMs, want.LeftMs)
		}
	}
}
