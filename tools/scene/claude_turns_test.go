//go:build linux

package scene

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

// Claude Code reports a prompt typed during a turn when it is typed, and the older one when it is read.
func TestClaudeQueue(t *testing.T) {
	withEachClaude(t, scripts{
		"long":  {answer(9)},
		"short": {answer(5)},
		"tool":  {call(1, bash("sleep 9")), answer(1)},
	}, func(s *stage) {
		s.startClaude()
		s.begin("long")
		s.pause(3)
		s.say("play short")
		s.awaitHook("Stop")
		s.pause(2)
		s.expect(1, turn(9))
		s.awaitHook("Stop")
		s.expect(0, turn(5))

		s.begin("tool")
		s.pause(4)
		s.say("and be brief")
		s.awaitHook("Stop")
		s.expect(0, turn(11))

		s.pause(4)
		s.press("!")
		s.pause(1)
		s.say("sleep 2")
		s.awaitHook("Stop")
		s.expect(0, turn(3))
	})
}

// The older Claude Code sends no hook for Escape.
func TestClaudeEscape(t *testing.T) {
	withEachClaude(t, scripts{
		"slow":  {answer(30)},
		"build": {call(1, inBackground("sleep 10")), call(1, bash("sleep 30"))},
		"ask":   {call(1, bash("touch made"))},
	}, func(s *stage) {
		s.startClaude()
		s.begin("build")
		s.awaitHook("PostToolBatch")
		s.awaitHook("PreToolUse")
		s.pause(1)
		s.press("Escape")
		s.expect(0)
		s.awaitHook("Stop") // the shell's end sets off a reply
		s.expect(0)

		s.begin("ask")
		s.awaitScreen("Do you want to")
		s.pause(1)
		s.selectNo()
		s.press("Enter")
		s.expect(0)

		s.begin("slow")
		s.pause(2)
		s.press("Escape")
		s.expect(0)
	})
}

func TestClaudePermissions(t *testing.T) {
	withEachClaude(t, scripts{
		"allowed": {call(1, bash("touch made && sleep 7")), answer(1)},
		"denied":  {call(1, bash("touch other")), answer(6)},
	}, func(s *stage) {
		s.startClaude()
		s.begin("allowed")
		s.awaitScreen("Do you want to")
		s.pause(5)
		s.press("Enter")
		s.pause(3)
		if screen := s.screen(); !strings.Contains(screen, "so far") || strings.Contains(screen, "paused") {
			s.Error("the countdown is not running during the approved command")
		}
		s.awaitHook("Stop")
		s.expect(0, turn(9))

		s.begin("denied")
		s.awaitScreen("Do you want to")
		s.pause(4)
		s.selectNo()
		s.press("Tab")
		s.pause(1)
		s.say("not that")
		s.awaitHook("Stop")
		s.expect(0, turn(7))
	})
}

func TestClaudeHeadlessDenial(t *testing.T) {
	withEachClaude(t, scripts{"denied": {call(1, bash("touch other")), answer(6)}}, func(s *stage) {
		s.run(s.root+"/bin/claude", "--print", "play denied")
		s.expect(0, turn(7))
	})
}

func TestClaudeServer(t *testing.T) {
	withEachClaude(t, scripts{
		"server": {call(1, inBackground("sleep 500")), answer(1)},
		"plain":  {answer(6)},
	}, func(s *stage) {
		s.startClaude()
		s.play("server")
		s.expect(0, turn(2))
		s.play("plain")
		s.expect(0, turn(6))
	})
}

func TestClaudeOwnHooks(t *testing.T) {
	withEachClaude(t, scripts{"plain": {answer(2)}, "more": {answer(6)}}, func(s *stage) {
		hook := func(command string) []object {
			return []object{{"hooks": []object{{"type": "command", "command": command}}}}
		}
		s.startClaude("--settings", encode(object{"hooks": object{
			"Stop":             hook(`grep -q '"stop_hook_active":true' || { echo play more >&2; exit 2; }`),
			"UserPromptSubmit": hook(`if grep -q forbidden; then exit 2; fi`),
		}}))
		s.play("plain")
		s.awaitHook("Stop")
		s.expect(0, turn(8))

		s.say("forbidden")
		s.awaitHook("UserPromptSubmit")
		s.expect(0)
	})
}

// Claude Code carries on up to a few minutes after the reset.
func TestClaudeUsageLimit(t *testing.T) {
	limited := step{seconds: 5, status: 429, times: 1, headers: map[string]string{}}
	withClaude(t, *claudeProgram, scripts{"spend": {call(1, bash("sleep 4")), limited}}, func(s *stage) {
		reset := strconv.FormatInt(time.Now().Unix()+25, 10)
		for name, value := range map[string]string{"status": "rejected", "reset": reset, "representative-claim": "five_hour"} {
			limited.headers["anthropic-ratelimit-unified-"+name] = value
		}
		s.env = append(s.env, "ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN=made-up", "CLAUDE_CODE_MAX_RETRIES=1")
		s.startClaude()
		s.play("spend")
		s.expect(0, failed(turn(5)))

		s.awaitHookWithin(5*time.Minute, "Stop")
		s.stored = nil // the failure is taken back
		s.expect(0, turn(10))
	})
}

func TestClaudeKilled(t *testing.T) {
	withEachClaude(t, scripts{"slow": {answer(30)}}, func(s *stage) {
		s.startClaude()
		s.begin("slow")
		s.expect(1)
		s.run("bash", "-c", `kill -9 "$(basename ~/.claude/sessions/*.json .json)"`)
		s.expect(0)
		s.unsaved = true // a replay has no process to lose
	})
}

func TestClaudeStartsQuietly(t *testing.T) {
	withEachClaude(t, nil, func(s *stage) {
		s.startClaude()
		for range 15 {
			if screen := s.screen(); strings.Contains(screen, "deprecated") || strings.Contains(screen, "Warning") {
				s.Fatal("Claude Code warns of a setting")
			}
			s.pause(1)
		}
		if report := s.eta("doctor"); !strings.Contains(report, "claude code version: ok") {
			s.Fatal(report)
		}
		s.unsaved = true
	})
}
