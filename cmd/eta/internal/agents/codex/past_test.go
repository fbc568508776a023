package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

// Every rollout here is invented. Times are seconds after pastEpoch.
var pastEpoch = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func lineAt(second int, kind string, payload ...string) string {
	stamp := pastEpoch.Add(time.Duration(second) * time.Second).Format(time.RFC3339)
	return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":{%s}}`, stamp, kind, strings.Join(payload, ","))
}

func eventAt(second int, kind string, payload ...string) string {
	return lineAt(second, "event_msg", append(payload, fmt.Sprintf(`"type":%q`, kind))...)
}

func metaWith(members ...string) string {
	return lineAt(0, "session_meta", append(members, `"id":"thread","cwd":"/invented/shop"`)...)
}

func turnAt(second int, id, prompt string) string {
	return strings.Join([]string{
		eventAt(second, "task_started", fmt.Sprintf(`"turn_id":%q`, id)),
		lineAt(second, "response_item", `"type":"message","role":"user","content":[{"text":"<environment_context>"}]`),
		lineAt(second, "turn_context", `"model":"gpt"`),
		eventAt(second, "user_message", fmt.Sprintf(`"message":%q`, prompt)),
	}, "\n")
}

func completeAt(second int, members ...string) string {
	return eventAt(second, "task_complete", append(members, `"last_agent_message":null`)...)
}

func finalAt(second int) string { return eventAt(second, "agent_message", `"phase":"final_answer"`) }

func readPast(t *testing.T, files map[string][]string) []native.PastTurn {
	t.Helper()
	home := t.TempDir()
	for name, lines := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	turns, _ := transcript.Read([]string{home}, []transcript.Format{*transcripts()}, pastEpoch.AddDate(0, 1, 0), func(_, _ int64) {})
	return turns
}

// lengthsOf lists the runs' lengths, with a subagent's lane and a failure marked.
func lengthsOf(turns []native.PastTurn) string {
	var words []string
	for _, turn := range turns {
		if lane := strings.TrimPrefix(turn.Run.Lane, core.ProjectLanes("/invented/shop")); lane != "session" {
			words = append(words, lane)
		}
		words = append(words, fmt.Sprint(turn.Run.DurationSeconds))
		if !turn.Run.Success {
			words = append(words, "failed")
		}
	}
	return strings.Join(words, " ")
}

