package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// claudeSession plays an invented Claude Code session to the real command, on a clock that the test sets.
type claudeSession struct {
	*testing.T
	env []string
	now time.Time
}

func newClaudeSession(t *testing.T) *claudeSession {
	t.Parallel()
	home := t.TempDir()
	return &claudeSession{T: t, now: time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC), env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "ETA_HOME=" + home, "NO_COLOR=1", "CLAUDE_PROJECT_DIR=" + filepath.Join(home, "shop"),
	}}
}

func (s *claudeSession) eta(input string, args ...string) string {
	s.Helper()
	command := exec.Command("eta", append(args, "--now", s.now.Format(time.RFC3339))...)
	command.Env, command.Stdin = s.env, strings.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil {
		s.Errorf("eta %v: %v\n%s", args, err, output)
	}
	return strings.TrimSuffix(string(output), "\n")
}

func (s *claudeSession) after(seconds time.Duration) *claudeSession {
	s.now = s.now.Add(seconds * time.Second)
	return s
}

func (s *claudeSession) hook(event string, fields ...string) *claudeSession {
	s.Helper()
	fields = append(fields, `"session_id":"s1"`, `"hook_event_name":"`+event+`"`)
	if output := s.eta("{"+strings.Join(fields, ",")+"}", "hook", "claude-code"); output != "" {
		s.Errorf("the %s hook printed %q", event, output)
	}
	return s
}

func (s *claudeSession) shows(want string, flags ...string) {
	s.Helper()
	if got := s.eta(`{"session_id":"s1"}`, append([]string{"statusline"}, flags...)...); got != want {
		s.Errorf("at %s the status line is %q, want %q", s.now.Format(time.TimeOnly), got, want)
	}
}

// recorded lists the stored runs as "kind seconds success", in any order.
func (s *claudeSession) recorded() map[string]int {
	s.Helper()
	counts := map[string]int{}
	for line := range strings.Lines(s.eta("", "export", "--json")) {
		var run struct {
			Lane    string
			Seconds float64 `json:"duration_seconds"`
			Success bool
		}
		if err := json.Unmarshal([]byte(line), &run); err != nil {
			s.Fatalf("%v in %s", err, line)
		}
		_, kind, _ := strings.Cut(run.Lane, "/")
		counts[fmt.Sprint(kind, " ", run.Seconds, " ", run.Success)]++
	}
	return counts
}

func (s *claudeSession) hasRecorded(want map[string]int) {
	s.Helper()
	if got := s.recorded(); fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("recorded %v, want %v", got, want)
	}
}

const (
	explorer = `"agent_id":"a1","agent_type":"Explore"`
	planner  = `"agent_id":"a2","agent_type":"Plan"`
	makeTest = `"tool_name":"Bash","tool_input":{"command":"make test"}`
)

