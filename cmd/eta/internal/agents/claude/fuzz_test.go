package claude

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eta/eta/core"
	"github.com/eta/eta/hostabi"
)

var noon = time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)

// tracker is a session in the real core. It checks each run that it is told to record.
type tracker struct {
	*testing.T
	now   time.Time
	state *core.LiveState
}

func (t *tracker) step(event core.LiveEvent) (core.LiveStepReply, error) {
	reply, err := core.LiveStep(nil, core.Request[core.LiveStepArgs]{
		Args:    core.LiveStepArgs{State: t.state, Event: &event},
		Context: core.Context{World: &core.World{Now: new(hostabi.InstantOf(t.now))}},
	})
	if err != nil {
		return reply, err
	}
	if _, err := json.Marshal(reply); err != nil {
		t.Fatal(err)
	}
	for _, effect := range reply.Effects {
		if effect.Run != nil {
			t.checkRun(*effect.Run)
		}
	}
	t.state = reply.State
	return reply, nil
}

func (t *tracker) checkRun(run hostabi.Run) {
	if ended := float64(run.StartedAt) + run.DurationSeconds; !(run.StartedAt > 0 &&
		run.DurationSeconds > 0 && ended < float64(t.now.Unix()+1)) {
		t.Fatalf("at %v: recorded %+v", t.now, run)
	}
}

// FuzzClaudeHook plays one hook for each line, in a turn that has begun.
func FuzzClaudeHook(f *testing.F) {
	const start = `{"hook_event_name":`
	for _, hooks := range [][]string{
		{`"PermissionRequest","tool_name":"Bash","tool_input":{"command":"ls"}`,
			`"PostToolUse","tool_name":"Bash","tool_input":{"command":"ls"},"duration_ms":4e03`, `"Stop"`},
		{`"PreToolUse","tool_name":"Agent","tool_input":{"prompt":"p"}`,
			`"SubagentStart","agent_id":"a","agent_type":"Plan"`, `"SubagentStop","agent_id":"a"`},
		{`"PostToolUse","tool_name":"TodoWrite","tool_input":{"todos":[{"content":"c","status":"completed"}]},"tool_response":"ok"`,
			`"StopFailure"`},
		{`"PostToolUse","tool_name":"TaskCreate","tool_response":{"task":{"id":7}}`, `"TaskCompleted","task_id":"7"`, `"SessionEnd"`},
		{`"Stop","background_tasks":[{"status":"running"}]`, `"Notification","notification_type":"idle_prompt"`,
			`"UserPromptSubmit","prompt":"<task-notification>"`},
		{`"PreToolUse","tool_name":"AskUserQuestion"`, `"PostToolUseFailure","is_interrupt":true`, `"SessionStart","source":"resume"`},
	} {
		f.Add(start + strings.Join(hooks, "}\n"+start) + "}")
	}
	f.Fuzz(func(t *testing.T, lines string) {
		played := tracker{T: t, now: noon}
		for line := range strings.Lines(start + "\"UserPromptSubmit\"}\n" + lines) {
			hook, err := readPayload(strings.NewReader(line))
			if err != nil {
				if json.Valid([]byte(line)) {
					t.Fatalf("%s: %v", line, err)
				}
				continue
			}
			played.now = played.now.Add(7 * time.Second)
			s := session{id: "s", now: float64(played.now.UnixMilli()), root: func() string { return "/shop" }}
			if played.state != nil {
				s.state = *played.state
			}
			for _, event := range s.eventsOf(func(s *session) { s.hearHook(hook) }) {
				_, err := played.step(event)
				// A hook is silent, so an event that the tracker refuses is lost.
				if failure, ok := errors.AsType[*core.Error](err); err != nil && (!ok || failure.Code != "limit_exceeded") {
					t.Fatalf("%s: %v", line, err)
				}
			}
			if hook.Event == "SessionEnd" && played.state != nil && len(played.state.Runs) > 0 {
				t.Fatalf("%s left a run going", line)
			}
		}
	})
}

func FuzzClaudeSettings(f *testing.F) {
	f.Add("")
	f.Add(`{"model": "m", "disableAllHooks": true, "hooks": {"Stop": [{"hooks": [{"type": "command", ` +
		`"command": "chime"}]}], "SessionEnd": []}}`)
	f.Add("\ufeff{\r\n\t\"statusLine\": {\"command\": \"echo \\\"it's\\\" # mine\"}," +
		"\r\n\t\"subagentStatusLine\": {\"command\": \"rows\"}\r\n}")
	f.Add(`{"statusLine":{"command":"eta statusline --wrap=date","refreshInterval":9},` +
		`"hooks":{"Stop":[{"hooks":[{"command":"eta hook claude-code"}]}]}}`)
	file := filepath.Join(f.TempDir(), "settings.json")
	etaFolder := f.TempDir()
	f.Fuzz(func(t *testing.T, before string) {
		if err := os.WriteFile(file, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		content := func() string {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			return string(data)
		}
		const binary = "/Ann's tools/eta"
		claude := []version{{}, lastWithSubagentRows, firstWithInterrupt}[len(before)%3]
		if _, err := addTo(file, etaFolder, binary, claude); err != nil {
			if content() != before {
				t.Fatalf("%v, yet the file is now %s", err, content())
			}
			return
		}
		if again, err := addTo(file, etaFolder, binary, claude); err != nil || again.Changed {
			t.Fatalf("a second install gave %+v, %v", again, err)
		}
		done, err := removeFrom(file, etaFolder)
		after := content()
		if err != nil || !done.Removed || strings.Contains(after, "Ann") && !strings.Contains(before, "Ann") {
			t.Fatalf("uninstall gave %+v, %v, and left %s", done, err, after)
		}
		// An entry of eta's own that was there before goes too.
		hadEta := strings.Contains(before, "statusline") || strings.Contains(before, "claude-code")
		if !hadEta && after != before {
			t.Fatalf("uninstall left %s", after)
		}
	})
}
