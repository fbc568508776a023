"""Whole turns, from Hermes's hooks to the countdown and the store."""

import json
import os
import subprocess
import unittest
import warnings
from unittest import mock

from agent import secret_scope
from scripted import Agent, Clock
from standin import Context, Json, PluginTest, flush


class TurnTest(PluginTest):
    def setUp(self) -> None:
        super().setUp()
        self.clock = Clock(seconds_ago=300)
        self.enterContext(mock.patch("eta_plugin.hooks.now_ms", self.clock))
        os.environ["TERMINAL_CWD"] = str(self.folder / "shop")
        self.agent = Agent(self.ctx)

    def eta(self, *words: str) -> str:
        flush()
        command = [str(self.program), *words, "--hermes-home", str(self.home)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def stored(self) -> list[Json]:
        return [json.loads(line) for line in self.eta("export", "--json").splitlines()]

    def runs(self) -> list[tuple[str, float, bool]]:
        """Give the runs, with the digits that a project's lane takes from its path left out."""
        found = [(run["lane"], run["duration_seconds"], run["success"]) for run in self.stored()]
        return sorted((lane.split("-")[0], seconds, ok) for lane, seconds, ok in found)

    def views(self) -> list[Json]:
        return [view for row in json.loads(self.eta("live", "list", "--json")) for view in row["runEstimates"]]

    def states(self) -> list[tuple[str, bool]]:
        return [(view["label"], "waitingSince" in view) for view in self.views()]


class Scenes(TurnTest):
    def test_a_turn_with_an_approval_and_two_children(self) -> None:
        agent, clock = self.agent, self.clock
        agent.begin()
        agent.todos("in_progress", "pending")
        clock.advance(20)
        agent.ask_approval()
        self.assertEqual(self.states(), [("shop", True)])
        self.assertIn("- shop: waiting for an answer; ", self.command(""))
        clock.advance(60)
        agent.get_approval()
        agent.tool("terminal")
        quick, slow = agent.delegate(), agent.delegate()
        quick.begin()
        clock.advance(10)
        slow.begin()  # it had to wait for a slot
        slow.ask_approval()
        self.assertEqual(self.states(), [("shop", False), ("leaf", False), ("leaf", True)])
        clock.advance(20)
        quick.end()
        self.assertEqual(self.states(), [("shop", True), ("leaf", True)])
        self.assertEqual(self.runs(), [("subagent:leaf", 30, True)])
        clock.advance(15)
        slow.get_approval()
        self.assertRegex(self.command(""), r"^Running now:\n- shop: about .* left.*\n  - leaf: ")
        clock.advance(100)
        slow.end(completed=False)
        agent.report(quick, 31)
        agent.report(slow, 135, "failed")
        agent.tool("delegate_task")
        agent.todos("completed", "completed")
        clock.advance(5)
        agent.end()
        self.assertEqual(self.views(), [])
        self.assertEqual(self.runs(), [("shop", 155, True), ("subagent:leaf", 31, True), ("subagent:leaf", 100, False)])
        turn = next(run for run in self.stored() if run["lane"].endswith("/session"))
        self.assertEqual(turn["tags"], {"model": "invented-1", "prompt_chars": 15})
        self.assertNotIn(b"private", self.written())

    def test_tools_and_todos_reach_the_tracker(self) -> None:
        self.agent.begin([{"type": "text", "text": "look"}, {"type": "image_url"}])
        self.agent.todos("completed", "cancelled", "pending")
        self.agent.tool("todo_list", '{"error": "not a list"}')
        flush()
        self.assertRegex(self.written(), rb'"todoDone":1,"todoTotal":2,.*"toolCalls":2')

    def test_a_stopped_turn_is_no_sample(self) -> None:
        os.environ["HERMES_SESSION_KEY"] = "chat"
        stops: dict[str, Json] = {
            "on_session_end": {"session_id": self.agent.session, "completed": False, "interrupted": True},
            "agent_loop_stopped": {"session_key": "chat"},
            "on_session_finalize": {"session_id": self.agent.session},
            "on_session_reset": {"session_id": "new", "old_session_id": self.agent.session},
        }
        for name, arguments in stops.items():
            self.agent.begin()
            self.clock.advance(10)
            self.ctx.fire(name, **arguments)
            self.agent.end()
            self.assertEqual((self.views(), self.runs()), ([], []), name)

    def test_approvals_that_have_only_a_session_key_pause_their_own_chat(self) -> None:
        for platform in ("telegram", "discord"):
            os.environ["HERMES_SESSION_KEY"] = f"{platform}-chat"
            Agent(self.ctx, platform).begin()
            self.clock.advance(1)
        self.ctx.fire("pre_approval_request", session_key="telegram-chat", surface="gateway")
        self.assertEqual(self.states(), [("telegram", True), ("discord", False)])

    def test_a_question_is_a_wait_and_a_models_approval_is_not(self) -> None:
        self.agent.begin()
        self.agent.ask_approval("smart")
        self.clock.advance(10)
        self.agent.get_approval("smart")
        self.clock.advance(40)
        self.agent.tool("clarify", seconds=40)
        self.agent.session = "renamed-by-compression"
        self.agent.end(completed=False)
        self.assertEqual(self.runs(), [("shop", 10, False)])

    def test_cron_runs_and_kanban_workers_add_only_their_children(self) -> None:
        for platform, task in (("cron", ""), ("cli", "t_1")):
            os.environ["HERMES_KANBAN_TASK"] = task
            agent = Agent(self.ctx, platform)
            agent.begin()
            child = agent.delegate()
            child.begin()
            self.clock.advance(10)
            child.end()
            agent.report(child, 10)
            agent.end()
        self.assertEqual(self.runs(), [("subagent:leaf", 10, True)] * 2)

    def test_roles_by_depth_a_child_that_outlives_its_turn_and_a_timeout(self) -> None:
        self.enterContext(mock.patch.dict("hermes_cli.config.effective", {"delegation": {"max_spawn_depth": 2}}))
        description = Context().schemas["eta_estimate"]["description"]
        self.assertIn("subagent:orchestrator", description)
        self.assertNotIn("subagent:leaf", description)
        self.agent.begin()
        child = self.agent.delegate()
        child.begin()
        grandchild = child.delegate()
        grandchild.begin()
        self.assertEqual([view["depth"] for view in self.views()], [0, 1, 2])
        self.clock.advance(5)
        self.agent.end()
        self.assertEqual(self.states(), [("orchestrator", False), ("leaf", False)])
        self.clock.advance(55)
        grandchild.end(completed=False, interrupted=True)
        child.report(grandchild, 60, "timeout")
        child.end()
        self.agent.report(child, 60)
        expected = [("shop", 5, True), ("subagent:leaf", 60, False), ("subagent:orchestrator", 60, True)]
        self.assertEqual(self.runs(), expected)

    def test_a_child_that_hermes_did_not_time_keeps_its_own_length(self) -> None:
        child = self.agent.delegate()
        child.begin()
        self.clock.advance(12)
        child.end()
        self.agent.report(child, 0)
        self.assertEqual(self.runs(), [("subagent:leaf", 12, True)])

    def test_a_hermes_with_only_the_subagent_hooks(self) -> None:
        agent = Agent(Context(known_hooks=("subagent_start", "subagent_stop")))
        agent.begin()
        child = agent.delegate()
        self.assertEqual(self.states(), [("leaf", False)])
        self.clock.advance(50)
        agent.report(child, 40)
        self.assertEqual(self.runs(), [("subagent:leaf", 40, True)])

    def test_a_busy_chat_does_not_reach_the_command_but_another_does(self) -> None:
        Agent(self.ctx, "telegram").begin()
        self.assertIsNone(self.ctx.type_in_chat("/eta"))
        self.assertIn("- telegram: ", Context().type_in_chat("/eta") or "")


class Sending(TurnTest):
    def test_sends_no_arguments_results_or_history(self) -> None:
        self.replace_program('/bin/cat >>"$HOME/sent"')
        self.agent.begin("x" * 9000)
        self.agent.ask_approval()
        self.agent.tool("terminal")
        flush()
        sent = (self.folder / "sent").read_text()
        self.assertEqual(sent.count("xxxx"), 1000)
        self.assertNotRegex(sent, "private (command|argument|result|history)")

    def test_hooks_return_while_the_program_hangs_and_keep_their_order(self) -> None:
        self.replace_program(
            'until [ -e "$HOME/go" ]; do /bin/sleep 0.05; done; /bin/cat >>"$HOME/sent"; echo >>"$HOME/sent"'
        )
        self.enterContext(mock.patch("eta_plugin.sender.MOST_WAITING", 400))
        self.agent.begin()
        for number in range(1000):
            self.agent.tool(str(number))
        self.agent.end()
        (self.folder / "go").touch()
        flush()
        first, *tools, last = [json.loads(line) for line in (self.folder / "sent").read_text().splitlines()]
        numbers = [int(tool["tool_name"]) for tool in tools]
        self.assertEqual(numbers, sorted(numbers))
        self.assertLessEqual(len(numbers), 300)
        self.assertEqual((first["hook_event_name"], last["outcome"]), ("pre_llm_call", "ok"))

    def test_a_turn_that_lost_its_wait_is_no_sample(self) -> None:
        self.agent.begin()
        flush()
        self.replace_program("exit 1")
        self.agent.ask_approval()
        flush()
        self.pointer.write_text(str(self.program))
        self.clock.advance(60)
        self.agent.end()
        self.assertEqual((self.views(), self.runs()), ([], []))

    @unittest.skipUnless(hasattr(os, "fork"), "needs fork")
    def test_a_forked_process_sends_its_own_events(self) -> None:
        self.agent.begin()
        with warnings.catch_warnings(action="ignore"):  # that forking with threads is risky is the point
            child = os.fork()
        if child == 0:
            try:
                agent = Agent(self.ctx, "telegram")
                agent.begin()
                self.clock.advance(7)
                agent.end()
                flush()
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        self.assertEqual((self.states(), self.runs()), ([("shop", False)], [("telegram", 7, True)]))

    def test_each_profile_gets_its_own_events_and_key(self) -> None:
        self.eta("config", "runEstimates", "true")
        self.enterContext(mock.patch("agent.secret_scope.multiplexing", True))
        os.environ["TYPESAFE_API_KEY"] = "the-launchers"
        # Only the settings are asked of the real program, so no model is called.
        script = f'[ "$1" = config ] && exec "{self.program}" "$@"; echo "${{4##*/}} $TYPESAFE_API_KEY" >>"$HOME/keys"'
        for name, secrets in (("first", {"TYPESAFE_API_KEY": "made-up"}), ("second", {})):
            self.serve(self.folder / name)
            self.replace_program(script)
            token = secret_scope.scope.set(secrets)
            Agent(self.ctx).begin()
            secret_scope.scope.reset(token)
        flush()
        self.assertEqual((self.folder / "keys").read_text(), "first made-up\nsecond \n")
