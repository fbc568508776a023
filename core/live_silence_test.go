package core_test

import (
	"testing"

	"github.com/eta/eta/core"
)

const hours = 3600

func TestARunThatWasSilentTooLongIsNoSampleWhateverLookedOrCameNext(t *testing.T) {
	for _, past := range [][]float64{nil, {600, 700}, twelveMinutes, {2 * hours, 3 * hours, 2.5 * hours}} {
		for _, looks := range [][]float64{nil, {10}, {5 * hours}, {10, 3 * hours, 5.9 * hours, 13 * hours}} {
			for _, next := range []string{"tick", "tool", "todo", "wait", "resume", "idle", "finish"} {
				s := newSession(t).knows("session", past...).script(0)
				for _, at := range looks {
					s.tick(at)
				}
				s.on(14*hours, next, "").on(14*hours, "finish", "")
				if len(s.runs) != len(past) {
					t.Errorf("history %v, looks at %v, then %s: recorded %v", past, looks, next, s.runs[len(past):])
				}
			}
		}
	}
}

func TestALongRunIsStillASample(t *testing.T) {
	recorded := func(s *session, seconds float64) {
		t.Helper()
		s.expect(len(s.runs) > 0 && s.runs[len(s.runs)-1].DurationSeconds == seconds, "the run recorded")
	}
	alive := newSession(t).script(0)
	for hour := range 30 {
		alive.on(float64(hour*hours), "tool", "")
	}
	recorded(alive.on(30*hours, "finish", ""), 30*hours)

	usual := []float64{9 * hours, 10 * hours, 9.5 * hours}
	recorded(newSession(t).knows("session", usual...).script(0).on(11*hours, "finish", ""), 11*hours)
	recorded(newSession(t).knows("session", usual...).script(0).tick(7*hours).on(11*hours, "finish", ""), 11*hours)
	recorded(newSession(t).script(0).on(60, "wait", "").on(14*hours, "resume", "").on(14*hours+60, "finish", ""), 120)
	recorded(newSession(t).script(0).at(14*hours, core.LiveEvent{Type: "finish", At: millis(90)}), 90)
}

func TestWhatFollowsALongSilenceStartsAfresh(t *testing.T) {
	newSession(t).script(0).script(14 * hours).shows("elapsed 1s")
	s := newSession(t).script(0).at(60, core.LiveEvent{Type: "finish", Provisional: true})
	s.on(14*hours, "reopen", "").does("save").shows()
}
