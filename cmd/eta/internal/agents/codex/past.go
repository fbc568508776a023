package codex

import (
	"cmp"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
)

const (
	// longestDisagreement is how far Codex's own length may be from the stamps'. Beyond it the computer
	// slept, or the turn was replayed.
	longestDisagreement = 5 * time.Second
	// longestReplay is more than a fork takes to write out one of its parent's turns.
	longestReplay = 500 * time.Millisecond
	// longestLaunch is more than a command takes to start when nobody is asked.
	longestLaunch = time.Second
)

func transcripts() *transcript.Format {
	return &transcript.Format{
		Agent:      "Codex",
		Home:       homeFolder,
		Folders:    []string{"sessions", "archived_sessions"},
		Recognizes: func(file *transcript.File) bool { return transcript.Opens(file, isRolloutLine) },
		Read:       readRollout,
	}
}

// pastLine is what eta reads of a rollout's line.
type pastLine struct {
	Timestamp string      `json:"timestamp"`
	Type      string      `json:"type"`
	Payload   pastPayload `json:"payload"`
}

type pastPayload struct {
	Type   string `json:"type"`
	TurnID string `json:"turn_id"`
	Model  string `json:"model"`

	ID           string `json:"id"`
	Cwd          string `json:"cwd"`
	ForkedFrom   string `json:"forked_from_id"`
	ThreadSource string `json:"thread_source"`
	AgentRole    string `json:"agent_role"`
	// Source is a string, or for a subagent an object.
	Source *pastSource `json:"source"`
	Git    struct {
		RepositoryURL string `json:"repository_url"`
	} `json:"git"`

	Message    string  `json:"message"`
	Phase      string  `json:"phase"`
	DurationMs float64 `json:"duration_ms"`
	Error      any     `json:"error"`
	Name       string  `json:"name"`
	CallID     string  `json:"call_id"`

	// Later versions log messages and commands as items.
	Item struct {
		Type    string `json:"type"`
		Phase   string `json:"phase"`
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
		Duration *struct {
			Secs  float64 `json:"secs"`
			Nanos float64 `json:"nanos"`
		} `json:"duration"`
	} `json:"item"`
	StartedAtMs   int64 `json:"started_at_ms"`
	CompletedAtMs int64 `json:"completed_at_ms"`
}

type pastSource struct {
	Subagent *struct {
		// Spawn is absent for Codex's own helpers, such as those that review and compact.
		Spawn *struct {
			AgentRole string `json:"agent_role"`
		} `json:"thread_spawn"`
	} `json:"subagent"`
	isObject bool
}

func (s *pastSource) UnmarshalJSON(data []byte) error {
	type members pastSource
	s.isObject = data[0] == '{'
	return transcript.Unmarshal(data, (*members)(s))
}

func isRolloutLine(line *pastLine) bool {
	switch line.Type {
	case "session_meta", "turn_context", "event_msg", "response_item":
		return line.Timestamp != ""
	}
	return false
}

// pastSession follows one rollout, in the order of its lines.
type pastSession struct {
	transcript.Session
	threadID  string
	described bool
	isHelper  bool
	model     string
	// marksTurns says that the file has task_started events. Without them a prompt starts a turn.
	marksTurns bool
	turn       *pastTurn
}

type pastTurn struct {
	transcript.Turn
	turnID    string
	prompted  bool
	automatic bool
	waits     transcript.Waits
	questions map[string]time.Time
	// answered says that End is the time of a final answer, which stands in for a missing task_complete.
	answered bool
	// reported is Codex's own length, which includes the waits.
	reported time.Duration
	silent   bool
}

func readRollout(file *transcript.File) transcript.Session {
	var session pastSession
	for line := range transcript.Lines[pastLine](file) {
		if line != nil {
			session.take(line)
		}
	}
	session.endTurn()
	return session.Session
}

func (s *pastSession) take(line *pastLine) {
	at, stamped := transcript.ParseTime(line.Timestamp)
	payload := &line.Payload
	switch {
	case line.Type == "session_meta" && !s.described:
		s.describe(payload)
	case line.Type == "turn_context":
		s.Place.Folder = cmp.Or(s.Place.Folder, payload.Cwd)
		s.model = cmp.Or(payload.Model, s.model)
	case line.Type == "event_msg" && stamped:
		s.takeEvent(payload, at)
	case line.Type == "response_item" && stamped && s.turn != nil:
		s.turn.takeResponse(payload, at)
	}
	if s.turn != nil && !s.turn.answered {
		s.turn.Model = s.model
	}
}

// describe takes the first session_meta. A later one may be the parent's, in a fork.
func (s *pastSession) describe(meta *pastPayload) {
	s.described = true
	s.threadID = meta.ID
	s.Place = transcript.Place{Folder: meta.Cwd, Remote: meta.Git.RepositoryURL}
	s.Fork = meta.ForkedFrom != ""
	source := cmp.Or(meta.Source, &pastSource{})
	s.Subagent = source.isObject || meta.ThreadSource == "subagent"
	role := meta.AgentRole
	if source.Subagent != nil && source.Subagent.Spawn != nil {
		role = cmp.Or(role, source.Subagent.Spawn.AgentRole)
	} else {
		s.isHelper = source.isObject
	}
	s.AgentType = cmp.Or(role, "default")
}