func TestClaudeSession(t *testing.T) {
	s := newClaudeSession(t)
	for range 6 {
		s.hook("UserPromptSubmit").hook("SubagentStart", explorer).after(50).hook("SubagentStop", explorer).
			after(250).hook("Stop").after(60)
	}
	s.shows("")

	s.hook("UserPromptSubmit", `"prompt":"a secret plan"`).after(5).shows("shop 5s so far")
	s.after(5).shows("shop ~5m")
	s.hook("PreToolUse", `"tool_name":"Agent","tool_use_id":"call1","tool_input":{"subagent_type":"Explore","prompt":"look"}`)
	s.hook("SubagentStart", explorer).hook("SubagentStart", planner).after(10).shows("shop ~5m · Explore ~41s · Plan ~41s")
	rows := s.eta(`{"session_id":"s1","columns":24,"tasks":[{"id":"call1","description":"find the slow query"},`+
		`{"id":"a2"},{"id":"shell"}]}`, "statusline", "--subagents")
	if want := `{"content":"Explore · find the… ~41s","id":"call1"}` + "\n" + `{"content":"Plan ~41s","id":"a2"}`; rows != want {
		t.Errorf("the subagent rows are\n%s\nwant\n%s", rows, want)
	}

	// A wait pauses the subagent, not the turn or the sibling that work on, and another call's end does not end it.
	s.hook("PreToolUse", explorer, makeTest).hook("PermissionRequest", explorer, makeTest)
	s.after(10).hook("PostToolUse", explorer, `"tool_name":"Bash","tool_input":{"command":"ls"}`)
	s.after(10).shows("shop ~4m (5m if late) · Explore ~41s paused · Plan ~21s")
	// The approval came 5 seconds before it is heard of.
	s.after(10).hook("PostToolUse", explorer, makeTest, `"duration_ms":5000`).shows("shop ~4m · Explore ~36s · Plan ~11s")
	s.after(5).hook("SubagentStop", explorer).hook("SubagentStop", explorer).
		hook("SubagentStop", `"agent_id":"unseen"`).shows("shop ~4m · Plan ~6s")

	// Plan's stop never comes, and it goes with the turn.
	s.hook("Stop", `"background_tasks":[{"type":"subagent","status":"running"}]`)
	s.after(60).hook("Notification", `"notification_type":"idle_prompt"`).shows("shop ~3m · Plan over")
	s.hook("UserPromptSubmit", `"prompt":"<task-notification>done</task-notification>"`)
	s.after(10).hook("Stop", `"background_tasks":[{"type":"shell","status":"completed"}]`).shows("")

	// An interrupt sends nothing, and the next prompt starts afresh.
	s.after(60).hook("UserPromptSubmit").hook("SubagentStart", planner)
	s.after(30).hook("UserPromptSubmit").after(2).shows("shop 2s so far")
	s.after(60).hook("Notification", `"notification_type":"idle_prompt"`).shows("")
	s.after(1).hook("UserPromptSubmit").after(9).hook("PostToolUseFailure", makeTest, `"is_interrupt":true`).shows("")
	s.after(1).hook("UserPromptSubmit").after(9).hook("SessionEnd").shows("")
	s.after(1).hook("UserPromptSubmit").after(9).hook("SessionStart", `"source":"resume"`).shows("")
	s.after(1).hook("UserPromptSubmit").after(9).hook("StopFailure").shows("")

	s.hasRecorded(map[string]int{
		"session 300 true": 6, "subagent/Explore 50 true": 6, "subagent/Explore 20 true": 1, "session 125 true": 1, "session 9 false": 1,
	})
}

func TestClaudePromptKeepsBackgroundSubagents(t *testing.T) {
	s := newClaudeSession(t)
	s.hook("UserPromptSubmit").hook("SubagentStart", explorer).after(2).
		hook("Stop", `"background_tasks":[{"type":"subagent","status":"running"}]`)
	s.after(3).hook("UserPromptSubmit", `"prompt":"one more thing"`).shows("shop 1s so far · Explore 5s so far")
	s.after(3).hook("SubagentStop", explorer).after(1).hook("Stop")
	s.hasRecorded(map[string]int{"subagent/Explore 8 true": 1, "session 4 true": 1})
}

func TestClaudeWaits(t *testing.T) {
	s := newClaudeSession(t)
	const question = `"tool_name":"AskUserQuestion"`
	s.hook("UserPromptSubmit").after(3).hook("PreToolUse", question).hook("PermissionRequest", question).
		after(100).shows("shop 3s so far paused")
	s.hook("PostToolUse", question, `"duration_ms":100000,"tool_input":{"answers":{}}`).shows("shop 3s so far")
	// Denied, after which the model tries another way.
	s.hook("PermissionRequest", makeTest).after(100).hook("PreToolUse", `"tool_name":"Read"`).after(1).shows("shop 4s so far")
	s.hook("PermissionRequest", makeTest).after(100).hook("PostToolUseFailure", makeTest, `"duration_ms":2000`).shows("shop 6s so far")
}

