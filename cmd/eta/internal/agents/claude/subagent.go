package claude

import (
	"cmp"
	"slices"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

// maxResumable is as many as the tracker can reopen.
const maxResumable = 16

func (s *session) noteSubagent(id string, background bool) {
	if s.Subagents == nil {
		s.Subagents = map[string]bool{}
	}
	if len(s.Subagents) < maxRemembered {
		s.Subagents[id] = s.Subagents[id] || background
	}
}

// startSubagent also hears a subagent wake, when work that it left in the background has ended.
func (s *session) startSubagent(hook payload) {
	if s.isRunning(hook.AgentID) {
		s.send(core.LiveEvent{Type: "resume", RunID: hook.AgentID})
		return
	}
	_, ofThisTurn := s.Subagents[hook.AgentID]
	if !s.Messaged && slices.Contains(s.Resumable, hook.AgentID) {
		awaited := ofThisTurn && s.isRunning(s.id)
		s.send(core.LiveEvent{Type: "reopen", RunID: hook.AgentID, Waited: !awaited})
	}
	parent, callID := s.callerOf(hook.AgentType)
	s.send(core.LiveEvent{
		Type: "start", RunID: hook.AgentID, ParentID: parent, Background: true,
		Project: s.root(), AgentType: hook.AgentType, Label: cmp.Or(hook.AgentType, "subagent"),
		Tags: s.takePromptTag(callID),
	})
	if parent == s.id && s.isRunning(s.id) {
		s.noteSubagent(hook.AgentID, s.Messaged)
	}
	s.Messaged = false
}

// callerOf finds the run that asked for a subagent of this type, since SubagentStart names no parent.
func (s *session) callerOf(agentType string) (runID, callID string) {
	for _, run := range slices.Backward(s.state.Runs) {
		for _, call := range run.Tracking.Delegations {
			if call.AgentType == agentType {
				return run.RunID, call.CallID
			}
		}
	}
	return s.id, ""
}

// notePromptLength is needed because the tracker keeps a call's prompt only while the model is on.
// It also forgets the calls that the tracker no longer expects a subagent of.
func (s *session) notePromptLength(callID, prompt string) {
	pending := map[string]int{}
	for _, run := range s.state.Runs {
		for _, call := range run.Tracking.Delegations {
			if length, known := s.Delegated[call.CallID]; known {
				pending[call.CallID] = length
			}
		}
	}
	if callID != "" && prompt != "" && len(pending) < maxRemembered {
		pending[callID] = transcript.PromptChars(prompt)
	}
	s.Delegated = pending
}

func (s *session) takePromptTag(callID string) hostabi.Tags {
	length, known := s.Delegated[callID]
	if !known {
		return hostabi.Tags{}
	}
	delete(s.Delegated, callID)
	return agents.PromptTag(length)
}

func (s *session) stopSubagent(hook payload) {
	id := hook.AgentID
	// Compaction and suggested prompts also send a stop, and never a start.
	if s.isRunning(id) {
		s.SubagentStoppedAt = s.now
	}
	if slices.ContainsFunc(s.children(id), func(child string) bool { return s.stillWorks(child, hook.Background) }) {
		s.send(core.LiveEvent{Type: "resume", RunID: id})
		s.send(core.LiveEvent{Type: "idle", RunID: id})
		return
	}
	s.Resumable = slices.DeleteFunc(s.Resumable, func(other string) bool { return other == id })
	leftWork := slices.ContainsFunc(hook.Background, func(task backgroundTask) bool { return task.running() && task.ID != id })
	if leftWork && s.isRunning(id) {
		s.Resumable = append(s.Resumable[max(len(s.Resumable)+1-maxResumable, 0):], id)
	}
	if hook.WasBlocked {
		s.send(core.LiveEvent{Type: "reopen", RunID: id})
	}
	s.send(core.LiveEvent{Type: "finish", RunID: id, Tags: modelTag(hook.Model), Provisional: true})
}

// hearLaunch takes the result of the call that started a subagent.
func (s *session) hearLaunch(hook payload) {
	id := hook.Response.AgentID
	if id == "" {
		return
	}
	s.send(core.LiveEvent{Type: "tool", RunID: id, Tags: modelTag(hook.Response.Model)})
	switch hook.Response.Status {
	case "completed":
		// This stands in for a SubagentStop that never came.
		s.send(core.LiveEvent{Type: "finish", RunID: id})
	case "async_launched":
		s.resumeWork(hook.AgentID)
		if hook.AgentID == "" {
			s.noteSubagent(id, true)
		}
	}
}
