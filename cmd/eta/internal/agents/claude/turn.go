package claude

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
	"github.com/eta/eta/core"
)

// idleGraceMs lets the hooks that Claude Code does not wait for, such as StopFailure, come first.
const idleGraceMs = 1000

func (s *session) hearPrompt(hook payload) {
	ended := hook.endedTasks()
	queued := hook.PromptID != "" && hook.PromptID == s.Prompt
	switch {
	case len(ended) > 0:
		s.hearEndedTasks(hook, ended, queued && s.Phase == phaseWorking)
	case queued:
		// Later versions report a prompt when it is typed, under the running turn's id, and not when it is read.
		if len(s.Queued) < maxRemembered {
			s.Queued = append(s.Queued, transcript.PromptChars(hook.Prompt))
		}
	case s.Phase == phaseFailed && (s.LimitReset || hook.followsLimitReset()):
		s.carryOn(hook.PromptID)
	default:
		s.Queued = nil
		s.beginTurn(hook.PromptID, core.LiveEvent{Task: hook.Prompt})
	}
}

// hearEndedTasks carries a turn on when its own subagent reports back. Work that any other task sets off
// is only a fragment of some earlier request.
func (s *session) hearEndedTasks(hook payload, ended []endedTask, queued bool) {
	own := false
	for _, task := range ended {
		if task.id != s.id && s.isRunning(task.id) {
			s.drop(task.id)
		}
		if _, started := s.Subagents[task.id]; started || task.id == "" && task.killed {
			own = true
			s.Doubtful = s.Doubtful || task.killed
		}
	}
	awaited := s.isRunning(s.id) && s.Phase != phaseWorking
	switch {
	case queued:
	case awaited || own && s.Phase == phaseStopped:
		s.carryOn(hook.PromptID)
	default:
		s.beginTurn(hook.PromptID, core.LiveEvent{})
		s.Doubtful = true
	}
}

// carryOn continues the last turn under a new prompt id.
func (s *session) carryOn(promptID string) {
	s.send(core.LiveEvent{Type: "reopen", Waited: true})
	s.send(core.LiveEvent{Type: "resume"})
	s.workOn(promptID)
}

func (s *session) workOn(promptID string) {
	if promptID != s.Prompt {
		s.Previous = s.Prompt
	}
	s.Prompt = promptID
	s.Phase = phaseWorking
	s.LimitReset = false
}

// beginTurn completes and sends a start. A turn that is still running has no true length, and is not recorded.
func (s *session) beginTurn(promptID string, start core.LiveEvent) {
	if s.isRunning(s.id) {
		s.abandonTurn(start.At)
	}
	start.Type = "start"
	start.Project = s.root()
	start.Label = filepath.Base(start.Project)
	s.send(start)
	if s.Model != "" {
		s.send(core.LiveEvent{Type: "tool", Tags: modelTag(s.Model)})
	}
	s.workOn(promptID)
	s.Doubtful = false
	s.Subagents = nil
}

// abandonTurn leaves the turn's background subagents running, as Escape does.
func (s *session) abandonTurn(at float64) {
	for _, id := range s.children(s.id) {
		if background, known := s.Subagents[id]; known && !background {
			s.drop(id)
		}
	}
	s.send(core.LiveEvent{Type: "finish", Outcome: "stopped", KeepSubagents: true, At: at})
}

// followPrompt finds the turn that a sign of the main agent's work belongs to.
func (s *session) followPrompt(hook payload) {
	switch {
	case s.Phase == "" && s.isRunning(s.id):
		// An earlier release of eta started this turn.
		s.workOn(hook.PromptID)
	case hook.PromptID == "" || hook.PromptID == s.Prompt:
		// Work after a stop means that some hook blocked it.
		if s.Phase == phaseStopped && (hook.Event == "PreToolUse" || hook.WasBlocked) {
			s.send(core.LiveEvent{Type: "reopen"})
			s.Phase = phaseWorking
		}
	case s.Phase == phaseWorking && s.busyThroughout():
		s.workOn(hook.PromptID)
	default:
		s.beginUnannouncedTurn(hook.PromptID)
	}
}

// busyThroughout reports that the session has not rested since its turn was last heard from.
func (s *session) busyThroughout() bool {
	return s.isRunning(s.id) && s.file.busy() && s.file.Since <= s.state.Runs[0].Tracking.SeenAt
}

