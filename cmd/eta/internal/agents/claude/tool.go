package claude

import (
	"cmp"

	"github.com/eta/eta/core"
)

const (
	// maxToolMs is a year. A longer duration is a fault, and could date an approval so early that it is refused.
	maxToolMs = 365 * 24 * 60 * 60 * 1000

	askTool     = "AskUserQuestion"
	agentTool   = "Agent"
	messageTool = "SendMessage"
)

func (s *session) beforeTool(hook payload) {
	run := hook.AgentID
	if run != "" && !s.isRunning(run) {
		// Some hook blocked its stop.
		s.send(core.LiveEvent{Type: "reopen", RunID: run})
	}
	// A denied tool sends nothing more, so the run's next call may be the first sign of the answer.
	s.resumeWork(run)
	call := core.LiveEvent{Type: "tool", RunID: run, Tool: hook.Tool, Tags: modelTag(hook.Model)}
	if hook.Tool == agentTool {
		call.AgentType = cmp.Or(hook.Input.SubagentType, "general-purpose")
		call.CallID = hook.CallID
		call.Task = hook.Input.Prompt
		s.notePromptLength(hook.CallID, hook.Input.Prompt)
	}
	s.send(call)
	switch hook.Tool {
	case askTool:
		s.beginWait(hook)
	case agentTool:
		// The call returns at once if the subagent goes to the background.
		s.send(core.LiveEvent{Type: "idle", RunID: run})
	case messageTool:
		s.Messaged = true
	}
}

func (s *session) beginWait(hook payload) {
	s.send(core.LiveEvent{Type: "wait", RunID: hook.AgentID, WaitID: hook.waitID()})
}

// resumeWork ends a run's waits. It leaves them while a dialog is open that may belong to one of the run's parallel calls.
func (s *session) resumeWork(runID string) {
	if !s.file.asking() || !s.asked(cmp.Or(runID, s.id)) {
		s.send(core.LiveEvent{Type: "resume", RunID: runID})
	}
}

func (s *session) asked(runID string) bool {
	for _, run := range s.state.Runs {
		if run.RunID == runID {
			return run.UserWait.Since > 0
		}
	}
	return false
}

// dateApproval ends a tool's wait when the tool began to run. A question is all wait.
func (s *session) dateApproval(hook payload) {
	if hook.Tool != askTool && hook.DurationMs > 0 && hook.DurationMs < maxToolMs {
		s.send(core.LiveEvent{Type: "resume", RunID: hook.AgentID, WaitID: hook.waitID(), At: s.now - hook.DurationMs})
	}
}

func (s *session) afterTool(hook payload) {
	s.send(core.LiveEvent{Type: "resume", RunID: hook.AgentID, WaitID: hook.waitID()})
	if hook.Event != "PostToolUse" {
		return
	}
	switch hook.Tool {
	case "TodoWrite":
		todos := []core.Todo{}
		for _, todo := range hook.Input.Todos {
			todos = append(todos, core.Todo{Text: todo.Content, Status: todo.Status})
		}
		s.send(core.LiveEvent{Type: "todo", RunID: hook.AgentID, Todos: todos})
	case "TaskCreate":
		s.changeTodo(hook.AgentID, hook.Response.Task.ID, hook.Input.Subject, "")
	case "TaskUpdate":
		s.changeTodo(hook.AgentID, hook.Input.TaskID, hook.Input.Subject, hook.Input.Status)
	case agentTool:
		s.hearLaunch(hook)
	}
}

// afterBatch follows all the calls of one reply, whether they ran or were denied. The model then reads
// whatever has been typed meanwhile.
func (s *session) afterBatch(hook payload) {
	s.send(core.LiveEvent{Type: "resume", RunID: hook.AgentID})
	if hook.AgentID == "" {
		s.Queued = nil
	}
}

func (s *session) changeTodo(runID string, id taskID, text, status string) {
	if id != "" {
		s.send(core.LiveEvent{Type: "todo", RunID: runID, Todo: &core.Todo{ID: string(id), Text: text, Status: status}})
	}
}
