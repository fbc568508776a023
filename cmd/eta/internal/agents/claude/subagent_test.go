package claude

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"
)

func TestSubagentsAreTaggedWithTheLengthsOfTheirPrompts(t *testing.T) {
	call := func(id, agentType, prompt string) string {
		return fmt.Sprintf(`"PreToolUse","tool_name":"Agent","tool_use_id":%q,"tool_input":{"subagent_type":%q,"prompt":%q}`,
			id, agentType, prompt)
	}
	played := tracker{T: t, now: noon}
	got := map[string]string{}
	for _, line := range []string{
		`"UserPromptSubmit","prompt":"go"`,
		call("c1", "Plan", "größer"),
		call("c2", "Explore", strings.Repeat("x", 5000)),
		`"SubagentStart","agent_id":"b","agent_type":"Explore"`,
		`"SubagentStart","agent_id":"a","agent_type":"Plan"`,
		`"SubagentStop","agent_id":"a"`,
		`"SubagentStop","agent_id":"b"`,
	} {
		hook, err := readPayload(strings.NewReader(`{"hook_event_name":` + line + "}"))
		if err != nil {
			t.Fatal(err)
		}
		played.now = played.now.Add(time.Second)
		s := session{id: "s", now: float64(played.now.UnixMilli()), root: func() string { return "/shop" }}
		if played.state != nil {
			s.state = *played.state
		}
		for _, event := range s.eventsOf(func(s *session) { s.hearHook(hook) }) {
			reply, err := played.step(event)
			if err != nil {
				t.Fatal(err)
			}
			for _, effect := range reply.Effects {
				if effect.Run != nil {
					_, agentType, _ := strings.Cut(effect.Run.Lane, "/subagent/")
					got[agentType] = fmt.Sprint(effect.Run.Tags.Values()["prompt_chars"])
				}
			}
		}
	}
	if want := map[string]string{"Plan": "6", "Explore": "4000"}; !maps.Equal(got, want) {
		t.Errorf("prompt_chars is %v, want %v", got, want)
	}
}
