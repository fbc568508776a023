//go:build linux

package scene

import "testing"

const general = "general-purpose"

func delegate(script string) tool {
	return tool{name: "Agent", input: object{"description": "A job", "prompt": "play " + script, "subagent_type": general}}
}

// manySteps allows for the overhead of a long script. The scene's waits must be longer than that.
func manySteps(run Run) Run {
	run.Late = 6
	return run
}

// awaitReport waits until the main agent has answered a subagent's report.
func (s *stage) awaitReport() {
	s.Helper()
	s.awaitHook("UserPromptSubmit")
	s.awaitHook("Stop")
}

func TestClaudeSubagentWait(t *testing.T) {
	withEachClaude(t, scripts{
		"parent": {call(1, delegate("child")), call(1, bash("sleep 7")), answer(1)},
		"child":  {call(2, bash("touch made && sleep 2")), answer(1)},
	}, func(s *stage) {
		s.startClaude()
		s.begin("parent")
		s.awaitScreen("Do you want to")
		s.awaitHook("Stop")
		s.pause(9) // only now is nothing at work
		s.press("Enter")
		s.awaitReport()
		s.expect(0, manySteps(turn(14)), subagent(general, 5))
	})
}

func TestClaudeSubagentOverlap(t *testing.T) {
	withEachClaude(t, scripts{
		"early":   {call(1, delegate("quick")), answer(7)},
		"quick":   {answer(2)},
		"steered": {call(1, delegate("slow")), call(1, bash("sleep 7")), answer(1)},
		"slow":    {answer(13)},
	}, func(s *stage) {
		s.startClaude()
		s.begin("early")
		s.awaitReport()
		s.expect(0, turn(9), subagent(general, 2))

		s.begin("steered")
		s.pause(4)
		s.say("and be brief")
		s.expect(2)
		s.awaitHook("SubagentStop")
		s.awaitReport()
		s.expect(0, turn(15), subagent(general, 13))
	})
}

func TestClaudeSubagentNested(t *testing.T) {
	middle := delegate("middle")
	middle.input["subagent_type"] = "claude"
	withClaude(t, *claudeProgram, scripts{
		"top":    {call(1, middle), answer(1)},
		"middle": {call(1, delegate("leaf")), answer(1)},
		"leaf":   {answer(7)},
	}, func(s *stage) {
		s.startClaude()
		s.begin("top")
		s.awaitHook("SubagentStop")
		s.expect(3)
		s.awaitReport()
		s.expect(0, manySteps(turn(11)), subagent("claude", 9), subagent(general, 7))
	})
}

// A turn that a new prompt cuts off from its subagent has no one length, and nor has one whose subagent is killed.
func TestClaudeSubagentLeft(t *testing.T) {
	withEachClaude(t, scripts{
		"parent": {call(1, delegate("child")), answer(1)},
		"child":  {answer(16)},
		"plain":  {answer(6)},
	}, func(s *stage) {
		s.startClaude()
		s.play("parent")
		s.expect(2)
		s.play("plain")
		s.expect(1, turn(6))
		s.awaitReport()
		s.expect(0, subagent(general, 16))

		s.play("parent")
		s.pause(1)
		s.press("C-x", "C-k")
		s.pause(0.6)
		s.press("C-x", "C-k")
		s.pause(3)
		s.expect(0)
	})
}

func TestClaudeSubagentForeground(t *testing.T) {
	withEachClaude(t, scripts{
		"parent": {call(1, delegate("child")), answer(1)},
		"child":  {call(1, bash("touch made && sleep 2")), answer(1)},
		"stuck":  {call(1, delegate("slow"))},
		"slow":   {answer(30)},
	}, func(s *stage) {
		s.env = append(s.env, "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1")
		s.startClaude()
		s.begin("parent")
		s.awaitScreen("Do you want to")
		s.pause(9)
		s.press("Enter")
		s.awaitHook("Stop")
		s.expect(0, manySteps(turn(6)), subagent(general, 4))

		s.begin("stuck")
		s.awaitHook("SubagentStart")
		s.expect(2)
		s.press("Escape")
		s.expect(0)
	})
}
