package core_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// inventedBoard builds a board whose attempts follow one another through the morning.
type inventedBoard struct {
	hostabi.Board
	clock hostabi.Instant
}

func newBoard() *inventedBoard {
	return &inventedBoard{hostabi.Board{Dispatch: &hostabi.Dispatch{IntervalSeconds: 1}}, hostabi.InstantOf(noon) - 20*3600}
}

func (b *inventedBoard) attempt(task, profile, outcome string, seconds float64) *hostabi.Attempt {
	start := b.clock
	b.clock += hostabi.Instant(seconds)
	b.Attempts = append(b.Attempts, hostabi.Attempt{
		ID:        int64(len(b.Attempts)),
		TaskID:    task,
		Profile:   profile,
		Outcome:   outcome,
		StartedAt: start,
		EndedAt:   b.clock,
	})
	return &b.Attempts[len(b.Attempts)-1]
}

// steady gives a profile a past of equal runs.
func (b *inventedBoard) steady(profile string, seconds float64) *inventedBoard {
	for i := range 20 {
		b.attempt(fmt.Sprint(profile, i), profile, "completed", seconds)
	}
	return b
}

func (b *inventedBoard) task(id, assignee, status string, parents ...string) *hostabi.Task {
	b.Tasks = append(b.Tasks, hostabi.Task{
		ID:        id,
		Assignee:  assignee,
		Status:    status,
		Parents:   parents,
		CreatedAt: hostabi.Instant(len(b.Tasks)),
	})
	return &b.Tasks[len(b.Tasks)-1]
}

func (b *inventedBoard) context() core.Context {
	context := worldAt(noon, "UTC", nil)
	context.World.Kanban = &b.Board
	return context
}

func (b *inventedBoard) ask(t *testing.T, assignee, method string) core.Answer {
	t.Helper()
	return estimateIn(t, b.context(), core.EstimateArgs{KanbanAssignee: assignee, Method: method})
}

