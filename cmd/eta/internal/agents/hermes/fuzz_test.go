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
	f.Add(`{"hook_event_name":"subagent_stop","extra":{"child_session_id":"c","child_role":"leaf","child_status":"completed","duration_ms":9e04}}`)
	f.Add(`{"hook_event_name":"subagent_stop","extra":{"child_role":"orchestrator","child_status":"timeout","duration_ms":"600000"}}`)
	f.Fuzz(func(t *testing.T, input string) {
		event, ok := readEvent(strings.NewReader(input), noon)
		if !ok {
			return
		}
		if run := event.Sample; run != nil {
			ended := float64(run.StartedAt) + run.DurationSeconds
			if !(run.StartedAt > 0 && run.DurationSeconds > 0 && ended < float64(noon.Unix()+1)) {
				t.Fatalf("recorded %+v", run)
			}
			if !strings.HasPrefix(run.Lane, "subagent:") || run.Success != (event.Outcome == "") {
				t.Fatalf("got %+v in %+v", run, event)
			}
		}
		if event.SessionID == "" {
			return
		}
		reply, err := core.LiveStep(nil, core.Request[core.LiveStepArgs]{
			Args:    core.LiveStepArgs{Event: &event},
			Context: core.Context{World: &core.World{Now: new(hostabi.InstantOf(noon))}},
		})
		if err != nil || (len(reply.Views) == 1) != (event.Type == "start") {
			t.Fatalf("%+v gave %+v, %v", event, reply, err)
		}
	})
}