// beginUnannouncedTurn dates a turn that had no UserPromptSubmit: a queued prompt's, or a !command's.
func (s *session) beginUnannouncedTurn(promptID string) {
	var start core.LiveEvent
	rested := s.Phase != phaseWorking && s.RestedAt > 0
	// A subagent keeps the session busy, and renews the file's time when it is answered or stops.
	delegating := len(s.state.Runs) > 0 || s.SubagentStoppedAt >= s.RestedAt
	switch {
	case !rested:
	case s.file.busy() && s.file.Since >= s.RestedAt && !delegating:
		start.At = s.file.Since
	case len(s.Queued) > 0:
		start.At = s.RestedAt
	}
	if len(s.Queued) > 0 {
		start.Tags = agents.PromptTag(s.Queued[0])
		s.Queued = s.Queued[1:]
	}
	s.beginTurn(promptID, start)
	s.Doubtful = start.At == 0
}

// stopTurn records the turn at once, unless it has subagents to wait for. A background shell does not hold it.
func (s *session) stopTurn(hook payload) {
	if s.Phase == phaseInterrupted && !s.isRunning(s.id) {
		return
	}
	s.rest(phaseStopped)
	awaited := false
	for _, id := range s.children(s.id) {
		if s.stillWorks(id, hook.Background) {
			awaited = true
			s.noteSubagent(id, true)
		} else {
			s.drop(id)
		}
	}
	// An earlier turn's subagent may have been killed since.
	for _, id := range s.children("") {
		if id != s.id && hook.Background != nil && !s.stillWorks(id, hook.Background) {
			s.drop(id)
		}
	}
	if awaited {
		s.send(core.LiveEvent{Type: "resume", Tags: modelTag(hook.Model)})
		s.send(core.LiveEvent{Type: "idle"})
	} else {
		s.finishTurn("ok", hook.Model)
	}
}

// stillWorks reports whether a stop lists a subagent, or one below it, among the work in the background.
func (s *session) stillWorks(id string, background []backgroundTask) bool {
	listed := slices.ContainsFunc(background, func(task backgroundTask) bool {
		return task.ID == id && task.running() || task.mayHideSubagents()
	})
	return listed || slices.ContainsFunc(s.children(id), func(child string) bool { return s.stillWorks(child, background) })
}

// failTurn takes no model from its hook, which may name a fallback that never answered.
func (s *session) failTurn() {
	s.rest(phaseFailed)
	s.finishTurn("failed", "")
}

// finishTurn is provisional: a hook may block the stop, a subagent may report back, or a usage limit may reset.
func (s *session) finishTurn(outcome, model string) {
	if s.Doubtful {
		outcome = "stopped"
	}
	s.send(core.LiveEvent{Type: "finish", Outcome: outcome, Tags: modelTag(model), Provisional: true, KeepSubagents: true})
}

func (s *session) interruptTurn(hook payload) {
	if s.Phase == phaseStopped && hook.PromptID == s.Prompt {
		// The stop had been blocked, so the length that was recorded is not the whole.
		s.send(core.LiveEvent{Type: "reopen"})
	}
	s.abandonTurn(s.now)
	s.workOn(cmp.Or(hook.PromptID, s.Prompt))
	s.rest(phaseInterrupted)
	s.Queued = nil
}

func (s *session) rest(phase string) {
	s.Phase = phase
	s.RestedAt = s.now
}

// hearIdle follows Claude Code's word that nothing has worked since a moment. What began before then and
// has had no stop was interrupted, killed or refused.
func (s *session) hearIdle(since float64) {
	for _, run := range s.state.Runs {
		if run.StartedAt > since {
			return
		}
	}
	for _, run := range s.state.Runs {
		s.drop(run.RunID)
	}
	if s.isRunning(s.id) {
		s.Phase = phaseInterrupted
		s.RestedAt = since
	}
	s.Queued = nil
}

// hearStatus makes up for the hooks that Claude Code does not send. It runs with each status line.
func (s *session) hearStatus(status statusInput) {
	if s.Phase == "" && s.RestedAt == 0 && len(s.state.Runs) == 0 {
		return // no hook has run in this session
	}
	s.Model = cmp.Or(status.Model.ID, s.Model)
	s.endAnsweredWaits()
	newPrompt := status.PromptID != "" && status.PromptID != s.Prompt && status.PromptID != s.Previous
	switch {
	case s.file.idle():
		if s.now-s.file.Since >= idleGraceMs {
			s.hearIdle(s.file.Since)
		}
	case newPrompt && s.Phase != phaseWorking && len(s.Queued) > 0:
		s.beginUnannouncedTurn(status.PromptID)
	}
}
