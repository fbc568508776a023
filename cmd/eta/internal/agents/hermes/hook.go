package hermes

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

const subagentStart, subagentStop = "subagent_start", "subagent_stop"

func track(eta *native.Host, input io.Reader) error {
	now, err := eta.Now()
	if err != nil {
		return err
	}
	event, ok := readEvent(input, now)
	if ok && event.SessionID != "" {
		if _, err = eta.Live(event); err == nil {
			return nil
		}
	}
	if event.Sample != nil {
		return eta.AppendRun(*event.Sample)
	}
	return err
}

// readEvent reads one event in the format of Hermes's shell hooks and gives it as the tracker takes it.
// It reports false for any other input. SessionID is empty when Hermes did not name the child, which
// leaves only the Sample of use.
func readEvent(input io.Reader, now time.Time) (core.LiveEvent, bool) {
	var hook struct {
		Name   string `json:"hook_event_name"`
		Parent string `json:"session_id"`
		Child  struct {
			ID           string      `json:"child_session_id"`
			Role         string      `json:"child_role"`
			Goal         string      `json:"child_goal"`
			Status       string      `json:"child_status"`
			Milliseconds json.Number `json:"duration_ms"`
		} `json:"extra"`
	}
	if json.NewDecoder(io.LimitReader(input, core.MaxRequestBytes)).Decode(&hook) != nil {
		return core.LiveEvent{}, false
	}
	// A child is a session of its own, so that its id alone joins its stop to its start, and a stop
	// never waits on a sibling.
	var event core.LiveEvent
	if hook.Child.ID != "" {
		event.SessionID = hermesID(hook.Child.ID)
	}
	milliseconds, err := hook.Child.Milliseconds.Float64()
	run, isSample := core.SubagentRun(hook.Child.Role, hook.Child.Status, milliseconds/1000, now)
	switch {
	case hook.Name == subagentStart:
		event.Type, event.ParentID, event.Lane, event.Task = "start", hermesID(hook.Parent), run.Lane, hook.Child.Goal
		_, event.Label, _ = strings.Cut(run.Lane, ":")
	case hook.Name != subagentStop:
		return core.LiveEvent{}, false
	case err != nil || !isSample:
		// The tracker's own timing would include the wait for the rest of the batch.
		event.Type, event.Outcome = "finish", "stopped"
	default:
		run.ID, run.Source = event.SessionID, subagentStop
		event.Type, event.Sample = "finish", &run
		if !run.Success {
			event.Outcome = "failed"
		}
	}
	return event, true
}

// hermesID stands in for a session id, which eta neither stores nor prints.
func hermesID(session string) string {
	sum := sha256.Sum256([]byte(session))
	return "hermes-" + hex.EncodeToString(sum[:8])
}
