package native_test

import (
	"fmt"
	"testing"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

func pastTurn(id string, start, length, waited float64) native.PastTurn {
	run := hostabi.Run{Lane: "shop/session", ID: id, StartedAt: hostabi.Instant(start), DurationSeconds: length, Success: true}
	return native.PastTurn{Run: run, EndedAt: hostabi.Instant(start + length + waited)}
}

func hooked(start, length float64) hostabi.Run {
	run := pastTurn(fmt.Sprint("hook", start), start, length, 0).Run
	run.Source = "live"
	return run
}

func importTurns(t *testing.T, host *native.Host, turns ...native.PastTurn) native.ImportCounts {
	t.Helper()
	report, err := host.ImportTurns(turns)
	check(t, err)
	return report.ImportCounts
}

func withTags(t *testing.T, run hostabi.Run, values map[string]any) hostabi.Run {
	tags, err := hostabi.NewTags(values)
	check(t, err)
	run.Tags = tags
	return run
}

func TestATurnCountsOnceBesideItsHook(t *testing.T) {
	turn := pastTurn("a", 1000, 60, 0)
	prompted := turn
	prompted.Run = withTags(t, turn.Run, map[string]any{"prompt_chars": 9})
	elsewhere := hooked(1000.2, 60)
	elsewhere.Lane = "other/session"
	gone := turn
	gone.ProjectGone = true
	manual := hooked(1000.2, 60)
	manual.Source = "manual"

	for name, test := range map[string]struct {
		hook  hostabi.Run
		turns []native.PastTurn
		want  int
		// hookFirst marks what only a hook that ran before the import can have recorded.
		hookFirst bool
	}{
		"a little apart":         {hook: hooked(1002, 58), turns: []native.PastTurn{turn}, want: 1},
		"a wait left out by one": {hook: hooked(1000.2, 8), turns: []native.PastTurn{turn}, want: 1},
		"restarted by a message": {hook: hooked(1030, 30),
			turns: []native.PastTurn{pastTurn("a", 1000, 50, 10)}, want: 1, hookFirst: true},
		"a worktree that is gone":  {hook: elsewhere, turns: []native.PastTurn{gone}, want: 1, hookFirst: true},
		"side by side":             {hook: hooked(1000.2, 60), turns: []native.PastTurn{turn, pastTurn("b", 1000.1, 60.5, 0)}, want: 2},
		"another, begun just then": {hook: hooked(1002, 200), turns: []native.PastTurn{turn}, want: 2},
		"another, inside it":       {hook: hooked(1020, 10), turns: []native.PastTurn{turn}, want: 2},
		"another prompt": {hook: withTags(t, hooked(1000.2, 8), map[string]any{"prompt_chars": 70}),
			turns: []native.PastTurn{prompted}, want: 2},
		"the next short turn": {hook: hooked(1002.5, 2), turns: []native.PastTurn{pastTurn("a", 1000, 2, 0)}, want: 2},
		"another project":     {hook: elsewhere, turns: []native.PastTurn{turn}, want: 2},
		"not a hook's":        {hook: manual, turns: []native.PastTurn{turn}, want: 2},
	} {
		for _, hookFirst := range []bool{true, false} {
			if test.hookFirst && !hookFirst {
				continue
			}
			t.Run(fmt.Sprint(name, ", hook first: ", hookFirst), func(t *testing.T) {
				host := freshHost(t)
				if hookFirst {
					check(t, host.AppendRun(test.hook))
				}
				importTurns(t, host, test.turns...)
				check(t, host.AppendRun(test.hook))
				check(t, host.AppendRun(test.hook))
				if got := stored(t, host); len(got) != test.want {
					t.Errorf("stored %+v, want %d runs", got, test.want)
				}
				if again := importTurns(t, host, test.turns...); again != (native.ImportCounts{Already: len(test.turns)}) {
					t.Errorf("a second import gave %+v", again)
				}
			})
		}
	}
}

func TestTheHooksTimesStandAndGainTags(t *testing.T) {
	host := freshHost(t)
	turns := []native.PastTurn{pastTurn("a", 1000, 60, 0), pastTurn("b", 2000, 60, 0)}
	for i := range turns {
		turns[i].Run = withTags(t, turns[i].Run, map[string]any{"model": "opus"})
	}
	check(t, host.AppendRun(hooked(1000.25, 59)))
	importTurns(t, host, turns...)
	check(t, host.AppendRun(hooked(2000.25, 59)))
	for _, run := range stored(t, host) {
		if run.DurationSeconds != 59 || run.Tags != turns[0].Run.Tags {
			t.Errorf("stored %+v", run)
		}
	}
}

func TestATurnThatGrewOrMovedIsStillOne(t *testing.T) {
	host := freshHost(t)
	importTurns(t, host, pastTurn("a", 1000, 5, 0))
	grown := pastTurn("a", 1000, 40, 0)
	grown.Run.Lane = "moved/session"
	importTurns(t, host, grown)
	importTurns(t, host, pastTurn("a", 1000, 5, 0))
	if got := stored(t, host); len(got) != 1 || got[0].DurationSeconds != 40 || got[0].Lane != "shop/session" {
		t.Errorf("stored %+v", got)
	}
}

func TestTrimmedTurnsStayOut(t *testing.T) {
	host := freshHost(t)
	check(t, host.SetSetting("keep_runs", "3"))
	var turns []native.PastTurn
	for i := range 5 {
		turns = append(turns, pastTurn(fmt.Sprint(i), 1000+100*float64(i), 10, 0))
	}
	check(t, host.AppendRun(hooked(1000.2, 10)))
	importTurns(t, host, turns...)
	check(t, host.AppendRun(hooked(5000, 10)))
	if again := importTurns(t, host, turns...); again != (native.ImportCounts{Already: 2, Trimmed: 3}) {
		t.Errorf("a second import gave %+v", again)
	}
}
