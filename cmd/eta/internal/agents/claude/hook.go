package claude

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/bounded"
	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

// claudeHookEvents are the events that eta asks Claude Code for.
var claudeHookEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure", "Notification",
	"SubagentStart", "SubagentStop", "TaskCreated", "TaskCompleted", "Stop", "StopFailure", "SessionEnd",
}

const (
	// maxClaudeInput is far above any tool's response, which a hook is sent whole.
	maxClaudeInput = 256 << 20
	// maxToolMs is a year. A longer duration is a fault, and could date an approval so early that it is refused.
	maxToolMs = 365 * 24 * 60 * 60 * 1000
	askTool   = "AskUserQuestion"
	// backgroundWork stands as a turn's latest tool while it waits for tasks that it left running.
	backgroundWork = "(background work)"
)

// ClaudeHook is what Claude Code sends a hook.
type ClaudeHook struct {
	Event     string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	Cwd       string `json:"cwd"`
	AgentID   string `json:"agent_id"`
	AgentType string `json:"agent_type"`

	Source       string           `json:"source"`
	Prompt       string           `json:"prompt"`
	Notification string           `json:"notification_type"`
	Background   []backgroundTask `json:"background_tasks"`
	TaskID       taskID           `json:"task_id"`
	TaskSubject  string           `json:"task_subject"`

	Tool        string  `json:"tool_name"`
	CallID      string  `json:"tool_use_id"`
	DurationMs  float64 `json:"duration_ms"`
	Interrupted bool    `json:"is_interrupt"`
	Input       struct {
		Command      string                             `json:"command"`
		FilePath     string                             `json:"file_path"`
		URL          string                             `json:"url"`
		Prompt       string                             `json:"prompt"`
		SubagentType string                             `json:"subagent_type"`
		Todos        []struct{ Content, Status string } `json:"todos"`
		TaskID       taskID                             `json:"taskId"`
		Subject      string                             `json:"subject"`
		Status       string                             `json:"status"`
	} `json:"tool_input"`
	Response struct {
		Status  string              `json:"status"`
		AgentID string              `json:"agentId"`
		Task    struct{ ID taskID } `json:"task"`
	} `json:"tool_response"`
}

type backgroundTask struct {
	Status string `json:"status"`
}

func (t backgroundTask) running() bool {
	return t.Status == "running" || t.Status == "pending" || t.Status == ""
}

// taskID is a string or a number: the model writes some of them.
type taskID string

func (id *taskID) UnmarshalJSON(data []byte) error {
	if text := string(data); text != "null" {
		*id = taskID(strings.Trim(text, `"`))
	}
	return nil
}

// ReadClaudeHook reads one hook's input.
func ReadClaudeHook(input io.Reader) (hook ClaudeHook, err error) {
	whole, err := bounded.Read(input, maxClaudeInput)
	if err != nil {
		return hook, err
	}
	err = json.NewDecoder(whole).Decode(&hook)
	// Any tool may use one of these field names for a value of another kind. The rest is read all the same.
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		err = nil
	}
	return hook, err
}

// Track steps the tracker through what the hook reports. project gives the project's root and name, and
// is called only when a run starts.
func (h ClaudeHook) Track(step func(core.LiveEvent) (core.LiveStepReply, error), now time.Time, project func() (root, name string)) error {
	send := func(event core.LiveEvent) (core.LiveStepReply, error) {
		// The time is taken before the wait for the session's lock.
		event.SessionID, event.RunID, event.At = h.SessionID, cmp.Or(event.RunID, h.AgentID), cmp.Or(event.At, float64(now.UnixMilli()))
		return step(event)
	}
	if h.Event == "Notification" && h.Notification == "idle_prompt" {
		return h.dropInterruptedTurn(send)
	}
	if h.Event == "UserPromptSubmit" {
		// A fresh turn would drop the subagents that this one left running.
		if reply, err := send(core.LiveEvent{Type: "tick"}); err != nil || len(reply.Views) > 1 && awaitsBackground(reply.State) {
			return err
		}
	}
	var failures error
	for _, event := range h.events(now, project) {
		_, err := send(event)
		failures = errors.Join(failures, err)
	}
	return failures
}

// dropInterruptedTurn follows Claude Code's word that it is idle. A turn that has had no Stop by then was interrupted.
func (h ClaudeHook) dropInterruptedTurn(send func(core.LiveEvent) (core.LiveStepReply, error)) error {
	reply, err := send(core.LiveEvent{Type: "tick"})
	if err != nil || reply.State == nil || len(reply.State.Runs) == 0 {
		return err
	}
	if !awaitsBackground(reply.State) {
		_, err = send(core.LiveEvent{Type: "finish", RunID: h.SessionID, Outcome: "stopped"})
	}
	return err
}

func awaitsBackground(state *core.LiveState) bool {
	tools := state.Runs[0].Tracking.RecentTools
	return len(tools) > 0 && tools[len(tools)-1] == backgroundWork
}

