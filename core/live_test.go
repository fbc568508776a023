package core_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// session is a host for one live session on a fixed clock, which starts at noon.
type session struct {
	t        *testing.T
	runs     hostabi.Runs
	settings core.Settings
	core.LiveStepReply
	seconds float64
	asks    []core.ModelAsk
	// steps, unless nil, collects every request for the cases that other hosts replay.
	steps *[]recordedCase
}

const project = "/home/invented/shop"

func newSession(t *testing.T) *session { return &session{t: t} }

func (s *session) knows(lane string, seconds ...float64) *session {
	s.runs = append(s.runs, runsOf(core.ProjectLanes(project)+lane, seconds...)...)
	return s
}

func (s *session) withModel(format string) *session {
	s.settings = core.Settings{RunEstimates: true, Model: "judge", ModelFormat: format}
	return s
}

func millis(seconds float64) float64 { return float64(noon.UnixMilli()) + math.Round(seconds*1000) }

func (s *session) at(seconds float64, event core.LiveEvent) *session {
	s.t.Helper()
	event.SessionID, s.seconds = "s", seconds
	req := core.Request[core.LiveStepArgs]{
		Args:    core.LiveStepArgs{State: s.State, Event: &event},
		Context: worldAt(time.UnixMilli(int64(millis(seconds))), "", s.runs),
	}
	req.Settings = s.settings
	data, _ := json.Marshal(struct {
		Op string `json:"op"`
		core.Request[core.LiveStepArgs]
	}{"live_step", req})
	reply := core.Call(nil, data)
	s.LiveStepReply = (core.LiveStepReply{})
	if json.Unmarshal(reply, &s.LiveStepReply) != nil || s.Views == nil {
		s.t.Fatalf("at %v s: %s", seconds, reply)
	}
	if s.steps != nil {
		*s.steps = append(*s.steps, recordedCase{fmt.Sprintf("%s: %s at %v s", s.t.Name(), event.Type, seconds), data, reply})
	}
	for _, effect := range s.Effects {
		if effect.Run != nil {
			s.runs = append(s.runs, *effect.Run)
		} else if effect.Ask != nil {
			s.asks = append(s.asks, *effect.Ask)
		}
	}
	return s
}

func (s *session) start(seconds float64) *session {
	return s.at(seconds, core.LiveEvent{Type: "start", Project: project, Task: "Move the invented shop to the new layout"})
}

// script starts a run that is no agent's.
func (s *session) script(seconds float64) *session {
	return s.at(seconds, core.LiveEvent{Type: "start", Project: project})
}

func (s *session) subagent(seconds float64, id, parent string) *session {
	return s.at(seconds, core.LiveEvent{
		Type:      "start",
		RunID:     id,
		ParentID:  parent,
		AgentType: "scout",
		Label:     "Scout " + id,
		CallID:    "call-" + id,
	})
}

func (s *session) tick(seconds float64) *session { return s.at(seconds, core.LiveEvent{Type: "tick"}) }

func (s *session) on(seconds float64, kind, runID string) *session {
	return s.at(seconds, core.LiveEvent{Type: kind, RunID: runID})
}

func (s *session) todo(seconds float64, done, total int) *session {
	return s.at(seconds, core.LiveEvent{Type: "todo", Done: done, Total: total})
}

func (s *session) replies(status int, body string) *session {
	ask := s.asks[len(s.asks)-1]
	return s.at(s.seconds, core.LiveEvent{Type: "model", RunID: ask.RunID, Ask: ask.Ask, Status: status, Body: body})
}

func (s *session) rates(probabilities string) *session {
	return s.replies(200, `{"answers":{"left":{"probabilities":{`+probabilities+`}}}}`)
}

func (s *session) shows(want ...string) *session {
	s.t.Helper()
	var got []string
	for _, readout := range s.Readouts {
		got = append(got, readout.State+" "+readout.Text)
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("at %v s: shows %q, want %q", s.seconds, got, want)
	}
	return s
}

