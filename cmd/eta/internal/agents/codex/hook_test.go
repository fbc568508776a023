package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/hostabi"
	"github.com/eta/eta/native"
)

// inventedSession plays what the scenes cannot make Codex do. Times are seconds from its start.
type inventedSession struct {
	*testing.T
	rollout string
}

func newInventedSession(t *testing.T) inventedSession {
	t.Setenv("ETA_HOME", t.TempDir())
	t.Setenv("HERMES_HOME", "")
	return inventedSession{T: t, rollout: filepath.Join(t.TempDir(), "rollout.jsonl")}
}

func secondsIn(seconds int) time.Time { return time.Date(2027, 1, 5, 12, 0, seconds, 0, time.UTC) }

func (s inventedSession) etaAt(seconds int) *native.Host {
	eta, err := native.Open(native.Options{Now: secondsIn(seconds), CatchUp: catchUp})
	if err != nil {
		s.Fatal(err)
	}
	return eta
}

// hook sends an event of turn t1, unless the fields name another.
func (s inventedSession) hook(seconds int, event string, fields ...string) {
	s.Helper()
	common := fmt.Sprintf(`"session_id":"s","turn_id":"t1","model":"m","transcript_path":%q,"hook_event_name":%q`, s.rollout, event)
	input := "{" + strings.Join(append([]string{common}, fields...), ",") + "}"
	if err := track(s.etaAt(seconds), strings.NewReader(input)); err != nil {
		s.Fatal(err)
	}
}

func (s inventedSession) write(seconds int, payload string) {
	earlier, _ := os.ReadFile(s.rollout) // the first line makes the file
	line := fmt.Sprintf(`{"timestamp":%q,"payload":{%s}}`+"\n", secondsIn(seconds).Format(time.RFC3339), payload)
	if err := os.WriteFile(s.rollout, append(earlier, line...), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s inventedSession) hasStored(want string) []hostabi.Run {
	s.Helper()
	history, err := s.etaAt(1000).Runs(hostabi.RunsQuery{})
	var got []string
	for _, run := range history.Runs {
		got = append(got, fmt.Sprint(run.DurationSeconds, " ", run.Success))
	}
	if err != nil || strings.Join(got, ", ") != want {
		s.Fatalf("stored %q, want %q (%v)", got, want, err)
	}
	return history.Runs
}

const (
	makeHook = `"tool_name":"Bash","tool_input":{"command":"make"}`
	makeCall = `"type":"function_call","call_id":"a","arguments":"{\"cmd\":\"make\"}"`
)

func commandOutput(callID string, seconds int) string {
	return fmt.Sprintf(`"type":"function_call_output","call_id":%q,"output":"Chunk ID: 1\nWall time: %d seconds\nOutput:\n"`,
		callID, seconds)
}

func TestApprovalThatReachesTheRolloutAfterItsHook(t *testing.T) {
	s := newInventedSession(t)
	s.hook(0, "UserPromptSubmit")
	s.write(1, makeCall)
	s.hook(2, "PermissionRequest", makeHook)
	s.write(5, commandOutput("another", 1))
	s.hook(6, "PreToolUse", `"tool_name":"view_image"`)
	s.hook(30, "PostToolUse", makeHook)
	s.write(30, commandOutput("a", 8))
	s.hook(40, "Stop")
	s.hasStored("20 true")
}

func TestApprovalOfACommandInAScript(t *testing.T) {
	s := newInventedSession(t)
	ran := `"item":{"type":"CommandExecution","command":["sh","-c","make"],"duration":{"secs":8}}`
	s.hook(0, "UserPromptSubmit")
	s.hook(2, "PermissionRequest", makeHook)
	s.write(4, ran) // it began before the question
	s.write(30, ran)
	s.hook(30, "PostToolUse", makeHook)
	s.hook(40, "Stop")
	s.hasStored("20 true")
}

func TestApprovalWithNoRollout(t *testing.T) {
	s := newInventedSession(t)
	s.hook(0, "UserPromptSubmit")
	s.hook(2, "PermissionRequest", makeHook)
	s.hook(30, "PostToolUse", makeHook)
	s.hook(40, "Stop")
	s.hasStored("12 true")
}

func TestApprovedToolThatFailsWithNoHook(t *testing.T) {
	s := newInventedSession(t)
	s.hook(0, "UserPromptSubmit")
	s.hook(2, "PermissionRequest", `"tool_name":"mcp__shop__buy","tool_input":{"command":[1],"plan":"cheap"}`)
	s.write(12, `"type":"function_call_output","call_id":"a","output":[{"text":"failed"}]`)
	s.hook(40, "Stop")
	s.hasStored("30 true")
}

func TestTurnWithNoKnownEndIsNoSample(t *testing.T) {
	s := newInventedSession(t)
	s.hook(0, "UserPromptSubmit")
	s.write(3, `"type":"task_complete","turn_id":"older","error":{}`)
	s.write(4, `"type":"message","text":"\"task_complete\"","turn_id":"t1"`)
	s.hook(50, "UserPromptSubmit", `"turn_id":"t2"`)
	s.hook(52, "Stop") // of the first turn, and late
	s.hook(57, "Stop", `"turn_id":"t2"`)
	s.hasStored("7 true")
}

func TestSubagentThatIsUsedAgainAndThenClosed(t *testing.T) {
	s := newInventedSession(t)
	const agent = `"agent_id":"a1","agent_type":"explorer"`
	s.hook(0, "SubagentStart", agent)
	s.hook(0, "UserPromptSubmit", agent, `"prompt":"héllo"`)
	s.hook(3, "UserPromptSubmit", agent, `"prompt":"and hurry up"`)
	s.hook(9, "SubagentStop", agent)
	s.hook(20, "UserPromptSubmit", agent, `"turn_id":"t2"`)
	if rows, _ := s.etaAt(21).Sessions(native.SessionFilter{}); len(rows) != 1 {
		t.Errorf("its second task shows as %v", rows)
	}
	s.write(25, `"type":"turn_aborted","turn_id":"t2"`)
	if rows, _ := s.etaAt(26).Sessions(native.SessionFilter{}); len(rows) != 0 {
		t.Errorf("once closed it shows as %v", rows)
	}
	run := s.hasStored("9 true")[0]
	if !strings.HasSuffix(run.Lane, "/subagent/explorer") || run.Tags.String() != `{"model":"m","prompt_chars":5}` {
		t.Errorf("stored in %s with %s", run.Lane, run.Tags)
	}
}
