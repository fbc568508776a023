package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/cmd/eta/internal/agents/transcript"
	"github.com/eta/eta/core"
	"github.com/eta/eta/native"
)

// Every transcript here is invented. Times are seconds after pastEpoch.
var pastEpoch = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

const day = 24 * 60 * 60

func lineAt(second float64, kind string, members ...string) string {
	stamp := pastEpoch.Add(time.Duration(second * float64(time.Second))).Format(time.RFC3339Nano)
	common := fmt.Sprintf(`"type":%q,"uuid":"%[1]s-%v","timestamp":%q,"cwd":"/invented/shop","sessionId":"s1"`, kind, second, stamp)
	return "{" + strings.Join(append([]string{common}, members...), ",") + "}"
}

func userSays(second float64, text string, members ...string) string {
	return lineAt(second, "user", append(members, fmt.Sprintf(`"message":{"role":"user","content":%q}`, text))...)
}

func replyAt(second float64, id, model, stop, block string, members ...string) string {
	message := fmt.Sprintf(`"message":{"id":%q,"model":%q,"stop_reason":%s,"content":[%s]}`, id, model, stop, block)
	return lineAt(second, "assistant", append(members, message)...)
}

const textBlock = `{"type":"text","text":"Done."}`

func answerAt(second float64, members ...string) string {
	return replyAt(second, fmt.Sprint(second), "opus", "null", textBlock, members...)
}

