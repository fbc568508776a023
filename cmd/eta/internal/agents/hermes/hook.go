package hermes

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

// Hermes's names for its hooks.
const (
	turnStart     = "pre_llm_call"
	turnEnd       = "on_session_end"
	toolEnd       = "post_tool_call"
	approvalStart = "pre_approval_request"
	approvalEnd   = "post_approval_response"
	subagentStart = "subagent_start"
	subagentStop  = "subagent_stop"
)

// hook is one event in the format of Hermes's shell hooks, with what the plugin adds to it.
type hook struct {
	Name string `json:"hook_event_name"`
	// Session is the parent's in a child's event.
	Session string `json:"session_id"`
	Child   struct {
		ID           string      `json:"child_session_id"`
		Role         string      `json:"child_role"`
		Goal         string      `json:"child_goal"`
		Status       string      `json:"child_status"`
		Milliseconds json.Number `json:"duration_ms"`
	} `json:"extra"`

	// Root is the session at the top of the delegations. Only the plugin knows it, so a shell hook has none.
	Root    string  `json:"root_session_id"`
	At      float64 `json:"at_ms"`
	Process int     `json:"pid"`

	Prompt   string `json:"prompt"`
	Model    string `json:"model"`
	Project  string `json:"project"`
	Platform string `json:"platform"`
	Outcome  string `json:"outcome"`

	Tool   string      `json:"tool_name"`
	ToolMs float64     `json:"tool_ms"`
	Todos  []core.Todo `json:"todos"`
	WaitID string      `json:"wait_id"`
}

func track(eta *native.Host, input io.Reader) error {
	now, err := eta.Now()
	if err != nil {
		return err
	}
	hooks, failure := readHooks(input, now)
	for len(hooks) > 0 {
		count := 1
		for count < len(hooks) && hooks[count].isProgress() && hooks[count].sessionID() == hooks[0].sessionID() {
			count++
		}
		failure = cmp.Or(failure, apply(eta, hooks[:count]))
		hooks = hooks[count:]
	}
	return failure
}

// readHooks reads a shell hook's one event or the plugin's several, in order. It keeps those that it
// could read when it reports an error.
func readHooks(input io.Reader, now time.Time) (hooks []hook, failure error) {
	decoder := json.NewDecoder(io.LimitReader(input, core.MaxRequestBytes))
	for {
		var text json.RawMessage
		err := decoder.Decode(&text)
		if errors.Is(err, io.EOF) {
			return hooks, failure
		}
		if err != nil {
			return hooks, err
		}
		var sent hook
		if err := json.Unmarshal(text, &sent); err != nil {
			failure = err
			continue
		}
		latest := float64(now.UnixMilli())
		if sent.At <= 0 || sent.At > latest {
			sent.At = latest
		}
		if sent.Root != "" || sent.Name == subagentStart || sent.Name == subagentStop {
			hooks = append(hooks, sent)
		}
	}
}

// apply takes a hook and the progress that follows it in its session, with one save.
func apply(eta *native.Host, hooks []hook) error {
	first := hooks[0]
	if first.Root == "" && first.Child.ID == "" {
		return first.recordUntracked(eta, core.LiveState{})
	}
	if first.Name == turnStart && first.Child.ID != "" {
		// A shell hook may be counting the same child down in a session of its own.
		_ = eta.UpdateLive(native.LiveUpdate{SessionID: first.runID(), Events: endSession}) // else its stop ends it
	}
	var seen core.LiveState
	err := eta.UpdateLive(native.LiveUpdate{
		SessionID: first.sessionID(),
		Process:   first.Process,
		Events: func(state core.LiveState) (events []core.LiveEvent) {
			seen = state
			for _, sent := range hooks {
				events = slices.Concat(events, sent.events(state))
			}
			return events
		},
	})
	if err != nil {
		return cmp.Or(first.recordUntracked(eta, seen), err)
	}
	return nil
}

func endSession(state core.LiveState) []core.LiveEvent {
	if len(state.Runs) == 0 {
		return nil
	}
	return []core.LiveEvent{{Type: "end", SessionID: state.SessionID}}
}

// recordUntracked stores a stop that the tracker could not take.
func (h hook) recordUntracked(eta *native.Host, state core.LiveState) error {
	if h.Name != subagentStop {
		return nil
	}
	if sample := h.childStop(state).Sample; sample != nil {
		return eta.AppendRun(*sample)
	}
	return nil
}

// sessionID makes a shell hook's child a session of its own, so that its id alone joins its stop to its start.
func (h hook) sessionID() string { return hermesID(cmp.Or(h.Root, h.Child.ID)) }

func (h hook) runID() string { return hermesID(cmp.Or(h.Child.ID, h.Session)) }

// hermesID stands in for a session id, which eta neither stores nor prints.
func hermesID(session string) string {
	sum := sha256.Sum256([]byte(session))
	return "hermes-" + hex.EncodeToString(sum[:8])
}