func (h ClaudeHook) events(now time.Time, project func() (root, name string)) []core.LiveEvent {
	switch h.Event {
	case "UserPromptSubmit":
		root, name := project()
		// Claude Code prompts itself when background work ends, and that is still the user's turn.
		own := strings.HasPrefix(h.Prompt, "<task-notification>")
		return []core.LiveEvent{{Type: "start", Restart: !own, Project: root, Label: name, Task: h.Prompt}}
	case "SubagentStart":
		if h.AgentID != "" {
			root, _ := project()
			return []core.LiveEvent{{Type: "start", ParentID: h.SessionID, Project: root, AgentType: h.AgentType, Label: cmp.Or(h.AgentType, "subagent")}}
		}
	case "PreToolUse":
		return h.beforeTool()
	case "PermissionRequest":
		return []core.LiveEvent{{Type: "wait", WaitID: h.waitID()}}
	case "PostToolUse":
		return append([]core.LiveEvent{h.approval(now)}, h.toolResult()...)
	case "PostToolUseFailure":
		if h.Interrupted {
			return []core.LiveEvent{{Type: "finish", Outcome: "stopped"}}
		}
		return []core.LiveEvent{h.approval(now)}
	case "TaskCreated":
		return todoChange(h.TaskID, h.TaskSubject, "")
	case "TaskCompleted":
		return todoChange(h.TaskID, h.TaskSubject, "completed")
	case "SubagentStop":
		if h.AgentID != "" {
			return []core.LiveEvent{{Type: "finish"}}
		}
	case "Stop":
		if slices.ContainsFunc(h.Background, backgroundTask.running) {
			return []core.LiveEvent{{Type: "resume"}, {Type: "tool", Tool: backgroundWork}}
		}
		return []core.LiveEvent{{Type: "finish"}}
	case "StopFailure":
		return []core.LiveEvent{{Type: "finish", Outcome: "failed"}}
	case "SessionStart":
		// A session that was killed had no SessionEnd.
		if h.Source == "resume" {
			return []core.LiveEvent{{Type: "end"}}
		}
	case "SessionEnd":
		return []core.LiveEvent{{Type: "end"}}
	}
	return nil
}

func (h ClaudeHook) beforeTool() []core.LiveEvent {
	call := core.LiveEvent{Type: "tool", Tool: h.Tool}
	if h.Tool == "Agent" {
		call.AgentType, call.CallID, call.Task = cmp.Or(h.Input.SubagentType, "general-purpose"), h.CallID, h.Input.Prompt
	}
	// A denied tool sends nothing more, so the run's next call is the first sign of the answer.
	events := []core.LiveEvent{{Type: "resume"}, call}
	if h.Tool == askTool {
		events = append(events, core.LiveEvent{Type: "wait", WaitID: h.waitID()})
	}
	return events
}

// waitID pairs a permission request, which has no call id, with its tool's end. It leaves out most of the
// input, which an approval can change.
func (h ClaudeHook) waitID() string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(h.Tool+"\x00"+h.Input.Command+h.Input.FilePath+h.Input.URL)))
}

// approval ends a tool's wait when the tool began to run. A question is all wait.
func (h ClaudeHook) approval(now time.Time) core.LiveEvent {
	resume := core.LiveEvent{Type: "resume", WaitID: h.waitID()}
	if h.Tool != askTool && h.DurationMs > 0 && h.DurationMs < maxToolMs {
		resume.At = float64(now.UnixMilli()) - h.DurationMs
	}
	return resume
}

func (h ClaudeHook) toolResult() []core.LiveEvent {
	switch h.Tool {
	case "TodoWrite":
		todos := []core.Todo{}
		for _, todo := range h.Input.Todos {
			todos = append(todos, core.Todo{Text: todo.Content, Status: todo.Status})
		}
		return []core.LiveEvent{{Type: "todo", Todos: todos}}
	case "TaskCreate":
		return todoChange(h.Response.Task.ID, h.Input.Subject, "")
	case "TaskUpdate":
		return todoChange(h.Input.TaskID, h.Input.Subject, h.Input.Status)
	case "Agent":
		// This stands in for a SubagentStop that never came.
		if h.Response.Status == "completed" && h.Response.AgentID != "" {
			return []core.LiveEvent{{Type: "finish", RunID: h.Response.AgentID}}
		}
	}
	return nil
}

func todoChange(id taskID, text, status string) []core.LiveEvent {
	if id == "" {
		return nil
	}
	return []core.LiveEvent{{Type: "todo", Todo: &core.Todo{ID: string(id), Text: text, Status: status}}}
}

func track(eta *native.Host, input io.Reader) error {
	now, err := eta.Now()
	if err != nil {
		return err
	}
	event, err := ReadClaudeHook(input)
	if err != nil {
		return err
	}
	return event.Track(eta.Live, now, func() (root, name string) {
		root = project.Root(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), event.Cwd, "."))
		return root, filepath.Base(root)
	})
}
