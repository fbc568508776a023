//go:build linux

package scene

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const codexConfig = `model = "scripted"
model_provider = "scene"
check_for_update_on_startup = false
analytics.enabled = false
tools.update_plan.enabled = true

[features]
apps = false
plugins = false
daemon_auto_start = false
daemon_updates = false

[model_providers.scene]
name = "scene"
wire_api = "responses"
base_url = "%s/v1"
env_key = "SCENE_KEY"

[projects.%q]
trust_level = "trusted"
`

// withCodex plays a scene with Codex started, and eta's hooks installed and trusted.
func withCodex(t *testing.T, scripts scripts, play func(*stage)) {
	withCodexHooks(t, object{}, scripts, play)
}

// withCodexHooks is withCodex for a user who has hooks of their own.
func withCodexHooks(t *testing.T, hooks object, scripts scripts, play func(*stage)) {
	isolate(t, func() {
		s := newStage(t, scripts)
		s.env = append(s.env, "SCENE_KEY=made-up")
		must(t, os.Symlink(*codexProgram, s.root+"/bin/codex"))
		s.write(s.home+"/.codex/config.toml", fmt.Sprintf(codexConfig, s.modelURL, s.project))
		s.write(s.home+"/.codex/hooks.json", encode(object{"hooks": hooks}))
		s.install("codex")
		s.expectDiagnosis("codex trust: problem")
		s.open(s.root+"/bin/codex", "--no-daemon")
		s.awaitScreen("Trust all and continue")
		s.pause(1)
		s.press("Down", "Enter")
		s.awaitScreen("Ask Codex")
		s.pause(1)
		s.expectDiagnosis("codex trust: ok")
		play(s)
		s.recordRollouts()
	})
}

func (s *stage) expectDiagnosis(want string) {
	s.Helper()
	if got, _ := s.try(*etaProgram, "doctor"); !strings.Contains(got, want) {
		s.Fatalf("eta doctor does not say %q:\n%s", want, got)
	}
}

// expectNoWarningOfHooks pages through Codex's warnings. It has some of its own about the scene's set-up.
func (s *stage) expectNoWarningOfHooks() {
	s.press("F2")
	s.awaitScreen("Warnings · 1 of")
	for range 4 {
		if screen := s.screen(); strings.Contains(strings.ToLower(screen), "hook") {
			s.Errorf("Codex warns of a hook:\n%s", screen)
		}
		s.press("Right")
		s.pause(0.3)
	}
	s.press("Escape")
	s.pause(1)
}

// recordRollouts keeps the lines about turns and tools for the replay. The rest are mostly Codex's own prompts.
func (s *stage) recordRollouts() {
	kept := strings.Fields("task_started task_complete turn_aborted function_call function_call_output")
	paths, err := filepath.Glob(s.home + "/.codex/sessions/*/*/*/*.jsonl")
	must(s.T, err)
	for _, path := range paths {
		rollout, err := os.ReadFile(path)
		must(s.T, err)
		for text := range strings.Lines(string(rollout)) {
			var line struct {
				Timestamp time.Time
				Payload   struct {
					Type string
					Item struct{ Type string }
				}
			}
			readable := json.Unmarshal([]byte(text), &line) == nil
			if readable && (slices.Contains(kept, line.Payload.Type) || line.Payload.Item.Type == "CommandExecution") {
				s.moments = append(s.moments, Moment{Time: line.Timestamp, File: path, Append: json.RawMessage(text)})
			}
		}
	}
}

func execCommand(command string) tool {
	return tool{name: "exec_command", input: object{"cmd": command}}
}

func execWithApproval(command string) tool {
	asking := execCommand(command)
	asking.input["sandbox_permissions"] = "require_escalated"
	asking.input["justification"] = "The script needs it."
	return asking
}

func spawnAgent(script string) tool {
	return tool{name: "spawn_agent", namespace: "multi_agent_v1", input: object{"message": "play " + script}}
}

func updatePlan(done, total int) tool {
	var plan []object
	for i := range total {
		status := "pending"
		if i < done {
			status = "completed"
		}
		plan = append(plan, object{"step": fmt.Sprint("Part ", i+1), "status": status})
	}
	return tool{name: "update_plan", input: object{"plan": plan}}
}

