//go:build linux

package scene

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// withClaude plays a scene with one build of Claude Code set up and eta installed. The scene starts it.
func withClaude(t *testing.T, program string, scripts scripts, play func(*stage)) {
	isolate(t, func() {
		const key = "made-up"
		s := newStage(t, scripts)
		s.env = append(s.env, "ANTHROPIC_BASE_URL="+s.modelURL, "ANTHROPIC_API_KEY="+key,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
		must(t, os.Symlink(program, s.root+"/bin/claude"))
		s.write(s.home+"/.claude.json", encode(object{
			"hasCompletedOnboarding": true,
			"customApiKeyResponses":  object{"approved": []string{key}},
			"projects":               object{s.project: object{"hasTrustDialogAccepted": true}},
		}))
		s.write(s.home+"/.claude/settings.json", encode(object{
			"permissions": object{"defaultMode": "default", "allow": []string{"Bash(sleep:*)"}},
		}))
		s.install("claude-code")
		s.recordSessionFile()
		play(s)
	})
}

// withEachClaude plays a scene with both versions.
func withEachClaude(t *testing.T, scripts scripts, play func(*stage)) {
	t.Parallel()
	t.Run("current", func(t *testing.T) { withClaude(t, *claudeProgram, scripts, play) })
	t.Run("older", func(t *testing.T) { withClaude(t, *olderClaudeProgram, scripts, play) })
}

// begin starts a script as a turn.
func (s *stage) begin(script string) {
	s.Helper()
	s.hooksAwaited = len(s.hooks())
	s.say("play " + script)
	s.awaitHook("UserPromptSubmit")
}

func (s *stage) startClaude(args ...string) {
	s.Helper()
	s.open(append([]string{s.root + "/bin/claude"}, args...)...)
	s.awaitScreen("❯")
	s.pause(2)
	if strings.Contains(s.screen(), "Make auto mode your default") {
		s.press("Escape")
		s.pause(1)
	}
}

// selectNo moves to the last choice of a permission prompt.
func (s *stage) selectNo() {
	s.Helper()
	s.await("No to be selected", func() bool {
		s.press("Down")
		s.pause(0.7)
		return regexp.MustCompile(`❯ \d\. No`).MatchString(s.screen())
	})
}

func bash(command string) tool { return tool{name: "Bash", input: object{"command": command}} }

func inBackground(command string) tool {
	return tool{name: "Bash", input: object{"command": command, "run_in_background": true}}
}

func TestClaudeBasic(t *testing.T) {
	withClaude(t, *claudeProgram, scripts{
		"plain": {answer(3)},
		"tools": {call(1, bash("sleep 6")), answer(1)},
	}, func(s *stage) {
		s.startClaude()
		s.play("plain")
		s.expect(0, turn(3))

		s.say("play tools")
		s.awaitHook("UserPromptSubmit")
		s.expect(1)
		s.awaitHook("Stop")
		s.expect(0, turn(8))
	})
}
