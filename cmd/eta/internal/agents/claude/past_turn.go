package claude

import (
	"strings"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
)

const (
	// longestStopHook is Claude Code's default limit on a hook.
	longestStopHook = 10 * time.Minute
	// longestReportLag is how soon after its last line a turn's own turn_duration comes. A later one was
	// deferred, and spans other turns.
	longestReportLag = time.Minute
	// longestSubagent is the silence after which the tracker too gives a run up.
	longestSubagent = 6 * time.Hour
	// settleTime is how long an answer with no stop reason may yet be followed by a tool call.
	settleTime = 10 * time.Minute
)

// pastTurn follows one turn through its lines. A turn has several stretches when the agent answers, rests,
// and is woken by the subagents that it left running.
type pastTurn struct {
	transcript.Turn
	// Turn.Worked has the stretches before this one.
	stretchStart time.Time
	waits        transcript.Waits
	calls        map[string]pastCall
	// reported is Claude Code's own length for this stretch, which leaves out every wait for the person.
	reported time.Duration
	// silent says that this stretch had a long silence with no known cause.
	silent bool

	// Turn.Outcome is Unfinished while the agent works, and ended says that it has certainly stopped.
	ended     bool
	messageID string
	// stopReason is that of the latest answer.
	stopReason string
	// interposed says that a message came after the answer, so a further reply responds to that message.
	interposed bool
	// verdict overrules the outcome once the turn is known to be no sample.
	verdict transcript.Outcome

	// subagents has those started in the background, and whether each still runs.
	subagents map[string]bool
	// othersPending counts the background work of earlier turns, and ownPending says that there is more.
	othersPending int
	ownPending    bool
}

type pastCall struct {
	at        time.Time
	tool      string
	agentType string
}

func newPastTurn(id string, start time.Time, othersPending int) *pastTurn {
	return &pastTurn{
		Turn:          transcript.Turn{ID: id, Start: start, End: start, Outcome: transcript.Unfinished},
		stretchStart:  start,
		calls:         map[string]pastCall{},
		subagents:     map[string]bool{},
		othersPending: othersPending,
	}
}

func (t *pastTurn) resting() bool { return t.Outcome != transcript.Unfinished }

// advance moves the end to a line of the turn, which may follow a silence of up to the limit.
func (t *pastTurn) advance(at time.Time, limit time.Duration) {
	t.silent = t.silent || at.Sub(t.End) > limit
	t.End = transcript.Latest(t.End, at)
}

func (t *pastTurn) reply(line *pastLine, at time.Time) {
	message := line.Message
	isFiller := message.Model == "<synthetic>" && !line.IsAPIError
	isNew := message.ID == "" || message.ID != t.messageID
	isLate := at.Sub(t.End) > transcript.LongestSilence
	if isFiller || t.resting() && isNew && (t.interposed || isLate) {
		t.ended = true
	}
	if t.ended {
		return
	}
	t.advance(at, transcript.LongestSilence)
	t.messageID = message.ID
	t.stopReason = message.StopReason
	t.interposed = false
	if line.IsAPIError {
		t.Outcome = transcript.Failed
		return
	}
	if t.Model == "" {
		t.Model = message.Model
	}
	t.Outcome = transcript.Unfinished
	for _, block := range message.Content {
		t.Outcome = transcript.Unfinished
		if block.Type == "text" && message.StopReason != "tool_use" {
			t.Outcome = transcript.Succeeded
		}
		if block.Type == "tool_use" {
			t.calls[block.ID] = pastCall{at, block.Name, block.Input.SubagentType}
		}
	}
}

// result takes a tool's result, and gives the call.
func (t *pastTurn) result(line *pastLine, callID string, at time.Time) pastCall {
	call, known := t.calls[callID]
	delete(t.calls, callID)
	if t.ended {
		return call
	}
	switch {
	case known && isAllWait(call.tool, line.Permission.Source):
		// What came before the call, or ran beside it, was work.
		t.waits.Add(t.End, at)
		t.End = transcript.Latest(t.End, at)
	case line.ToolResult.AgentID != "" || call.tool == "Agent" || call.tool == "Task":
		t.advance(at, longestSubagent)
	default:
		t.advance(at, transcript.LongestSilence)
	}
	if line.ToolResult.Status == "async_launched" && line.ToolResult.AgentID != "" {
		t.subagents[line.ToolResult.AgentID] = true
	}
	t.Outcome = transcript.Unfinished
	return call
}

