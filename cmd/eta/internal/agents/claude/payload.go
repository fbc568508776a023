package claude

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/eta/eta/cmd/eta/internal/bounded"
)

// maxPayload is far above any tool's response, which a hook is sent whole.
const maxPayload = 256 << 20

// payload is what Claude Code sends a hook.
type payload struct {
	Event     string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	PromptID  string `json:"prompt_id"`
	Cwd       string `json:"cwd"`
	Model     string `json:"model"`
	AgentID   string `json:"agent_id"`
	AgentType string `json:"agent_type"`

	Source       string           `json:"source"`
	Prompt       string           `json:"prompt"`
	Notification string           `json:"notification_type"`
	Background   []backgroundTask `json:"background_tasks"`
	// WasBlocked is true of a stop that follows one which some hook refused.
	WasBlocked  bool   `json:"stop_hook_active"`
	TaskID      taskID `json:"task_id"`
	TaskSubject string `json:"task_subject"`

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
		Model   string              `json:"resolvedModel"`
		Task    struct{ ID taskID } `json:"task"`
	} `json:"tool_response"`
}

type backgroundTask struct {
	ID     string `json:"id"`
	Type   string `json:"type"`
	Status string `json:"status"`
}

func (t backgroundTask) running() bool {
	return t.Status == "running" || t.Status == "pending" || t.Status == ""
}

// mayHideSubagents is true of work, such as a workflow, whose subagents need not be listed by their own ids.
func (t backgroundTask) mayHideSubagents() bool {
	named := t.Type == "subagent" && t.ID != ""
	return t.running() && !named && t.Type != "shell" && t.Type != "monitor"
}

// taskID is a string or a number: the model writes some of them.
type taskID string

func (id *taskID) UnmarshalJSON(data []byte) error {
	if text := string(data); text != "null" {
		*id = taskID(strings.Trim(text, `"`))
	}
	return nil
}

func readPayload(input io.Reader) (hook payload, err error) {
	whole, err := bounded.Read(input, maxPayload)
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

// waitID pairs a permission request, which has no call id, with its tool's end. It leaves out most of the
// input, which an approval can change.
func (p payload) waitID() string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.Tool+"\x00"+p.Input.Command+p.Input.FilePath+p.Input.URL)))
}

// followsLimitReset knows Claude Code's own prompt, whose hook can overtake the notification that announces it.
func (p payload) followsLimitReset() bool {
	return strings.HasPrefix(p.Prompt, "Your claude.ai usage limit has reset")
}

// endedTask is background work whose end Claude Code reports by prompting itself.
type endedTask struct {
	id     string
	killed bool
}

// endedTasks is empty when a person wrote the prompt.
func (p payload) endedTasks() (tasks []endedTask) {
	const opening = "<task-notification>"
	// Earlier versions report a kill in words, with no id.
	first, _, _ := strings.Cut(p.Prompt, "\n")
	words := strings.TrimLeft(strings.ToLower(first), "0123456789 ")
	if strings.HasPrefix(words, "background agent") && strings.Contains(words, " stopped by the user") {
		return []endedTask{{killed: true}}
	}
	if !strings.HasPrefix(p.Prompt, opening) {
		return nil
	}
	for _, notice := range strings.Split(p.Prompt, opening)[1:] {
		tasks = append(tasks, endedTask{id: tagged(notice, "task-id"), killed: tagged(notice, "status") == "killed"})
	}
	return tasks
}

// tagged is the text of the first element with that name.
func tagged(text, tag string) string {
	_, after, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(after, "<")
	return inside
}
