package agents

import (
	"encoding/json"
	"io"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

const subagentStop = "subagent_stop"

// HermesRun reads one event in the format of Hermes's shell hooks and gives the run that it reports.
// It reports false for any other input.
func HermesRun(input io.Reader, now time.Time) (hostabi.Run, bool) {
	var event struct {
		Name  string `json:"hook_event_name"`
		Child struct {
			Role         string      `json:"child_role"`
			Status       string      `json:"child_status"`
			Milliseconds json.Number `json:"duration_ms"`
		} `json:"extra"`
	}
	if json.NewDecoder(io.LimitReader(input, core.MaxRequestBytes)).Decode(&event) != nil || event.Name != subagentStop {
		return hostabi.Run{}, false
	}
	milliseconds, err := event.Child.Milliseconds.Float64()
	if err != nil {
		return hostabi.Run{}, false
	}
	run, ok := core.SubagentRun(event.Child.Role, event.Child.Status, milliseconds/1000, now)
	run.Source = subagentStop
	return run, ok
}