func (b *inventedBoard) whole(t testing.TB) core.BoardReply {
	t.Helper()
	reply, err := core.Board(nil, core.Request[core.BoardArgs]{Context: b.context()})
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func wantAbout(t *testing.T, what string, got *float64, want float64) {
	t.Helper()
	if got == nil {
		t.Errorf("%s: no range, want about %v s", what, want)
	} else if *got < want*0.85 || *got > want*1.2 {
		t.Errorf("%s: %v s, want about %v", what, *got, want)
	}
}

func TestWhichAttemptsCount(t *testing.T) {
	b := newBoard()
	b.task("open", "coder", "ready")
	b.attempt("a", "coder", "review_requested", 60)
	b.attempt("a", "checker", "changes_requested", 30)
	b.attempt("a", "coder", "review_requested", 60)
	b.attempt("a", "checker", "completed", 30)
	b.attempt("b", "coder", "reclaimed", 60).Error = "manual_reclaim: by hand"
	b.attempt("b", "coder", "reclaimed", 60)
	b.attempt("b", "coder", "reclaimed", 60).Error = "stale_lock=box:1"
	b.attempt("b", "coder", "spawn_failed", 0)
	b.attempt("b", "coder", "an_outcome_of_the_future", 60)
	b.attempt("b", "coder", "completed", 0)
	for assignee, want := range map[string][3]int{"@Coder": {1, 3, 4}, "checker": {2, 0, 0}} {
		b.task("more-"+assignee, "checker", "ready")
		if k := b.ask(t, assignee, "formula").KeyNumbers.Kanban; [3]int{k.Succeeded, k.Failed, k.Neither} != want {
			t.Errorf("%s: got %+v, want %v", assignee, k, want)
		}
	}
}

func TestOnlyBlockedWorkStartsWhenSomeoneActs(t *testing.T) {
	b := newBoard().steady("legal", 600)
	b.task("a", "legal", "blocked")
	b.task("b", "legal", "todo", "a")
	b.task("c", "legal", "todo", "b")
	answer := b.ask(t, "legal", "")
	if answer.Status != "blocked_on_person" || !strings.HasPrefix(answer.Answer, "Clock starts when someone unblocks 1 blocked task.") {
		t.Errorf("got %q", answer.Answer)
	}
	wantAbout(t, "three in a row", answer.LikelySeconds, 1800)

	b.task("d", "legal", "ready")
	answer = b.ask(t, "legal", "")
	if answer.Status != "ok" || answer.KeyNumbers.Kanban.Gated != 2 || !slices.Contains(answer.NoteCodes, "blocked_tasks") {
		t.Errorf("got %+v", answer)
	}
	wantAbout(t, "the free task alone", answer.LikelySeconds, 600)
}

func TestOnlyTheCurrentAttemptIsCredited(t *testing.T) {
	b := newBoard().steady("writer", 600)
	b.task("a", "writer", "running").StartedAt = b.clock
	b.attempt("a", "writer", "crashed", 600)
	b.Attempts = append(b.Attempts, hostabi.Attempt{TaskID: "a", Profile: "writer", StartedAt: hostabi.InstantOf(noon) - 240})
	wantAbout(t, "four minutes in", b.ask(t, "writer", "formula").LikelySeconds, 360)
}

func TestCapsLimitTheLanes(t *testing.T) {
	for _, c := range []struct {
		dispatch hostabi.Dispatch
		lanes    int
		note     string
	}{
		{hostabi.Dispatch{MemoryMiB: 1500}, 2, "to pin it"},
		{hostabi.Dispatch{MemoryMiB: 1500, MaxInProgress: 4}, 4, "max_in_progress allows 4"},
		{hostabi.Dispatch{MemoryMiB: 64000, MaxInProgressPerProfile: 3}, 3, "max_in_progress_per_profile allows 3"},
		{hostabi.Dispatch{}, 12, ""},
	} {
		b := newBoard().steady("writer", 1800)
		b.Dispatch = &c.dispatch
		for i := range 12 {
			b.task(fmt.Sprint(i), "writer", "ready")
		}
		answer := b.ask(t, "writer", "formula")
		if *answer.KeyNumbers.Lanes != c.lanes || !strings.Contains(strings.Join(answer.Notes, " "), c.note) {
			t.Errorf("%+v: got %d lanes and %q", c.dispatch, *answer.KeyNumbers.Lanes, answer.Notes)
		}
		if c.note != "" {
			wantAbout(t, "simulated waves", b.ask(t, "writer", "").LikelySeconds, float64(12/c.lanes*1800)*1.1)
		}
	}
}

func TestSimulationPlaysTheWholeBoard(t *testing.T) {
	chain := func() *inventedBoard {
		b := newBoard().steady("first", 1200).steady("second", 300)
		b.task("a", "first", "ready")
		b.task("b", "second", "todo", "a")
		return b
	}
	b := chain()
	answer := b.ask(t, "second", "")
	wantAbout(t, "behind another assignee", answer.LikelySeconds, 1500)
	if *answer.RiskCode != "dependencies" {
		t.Errorf("the risk is %s", *answer.RiskCode)
	}
	if whole := b.whole(t); !slices.Equal(whole.Chain, []string{"a", "b"}) {
		t.Errorf("the chain is %v", whole.Chain)
	}

	b.Dispatch.IntervalSeconds = 1000
	wantAbout(t, "half a tick, two ticks, then a run", b.ask(t, "second", "").LikelySeconds, 500+2000+300)

	b = chain()
	b.Dispatch.MaxInProgress = 1
	b.task("urgent", "first", "ready").Priority = 9
	wantAbout(t, "behind a higher priority", b.ask(t, "second", "").LikelySeconds, 2700)

	b = chain()
	other := newBoard().steady("elsewhere", 3000)
	other.task("x", "elsewhere", "running")
	b.Dispatch.MaxInProgress, b.Others = 1, []hostabi.Board{other.Board}
	wantAbout(t, "behind another board", b.ask(t, "second", "").LikelySeconds, 4500)
}

func TestSimulationPlaysTheReview(t *testing.T) {
	b := newBoard()
	for i := range 20 {
		b.attempt(fmt.Sprint(i), "coder", "review_requested", 600)
		b.attempt(fmt.Sprint(i), "checker", "completed", 900)
	}
	b.task("a", "coder", "ready")
	wantAbout(t, "the work and its review", b.ask(t, "coder", "").LikelySeconds, 1500)
}

func TestWorkThatWillNotStartIsNamed(t *testing.T) {
	b := newBoard().steady("looper", 60).steady("patient", 60).steady("fine", 60)
	b.task("a", "looper", "todo", "b")
	b.task("b", "looper", "todo", "a")
	b.task("nobodys", "", "ready")
	for range 3 {
		b.attempt("c", "crasher", "crashed", 10)
	}
	b.task("c", "crasher", "ready")
	b.task("d", "patient", "todo", "c")
	b.task("e", "fine", "ready")
	b.Dispatch.StaleTimeoutSeconds = new(0)
	b.steady("gone", 60).task("f", "gone", "running")
	b.Attempts = append(b.Attempts, hostabi.Attempt{TaskID: "f", Profile: "gone", StartedAt: b.clock})
	for assignee, words := range map[string]string{
		"looper":  "a is in a dependency cycle",
		"patient": "waits for crasher",
		"crasher": "last 3 runs",
	} {
		if answer := b.ask(t, assignee, ""); answer.Status != "unbounded" || !strings.Contains(answer.Answer, words) {
			t.Errorf("%s: got %q", assignee, answer.Answer)
		}
	}
	whole, codes := b.whole(t), map[string]string{}
	for _, task := range whole.Waiting {
		codes[task.ID] = task.Code
	}
	want := map[string]string{"a": "cycle", "b": "cycle", "nobodys": "unassigned", "c": "failing", "d": "failing", "f": "stalled"}
	if !reflect.DeepEqual(codes, want) || !strings.Contains(whole.Answer, "1 of 7 open tasks") {
		t.Errorf("got %v and %q", codes, whole.Answer)
	}
	chat, err := core.Command(nil, core.Request[core.CommandArgs]{Args: core.CommandArgs{Text: "board"}, Context: b.context()})
	if err != nil || !strings.Contains(chat.Text, "looper: 2 tasks with no ETA") {
		t.Errorf("got %q, %v", chat.Text, err)
	}
	if answer := b.ask(t, "fien", ""); answer.Status != "no_data" || !strings.Contains(answer.Answer, `Did you mean "fine"?`) {
		t.Errorf("got %q", answer.Answer)
	}
}

func TestAMissingBoardGivesNoRange(t *testing.T) {
	answer := estimateIn(t, worldAt(noon, "UTC", runsOf("other", 60)), core.EstimateArgs{KanbanAssignee: "writer"})
	if answer.Status != "no_data" || !slices.Contains(answer.NoteCodes, "kanban_unavailable") {
		t.Errorf("got %+v", answer)
	}
}

func TestSampleTakesTurnsAfterTheRunningTasks(t *testing.T) {
	b := newBoard()
	for i := hostabi.Instant(0); i < 4; i++ {
		b.task(fmt.Sprint("done", i), "w", "done").CompletedAt = 100 + i
		b.task(fmt.Sprint("tried", i), "w", "blocked").StartedAt = 100 + i
	}
	b.task("untried", "w", "ready")
	b.task("theirs", "x", "running")
	b.task("going", "w", "running")
	reply, err := core.KanbanSample(nil,
		core.Request[core.KanbanSampleArgs]{Args: core.KanbanSampleArgs{Text: "@w release", Tasks: b.Tasks}})
	if want := []string{"going", "done3", "tried3", "done2", "tried2", "done1"}; err != nil || reply.Board != "release" ||
		!slices.Equal(reply.TaskIDs, want) {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func randomBoard(random *rand.Rand) *inventedBoard {
	b := newBoard()
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	b.Dispatch = &hostabi.Dispatch{
		MaxInProgress:           random.IntN(4),
		MaxInProgressPerProfile: random.IntN(3),
		ReviewDispatch:          new(random.IntN(5) > 0),
	}
	if limit := random.IntN(4); limit > 0 {
		b.Dispatch.MaxSpawn = &limit
	}
	tasks := 1 + random.IntN(14)
	for i := range tasks {
		task := b.task(fmt.Sprint(i), pick("a", "a", "b", "c", ""),
			pick("todo", "todo", "todo", "ready", "running", "review", "blocked", "triage", "done"))
		for range random.IntN(3) {
			task.Parents = append(task.Parents, fmt.Sprint(random.IntN(tasks+3)))
		}
	}
	for range random.IntN(30) {
		b.attempt(fmt.Sprint(random.IntN(tasks)), pick("a", "b", "d"),
			pick("completed", "completed", "crashed", "review_requested", "changes_requested"), float64(random.IntN(600)))
	}
	return b
}

func TestAnyBoardGetsAConsistentForecast(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 150 {
		b := randomBoard(random)
		whole, ends := b.whole(t), map[string]float64{}
		for _, task := range whole.Tasks {
			ends[task.ID] = task.EndSeconds
			if task.EndSeconds <= task.StartSeconds {
				t.Fatalf("%+v was never played on %+v", task, b.Board)
			}
		}
		for _, row := range whole.Assignees {
			if row.LikelySeconds != nil && *row.LikelySeconds > *whole.LikelySeconds {
				t.Fatalf("%s ends after the board on %+v", row.Name, b.Board)
			}
		}
		if answer := b.ask(t, "a", ""); answer.LikelySeconds != nil &&
			(*answer.LikelySeconds <= 0 || *answer.WorstSeconds < *answer.LikelySeconds) {
			t.Fatalf("got %q on %+v", answer.Answer, b.Board)
		}
		slices.Reverse(b.Tasks)
		slices.Reverse(b.Attempts)
		if !reflect.DeepEqual(whole, b.whole(t)) {
			t.Fatalf("the order of rows changed the forecast of %+v", b.Board)
		}
	}
}

func TestABoardsChainEndsWithItsLastTask(t *testing.T) {
	b := newBoard().steady("slow", 3000).steady("quick", 60)
	b.Dispatch.MaxInProgress = 1
	b.task("long", "slow", "ready")
	b.task("short", "quick", "ready")
	b.task("last", "quick", "todo", "short")
	if chain := b.whole(t).Chain; !slices.Equal(chain, []string{"short", "last"}) {
		t.Errorf("the chain is %v", chain)
	}
}

func TestARangeForPartOfTheTasksSaysSoAtOnce(t *testing.T) {
	b := newBoard().steady("writer", 600)
	b.task("a", "writer", "ready")
	b.task("b", "writer", "scheduled")
	if answer := b.ask(t, "writer", ""); !strings.Contains(answer.Answer, "1 of 2 writer tasks: ") {
		t.Errorf("got %q", answer.Answer)
	}
}