func callAt(second float64, tool string) string {
	block := fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%[1]q,"input":{"subagent_type":"Explore"}}`, tool)
	return replyAt(second, fmt.Sprint(second), "opus", `"tool_use"`, block)
}

func resultAt(second float64, tool string, members ...string) string {
	message := fmt.Sprintf(`"message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":"fine"}]}`, tool)
	return lineAt(second, "user", append(members, message)...)
}

func systemAt(second float64, subtype string, members ...string) string {
	return lineAt(second, "system", append(members, fmt.Sprintf(`"subtype":%q`, subtype))...)
}

func durationAt(second, seconds float64, members ...string) string {
	return systemAt(second, "turn_duration", append(members, fmt.Sprintf(`"durationMs":%v`, seconds*1000))...)
}

func notification(id, status string) string {
	return "<task-notification>\n<task-id>" + id + "</task-id>\n<status>" + status + "</status>"
}

func readPast(t *testing.T, files map[string][]string) ([]native.PastTurn, transcript.Report) {
	t.Helper()
	home := t.TempDir()
	for name, lines := range files {
		path := filepath.Join(home, "projects", "-invented-shop", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return transcript.Read([]string{home}, []transcript.Format{*transcripts()}, pastEpoch.AddDate(0, 1, 0), func(_, _ int64) {})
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
	const (
		meta     = `"isMeta":true`
		launched = `"toolUseResult":{"status":"async_launched","agentId":"a1"}`
		pending  = `"messageCount":5,"pendingBackgroundAgentCount":1`
	)
	prompt := userSays(0, "fix it")
	then := func(first []string, rest ...string) []string { return append(append([]string{}, first...), rest...) }
	answered := []string{prompt, answerAt(5)}
	working := []string{prompt, callAt(1, "Bash"), resultAt(4, "Bash")}
	delegated := []string{prompt, callAt(1, "Agent"), resultAt(2, "Agent", launched), answerAt(3), durationAt(3, 3, pending)}
	filler := replyAt(601, "filler", "<synthetic>", `"stop_sequence"`, textBlock)
	queued := func(text string) string { return lineAt(2, "queue-operation", fmt.Sprintf(`"content":%q`, text)) }

	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"unknown and torn lines": {[]string{
			`{"type":"ai-title"}`, prompt, `{"type":"user","mess`, "", "[1]", `{"type":"new","message":7}`,
			lineAt(2, "progress", `"data":{"message":`+userSays(2, "a subagent's")+"}"), answerAt(5), `{"type":"assis`,
		}, "5"},
		"line separators inside text": {[]string{strings.Replace(prompt, "fix it", "a\u2028b\u0085c", 1) + "\r", answerAt(5)}, "5"},
		"idle lines":                  {then(answered, systemAt(200, "away_summary"), lineAt(300, "attachment")), "5"},
		"still running":               {working, ""},
		"text before a call":          {[]string{prompt, replyAt(2, "m", "opus", `"tool_use"`, textBlock)}, ""},
		"thinking is no answer":       {[]string{prompt, replyAt(2, "m", "opus", `"end_turn"`, `{"type":"thinking"}`)}, ""},
		"killed, then a new prompt":   {then(working, userSays(60, "again"), answerAt(62)), "2"},
		"two prompts in a row":        {[]string{prompt, userSays(10, "rather"), answerAt(13)}, "3"},
		"stamped before the answer":   {then(answered, userSays(2, "next"), answerAt(9)), "5 4"},
		"resumed days later":          {then(answered, userSays(3*day, "next"), answerAt(3*day+7)), "5 7"},
		"filler on resume":            {then(answered, userSays(600, "Continue from where you left off.", meta), filler), "5"},
		"filler is no end":            {then(working, filler), ""},
		"work after a resume":         {then(working, userSays(600, "Continue from where you left off.", meta), answerAt(605)), ""},
		"repeated lines":              {then(answered, userSays(10, "next"), answerAt(12), prompt, answerAt(5)), "5 2"},
		"an old prompt replayed": {then(answered, userSays(-2*day, "old"), answerAt(-2*day+3), userSays(20, "new"), answerAt(22)),
			"5 2"},
		"a torn prompt": {then(answered, `{"type":"user","me`, answerAt(400)), "5"},
		"a sidechain": {then(working, userSays(5, "look", `"isSidechain":true`),
			answerAt(6, `"isSidechain":true`), answerAt(9)), "9"},

		"lines that are no prompts": {then(working,
			userSays(5, "A skill's text", meta), systemAt(6, "compact_boundary"), userSays(6, "Summary", `"isCompactSummary":true`),
			userSays(7, "<command-name>/model</command-name><command-message>"), userSays(8, "<local-command-stdout>"),
			userSays(9, "<bash-input>"), userSays(10, "<bash-stdout>"), queued("be brief"), answerAt(12)), "12"},
		"a local command within one message": {then(answered, userSays(6, "<bash-input>"),
			replyAt(7, "5", "opus", `"tool_use"`, `{"type":"tool_use"}`), resultAt(8, ""), answerAt(9)), "9"},
		"a reply to a shell command": {then(answered, userSays(90, "<bash-input>"), answerAt(93), durationAt(93, 3)), "5"},
		"prompts that open with a tag": {[]string{
			userSays(0, "<command-message>go</command-message>"), answerAt(1), userSays(10, "<system_instruction>x"), answerAt(12),
			userSays(20, "Implement the following plan", `"planContent":"x"`), answerAt(23),
			userSays(30, "run", `"entrypoint":"sdk-cli","turnOrigin":"sdk"`), answerAt(34),
		}, "1 2 3 4"},
		"work that no person asked for": {then(answered,
			userSays(50, notification("shell", "completed")), answerAt(55), userSays(60, "<teammate-message id=1>"), answerAt(65),
			systemAt(70, "scheduled_task_fire"), userSays(70, "check"), answerAt(75),
			userSays(80, "hello", `"origin":{"kind":"peer"}`), answerAt(85), userSays(90, "mine"), answerAt(92)), "5 2"},

		"the agent's own length": {[]string{prompt, callAt(1, "Bash"), resultAt(4000, "Bash"), answerAt(4002), durationAt(4003, 9)}, "9"},
		"a deferred length":      {then(answered, durationAt(54000, 54000)), "5"},
		"a length of many turns": {then(answered, durationAt(5, 54000)), "5"},
		"a blocking Stop hook": {then(answered, userSays(6, "Stop hook feedback: more", meta), systemAt(6, "stop_hook_summary"),
			answerAt(14), systemAt(15, "stop_hook_summary")), "15"},
		"a blocked stop is no end": {then(answered, userSays(6, "Stop hook feedback: more", meta), systemAt(6, "stop_hook_summary")), ""},
		"a question and a plan": {[]string{
			prompt, callAt(1, "AskUserQuestion"), resultAt(5001, "AskUserQuestion"), callAt(5003, "ExitPlanMode"),
			resultAt(5100, "ExitPlanMode"), answerAt(5104),
		}, "7"},
		"an approved edit": {[]string{prompt, callAt(1, "Edit"),
			resultAt(90, "Edit", `"permissionDecision":{"source":"user_temporary"}`), answerAt(92)}, "3"},
		"a denial with feedback": {[]string{prompt, callAt(1, "Bash"),
			resultAt(90, "Bash", `"permissionDecision":{"source":"user_reject"}`), answerAt(98)}, "9"},
		"an unexplained silence": {[]string{prompt, callAt(1, "Bash"), resultAt(4000, "Bash"), answerAt(4002)}, ""},
		"a long subagent":        {[]string{prompt, callAt(1, "Task"), resultAt(4000, "Task"), answerAt(4002)}, "4002"},
		"odd tools": {[]string{prompt, callAt(1, "Bash\n<x>"),
			resultAt(2, "Bash\n<x>", `"toolUseResult":"Error"`), callAt(3, "TaskUpdate"), answerAt(4)}, "4"},

		"interrupted":               {then(working, userSays(5, "[Request interrupted by user for tool use]")), ""},
		"interrupted in the answer": {then(answered, userSays(6, "[Request interrupted by user]")), ""},
		"interrupted at once": {[]string{prompt, userSays(1, "[Request interrupted by user]"),
			userSays(9, "next"), answerAt(11)}, "2"},
		"an API failure": {then(working, replyAt(6, "e", "<synthetic>", "null", textBlock, `"isApiErrorMessage":true`)),
			"6 failed"},
		"a retry": {then(working, systemAt(5, "api_error"), answerAt(20)), "20"},

		"a background subagent": {then(delegated, userSays(20, "x", meta),
			userSays(20.5, notification("a1", "completed")), answerAt(22), durationAt(22, 22)), "22"},
		"only the last stretch": {then(delegated, userSays(20, notification("a1", "completed")), answerAt(22), durationAt(22, 2)),
			"22"},
		"a wait after the wake-up": {then(delegated, userSays(20, notification("a1", "completed")), answerAt(90), durationAt(90, 80)),
			"80"},
		"a subagent still at work":  {delegated, ""},
		"a workflow still at work":  {then(answered, durationAt(5, 5, `"pendingWorkflowCount":1`)), ""},
		"a subagent that is killed": {then(delegated, userSays(8, notification("a1", "killed")), answerAt(9), durationAt(9, 9)), ""},
		"a subagent without lengths": {[]string{
			prompt, callAt(1, "Agent"), resultAt(2, "Agent", launched), answerAt(3),
			userSays(20, notification("a1", "failed")), answerAt(21),
		}, "21"},
		"a subagent that ends in mid-turn": {[]string{
			prompt, callAt(1, "Agent"), resultAt(2, "Agent", launched), queued(notification("a1", "completed")), answerAt(9),
		}, "9"},
		"a prompt while a subagent works": {then(delegated, userSays(10, "other"), answerAt(14), durationAt(14, 4, pending),
			userSays(30, notification("a1", "completed")), answerAt(31), durationAt(31, 1)), "4"},
		"a notification after Escape": {then(delegated[:3], userSays(6, "[Request interrupted by user]"),
			userSays(40, notification("a1", "completed")), answerAt(42), durationAt(42, 2)), ""},
	} {
		t.Run(name, func(t *testing.T) {
			turns, _ := readPast(t, map[string][]string{"s1.jsonl": test.lines})
			if got := lengthsOf(turns); got != test.want {
				t.Errorf("read %q, want %q", got, test.want)
			}
		})
	}
}

