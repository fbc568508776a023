"""The subagent hooks, and the running children that /eta lists."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing
from unittest import mock

from standin import Json, PluginTest, flush, write_database


class HookTest(PluginTest):
    def start(self, child: str = "a", **changes: object) -> None:
        event = {"child_role": "leaf", "child_goal": "private goal", **changes}
        self.fire("subagent_start", child, event)

    def stop(self, child: str = "a", **changes: object) -> None:
        event = {"child_role": "leaf", "child_status": "completed", "duration_ms": 90_000, **changes}
        self.fire("subagent_stop", child, {**event, "child_summary": "private", "tool_call_history": [object()]})

    def fire(self, name: str, child: str, event: Json) -> None:
        ids = {"parent_session_id": "private-parent", "child_session_id": f"private-{child}"}
        self.ctx.fire(name, **ids, **event)
        flush()

    def shell_hook(self, name: str, child: str, *, seconds_ago: int = 0, **extra: object) -> None:
        extra["child_session_id"] = f"private-{child}"
        subprocess.run(
            [self.program, "hook", "hermes", "--now", str(int(time.time()) - seconds_ago)],
            input=json.dumps({"hook_event_name": name, "session_id": "private-parent", "extra": extra}).encode(),
            env={**os.environ, "HERMES_HOME": str(self.home)},
            check=True,
        )

    def store(self) -> sqlite3.Connection:
        return self.enterContext(closing(sqlite3.connect(self.pointer.with_name("data.db"))))

    def runs(self) -> list[tuple[object, ...]]:
        return self.store().execute("SELECT lane, duration_s, ok, source FROM runs ORDER BY lane").fetchall()


class Recording(HookTest):
    def test_records_finished_children_with_or_without_their_starts(self) -> None:
        for child in "acd":
            self.start(child)
        self.stop("a", child_role=None)
        self.stop("b", child_role="orchestrator", child_status="error")
        self.stop("c", child_status="interrupted")
        self.stop("d", duration_ms=0)
        self.assertEqual(
            self.runs(),
            [("subagent:leaf", 90, 1, "subagent_stop"), ("subagent:orchestrator", 90, 0, "subagent_stop")],
        )
        self.assertNotIn("Running", self.command(""))

    def test_a_run_counts_once_however_often_it_is_reported(self) -> None:
        self.start()
        self.stop()
        self.stop()
        self.shell_hook("subagent_stop", "a", child_status="completed", duration_ms=90_000)
        self.assertEqual(len(self.runs()), 1)

    def test_records_when_the_live_state_cannot_be_kept(self) -> None:
        (self.folder / "eta").mkdir()
        (self.folder / "eta" / "live").write_text("a file in the folder's place")
        self.start()
        self.stop()
        self.assertEqual(len(self.runs()), 1)
        self.assertIn("subagent:leaf", self.command(""))

    def test_never_imports_past_runs(self) -> None:
        write_database(
            self.home / "state.db",
            """CREATE TABLE sessions (id, source, parent_session_id, started_at);
            CREATE TABLE messages (id, session_id, role, content, tool_call_id, tool_calls, tool_name, timestamp);""",
        )
        self.shell_hook("subagent_start", "a", seconds_ago=60)
        self.start()  # late enough to call for an estimate
        self.stop()
        marks = "SELECT count(*) FROM meta WHERE key = 'history_backfill'"
        self.assertEqual(self.store().execute(marks).fetchone(), (0,))
        self.command("")
        self.assertEqual(self.store().execute(marks).fetchone(), (1,))

    def test_eta_gives_up_on_a_locked_store_before_the_plugin_has_to(self) -> None:
        self.stop()
        store = self.store()
        store.execute("BEGIN IMMEDIATE")
        with self.assertNoLogs(level="DEBUG"):
            self.start("b")
            self.stop("b")
        self.assertEqual(store.execute("SELECT count(*) FROM runs").fetchone(), (1,))

    def test_never_raises(self) -> None:
        with self.assertLogs(level="DEBUG") as logs, mock.patch("eta_plugin.binary.HOOK_SECONDS", 0.05):
            with mock.patch("hermes_constants.get_hermes_home", side_effect=RuntimeError):
                self.stop()
            self.replace_program("exec /bin/sleep 60")
            self.stop()
            self.pointer.unlink()
            self.start()
        self.assertEqual(len(logs.output), 3)


class Privacy(HookTest):
    def test_sends_no_summary_or_tool_call(self) -> None:
        self.replace_program('/bin/cat >"$HOME/sent"')
        self.stop()
        sent = json.loads((self.folder / "sent").read_text())
        self.assertEqual(list(sent["extra"]), ["child_session_id", "child_role", "child_status", "duration_ms"])

    def test_keeps_and_prints_no_id_or_goal(self) -> None:
        self.start()
        self.assertNotIn("private", self.command(""))
        self.assertNotIn(b"private", self.written())
        self.stop()
        self.assertNotIn(b"private", self.written())

    def test_with_the_model_on_the_goal_is_kept_until_the_stop(self) -> None:
        # The child stops before its first estimate, so the model is never asked.
        subprocess.run([self.program, "config", "runEstimates", "true"], check=True, capture_output=True)
        self.start()
        self.assertIn(b"private goal", self.written())
        self.stop()
        self.assertNotIn(b"private", self.written())


class Listing(HookTest):
    def test_running_children_come_above_the_lanes(self) -> None:
        for child in "vwxyz":
            self.stop(child, duration_ms=600_000)
        self.shell_hook("subagent_start", "a", seconds_ago=120)
        self.start("a")
        self.ctx.fire("pre_llm_call", session_id="private-a", platform="subagent")
        self.shell_hook("subagent_start", "b", seconds_ago=120, child_role="orchestrator")
        running, lanes = self.command(" ").split("\n\n", 1)
        self.assertRegex(running, r"^Running now:\n- orchestrator: .*\n- leaf: ")
        self.assertEqual(running.count("leaf"), 1)
        self.assertIn("subagent:leaf", lanes)
        self.assertNotIn("Running now", self.command("subagent:leaf 3"))

    def test_a_shell_hooks_child_counts_down_from_its_lane(self) -> None:
        for child in "vwxyz":
            self.stop(child, duration_ms=600_000)
        self.shell_hook("subagent_start", "a", seconds_ago=120)
        self.assertRegex(self.command(""), r"- leaf: about \d+m left.* \(2m so far\)")

    def test_each_profile_sees_its_own(self) -> None:
        self.start()
        self.assertIn("Running now", self.command(""))
        self.serve(self.home / "profiles" / "second")
        self.assertNotIn("Running now", self.command(""))