func (s *session) does(want string) *session {
	s.t.Helper()
	var got []string
	for _, effect := range s.Effects {
		got = append(got, effect.Type)
	}
	return s.expect(strings.Join(got, " ") == want, fmt.Sprintf("effects %q, not %q", want, got))
}

func (s *session) expect(holds bool, what string) *session {
	s.t.Helper()
	if !holds {
		state, _ := json.Marshal(s.State)
		s.t.Errorf("at %v s: want %s; the state is %s", s.seconds, what, state)
	}
	return s
}

// TestLiveScenarios also keeps testdata/cases/live.jsonl, through which every other host replays them.
func TestLiveScenarios(t *testing.T) {
	var steps []recordedCase
	for _, scenario := range slices.Concat(displayScenarios, triggerScenarios, modelScenarios, disorderScenarios, countScenarios) {
		t.Run(scenario.name, func(t *testing.T) { scenario.play(&session{t: t, steps: &steps}) })
	}
	var recorded bytes.Buffer
	for _, step := range steps {
		step.Name = strings.ReplaceAll(strings.TrimPrefix(step.Name, "TestLiveScenarios/"), "_", " ")
		if err := json.NewEncoder(&recorded).Encode(step); err != nil {
			t.Fatal(err)
		}
	}
	const path = "../testdata/cases/live.jsonl"
	if *update {
		if err := os.WriteFile(path, recorded.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if kept, _ := os.ReadFile(path); !bytes.Contains(kept, recorded.Bytes()) {
		t.Errorf("%s is stale; run: go test ./core -update", path)
	}
}

func TestFormatEstimate(t *testing.T) {
	for seconds, want := range map[float64]string{
		0:     "1s",
		0.2:   "1s",
		58.5:  "59s",
		59.5:  "1m",
		720:   "12m",
		3590:  "1h",
		4800:  "1h 20m",
		50000: "14h",
		86400: "24h",
		86401: "24h+",
	} {
		if got := core.FormatEstimate(seconds * 1000); got != want {
			t.Errorf("%v s reads %q, want %q", seconds, got, want)
		}
	}
}

func TestLiveStepNamesWhatIsWrong(t *testing.T) {
	for args, want := range map[string]string{
		`{}`: "event is required",
		`{"event":{"type":"strat","sessionId":"s"}}`:                          `"start"`,
		`{"event":{"type":"start","session_id":"s"}}`:                         "sessionId",
		`{"event":{"type":"start","sessionId":"s","at":1799150000}}`:          "looks like seconds",
		`{"event":{"type":"todo","sessionId":"s","done":3,"total":2}}`:        "more than the total",
		`{"state":{"version":99},"event":{"type":"tick","sessionId":"s"}}`:    "newer eta",
		`{"state":{"sessionId":"x"},"event":{"type":"tick","sessionId":"s"}}`: "session",
	} {
		reply := call(t, `{"op":"live_step","world":{"now":1799150400},"args":`+args+`}`)
		if message, _ := reply["error"].(string); !strings.Contains(message, want) {
			t.Errorf("%s: got %v", args, reply)
		}
	}
}

func TestQuickFailuresDoNotShortenACountdown(t *testing.T) {
	for _, outcomes := range []string{"ppppppffff", "ffffpppppp", "pppfpfpfpf", "ppppffpff", "fpf", "f", "ff"} {
		s := newSession(t)
		var lengths []float64
		for _, outcome := range outcomes {
			lengths = append(lengths, map[rune]float64{'p': 600, 'f': 5}[outcome])
		}
		s.knows("session", lengths...)
		for i := range s.runs {
			s.runs[i].Success = s.runs[i].DurationSeconds == 600
		}
		s.at(0, core.LiveEvent{Type: "start", Project: project, AtOnce: true})
		for second := range 12 {
			shown := s.tick(float64(second)).Readouts[0]
			mayLack := !strings.Contains(outcomes, "p") || strings.HasSuffix(outcomes, "fff") && second < 6
			if ifItPasses := shown.LeftMs > 540_000 && shown.LeftMs < 780_000; !ifItPasses && (!mayLack || shown.State != "elapsed") {
				t.Errorf("%s at %d s: %s", outcomes, second, shown.Text)
			}
		}
	}
}
