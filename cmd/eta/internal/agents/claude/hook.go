package claude

import (
	"cmp"
	"io"

	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

func track(eta *native.Host, input io.Reader) error {
	now, err := eta.Now()
	if err != nil {
		return err
	}
	hook, err := readPayload(input)
	if err != nil || hook.SessionID == "" {
		return err
	}
	return reportTo(eta, hook.SessionID, hook.Cwd, now, func(s *session) { s.hearHook(hook) })
}

func (s *session) hearHook(hook payload) {
	if hook.Event == "PostToolUse" || hook.Event == "PostToolUseFailure" {
		s.dateApproval(hook)
	}
	s.endAnsweredWaits()
	switch {
	case hook.Event == "SessionStart":
		s.startSession(hook)
	case hook.Event == "SessionEnd":
		s.endSession()
	case hook.AgentID == s.id:
		// The session's own run has that id.
	case hook.AgentID != "":
		s.hearSubagent(hook)
	case hook.Event == "UserPromptSubmit":
		s.hearPrompt(hook)
	case hook.Event == "Notification":
		s.hearNotification(hook)
	case hook.PromptID == "" || hook.PromptID != s.Previous:
		s.hearMainAgent(hook)
	}
}

func (s *session) startSession(hook payload) {
	// A session that was killed had no SessionEnd.
	if hook.Source == "resume" {
		s.endSession()
	}
	s.Model = cmp.Or(hook.Model, s.Model)
	s.RestedAt = cmp.Or(s.RestedAt, s.now)
}

func (s *session) endSession() {
	s.send(core.LiveEvent{Type: "end"})
	s.memory = memory{}
	s.state = core.LiveState{}
}

func (s *session) hearNotification(hook payload) {
	switch hook.Notification {
	case "quota_auto_resume_fired":
		s.LimitReset = s.Phase == phaseFailed
	case "idle_prompt":
		// It also comes while a turn that has stopped waits for its subagents.
		if s.Phase == phaseWorking {
			s.interruptTurn(hook)
		}
		s.Queued = nil
	}
}

func (s *session) hearMainAgent(hook payload) {
	if hook.Event == "Interrupt" || hook.Interrupted {
		s.interruptTurn(hook)
		return
	}
	if hook.Event == "PreToolUse" || hook.Event == "Stop" || hook.Event == "StopFailure" {
		s.followPrompt(hook)
	}
	if hook.Event == "StopFailure" {
		s.failTurn()
		return
	}
	s.Model = cmp.Or(hook.Model, s.Model)
	if hook.Event == "Stop" {
		s.stopTurn(hook)
		return
	}
	s.hearWork(hook)
}

func (s *session) hearSubagent(hook payload) {
	switch {
	case hook.Event == "Interrupt" || hook.Interrupted:
		s.drop(hook.AgentID)
	case hook.Event == "SubagentStart":
		s.startSubagent(hook)
	case hook.Event == "SubagentStop":
		s.stopSubagent(hook)
	case hook.Event == "StopFailure":
		s.SubagentStoppedAt = s.now
		s.send(core.LiveEvent{Type: "finish", RunID: hook.AgentID, Outcome: "failed"})
	default:
		s.hearWork(hook)
	}
}

// hearWork takes the events that the main agent and subagents have in common.
func (s *session) hearWork(hook payload) {
	switch hook.Event {
	case "PreToolUse":
		s.beforeTool(hook)
	case "PermissionRequest":
		s.beginWait(hook)
	case "PostToolUse", "PostToolUseFailure":
		s.afterTool(hook)
	case "PostToolBatch":
		s.afterBatch(hook)
	case "TaskCreated":
		s.changeTodo(hook.AgentID, hook.TaskID, hook.TaskSubject, "")
	case "TaskCompleted":
		s.changeTodo(hook.AgentID, hook.TaskID, hook.TaskSubject, "completed")
	}
}