func TestCodexTurns(t *testing.T) {
	withCodex(t, scripts{
		"plain": {answer(2)},
		"tools": {call(1, execCommand("sleep 5")), answer(2)},
	}, func(s *stage) {
		s.play("plain")
		s.expect(0, Run{Lane: "session", Seconds: 2, Model: "scripted"})

		s.say("play tools")
		s.awaitHook("PreToolUse")
		s.say("and keep it short") // steering
		s.expect(1)
		s.awaitHook("Stop")
		s.expect(0, turn(8))

		s.say("play tools")
		s.awaitHook("PreToolUse")
		s.press("Escape")
		s.awaitHook("Interrupt")
		s.expect(0)

		s.expectNoWarningOfHooks()
		s.say("/quit")
		s.awaitHook("SessionEnd")
		s.run(s.root+"/bin/codex", "exec", "play plain")
		s.expect(0, turn(2))
	})
}

func TestCodexQueue(t *testing.T) {
	withCodex(t, scripts{"slow": {answer(7)}, "plain": {answer(2)}}, func(s *stage) {
		s.say("play slow")
		s.awaitHook("UserPromptSubmit")
		s.run(s.tmux("send-keys", "-l", "play plain")...)
		s.pause(1)
		s.press("Tab")
		s.awaitHook("Stop")
		s.awaitHook("Stop")
		s.expect(0, turn(7), turn(2))

		s.say("play slow")
		s.awaitHook("UserPromptSubmit")
		s.say("/quit")
		s.awaitHook("SessionEnd")
		s.expect(0)
	})
}

func TestCodexApprovals(t *testing.T) {
	withCodex(t, scripts{
		"short": {call(1, execWithApproval("sleep 4")), answer(1)},
		// After 10 seconds Codex goes on without the command, and sends no hook for it.
		"long": {call(1, execWithApproval("sleep 40")), answer(2)},
	}, func(s *stage) {
		answerLate := func(script, key string) {
			s.say("play " + script)
			s.awaitScreen("Would you like to run")
			s.pause(5)
			s.press(key)
		}
		answerLate("short", "Enter")
		s.awaitHook("Stop")
		s.expect(0, turn(6))

		answerLate("long", "Enter")
		s.awaitHook("Stop")
		s.expect(0, turn(13))

		answerLate("short", "Escape")
		s.awaitHook("Interrupt")
		s.expect(0)
	})
}

func TestCodexPlans(t *testing.T) {
	question := tool{name: "request_user_input", input: object{"questions": []object{{
		"id": "size", "header": "Size", "question": "Which size?",
		"options": []object{{"label": "Large", "description": "More"}, {"label": "Small", "description": "Less"}},
	}}}}
	withCodex(t, scripts{
		"steps": {call(1, updatePlan(0, 4)), call(5, updatePlan(1, 4)), call(5, updatePlan(2, 4)), answer(5)},
		"ask":   {call(1, question), answer(2)},
	}, func(s *stage) {
		s.say("play steps")
		s.await("the plan to show", func() bool {
			live, _ := filepath.Glob(s.home + "/.local/*/eta/live/running/*.json")
			return len(live) == 1 && strings.Contains(s.run("cat", live[0]), `"todoDone":2,"todoTotal":4`)
		})
		s.awaitHook("Stop")
		s.expect(0, turn(16))

		s.press("BTab") // only plan mode can ask
		s.pause(1)
		s.say("play ask")
		s.awaitScreen("Which size")
		s.pause(5)
		s.press("Enter")
		s.awaitHook("Stop")
		s.expect(0, turn(3))
	})
}

func TestCodexSubagents(t *testing.T) {
	withCodex(t, scripts{
		"child":  {call(1, execCommand("sleep 6")), answer(1)},
		"asker":  {call(1, execWithApproval("sleep 1")), answer(1)},
		"leaves": {call(1, spawnAgent("child")), answer(1)},
		"stays":  {call(1, spawnAgent("child")), answer(30)},
		"busy":   {call(1, spawnAgent("asker")), answer(14)},
	}, func(s *stage) {
		s.play("leaves")
		s.expect(1, turn(2))
		s.awaitHook("SubagentStop")
		s.expect(0, Run{Lane: "subagent/default", Seconds: 8, Model: "scripted"})

		s.say("play stays")
		s.awaitHook("SubagentStart")
		s.expect(2)
		s.press("Escape")
		s.awaitHook("Interrupt")
		s.expect(1)
		s.awaitHook("SubagentStop")
		s.expect(0, subagent("default", 8))

		s.say("play busy")
		s.awaitScreen("Would you like to run")
		s.pause(5)
		s.press("Enter")
		s.awaitHook("Stop")
		s.expect(0, subagent("default", 3), turn(15))
	})
}

