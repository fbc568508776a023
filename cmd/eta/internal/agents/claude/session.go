package claude

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents"
	"github.com/eta/eta/cmd/eta/internal/project"
	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// The phases of the main agent. A turn outlasts a stop while its subagents work.
const (
	phaseWorking     = "working"
	phaseStopped     = "stopped"
	phaseFailed      = "failed"
	phaseInterrupted = "interrupted"
)

// maxRemembered bounds each list in a memory.
const maxRemembered = 1000

// memory is what one hook leaves for the next, as the tracker's note. It holds none of the user's text.
type memory struct {
	// Prompt is the id that the current turn's hooks carry. Hooks with the Previous one are late.
	Prompt   string `json:"prompt,omitempty"`
	Previous string `json:"previous,omitempty"`
	Phase    string `json:"phase,omitempty"`
	// RestedAt is when the main agent last stopped working, or the session began.
	RestedAt float64 `json:"restedAt,omitempty"`
	// Doubtful marks a turn that is counted down but whose length would mislead.
	Doubtful bool `json:"doubtful,omitempty"`
	// Queued are the lengths of the prompts that were typed during a turn and have yet to be read.
	Queued []int `json:"queued,omitempty"`
	// LimitReset says that the next prompt is Claude Code's own, to carry on after a usage limit.
	LimitReset bool   `json:"limitReset,omitempty"`
	Model      string `json:"model,omitempty"`

	// Subagents are the current turn's, each true once it is known to run in the background.
	Subagents map[string]bool `json:"subagents,omitempty"`
	// Delegated are the lengths of the prompts of subagents that have yet to start, by the id of the call.
	Delegated map[string]int `json:"delegated,omitempty"`
	// SubagentStoppedAt is the latest stop of any subagent.
	SubagentStoppedAt float64 `json:"subagentStoppedAt,omitempty"`
	// Resumable lists the subagents that stopped while background work went on. Its end may start them again.
	Resumable []string `json:"sleepers,omitempty"`
	// Messaged says that the next subagent to start again has been given new work.
	Messaged bool `json:"messaged,omitempty"`
}

// session works out the tracker's events from one report of Claude Code's. Its state is as it was before them.
type session struct {
	memory
	id     string
	now    float64
	state  core.LiveState
	file   sessionFile
	root   func() string
	events []core.LiveEvent
}

// reportTo applies what Claude Code said at now to a session's countdowns.
func reportTo(eta *native.Host, id, cwd string, now time.Time, hear func(*session)) error {
	root := sync.OnceValue(func() string { return project.Root(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), cwd, ".")) })
	return eta.UpdateLive(native.LiveUpdate{
		SessionID: id,
		Process:   claudeProcess(),
		Events: func(state core.LiveState) []core.LiveEvent {
			s := session{id: id, now: float64(now.UnixMilli()), state: state, file: readSessionFile(id), root: root}
			return s.eventsOf(hear)
		},
	})
}

func (s *session) eventsOf(hear func(*session)) []core.LiveEvent {
	if json.Unmarshal([]byte(s.state.Note), &s.memory) != nil {
		s.memory = memory{}
	}
	hear(s)
	note, _ := json.Marshal(s.memory) // plain data cannot fail
	if string(note) == cmp.Or(s.state.Note, "{}") {
		return s.events
	}
	if len(s.events) == 0 {
		s.send(core.LiveEvent{Type: "tick"})
	}
	s.events[len(s.events)-1].Note = string(note)
	return s.events
}

// send dates an event from before the wait for the session's lock.
func (s *session) send(event core.LiveEvent) {
	event.SessionID = s.id
	event.At = cmp.Or(event.At, s.now)
	s.events = append(s.events, event)
}

func (s *session) isRunning(runID string) bool {
	for _, run := range s.state.Runs {
		if run.RunID == runID {
			return true
		}
	}
	return false
}

// children lists the subagents that a run started.
func (s *session) children(runID string) (ids []string) {
	for _, run := range s.state.Runs {
		if run.ParentID == runID {
			ids = append(ids, run.RunID)
		}
	}
	return ids
}

// drop ends a run, and those below it, without a record.
func (s *session) drop(runID string) {
	s.send(core.LiveEvent{Type: "finish", RunID: runID, Outcome: "stopped"})
}

// endAnsweredWaits ends the waits that began before Claude Code last went back to work. No hook marks an answer.
func (s *session) endAnsweredWaits() {
	if !s.file.busy() {
		return
	}
	for _, run := range s.state.Runs {
		for _, wait := range run.Tracking.Waits {
			if wait.To == 0 && wait.From < s.file.Since {
				s.send(core.LiveEvent{Type: "resume", RunID: wait.RunID, WaitID: wait.WaitID, At: s.file.Since})
			}
		}
	}
}

// modelTag leaves out the size of the context, as in "[1m]", which transcripts do not give.
func modelTag(model string) hostabi.Tags {
	id, _, _ := strings.Cut(model, "[")
	return agents.ModelTag(id)
}
