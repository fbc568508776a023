"""The subagent_stop hook."""

import json
import sqlite3
from contextlib import closing
from unittest import mock

from standin import PluginTest


class Hook(PluginTest):
    def stop(self, **changes: object) -> None:
        event = {"child_role": "leaf", "child_status": "completed", "duration_ms": 90_000, **changes}
        private = {"child_summary": "private", "child_session_id": "private", "tool_call_history": [object()]}
        self.assertIsNone(self.ctx.hooks["subagent_stop"](**event, **private))

    def store(self) -> sqlite3.Connection:
        return self.enterContext(closing(sqlite3.connect(self.pointer.with_name("data.db"))))

    def test_records_finished_children(self) -> None:
        self.stop(child_role=None)
        self.stop(child_role="orchestrator", child_status="error")
        self.stop(child_status="interrupted")
        self.assertEqual(
            self.store().execute("SELECT lane, duration_s, ok, source FROM runs ORDER BY lane").fetchall(),
            [("subagent:leaf", 90, 1, "subagent_stop"), ("subagent:orchestrator", 90, 0, "subagent_stop")],
        )

    def test_sends_only_role_status_and_duration(self) -> None:
        self.replace_program('/bin/cat >"$HOME/sent"')
        self.stop()
        sent = json.loads((self.folder / "sent").read_text())
        self.assertEqual(sent["extra"], {"child_role": "leaf", "child_status": "completed", "duration_ms": 90_000})

    def test_eta_gives_up_on_a_locked_store_before_the_plugin_has_to(self) -> None:
        self.stop()
        store = self.store()
        store.execute("BEGIN IMMEDIATE")
        with self.assertNoLogs(level="DEBUG"):
            self.stop()
        self.assertEqual(store.execute("SELECT count(*) FROM runs").fetchone(), (1,))

    def test_never_raises(self) -> None:
        with self.assertLogs(level="DEBUG") as logs, mock.patch("eta_plugin.binary.HOOK_SECONDS", 0.05):
            self.stop(duration_ms=object())
            self.replace_program("exec /bin/sleep 60")
            self.stop()
            self.pointer.unlink()
            self.stop()
        self.assertEqual(len(logs.output), 3)
