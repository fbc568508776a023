package hermes

import (
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

var noon = time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)

func FuzzHermesHook(f *testing.F) {
	f.Add(`{"hook_event_name":"subagent_start","session_id":"p","extra":{"child_session_id":"c","child_role":null,"child_goal":"g"}}`)
	f.Add(`{"hook_event_name":"subagent_stop","extra":{"child_session_id":"c",` +
		`"child_role":"leaf","child_status":"completed","duration_ms":9e04}}`)
	f.Add(`{"hook_event_name":"subagent_stop","extra":{"child_role":"orchestrator","child_status":"timeout","duration_ms":"600000"}}`)
	f.Add(`{"hook_event_name":"pre_llm_call","session_id":"p","root_session_id":"p","platform":"chat","model":"m"}
		{"hook_event_name":"subagent_start","session_id":"p","root_session_id":"p","extra":{"child_session_id":"c"}}
		{"hook_event_name":"on_session_end","root_session_id":"p","outcome":"ok","extra":{"child_session_id":"c"}}`)
	f.Fuzz(func(t *testing.T, input string) {
		hooks, _ := readHooks(strings.NewReader(input), noon)
		states := map[string]core.LiveState{}
		for _, sent := range hooks {
			state := states[sent.sessionID()]
			for _, event := range sent.events(state) {
				checkSample(t, event)
				reply, err := core.LiveStep(nil, core.Request[core.LiveStepArgs]{
					Args:    core.LiveStepArgs{State: &state, Event: &event},
					Context: core.Context{World: &core.World{Now: new(hostabi.InstantOf(noon))}},
				})
				if err != nil && sent.Root == "" && sent.At == float64(noon.UnixMilli()) {
					t.Fatalf("a shell hook's %+v was refused: %v", event, err)
				}
				if reply.State != nil {
					state = *reply.State
				}
			}
			states[sent.sessionID()] = state
		}
	})
}

func checkSample(t *testing.T, event core.LiveEvent) {
	t.Helper()
	run := event.Sample
	if run == nil {
		return
	}
	ended := float64(run.StartedAt) + run.DurationSeconds
	if !(run.StartedAt > 0 && run.DurationSeconds > 0 && ended < float64(noon.Unix()+1)) {
		t.Fatalf("recorded %+v", run)
	}
	if !strings.HasPrefix(run.Lane, "subagent:") || run.Success != (event.Outcome == "ok") {
		t.Fatalf("got %+v in %+v", run, event)
	}
}