// isAllWait reports whether a call took only as long as the person did. How much of an approved command's
// time was the wait, the file does not show.
func isAllWait(tool, decidedBy string) bool {
	switch tool {
	case "AskUserQuestion", "ExitPlanMode":
		return true
	case "Read", "Write", "Edit", "MultiEdit", "NotebookEdit":
		return strings.HasPrefix(decidedBy, "user_")
	}
	return decidedBy == "user_reject"
}

func (t *pastTurn) interrupt() {
	if !t.ended && (!t.resting() || !t.interposed) {
		t.verdict = transcript.Stopped
		t.ended = true
	}
}

func (t *pastTurn) goOn(at time.Time) {
	if !t.ended {
		t.advance(at, transcript.LongestSilence)
		t.Outcome = transcript.Unfinished
	}
}

// stopHooksRan is no end in itself, as a hook may have sent the agent back to work.
func (t *pastTurn) stopHooksRan(at time.Time) {
	if !t.ended && at.Sub(t.End) <= longestStopHook {
		t.End = transcript.Latest(t.End, at)
	}
}

// report takes a turn_duration line.
func (t *pastTurn) report(line *pastLine, at time.Time) {
	if t.ended {
		return
	}
	t.ended = true
	t.ownPending = line.PendingAgents+line.PendingWorkflows > t.othersPending
	if line.MessageCount > 0 && line.PendingAgents == 0 {
		// A version that counts messages also counts the subagents that still run.
		for id := range t.subagents {
			t.subagents[id] = false
		}
	}
	if at.Sub(t.End) > longestReportLag {
		return
	}
	t.End = transcript.Latest(t.End, at)
	t.reported = transcript.Milliseconds(line.DurationMs)
	if !t.resting() && t.Model != "" {
		t.Outcome = transcript.Succeeded
	}
}

// noteEnded takes the word that a background task has ended, and reports whether it was this turn's subagent.
func (t *pastTurn) noteEnded(notification string) bool {
	id := element(notification, "task-id")
	if _, own := t.subagents[id]; !own {
		return false
	}
	t.subagents[id] = false
	if status := element(notification, "status"); status == "killed" || status == "stopped" {
		t.verdict = transcript.Stopped
	}
	return true
}

func (t *pastTurn) awaitsSubagents() bool {
	for _, running := range t.subagents {
		if running {
			return true
		}
	}
	return t.ownPending
}

// wake continues the turn if a notification belongs to it.
func (t *pastTurn) wake(notification string, at time.Time) bool {
	awaited := t.awaitsSubagents()
	own := t.noteEnded(notification)
	if !own && !awaited {
		return false
	}
	if !t.resting() {
		t.advance(at, transcript.LongestSilence)
		return !t.ended
	}
	t.endStretch()
	if at.Sub(t.End) > longestSubagent {
		t.verdict = transcript.Unclear
	}
	at = transcript.Latest(t.End, at)
	t.Worked += at.Sub(t.End)
	t.stretchStart = at
	t.End = at
	t.Outcome = transcript.Unfinished
	t.ended = false
	t.ownPending = false
	return true
}

func (t *pastTurn) endStretch() {
	// The first stretch's clock starts before the prompt's hooks run and its line is stamped. A later
	// stretch's figure may count from the prompt, and is then a bound on the whole.
	slack := time.Second
	if t.stretchStart.Equal(t.Start) {
		slack = 10 * time.Second
	}
	switch {
	case t.reported > 0 && t.reported <= t.End.Sub(t.stretchStart)+slack:
		t.Worked += t.reported
	case t.silent && t.verdict == "":
		t.verdict = transcript.Unclear
	default:
		t.Worked += t.waits.Worked(t.stretchStart, t.End)
		if t.reported > 0 {
			t.Worked = min(t.Worked, t.reported)
		}
	}
	t.waits = nil
	t.reported = 0
	t.silent = false
}

// mayGoOn reports whether the file's last lines could be the start of a message that is still being written.
func (t *pastTurn) mayGoOn(now time.Time) bool {
	return t.Outcome == transcript.Succeeded && !t.ended && t.stopReason == "" && now.Sub(t.End) < settleTime
}

func (t *pastTurn) finish() transcript.Turn {
	t.endStretch()
	switch {
	case t.verdict != "":
		t.Outcome = t.verdict
	case t.Outcome == transcript.Succeeded && t.awaitsSubagents():
		t.Outcome = transcript.Unfinished
	}
	return t.Turn
}
