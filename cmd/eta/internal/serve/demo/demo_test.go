package demo

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

func newDemo() (*Host, *time.Time) {
	now := time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)
	return New(func() time.Time { return now }, ""), &now
}

// states lists what the runs show, with "subagent " before a subagent's state.
func states(t *testing.T, host *Host) (shown []string) {
	t.Helper()
	rows, err := host.Sessions(native.SessionFilter{})
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		for _, view := range row.RunEstimates {
			shown = append(shown, strings.Repeat("subagent ", view.Depth)+core.EstimateReadout(view, host.clock()).State)
		}
	}
	return shown
}

func TestEveryStateShowsForTheFirstMinuteAndAHalf(t *testing.T) {
	host, now := newDemo()
	// Almost done is true only for a moment.
	almostDone := false
	for second := range 90 {
		shown := states(t, host)
		almostDone = almostDone || slices.Contains(shown, "due")
		for _, want := range []string{"live", "paused", "over", "elapsed"} {
			if !slices.Contains(shown, want) {
				t.Fatalf("after %d seconds nothing is %s: %q", second, want, shown)
			}
		}
		*now = now.Add(time.Second)
	}
	if !almostDone {
		t.Error("nothing was almost done")
	}
}

func TestASubagentIsAlwaysCountingDown(t *testing.T) {
	host, now := newDemo()
	for _, gap := range []time.Duration{time.Second, 37 * time.Hour} {
		for range 3360 * int(time.Second) / int(min(gap, 100*time.Second)) { // the scenes with subagents meet again after 3,360 seconds
			*now = now.Add(gap)
			if shown := states(t, host); !slices.Contains(shown, "subagent live") || len(shown) > 12 {
				t.Fatalf("at %v: %q", *now, shown)
			}
		}
	}
}

func TestEachViewHasSomethingToShow(t *testing.T) {
	host, _ := newDemo()
	for _, c := range []struct{ request, want string }{
		{`{"op": "estimate", "args": {"lane": "ci", "remaining_items": 9}}`, `"risk_code":"failures"`},
		{`{"op": "estimate", "args": {"lane": "render", "remaining_items": 9}}`, `"pace_changed"`},
		{`{"op": "estimate", "args": {"lane": "db-migration", "remaining_items": 1}}`, `"confidence":"low"`},
		{`{"op": "board"}`, `"chain":["t1","t2","t3","t4"]`},
		{`{"op": "board"}`, `"code":"blocked"`},
		{`{"op": "board", "args": {"board": "other"}}`, `only board`},
		{`{"op": "backtest", "args": {"lane": "writer", "questions": 20}}`, `"promised"`},
		{`{"op": "record_run", "args": {"lane": "mine", "duration_minutes": 2, "ok": true, "id": "a"}}`, `"runs_total":1`},
		{`{"op": "record_run", "args": {"lane": "mine", "duration_minutes": 2, "ok": true, "id": "a"}}`, `"runs_total":1`},
	} {
		if got := string(core.Call(host, []byte(c.request))); !strings.Contains(got, c.want) {
			t.Errorf("%s lacks %s: %s", c.request, c.want, got)
		}
	}
}

func TestACallersRunIsTrackedAndRecorded(t *testing.T) {
	host, now := newDemo()
	for _, kind := range []string{"start", "finish"} {
		if _, err := host.Live(core.LiveEvent{Type: kind, SessionID: "mine", Lane: "mine"}); err != nil {
			t.Fatal(err)
		}
		*now = now.Add(time.Minute)
	}
	if last := host.runs[len(host.runs)-1]; last.Lane != "mine" || last.DurationSeconds != 60 {
		t.Errorf("recorded %+v", last)
	}
}

func TestAReopenedRunIsRecordedOnceAtItsWholeLength(t *testing.T) {
	host, now := newDemo()
	for _, event := range []core.LiveEvent{
		{Type: "start", Lane: "mine"}, {Type: "finish", Provisional: true}, {Type: "reopen"}, {Type: "finish"},
	} {
		event.SessionID = "a"
		if _, err := host.Live(event); err != nil {
			t.Fatal(err)
		}
		*now = now.Add(time.Minute)
	}
	history, err := host.Runs(hostabi.RunsQuery{Lane: "mine"})
	if err != nil || len(history.Runs) != 1 || history.Runs[0].DurationSeconds != 180 {
		t.Errorf("got %+v, %v", history.Runs, err)
	}
}
