"""A stand-in for Hermes, with hermes_modules/, that runs the real plugin on the real eta program.

All data in these tests is invented.
"""

import atexit
import functools
import importlib.util
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path
from typing import Any
from unittest import mock

HERE = Path(__file__).resolve().parent
PLUGIN = HERE.parent / "hermes-plugin"
sys.path.insert(0, str(HERE / "hermes_modules"))

Json = dict[str, Any]

# Those of Hermes's hooks that concern turns.
HERMES_HOOKS = (
    "pre_llm_call",
    "post_llm_call",
    "pre_tool_call",
    "post_tool_call",
    "pre_approval_request",
    "post_approval_response",
    "on_session_start",
    "on_session_end",
    "on_session_finalize",
    "on_session_reset",
    "agent_loop_stopped",
    "subagent_start",
    "subagent_stop",
)


@functools.cache
def program() -> Path:
    folder = Path(tempfile.mkdtemp(suffix=" é & co"))
    atexit.register(shutil.rmtree, folder)
    subprocess.run(["go", "build", "-o", folder, "./cmd/eta"], cwd=HERE.parents[1], check=True)
    return next(folder.iterdir())


def write_database(path: Path, script: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def flush() -> None:
    """Wait until the plugin has sent what its hooks queued."""
    assert sys.modules["eta_plugin.sender"].sender.flush(60)


def hermes_config() -> dict[str, object]:
    from hermes_cli.config import load_config_readonly

    return load_config_readonly()


def active_home(root: Path) -> Path:
    """Give the home that a bare `hermes` uses, which `hermes profile use` sets."""
    marker = root / "active_profile"
    name = marker.read_text().strip() if marker.exists() else "default"
    return root if name == "default" else root / "profiles" / name


def read_manifest(folder: Path) -> dict[str, list[str]]:
    """Give each top-level key of plugin.yaml with the names listed under it, or its own keys."""
    sections = re.findall(r"^(\w+):.*\n((?: .*\n)*)", (folder / "plugin.yaml").read_text(), re.MULTILINE)
    manifest = {key: re.findall(r"^  (?:- )?(\w+)", body, re.MULTILINE) for key, body in sections}
    assert {"name", "version", "description"} <= manifest.keys()
    return manifest


class Context:
    """Hermes's PluginContext, with the plugin loaded into it. It refuses what `hermes plugins validate` does."""

    def __init__(self, known_hooks: Collection[str] = HERMES_HOOKS) -> None:
        self.manifest = read_manifest(PLUGIN)
        self.known_hooks = known_hooks
        self.busy = False
        self.schemas: dict[str, Json] = {}
        self.tools: dict[str, Callable[..., str]] = {}
        self.hooks: dict[str, Callable[..., object]] = {}
        self.commands: dict[str, Callable[[str], str]] = {}
        self.skills: dict[str, Path] = {}
        self.settings: Json = {}
        self.hermes_tools: dict[str, Callable[[Json], object]] = {}
        self.dispatched: list[tuple[str, Json]] = []
        spec = importlib.util.spec_from_file_location("eta_plugin", PLUGIN / "__init__.py")
        assert spec and spec.loader
        if spec.name not in sys.modules:
            sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[spec.name])
        sys.modules[spec.name].register(self)
        assert set(self.tools) <= set(self.manifest["provides_tools"]), "a tool is not declared"
        assert set(self.hooks) <= set(self.manifest["provides_hooks"]), "a hook is not declared"

    def fire(self, name: str, **arguments: object) -> None:
        if name in self.hooks:
            returned = self.hooks[name](**arguments, telemetry_schema_version="hermes.observer.v1")
            assert returned is None, "a hook's value can enter the prompt"

    def type_in_chat(self, message: str) -> str | None:
        """Give a command's reply on a gateway, where a busy session takes a plugin's command for a message."""
        name, _, words = message.removeprefix("/").partition(" ")
        return None if self.busy else self.commands[name](words)

    def register_tool(
        self, name: str, toolset: str, schema: Json, handler: Callable[..., str], *, description: str = ""
    ) -> None:
        self.schemas[name], self.tools[name] = schema, handler

    def register_hook(self, hook_name: str, callback: Callable[..., object]) -> None:
        if hook_name not in self.known_hooks:
            raise ValueError(f"unknown hook {hook_name}")
        self.hooks[hook_name] = callback

    def register_command(
        self, name: str, handler: Callable[[str], str], description: str = "", args_hint: str = ""
    ) -> None:
        self.commands[name] = handler

    def register_skill(self, name: str, path: Path, description: str = "") -> None:
        assert re.fullmatch(r"[\w-]+", name) and path.exists()
        self.skills[name] = path

    def dispatch_tool(self, tool_name: str, args: Json) -> str:
        self.dispatched.append((tool_name, args))
        return json.dumps(self.hermes_tools[tool_name](args))

    def get_config(self, key: str, default: object = None) -> object:
        assert key in self.manifest["config_schema"], f"the setting {key} is not declared"
        return self.settings.get(key, default)


class PluginTest(unittest.TestCase):
    """Gives each test a Hermes home of its own, with eta installed."""

    def setUp(self) -> None:
        self.program = program()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        environment = {"HOME": str(self.folder), "ETA_HOME": str(self.folder / "eta"), "PATH": "", "TZ": "UTC"}
        self.enterContext(mock.patch.dict(os.environ, environment, clear=True))
        self.home = self.serve(self.folder / "hermes")
        self.ctx = Context()
        self.addCleanup(flush)

    def serve(self, home: Path) -> Path:
        """Switch profile as a multiplexing gateway does, unseen by any child process."""
        self.enterContext(mock.patch("hermes_constants.home", home))
        self.pointer = home / "plugin-data" / "eta" / "binary"
        self.pointer.parent.mkdir(parents=True)
        self.pointer.write_text(f"{self.program}\n", "utf-8")
        return home

    def replace_program(self, script: str) -> None:
        # A new file each time, as the last one may be starting.
        other = Path(tempfile.mkdtemp(dir=self.folder)) / "other"
        other.write_text(f"#!/bin/sh\n{script}\n")
        other.chmod(0o755)
        self.pointer.write_text(str(other))

    def written(self) -> bytes:
        flush()
        return b"".join(bytes(path) + path.read_bytes() for path in self.folder.rglob("*") if path.is_file())

    def call(self, tool: str, **args: object) -> Json:
        flush()
        reply: Json = json.loads(self.ctx.tools[tool](args, task_id="a keyword that Hermes adds"))
        return reply

    def command(self, text: str) -> str:
        flush()
        return self.ctx.commands["eta"](text)