func TestClaudeTodosGiveAFirstEstimate(t *testing.T) {
	tasks := func(s *claudeSession) {
		for id := range 3 {
			s.hook("TaskCreated", fmt.Sprintf(`"task_id":"%d"`, id))
		}
		s.hook("PostToolUse", `"tool_name":"TaskCreate","tool_response":{"task":{"id":"3"}}`)
		s.hook("TaskCompleted", `"task_id":"0"`).hook("PostToolUse",
			`"tool_name":"TaskUpdate","tool_input":{"taskId":1,"status":"completed"}`)
	}
	list := func(s *claudeSession) {
		s.hook("PostToolUse",
			`"tool_name":"TodoWrite","tool_input":{"todos":[{"status":"completed"},{"status":"completed"},`+
				`{"status":"in_progress"},{"status":"pending"}]}`)
	}
	for name, halfDone := range map[string]func(*claudeSession){"tasks": tasks, "list": list} {
		t.Run(name, func(t *testing.T) {
			s := newClaudeSession(t)
			halfDone(s.hook("UserPromptSubmit"))
			s.after(120).shows("shop ~2m (3m if late)")
		})
	}
}

func TestClaudeOddInput(t *testing.T) {
	s := newClaudeSession(t)
	for _, input := range []string{"", "{", "[]", "null", `{"hook_event_name":"UserPromptSubmit"}`} {
		if output := s.eta(input, "hook", "claude-code", "--unknown") + s.eta(input, "hook", "claude-code"); output != "" {
			t.Errorf("on %q the hook printed %q", input, output)
		}
	}
	huge := `"` + strings.Repeat("x", 20<<20) + `"`
	s.hook("UserPromptSubmit", `"prompt":`+huge).hook("PermissionRequest", `"tool_name":"mcp__x","tool_input":{"command":[1]}`)
	s.after(60).hook("PostToolUse", `"tool_response":`+huge, `"tool_name":"mcp__x","tool_input":{"command":[1]}`).
		after(4).shows("shop 4s so far")
}

func TestClaudeStatusLineLooks(t *testing.T) {
	s := newClaudeSession(t)
	s.hook("UserPromptSubmit").hook("SubagentStart", explorer).hook("SubagentStart", `"agent_id":"a2","agent_type":"x\u001b[2J"`).after(3)
	s.shows(`shop 3s so far · Explore 3s so far · x\x1b[2J 3s so far`)
	s.env = append(s.env, "COLUMNS=40")
	s.shows("shop 3s so far · Explore 3s so far +1")
	s.env = append(s.env, "COLUMNS=16")
	s.shows("sh… 3s so far +2")
	s.shows(`{"session_id":"s1"}`+"\nsh… 3s so far +2", "--wrap", "cat")
	s.shows("sh… 3s so far +2", "--wrap", "echo broken >&2; exit 3")
	s.env = append(s.env, "NO_COLOR=")
	s.shows("sh… 3s so far\x1b[2m +2\x1b[0m")
	if got := s.eta("{", "statusline", "--wrap", "echo mine"); !strings.HasPrefix(got, "mine\n\x1b[2meta: the input") {
		t.Errorf("bad input shows %q", got)
	}
}

func TestClaudeHooksAtOnceLoseNoEvent(t *testing.T) {
	const processes = 32
	s := newClaudeSession(t)
	atOnce := func(event string) {
		var group sync.WaitGroup
		for id := range processes {
			group.Go(func() { s.hook(event, fmt.Sprintf(`"agent_id":"a%d","agent_type":"Explore"`, id)) })
		}
		group.Wait()
	}
	s.hook("UserPromptSubmit")
	atOnce("SubagentStart")
	s.after(5).shows("shop 5s so far" + strings.Repeat(" · Explore 5s so far", processes))
	atOnce("SubagentStop")
	s.shows("shop 5s so far")
	s.hasRecorded(map[string]int{"subagent/Explore 5 true": processes})
}