func TestPastTurns(t *testing.T) {
	meta := metaWith(`"source":"vscode","originator":"codex_exec"`)
	turn := turnAt(0, "t1", "fix it")
	call := func(second int, kind, name string) string {
		return lineAt(second, "response_item", fmt.Sprintf(`"type":%q,"name":%q,"call_id":"c1"`, kind, name))
	}
	command := func(from, to, ran int64, turnID string) string {
		epoch := pastEpoch.UnixMilli()
		return eventAt(int(to), "item_completed", fmt.Sprintf(
			`"turn_id":%q,"item":{"type":"CommandExecution","duration":{"secs":%d,"nanos":0}},"started_at_ms":%d,"completed_at_ms":%d`,
			turnID, ran, epoch+from*1000, epoch+to*1000))
	}
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"plain": {[]string{meta, turn, `{"torn`, lineAt(1, "novel", `"message":{}`),
			completeAt(8, `"duration_ms":8100,"error":null`)}, "8"},
		"still running": {[]string{meta, turn, eventAt(3, "agent_message", `"phase":"commentary"`)}, ""},
		"no completion": {[]string{meta, turn, finalAt(7), eventAt(500, "token_count", `"rate_limits":null`),
			turnAt(600, "t2", "b"), finalAt(602)}, "7 2"},
		"work after a final": {[]string{meta, turn, finalAt(7), call(8, "custom_tool_call", "exec")}, ""},
		"no task_started": {[]string{
			meta, eventAt(0, "user_message"), eventAt(2, "user_message"), finalAt(5), eventAt(60, "user_message"), finalAt(63),
		}, "5 3"},
		"steering":       {[]string{meta, turn, eventAt(4, "user_message", `"message":"be brief"`), completeAt(9)}, "9"},
		"aborted":        {[]string{meta, turn, eventAt(4, "turn_aborted"), turnAt(10, "t2", "b"), completeAt(12)}, "2"},
		"failed":         {[]string{meta, turn, completeAt(2, `"error":{"message":"x"}`)}, "2 failed"},
		"an error event": {[]string{meta, turn, eventAt(3, "error"), completeAt(3)}, "3 failed"},
		"a sleep":        {[]string{meta, turn, completeAt(900, `"duration_ms":20000`)}, ""},
		"a long silence": {[]string{meta, turn, completeAt(9000)}, ""},
		"a question": {[]string{meta, turn, call(2, "function_call", "request_user_input"),
			call(9000, "function_call_output", ""), completeAt(9003)}, "5"},
		"approvals": {[]string{meta, turn, command(2, 12, 2, "t1"),
			command(4, 13, 3, "t1"), completeAt(15, `"duration_ms":15000`)}, "7"},
		"another's ending": {[]string{meta, turn, command(1, 6, 1, "t0"), completeAt(7, `"turn_id":"t0"`), completeAt(9)}, "9"},
		"nobody's turns": {[]string{
			meta, turnAt(0, "t1", "<heartbeat>"), completeAt(1), turnAt(2, "t2", "<codex_delegation>"), completeAt(3),
			eventAt(4, "task_started", `"turn_id":"t3"`), completeAt(5),
		}, ""},
		"a subagent by source": {[]string{
			metaWith(`"source":{"subagent":{"thread_spawn":{"agent_role":"explorer"}}}`), meta, turn, completeAt(4),
		}, "subagent/explorer 4"},
		"a subagent by thread": {[]string{metaWith(`"source":"cli","thread_source":"subagent"`), turn, completeAt(4)},
			"subagent/default 4"},
		"Codex's own helper": {[]string{metaWith(`"source":{"subagent":"review"}`), turn, completeAt(4)}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := lengthsOf(readPast(t, map[string][]string{"sessions/2026/03/02/rollout.jsonl": test.lines})); got != test.want {
				t.Errorf("read %q, want %q", got, test.want)
			}
		})
	}
}

func TestPastForksYieldToTheirParent(t *testing.T) {
	parent := []string{metaWith(), turnAt(0, "t1", "a"), completeAt(8)}
	turns := readPast(t, map[string][]string{
		"archived_sessions/fork.jsonl": {
			metaWith(`"forked_from_id":"p"`), turnAt(100, "t1", "a"), completeAt(101),
			turnAt(101, "parent deleted", "b"), completeAt(101), turnAt(110, "t2", "c"), completeAt(113),
		},
		"sessions/a-subagent.jsonl": slices.Concat([]string{metaWith(`"thread_source":"subagent"`)}, parent),
		"sessions/parent.jsonl":     parent,
		"history.jsonl":             {metaWith(), turnAt(500, "outside the folders", "d"), completeAt(501)},
	})
	if got := lengthsOf(turns); got != "8 3" {
		t.Errorf("read %q, want the parent's 8 and the fork's own 3", got)
	}
}

func TestPastTagsFromItems(t *testing.T) {
	turns := readPast(t, map[string][]string{"rollout.jsonl": {
		metaWith(), eventAt(0, "task_started", `"turn_id":"t1"`), lineAt(0, "turn_context", `"model":"gpt"`),
		eventAt(0, "item_completed", `"item":{"type":"UserMessage","content":[{"text":"héllo"}]}`),
		lineAt(1, "turn_context", `"model":"gpt"`),
		eventAt(4, "item_completed", `"item":{"type":"AgentMessage","phase":"final_answer"}`),
	}})
	if lengthsOf(turns) != "4" || turns[0].Run.Tags.String() != `{"model":"gpt","prompt_chars":5}` {
		t.Errorf("read %+v", turns)
	}
}
