"""Registration, the tools, /eta and the settings."""

import json
import os
import re
import subprocess
import time
from datetime import UTC, datetime, timedelta
from unittest import mock

from standin import PLUGIN, Context, PluginTest, active_home, write_database


class Registration(PluginTest):
    def test_registers_what_the_manifest_declares_with_no_program(self) -> None:
        self.pointer.unlink()
        ctx = Context()
        declared = re.findall(r"^  - (\w+)$", (PLUGIN / "plugin.yaml").read_text(), re.MULTILINE)
        self.assertEqual([*ctx.tools, *ctx.hooks], declared)
        self.assertEqual(list(ctx.commands), ["eta"])
        self.assertTrue(ctx.skills["eta"].is_file())
        for schema in ctx.schemas.values():
            self.assertEqual(list(schema), ["name", "description", "parameters"])
        self.assertEqual(ctx.schemas["eta_record_run"]["parameters"]["required"], ["lane", "duration_minutes", "ok"])

    def test_tool_search_shows_what_each_tool_does(self) -> None:
        for schema in self.ctx.schemas.values():
            first_sentence = schema["description"].split(". ")[0]
            self.assertLess(len(first_sentence), 60)
            self.assertIn("how long", first_sentence)
        self.assertIn("subagent:leaf", self.ctx.schemas["eta_estimate"]["description"])

    def test_eta_install_reaches_the_profile_that_hermes_will_load(self) -> None:
        root = self.folder / ".hermes"
        (root / "profiles" / "writer").mkdir(parents=True)
        (root / "profiles" / "writer" / "config.yaml").write_text("{}\n")
        (root / "active_profile").write_text("writer\n")
        subprocess.run([self.program, "install", "hermes"], check=True, capture_output=True)
        self.assertTrue((active_home(root) / "plugins" / "eta" / "plugin.yaml").is_file())

    def test_holds_nothing_that_the_install_scan_objects_to(self) -> None:
        for path in PLUGIN.rglob("*"):
            self.assertFalse(path.is_symlink(), path)
            if path.is_file() and "__pycache__" not in path.parts:
                self.assertIn(path.suffix, (".py", ".md", ".json", ".yaml"))
                self.assertNotRegex(path.read_text("utf-8"), r"os\.(system|popen)|shell=True|curl .*\|", path)

    def test_eta_install_writes_every_file(self) -> None:
        self.pointer.unlink()
        subprocess.run([self.program, "install", "hermes", "--hermes-home", self.home], check=True, capture_output=True)
        for path in PLUGIN.rglob("*.*"):
            if "__pycache__" not in path.parts:
                installed = self.home / "plugins" / "eta" / path.relative_to(PLUGIN)
                self.assertEqual(installed.read_bytes(), path.read_bytes())
        self.assertEqual(self.call("eta_history")["lanes"], {})


class FindingTheProgram(PluginTest):
    def test_says_how_to_get_one(self) -> None:
        self.pointer.unlink()
        self.assertIn("eta install hermes", self.call("eta_history")["error"])
        self.assertIn("eta install hermes", self.command(""))

    def test_looks_on_the_path_when_the_recorded_one_has_gone(self) -> None:
        self.pointer.write_text("/gone/eta\n")
        self.assertIn("/gone/eta", self.call("eta_history")["error"])
        os.environ["PATH"] = str(self.program.parent)
        self.assertEqual(self.call("eta_history")["lanes"], {})

    def test_reads_a_path_saved_by_notepad(self) -> None:
        self.pointer.write_bytes(f"{self.program}\r\n".encode("utf-8-sig"))
        self.assertEqual(self.call("eta_history")["lanes"], {})

    def test_names_another_program_called_eta(self) -> None:
        self.replace_program("echo usage; exit 2")
        self.assertIn("another program", self.call("eta_history")["error"])

    def test_passes_on_why_eta_could_not_start(self) -> None:
        (self.folder / "eta").mkdir()
        (self.folder / "eta" / "settings.json").write_text("{")
        self.assertIn("settings.json", self.call("eta_history")["error"])


