package main

import (
	"fmt"
	"os/exec"
	"testing"
)

// These invented sessions have no session file, and cover what the replays of real ones do not.

const (
	firstPrompt  = `"prompt_id":"p1"`
	secondPrompt = `"prompt_id":"p2"`
	thirdPrompt  = `"prompt_id":"p3"`
	afterBlock   = `"stop_hook_active":true`
)

func TestClaudeQueuedPromptNeedsNoSessionFile(t *testing.T) {
	s := newClaudeSession(t)
	s.hook("UserPromptSubmit", firstPrompt).after(3).hook("UserPromptSubmit", firstPrompt).after(5).hook("Stop", firstPrompt)
	s.after(2).hook("PreToolUse", secondPrompt, makeTest).shows("shop 2s so far")
	s.after(1).hook("Stop", secondPrompt)
	// Nothing says when this one began.
	s.after(60).hook("PreToolUse", thirdPrompt, makeTest).after(5).hook("Stop", thirdPrompt).shows("")
	s.hasRecorded(map[string]int{"session 8 true": 1, "session 3 true": 1})
}

func TestClaudeBlockedStops(t *testing.T) {
	s := newClaudeSession(t)
	s.hook("UserPromptSubmit", firstPrompt).hook("SubagentStart", explorer)
	s.after(1).hook("SubagentStop", explorer).after(1).hook("SubagentStop", explorer, afterBlock)
	s.after(1).hook("Stop", firstPrompt)
	s.after(1).hook("UserPromptSubmit", firstPrompt) // typed while the turn goes on
	s.after(1).hook("PreToolUse", firstPrompt, makeTest).shows("shop 5s so far")
	s.hasRecorded(map[string]int{"subagent/Explore 2 true": 1})
	s.after(1).hook("PostToolBatch", firstPrompt).hook("Stop", firstPrompt, afterBlock)

	s.after(9).hook("UserPromptSubmit", secondPrompt).after(2).hook("Stop", secondPrompt)
	s.after(2).hook("Interrupt", secondPrompt).shows("")
	s.hasRecorded(map[string]int{"subagent/Explore 2 true": 1, "session 6 true": 1})
}

func TestClaudeTurnPausesOnlyWhenAllItsSubagentsWait(t *testing.T) {
	s := newClaudeSession(t)
	s.hook("UserPromptSubmit").hook("SubagentStart", explorer).hook("SubagentStart", planner)
	s.hook("Stop", `"background_tasks":[{"id":"a1","type":"subagent"},{"id":"a2","type":"subagent"}]`)
	s.after(1).hook("PermissionRequest", explorer, makeTest)
	s.after(2).shows("shop 3s so far · Explore 1s so far paused · Plan 3s so far")
	s.hook("SubagentStop", planner).after(100).shows("shop 3s so far paused · Explore 1s so far paused")
	s.hook("PostToolUse", explorer, makeTest, `"duration_ms":4000`).shows("shop 7s so far · Explore 5s so far")
}

func TestClaudeSubagentWakesOrIsGivenNewWork(t *testing.T) {
	const shell = `"background_tasks":[{"id":"b1","type":"shell","status":"running"}]`
	s := newClaudeSession(t)
	s.hook("UserPromptSubmit").hook("SubagentStart", explorer).after(2).hook("SubagentStop", explorer, shell)
	s.after(5).hook("SubagentStart", explorer).after(1).hook("SubagentStop", explorer, shell)
	s.after(9).hook("PreToolUse", `"tool_name":"SendMessage"`)
	s.hook("SubagentStart", explorer).after(3).hook("SubagentStop", explorer)
	s.hasRecorded(map[string]int{"subagent/Explore 8 true": 1, "subagent/Explore 3 true": 1})
}

func TestClaudeKilledLeavesNoCountdown(t *testing.T) {
	s := newClaudeSession(t)
	agent := exec.Command("eta", "rpc") // any process that waits for its input
	if _, err := agent.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	agent.Env = s.env
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	s.env = append(s.env, fmt.Sprint("CLAUDE_PID=", agent.Process.Pid))
	s.hook("UserPromptSubmit").after(3).shows("shop 3s so far")
	if err := agent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = agent.Wait() // it was killed
	if listed := s.eta("", "watch", "--json"); listed != "[]" {
		t.Errorf("still running: %s", listed)
	}
	s.hasRecorded(map[string]int{})
}