func TestCodexWaitsForSubagent(t *testing.T) {
	wait := tool{name: "wait_agent", namespace: "multi_agent_v1", input: object{"targets": []string{latestAgent}, "timeout_ms": 60000}}
	withCodex(t, scripts{
		"asker": {call(3, execWithApproval("sleep 4")), answer(1)},
		"waits": {call(1, spawnAgent("asker")), call(1, wait), answer(1)},
	}, func(s *stage) {
		s.say("play waits")
		s.awaitScreen("Would you like to run")
		s.pause(6)
		s.press("Enter")
		s.awaitHook("Stop")
		s.expect(0, subagent("default", 8), turn(10))
	})
}

func TestCodexBlockedStop(t *testing.T) {
	const refuseOnce = `if grep -q '"stop_hook_active":false'; then echo 'play more' >&2; exit 2; fi`
	own := object{"Stop": []object{{"hooks": []object{{"type": "command", "command": refuseOnce}}}}}
	withCodexHooks(t, own, scripts{"plain": {answer(2)}, "more": {answer(6)}}, func(s *stage) {
		s.play("plain")
		s.awaitHook("Stop")
		s.expect(0, turn(8))
	})
}

func TestCodexErrors(t *testing.T) {
	withCodex(t, scripts{
		"broken":   {{seconds: 2, status: 400}},
		"plain":    {answer(2)},
		"delegate": {call(1, spawnAgent("broken")), answer(4)},
	}, func(s *stage) {
		s.say("play broken")
		s.awaitScreen("The script fails here")
		s.pause(5)
		s.expect(0, failed(turn(2)))

		// Nobody looks this time, so it is the next prompt that finds the failure.
		s.say("play broken")
		s.pause(7)
		s.play("plain")
		s.expect(0, failed(turn(2)), turn(2))

		s.play("delegate")
		s.expect(0, failed(subagent("default", 2)), turn(5))
	})
}

func TestCodexInTmux(t *testing.T) {
	withCodex(t, scripts{"slow": {answer(12)}}, func(s *stage) {
		// A status bar is drawn only for a client, so a second server holds one and shows its screen.
		s.run(s.tmux("set", "-g", "status-interval", "1")...)
		s.run(s.tmux("set", "-g", "status-right-length", "100")...)
		s.run(s.tmux("set", "-g", "status-right", "<#(eta watch --line)>")...)
		outer := []string{"tmux", "-u", "-f", "/dev/null", "-S", s.root + "/outer"}
		s.run(slices.Concat(outer, []string{"new-session", "-d", "-x", "140", "-y", "50"}, s.tmux("attach"))...)
		awaitBar := func(text string) {
			s.await(text+" in the status bar", func() bool { return strings.Contains(s.run(append(outer, "capture-pane", "-p")...), text) })
		}
		s.say("play slow")
		awaitBar("<shop ")
		s.awaitHook("Stop")
		awaitBar("<>")
		s.expect(0, turn(12))

		s.eta("live", "start", "--label", "#(touch ran)#[fg=red]%H")
		awaitBar("<__touch ran___fg=red__H ")

		s.write(s.home+"/.bashrc", `PS1='$(eta watch --line) '$PS1`)
		s.open("bash")
		s.awaitScreen(`__touch ran___fg=red__H \d+s so far `)
	})
}

func TestCodexSessions(t *testing.T) {
	withCodex(t, scripts{"plain": {answer(2)}, "slow": {answer(30)}}, func(s *stage) {
		s.play("plain")
		s.say("/compact")
		s.pause(4)
		s.press("!")
		s.say("sleep 1")
		s.pause(3)
		s.expect(0, turn(2))

		s.say("play slow")
		s.awaitHook("UserPromptSubmit")
		shell := strings.TrimSpace(s.run(s.tmux("display-message", "-p", "#{pane_pid}")...))
		s.run("bash", "-c", `kill -KILL -- -"$0"`, shell)
		s.open(s.root+"/bin/codex", "--no-daemon", "resume", "--last")
		s.awaitScreen("Ask Codex")
		s.pause(2)
		s.play("plain")
		s.expect(0, turn(2))
	})
}

// Unless told otherwise, Codex works in a daemon, which goes on when the terminal closes.
func TestCodexDaemon(t *testing.T) {
	withCodex(t, scripts{"plain": {answer(2)}, "slow": {answer(8)}}, func(s *stage) {
		s.run("sed", "-i", "/daemon_auto_start/d", s.home+"/.codex/config.toml")
		s.open(*codexProgram)
		s.awaitScreen("Ask Codex")
		s.pause(4)
		s.play("plain")
		s.expect(0, turn(2))

		s.say("play slow")
		s.awaitHook("UserPromptSubmit")
		s.open("sleep", "infinity")
		s.awaitHook("Stop")
		s.expect(0, turn(8))
	})
}
