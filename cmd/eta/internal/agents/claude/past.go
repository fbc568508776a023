package claude

import (
	"cmp"
	"hash/maphash"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
)

const (
	// longestStampLag is how far a prompt may be stamped before the answer above it. One that is older was replayed.
	longestStampLag = time.Minute
	maxMetaBytes    = 1 << 20
)

func transcripts() *transcript.Format {
	return &transcript.Format{
		Agent:      "Claude Code",
		Home:       configFolder,
		Folders:    []string{"projects"},
		Recognizes: func(file *transcript.File) bool { return transcript.Opens(file, isTranscriptLine) },
		Read:       readTranscript,
	}
}

func isTranscriptLine(line *pastLine) bool {
	switch line.Type {
	case "user", "assistant":
		return line.UUID != "" && len(line.Message.Content) > 0
	case "queue-operation", "last-prompt", "permission-mode":
		return line.SessionID != ""
	}
	return line.Type == "file-history-snapshot"
}

// pastSession follows one transcript, in the order of its lines.
type pastSession struct {
	transcript.Session
	turn *pastTurn

	// seen has digests of the lines' UUIDs, which take less memory.
	seen map[uint64]struct{}
	seed maphash.Seed

	lastReply time.Time
	// scheduled says that the next prompt is a timer's.
	scheduled bool
	// pending is the latest count of background work.
	pending int
}

func readTranscript(file *transcript.File) transcript.Session {
	session := pastSession{seen: map[uint64]struct{}{}, seed: maphash.MakeSeed()}
	session.AgentTypes = map[string]string{}
	name := strings.TrimSuffix(file.Path, filepath.Ext(file.Path))
	session.AgentID, session.Subagent = strings.CutPrefix(filepath.Base(name), "agent-")
	for line := range transcript.Lines[pastLine](file) {
		session.take(line)
	}
	if session.turn != nil && session.turn.mayGoOn(file.Now) {
		session.turn.Outcome = transcript.Unfinished
	}
	if session.Subagent {
		session.endSubagent(readSubagentMeta(name + ".meta.json"))
	}
	session.endTurn()
	return session.Session
}

func (s *pastSession) take(line *pastLine) {
	if line == nil {
		s.interpose() // it may have been a prompt
		return
	}
	if line.IsSidechain && !s.Subagent {
		return
	}
	// The hooks name the project after the folder that Claude Code started in.
	s.Place.Folder = cmp.Or(s.Place.Folder, line.Cwd)
	s.Place.MadeFrom = cmp.Or(s.Place.MadeFrom, line.Worktree.OriginalCwd)
	s.ID = cmp.Or(line.SessionID, s.ID)
	if line.Type == "queue-operation" && s.turn != nil && strings.HasPrefix(line.Queued, "<task-notification>") {
		// A notification that is fed into a running turn gets no line of its own.
		s.turn.noteEnded(line.Queued)
	}
	if line.Type != "user" && line.Type != "assistant" && line.Type != "system" {
		return
	}
	at, stamped := transcript.ParseTime(line.Timestamp)
	switch {
	case !stamped || s.isRepeat(line.UUID):
		s.interpose()
	case line.Type == "user":
		s.takeUser(line, at)
	case line.Type == "system":
		s.takeSystem(line, at)
	default:
		s.takeReply(line, at)
	}
}

func (s *pastSession) isRepeat(uuid string) bool {
	digest := maphash.String(s.seed, uuid)
	_, seen := s.seen[digest]
	s.seen[digest] = struct{}{}
	return seen && uuid != ""
}

func (s *pastSession) interpose() {
	if s.turn != nil {
		s.turn.interposed = true
	}
}

func (s *pastSession) takeReply(line *pastLine, at time.Time) {
	s.lastReply = at
	s.scheduled = false
	if s.Subagent {
		s.AgentType = cmp.Or(s.AgentType, line.AttributionAgent)
	}
	if s.turn != nil {
		s.turn.reply(line, at)
	}
}

func (s *pastSession) takeSystem(line *pastLine, at time.Time) {
	switch line.Subtype {
	case "scheduled_task_fire":
		s.scheduled = true
		s.interpose()
	case "stop_hook_summary":
		if s.turn != nil {
			s.turn.stopHooksRan(at)
		}
	case "turn_duration":
		s.pending = line.PendingAgents + line.PendingWorkflows
		if s.turn != nil {
			s.turn.report(line, at)
		}
	}
}

func (s *pastSession) takeUser(line *pastLine, at time.Time) {
	kind := line.userKind()
	if kind == notificationLine && s.turn != nil && s.turn.wake(line.Message.Content.text(), at) {
		return
	}
	if kind == notificationLine && s.Subagent && s.turn != nil && !s.turn.resting() {
		return // a subagent hears of its background commands as it works
	}
	if kind == promptLine || kind == automaticLine || kind == notificationLine {
		s.startTurn(line, at, kind != promptLine)
		return
	}
	if s.turn == nil {
		return
	}
	switch kind {
	case toolResultLine:
		s.takeResults(line, at)
	case interruptLine:
		s.turn.interrupt()
	case goOnLine:
		s.turn.goOn(at)
	case resumeLine:
		s.turn.ended = true
	default:
		s.interpose()
	}
}

func (s *pastSession) takeResults(line *pastLine, at time.Time) {
	for _, block := range line.Message.Content {
		if block.Type != "tool_result" {
			continue
		}
		call := s.turn.result(line, block.CallID, at)
		if id := line.ToolResult.AgentID; id != "" && (call.tool == "Agent" || call.tool == "Task") {
			s.AgentTypes[id] = cmp.Or(call.agentType, "general-purpose")
		}
	}
}

func (s *pastSession) startTurn(line *pastLine, at time.Time, automatic bool) {
	s.endTurn()
	prompt := line.typed()
	id := "claude " + cmp.Or(line.UUID, line.SessionID+line.Timestamp)
	s.turn = newPastTurn(id, transcript.Latest(at, s.lastReply), s.pending)
	s.turn.PromptChars = transcript.PromptChars(prompt)
	switch {
	case automatic || s.scheduled || s.Subagent && prompt == "Warmup":
		s.turn.verdict = transcript.Automatic
	case s.lastReply.Sub(at) > longestStampLag:
		s.turn.verdict = transcript.Unclear
	}
	s.scheduled = false
}

func (s *pastSession) endTurn() {
	if s.turn != nil {
		s.Turns = append(s.Turns, s.turn.finish())
	}
}

// subagentMeta is the file beside a subagent's transcript, which early versions do not write.
type subagentMeta struct {
	AgentType     string `json:"agentType"`
	Finished      bool   `json:"finished"`
	StoppedByUser bool   `json:"stoppedByUser"`
}

func readSubagentMeta(path string) (meta subagentMeta) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxMetaBytes {
		return meta
	}
	if data, err := os.ReadFile(path); err == nil {
		_ = transcript.Unmarshal(data, &meta) // the transcript is read without it
	}
	return meta
}

func (s *pastSession) endSubagent(meta subagentMeta) {
	s.AgentType = cmp.Or(meta.AgentType, s.AgentType)
	switch {
	case s.turn == nil:
	case s.AgentType == "" && strings.Contains(s.AgentID, "-"):
		// Claude Code's own helpers, such as the one that compacts, have their job's name in their ID.
		s.Turns = nil
		s.turn.verdict = transcript.Automatic
	case meta.StoppedByUser:
		s.turn.verdict = transcript.Stopped
	case meta.Finished && !s.turn.resting() && s.turn.Model != "" && len(s.turn.calls) == 0:
		s.turn.Outcome = transcript.Succeeded
	}
}
