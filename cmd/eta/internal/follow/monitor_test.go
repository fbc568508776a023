package follow

import (
	"testing"
	"time"

	"github.com/eta/eta/cmd/eta/internal/notify"
	"github.com/eta/eta/cmd/eta/internal/term"
	"github.com/eta/eta/core"
)

var noon = time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)

// viewAt is a forecast made some minutes after noon, whose 9 in 10 is ten minutes later.
func viewAt(minutes int, change func(*core.Answer)) term.Batch {
	now := noon.Add(time.Duration(minutes) * time.Minute)
	answer := core.Answer{
		Status: "ok", Confidence: "normal", AsOf: now.Format(time.RFC3339),
		LikelySeconds: new(300.0), WorstSeconds: new(600.0), Progress: &core.BatchProgress{},
	}
	change(&answer)
	return term.Batch{Answer: answer, Now: now}
}

func TestWhenWorkLooksLateOrStuck(t *testing.T) {
	usual := func(*core.Answer) {}
	nearlyTen := func(a *core.Answer) { a.WorstSeconds = new(590.0) }
	fewRuns := func(a *core.Answer) { a.Confidence, a.ChanceByDeadline = "low", new(0.1) }
	chance := func(share float64) func(*core.Answer) {
		return func(a *core.Answer) { a.ChanceByDeadline = &share }
	}
	overdue := func(a *core.Answer) { a.Progress.Running = []core.RunningItem{{Item: "a"}, {Item: "b", Overdue: true}} }
	hopeless := func(a *core.Answer) { a.Status = "unbounded" }
	one := noon.Add(time.Hour)
	for _, test := range []struct {
		name     string
		deadline time.Time
		views    []term.Batch
		event    notify.Event
		item     string
	}{
		{"within the first 9 in 10", time.Time{}, []term.Batch{viewAt(0, usual), viewAt(9, usual)}, "", ""},
		{"past the first 9 in 10", time.Time{}, []term.Batch{viewAt(0, usual), viewAt(11, usual)}, notify.Late, ""},
		{"seconds past the first 9 in 10", time.Time{}, []term.Batch{viewAt(0, nearlyTen), viewAt(10, usual)}, "", ""},
		{"past a rough 9 in 10", time.Time{}, []term.Batch{viewAt(0, fewRuns), viewAt(11, usual)}, "", ""},
		{"a deadline replaces the 9 in 10", one, []term.Batch{viewAt(0, chance(0.9)), viewAt(11, chance(0.6))}, "", ""},
		{"under even odds", one, []term.Batch{viewAt(0, chance(0.4))}, notify.Late, ""},
		{"under even odds, on few runs", one, []term.Batch{viewAt(0, fewRuns)}, "", ""},
		{"past the deadline, on few runs", one, []term.Batch{viewAt(61, fewRuns)}, notify.Late, ""},
		{"an overdue item", one, []term.Batch{viewAt(0, overdue)}, notify.Stuck, "b"},
		{"no honest ETA", one, []term.Batch{viewAt(0, hopeless)}, notify.Stuck, ""},
	} {
		monitor := monitor{deadline: test.deadline}
		var event notify.Event
		var item string
		for _, view := range test.views {
			event, item = monitor.check(view)
		}
		if event != test.event || item != test.item {
			t.Errorf("%s: got %q and item %q, want %q and %q", test.name, event, item, test.event, test.item)
		}
	}
}