class Answers(PluginTest):
    def test_names_and_items_are_passed_on(self) -> None:
        names = {"item": "intro", "tags": {"frames": 240}, "batch": "monday"}
        self.call("eta_record_run", lane="render", duration_minutes=6, ok=True, **names)
        command = [str(self.program), "export", "--json", "--hermes-home", str(self.home)]
        stored = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        self.assertEqual({key: stored[key] for key in names}, names)
        items = ["intro", {"item": "outro", "after": "intro"}]
        self.assertEqual(self.call("eta_estimate", lane="render", items=items)["status"], "ok")
        self.assertIn("items[0].afer", self.call("eta_estimate", lane="render", items=[{"afer": "intro"}])["error"])

    def test_recorded_runs_are_listed_and_forecast(self) -> None:
        lane = "--né $(x); y"
        for _ in range(5):
            self.assertTrue(self.call("eta_record_run", lane=lane, duration_minutes="6", ok="yes")["recorded"])
        self.assertEqual(self.call("eta_history")["lanes"][lane]["runs_total"], 5)
        reply = self.call("eta_estimate", lane=lane, remaining_items=3, running_minutes=1, method="formula")
        self.assertEqual((reply["status"], reply["likely_seconds"]), ("ok", 17 * 60))
        self.assertIn(lane, self.command(""))
        self.assertIn("9 in 10", self.command(f"'{lane}' 3"))

    def test_mistakes_are_explained(self) -> None:
        self.assertIn("remaining_items", self.call("eta_estimate", lane="ci")["error"])
        self.assertIn("/eta <lane>", self.command("ci soon"))

    def test_each_profile_has_its_own_runs(self) -> None:
        self.call("eta_record_run", lane="first", duration_minutes=1, ok=True)
        self.serve(self.home / "profiles" / "second")
        self.call("eta_record_run", lane="second", duration_minutes=1, ok=True)
        self.assertEqual(list(self.call("eta_history")["lanes"]), ["second"])

    def test_a_cron_job(self) -> None:
        start = datetime.now(UTC) - timedelta(hours=1)
        end = start + timedelta(minutes=4)
        write_database(
            self.home / "cron" / "executions.db",
            f"""CREATE TABLE executions (id, job_id, status, claimed_at, started_at, finished_at);
            INSERT INTO executions VALUES ('1', 'abcdef012345', 'completed', '{start.isoformat()}', NULL,
                '{end.isoformat()}');""",
        )
        reply = self.call("eta_estimate", cron_job="abcdef012345", method="formula")
        self.assertEqual((reply["sources"], reply["likely_seconds"]), (["cron"], 240))


class Settings(PluginTest):
    def zone(self, **args: object) -> tuple[str, str]:
        reply = self.call("eta_estimate", remaining_items=1, avg_run_minutes=5, **args)
        return reply["timezone"], reply["timezone_source"]

    def test_each_choice_of_zone_beats_the_one_before(self) -> None:
        self.enterContext(mock.patch("hermes_cli.config.effective", {"timezone": "Africa/Accra"}))
        self.assertEqual(self.zone(), ("Africa/Accra", "hermes"))
        os.environ["HERMES_TIMEZONE"] = "Asia/Tokyo"
        self.assertEqual(self.zone(), ("Asia/Tokyo", "hermes"))
        self.ctx.settings["timezone"] = "Europe/Oslo"
        self.assertEqual(self.zone(), ("Europe/Oslo", "plugin setting"))
        self.assertEqual(self.zone(timezone="America/Lima"), ("America/Lima", "argument"))

    def test_multiplexing_ignores_the_variable(self) -> None:
        os.environ["HERMES_TIMEZONE"] = "Asia/Tokyo"
        (self.home / "config.yaml").write_text("timezone: Africa/Accra\n")
        with mock.patch("agent.secret_scope.multiplexing", True):
            self.assertEqual(self.zone(), ("Africa/Accra", "hermes"))

    def test_past_runs_wait_for_a_question_with_read_history_on(self) -> None:
        result = json.dumps({"results": [{"task_index": 0, "status": "completed", "duration_seconds": 60}]})
        write_database(
            self.home / "state.db",
            f"""CREATE TABLE sessions (id, source, parent_session_id, started_at, ended_at);
            CREATE TABLE messages (id, session_id, role, content, tool_call_id, tool_calls, tool_name, timestamp);
            INSERT INTO sessions VALUES ('child', 'subagent', 'parent', 1, 2);
            INSERT INTO messages VALUES
                (1, 'parent', 'tool', '{result}', 'call', NULL, 'delegate_task', {time.time() - 3600});""",
        )
        self.ctx.hooks["subagent_stop"](child_status="completed", duration_ms=5000)
        for setting, runs in ((False, 1), (" Off", 1), (0, 1), (True, 2)):
            self.ctx.settings["read_history"] = setting
            self.assertEqual(self.call("eta_history")["lanes"]["subagent:leaf"]["runs_total"], runs, setting)