func TestPastAnswerThatMayGoOnIsLeftForLater(t *testing.T) {
	now := pastEpoch.AddDate(0, 1, 0).Sub(pastEpoch).Seconds()
	turns, _ := readPast(t, map[string][]string{
		"open.jsonl":  {userSays(now-20, "a"), answerAt(now - 15)},
		"ended.jsonl": {userSays(now-30, "b"), replyAt(now-23, "m", "opus", `"end_turn"`, textBlock)},
	})
	if got := lengthsOf(turns); got != "7" {
		t.Errorf("read %q, want only the turn of 7 seconds", got)
	}
}

func TestPastForkCountsTheFullestCopyOnce(t *testing.T) {
	first := []string{userSays(0, "a"), answerAt(5)}
	turns, report := readPast(t, map[string][]string{
		"a-cut.jsonl":  first[:1],
		"b.jsonl":      first,
		"c-fork.jsonl": append(first[:2:2], userSays(60, "b"), answerAt(62)),
	})
	if got := lengthsOf(turns); got != "5 2" || report.Repeated != 2 {
		t.Errorf("read %q with %d repeats", got, report.Repeated)
	}
}

func TestPastSubagents(t *testing.T) {
	moved := func(lines ...string) []string {
		text := strings.ReplaceAll(strings.Join(lines, "\n"), `"cwd":"/invented/shop"`, `"cwd":"/elsewhere","isSidechain":true`)
		return []string{text}
	}
	turns, _ := readPast(t, map[string][]string{
		"s1.jsonl": {userSays(0, "go"), callAt(1, "Task"), resultAt(9, "Task", `"toolUseResult":{"agentId":"early"}`), answerAt(10)},

		"agent-early.jsonl": moved(userSays(2, "look"), answerAt(8)),
		"s1/subagents/agent-nested.jsonl": moved(userSays(20, "plan"), callAt(21, "Agent"),
			resultAt(22, "Agent", `"toolUseResult":{"status":"async_launched","agentId":"kid"}`), answerAt(23),
			userSays(28, "[SYSTEM NOTIFICATION]"+notification("kid", "completed"),
				`"isMeta":true,"origin":{"kind":"task-notification"}`), answerAt(29)),
		"s1/subagents/agent-nested.meta.json":  {`{"agentType":"Plan","finished":true}`},
		"s1/subagents/agent-stopped.jsonl":     moved(userSays(30, "x"), answerAt(31)),
		"s1/subagents/agent-stopped.meta.json": {`{"agentType":"Plan","stoppedByUser":true}`},
		"s1/subagents/agent-acompact-1.jsonl":  moved(userSays(40, "Summarise"), answerAt(41)),
		"agent-warm.jsonl":                     moved(userSays(50, "Warmup"), answerAt(51)),
	})
	if got, want := lengthsOf(turns), "subagent/Explore 6 subagent/Plan 9 10"; got != want {
		t.Errorf("read %q, want %q", got, want)
	}
}

