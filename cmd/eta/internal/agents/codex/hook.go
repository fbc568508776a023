package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
	"github.com/eta/eta/cmd/eta/internal/bounded"
	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

// hookEvents are the events that eta asks Codex for.
var hookEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
	"SubagentStart", "SubagentStop", "Stop", "Interrupt", "SessionEnd",
}

// maxHookInput is far above any tool's response, which a hook is sent whole.
const maxHookInput = 256 << 20

// hook is what Codex sends. A subagent's hooks have the main session's id, with a turn and a rollout of their own.
type hook struct {
	Event     string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	TurnID    string `json:"turn_id"`
	AgentID   string `json:"agent_id"`
	AgentType string `json:"agent_type"`
	Rollout   string `json:"transcript_path"`
	Cwd       string `json:"cwd"`
	Model     string `json:"model"`

	Source string `json:"source"`
	Prompt string `json:"prompt"`
	// Continued is true when another hook has refused an earlier Stop of this turn.
	Continued bool   `json:"stop_hook_active"`
	Tool      string `json:"tool_name"`
	Input     struct {
		Command string
		Plan    []struct{ Step, Status string }
	} `json:"tool_input"`
}

func track(eta *native.Host, input io.Reader) error {
	now, err := eta.Now() // before any wait for the session's lock
	if err != nil {
		return err
	}
	sent, err := readHook(input)
	if err != nil {
		return err
	}
	defer sent.recordUsage(eta, now) // after the turn's end, which matters more
	return eta.UpdateLive(native.LiveUpdate{SessionID: sent.SessionID, Events: func(state core.LiveState) []core.LiveEvent {
		events := sent.events(state)
		for i := range events {
			events[i].SessionID = sent.SessionID
			events[i].RunID = sent.runID()
			events[i].At = float64(now.UnixMilli())
		}
		return slices.Concat(answeredWaits(state, longTail), endedTurns(state), events)
	}})
}

func readHook(input io.Reader) (sent hook, err error) {
	whole, err := bounded.Read(input, maxHookInput)
	if err != nil {
		return sent, err
	}
	if err := unlessMistyped(json.NewDecoder(whole).Decode(&sent)); err != nil {
		return sent, err
	}
	if sent.SessionID == "" || strings.HasPrefix(sent.Event, "Subagent") && sent.AgentID == "" {
		return sent, errors.New("the hook does not say whose it is")
	}
	return sent, nil
}

func (h hook) runID() string { return cmp.Or(h.AgentID, h.SessionID) }

func (h hook) events(state core.LiveState) []core.LiveEvent {
	current, known := threadsOf(state)[h.runID()]
	sameTurn := known && current.Turn == h.TurnID
	switch h.Event {
	case "SessionStart", "SessionEnd":
		// A session that was killed had no SessionEnd.
		if h.AgentID == "" && (h.Event == "SessionEnd" || h.Source == "resume") {
			return []core.LiveEvent{{Type: "end"}}
		}
		return nil
	case "UserPromptSubmit", "SubagentStart":
		if !sameTurn {
			return h.start(state)
		}
		if h.Event == "UserPromptSubmit" && !current.Prompted {
			return h.subagentTask(state)
		}
	}
	if !sameTurn {
		return nil
	}
	if h.Event == "PostToolUse" && h.Tool == shellTool && h.rolloutWillTell(state) {
		return nil
	}
	events := h.withinTurn()
	// Work after a Stop means that one of the user's own hooks refused it.
	if !isRunning(state, h.runID()) && (h.Event == "PreToolUse" || h.Continued) {
		events = slices.Insert(events, 0, core.LiveEvent{Type: "reopen"})
	}
	return events
}

func (h hook) start(state core.LiveState) (events []core.LiveEvent) {
	if isRunning(state, h.runID()) { // its end is unknown, so it is no sample
		events = append(events, core.LiveEvent{Type: "finish", Outcome: "stopped", KeepSubagents: true})
	}
	root := project.Root(cmp.Or(h.Cwd, "."))
	start := core.LiveEvent{Type: "start", Project: root, Label: filepath.Base(root), Task: h.Prompt}
	start.Note = noteWith(state, h.runID(), thread{Turn: h.TurnID, Rollout: h.Rollout, Prompted: h.Event == "UserPromptSubmit"})
	start.Tags = agents.ModelTag(h.Model)
	if h.AgentID != "" {
		start.ParentID = h.SessionID
		start.Background = true
		start.AgentType = h.AgentType
		start.Label = h.AgentType
		if h.AgentType == "" || h.AgentType == "default" {
			start.Label = "subagent"
		}
	}
	return append(events, start)
}

// subagentTask takes the prompt that follows a SubagentStart.
func (h hook) subagentTask(state core.LiveState) []core.LiveEvent {
	tags := agents.PromptTag(transcript.PromptChars(h.Prompt))
	prompted := thread{Turn: h.TurnID, Rollout: h.Rollout, Prompted: true}
	return []core.LiveEvent{{Type: "tool", Tags: tags, Note: noteWith(state, h.runID(), prompted)}}
}

func (h hook) withinTurn() []core.LiveEvent {
	wait := waitID(h.Tool, h.Input.Command)
	switch h.Event {
	case "PreToolUse":
		events := []core.LiveEvent{{Type: "tool", Tool: h.Tool}}
		if h.Tool == "request_user_input" {
			return append(events, core.LiveEvent{Type: "wait", WaitID: wait})
		}
		if h.awaitsSubagents() {
			return append(events, core.LiveEvent{Type: "idle"})
		}
		return events
	case "PermissionRequest":
		return []core.LiveEvent{{Type: "wait", WaitID: wait}}
	case "PostToolUse":
		return h.afterTool(wait)
	case "Stop", "SubagentStop":
		// Codex does not wake the main agent when a subagent ends, so the turn is over even while some run.
		return []core.LiveEvent{{Type: "finish", KeepSubagents: true, Provisional: true}}
	case "Interrupt":
		return []core.LiveEvent{{Type: "finish", Outcome: "stopped", KeepSubagents: true}}
	}
	return nil
}

// rolloutWillTell reports whether the rollout will show when this command was approved. Codex writes that file in the
// background, so the command's end may reach it only after this hook.
func (h hook) rolloutWillTell(state core.LiveState) bool {
	paused := func(view core.RunEstimateView) bool { return view.RunID == h.runID() && view.WaitingSince > 0 }
	return slices.ContainsFunc(state.Views(), paused) &&
		slices.ContainsFunc(readCalls(h.Rollout, longTail), func(line tailLine) bool { return line.calls(waitID(h.Tool, h.Input.Command)) })
}

// awaitsSubagents allows for the tool's namespace, which comes in front of some names.
func (h hook) awaitsSubagents() bool { return strings.HasSuffix(h.Tool, "wait_agent") }

func (h hook) afterTool(wait string) []core.LiveEvent {
	switch {
	case h.Tool == "update_plan":
		todos := []core.Todo{}
		for _, step := range h.Input.Plan {
			todos = append(todos, core.Todo{Text: step.Step, Status: step.Status})
		}
		return []core.LiveEvent{{Type: "todo", Todos: todos}}
	case h.awaitsSubagents():
		return []core.LiveEvent{{Type: "resume"}}
	}
	return []core.LiveEvent{{Type: "resume", WaitID: wait}}
}