func (s *pastSession) takeEvent(event *pastPayload, at time.Time) {
	switch {
	case event.Type == "task_started":
		s.marksTurns = true
		s.startTurn(event.TurnID, at)
	case s.turn != nil && s.turn.turnID != "" && event.TurnID != "" && event.TurnID != s.turn.turnID:
		// A command of an earlier turn has ended.
	case event.Type == "user_message":
		s.takePrompt(event.Message, at)
	case event.Type == "item_completed" && event.Item.Type == "UserMessage":
		var prompt strings.Builder
		for _, part := range event.Item.Content {
			prompt.WriteString(part.Text)
		}
		s.takePrompt(prompt.String(), at)
	case s.turn == nil:
	case event.Type == "task_complete":
		s.turn.complete(event, at)
		s.endTurn()
	case event.Type == "turn_aborted":
		s.turn.Outcome = transcript.Stopped
		s.endTurn()
	default:
		s.turn.takeEvent(event, at)
	}
}

func (s *pastSession) takePrompt(prompt string, at time.Time) {
	if !s.marksTurns && (s.turn == nil || s.turn.answered) {
		s.startTurn("", at)
	}
	turn := s.turn
	if turn == nil {
		return
	}
	if !turn.prompted {
		turn.prompted = true
		turn.PromptChars = transcript.PromptChars(prompt)
		opening := strings.TrimSpace(prompt)
		turn.automatic = strings.HasPrefix(opening, "<heartbeat>") || strings.HasPrefix(opening, "<codex_delegation>")
	}
	turn.work(at)
}

func (s *pastSession) startTurn(turnID string, at time.Time) {
	s.endTurn()
	id := "codex " + cmp.Or(turnID, s.threadID+at.UTC().Format(time.RFC3339Nano))
	s.turn = &pastTurn{
		Turn:      transcript.Turn{ID: id, Start: at, End: at, Outcome: transcript.Unfinished},
		turnID:    turnID,
		questions: map[string]time.Time{},
	}
}

func (s *pastSession) endTurn() {
	turn := s.turn
	if turn == nil {
		return
	}
	s.turn = nil
	if turn.Outcome == transcript.Unfinished && turn.answered {
		turn.Outcome = transcript.Succeeded
	}
	turn.Worked = turn.waits.Worked(turn.Start, turn.End)
	wall := turn.End.Sub(turn.Start)
	switch {
	case !turn.Outcome.IsSample():
	case turn.reported > 0 && (wall-turn.reported).Abs() > longestDisagreement,
		turn.reported == 0 && turn.silent,
		s.Fork && wall < longestReplay:
		turn.Outcome = transcript.Unclear
	// A subagent's task may come as a message between agents, and not as a prompt.
	case s.isHelper, !s.Subagent && (turn.automatic || !turn.prompted):
		turn.Outcome = transcript.Automatic
	}
	s.Turns = append(s.Turns, turn.Turn)
}

// work notes that the turn was still going.
func (t *pastTurn) work(at time.Time) {
	t.silent = t.silent || at.Sub(t.End) > transcript.LongestSilence
	t.End = transcript.Latest(t.End, at)
	t.answered = false
	t.Outcome = transcript.Unfinished
}

func (t *pastTurn) takeEvent(event *pastPayload, at time.Time) {
	item := &event.Item
	switch {
	case event.Type == "agent_message", item.Type == "AgentMessage":
		t.work(at)
		t.answered = cmp.Or(event.Phase, item.Phase) == "final_answer"
	case event.Type == "error":
		t.work(at)
		t.Outcome = transcript.Failed
	case item.Type == "CommandExecution" && item.Duration != nil && event.StartedAtMs > 0:
		// The item starts when approval is asked for, and its duration when the command does.
		asked := time.UnixMilli(event.StartedAtMs)
		ran := transcript.Milliseconds(item.Duration.Secs*1e3 + item.Duration.Nanos/1e6)
		launched := time.UnixMilli(event.CompletedAtMs).Add(-ran)
		if launched.Sub(asked) > longestLaunch {
			t.waits.Add(asked, launched)
		}
	}
}

func (t *pastTurn) takeResponse(item *pastPayload, at time.Time) {
	asked, isAnswer := t.questions[item.CallID]
	switch {
	case isAnswer:
		delete(t.questions, item.CallID)
		t.waits.Add(asked, at)
		t.End = transcript.Latest(t.End, at)
	case item.Name == "request_user_input":
		t.work(at)
		t.questions[item.CallID] = at
	case strings.HasSuffix(item.Type, "_call"), strings.HasSuffix(item.Type, "_output") && !t.answered:
		t.work(at)
	}
}

func (t *pastTurn) complete(event *pastPayload, at time.Time) {
	failed := event.Error != nil || t.Outcome == transcript.Failed
	t.work(at)
	t.reported = transcript.Milliseconds(event.DurationMs)
	t.Outcome = transcript.Succeeded
	if failed {
		t.Outcome = transcript.Failed
	}
}