func TestPastTagsAndProject(t *testing.T) {
	turns, _ := readPast(t, map[string][]string{"s1.jsonl": {
		userSays(0, "héllo"), answerAt(1),
		userSays(10, "<command-message>go</command-message>\n<command-name>/go</command-name>\n<command-args>far</command-args>"),
		answerAt(11),
		strings.Replace(userSays(20, strings.Repeat("é", 90_000)), "/invented/shop", "/invented/other", 1),
		replyAt(21, "e", "<synthetic>", "null", textBlock, `"isApiErrorMessage":true`),
	}})
	var got []string
	for _, turn := range turns {
		got = append(got, turn.Run.Tags.String())
	}
	want := `{"model":"opus","prompt_chars":5} {"model":"opus","prompt_chars":7} {"prompt_chars":4000}`
	if strings.Join(got, " ") != want || lengthsOf(turns) != "1 1 1 failed" {
		t.Errorf("read %s with tags %s, want %s", lengthsOf(turns), got, want)
	}
}

// BenchmarkPast reads a transcript of short lines, which is the slow kind, and one that is mostly tool output.
func BenchmarkPast(b *testing.B) {
	for name, outputLines := range map[string]int{"short lines": 1, "tool output": 500} {
		b.Run(name, func(b *testing.B) {
			output := fmt.Sprintf(`"toolUseResult":{"stdout":%q}`, strings.Repeat("\tsay(\"an invented line of code\")\n", outputLines))
			var text strings.Builder
			count := 0
			for at := 0.0; text.Len() < 16<<20; at += 10 {
				fmt.Fprintf(&text, "%s\n%s\n%s\n%s\n",
					userSays(at, "fix it"), callAt(at+1, "Bash"), resultAt(at+2, "Bash", output), answerAt(at+3))
				count++
			}
			path := filepath.Join(b.TempDir(), "s1.jsonl")
			if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				formats := []transcript.Format{*transcripts()}
				turns, _ := transcript.Read([]string{path}, formats, pastEpoch.AddDate(1, 0, 0), func(_, _ int64) {})
				if len(turns) != count {
					b.Fatalf("read %d turns of %d", len(turns), count)
				}
			}
		})
	}
}
