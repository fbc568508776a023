"""Who may read a board, and the fallback to Hermes's kanban tools."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing
from unittest import mock

from standin import Json, PluginTest, write_database


class Kanban(PluginTest):
    def setUp(self) -> None:
        super().setUp()
        self.offered = self.enterContext(mock.patch("tools.registry.registry.offered", {"kanban_list"}))
        self.ctx.hermes_tools = {"kanban_list": self.kanban_list, "kanban_show": self.kanban_show}
        # The painter has finished eight tasks of five minutes and has one left.
        start = int(time.time()) - 7200
        self.tasks: list[Json] = [
            {"id": f"t_{n}", "status": "done", "started_at": start + 300 * n, "completed_at": start + 300 * (n + 1)}
            for n in range(8)
        ]
        self.tasks.append({"id": "t_8", "status": "ready", "started_at": None, "completed_at": None})
        for task in self.tasks:
            task.update(assignee="painter", title="Paint", priority=0, created_at=start, workspace_path="private")

    def kanban_list(self, _: Json) -> Json:
        return {"tasks": [{**task, "parents": []} for task in self.tasks], "truncated": False}

    def kanban_show(self, args: Json) -> Json:
        number, task = next((n, task) for n, task in enumerate(self.tasks) if task["id"] == args["task_id"])
        run = {"id": number, "profile": "painter", "outcome": "completed", "summary": "private", "error": "private"}
        return {
            "task": {**task, "body": "private"},
            "runs": [{**run, "started_at": task["started_at"], "ended_at": task["completed_at"]}],
            "comments": [{"body": "private"}],
            "events": [{"payload": "private"}],
        }

    def write_board(self) -> None:
        write_database(
            self.home / "kanban.db",
            """CREATE TABLE tasks (id, title, assignee, status, priority, created_at, started_at, completed_at);
            CREATE TABLE task_links (parent_id, child_id);
            CREATE TABLE task_runs (id INTEGER PRIMARY KEY, task_id, profile, outcome, error, started_at, ended_at);""",
        )
        with closing(sqlite3.connect(self.home / "kanban.db")) as board, board:
            values = ":id, :title, :assignee, :status, :priority, :created_at, :started_at, :completed_at"
            board.executemany(f"INSERT INTO tasks VALUES ({values})", self.tasks)
            board.execute(
                """INSERT INTO task_runs SELECT NULL, id, assignee, 'completed', NULL, started_at, completed_at
                FROM tasks WHERE status = 'done'"""
            )

    def estimate(self) -> Json:
        (self.home / "profiles" / "painter").mkdir(parents=True, exist_ok=True)
        return self.call("eta_estimate", kanban_assignee="painter", method="formula")

    def test_reads_the_file_and_calls_no_tool(self) -> None:
        self.write_board()
        reply = self.estimate()
        self.assertEqual((reply["based_on_runs"], reply["likely_seconds"]), (8, 300))
        self.assertEqual(self.ctx.dispatched, [])

    def test_reads_nothing_where_the_tools_are_not_offered(self) -> None:
        self.write_board()
        self.offered.clear()
        reply = self.estimate()
        self.assertEqual((reply["status"], reply["sources"]), ("no_data", []))
        self.assertIn("kanban toolset", " ".join(reply["notes"]))
        self.assertIn("kanban toolset", self.command("@painter"))
        self.assertEqual(self.ctx.dispatched, [])

    def test_the_bare_command_shows_running_tasks_only_where_the_tools_are_offered(self) -> None:
        self.tasks[-1].update(status="running", started_at=int(time.time()) - 60)
        self.write_board()
        self.assertRegex(self.command(""), r"- @painter Paint: about \d+m left")
        self.offered.clear()
        self.assertNotIn("Paint", self.command(""))

    def test_an_isolated_plugin_says_why_it_reads_no_board(self) -> None:
        self.write_board()
        os.environ["HERMES_PLUGIN_HOST_PROCESS"] = "1"
        notes = " ".join(self.estimate()["notes"])
        self.assertIn("plugins.isolation", notes)
        self.assertNotIn("kanban toolset", notes)

    def test_falls_back_to_the_tools_and_passes_on_no_prose(self) -> None:
        with mock.patch("subprocess.run", wraps=subprocess.run) as run:
            reply = self.estimate()
        self.assertEqual((reply["based_on_runs"], reply["likely_seconds"]), (6, 300))
        shown = [("kanban_show", {"task_id": f"t_{n}"}) for n in range(7, 1, -1)]
        self.assertEqual(self.ctx.dispatched, [("kanban_list", {"limit": 200}), *shown])
        self.assertNotIn(b"private", b"".join(call.kwargs["input"] for call in run.call_args_list))

    def test_falls_back_from_a_schema_that_eta_does_not_know(self) -> None:
        write_database(self.home / "kanban.db", "CREATE TABLE cards (id);")
        self.assertEqual(self.estimate()["based_on_runs"], 6)

    def test_the_command_falls_back_on_the_board_that_it_names(self) -> None:
        (self.home / "profiles" / "painter").mkdir(parents=True)
        self.assertIn("9 in 10", self.command("@painter house"))
        self.assertEqual({args["board"] for _, args in self.ctx.dispatched}, {"house"})

    def test_a_failing_tool_gives_its_reason_and_no_range(self) -> None:
        failures: list[tuple[object, str]] = [
            ({"error": "database is locked"}, "database is locked"),
            (RuntimeError("no board"), "no board"),
            ({"cards": []}, "shape"),
            ([], "shape"),
        ]
        for tool in ("kanban_list", "kanban_show"):
            for result, reason in failures:
                failing = {tool: mock.Mock(side_effect=[result])}
                with self.subTest(tool=tool, reason=reason), mock.patch.dict(self.ctx.hermes_tools, failing):
                    reply = self.estimate()
                    self.assertEqual(reply["status"], "no_data")
                    self.assertIn(reason, " ".join(reply["notes"]))
