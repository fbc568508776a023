"""A stand-in for Hermes, with hermes_modules/, that runs the real plugin on the real eta program.

All data in these tests is invented.
"""

import atexit
import functools
import importlib.util
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from unittest import mock

HERE = Path(__file__).resolve().parent
PLUGIN = HERE.parent / "hermes-plugin"
sys.path.insert(0, str(HERE / "hermes_modules"))

Json = dict[str, Any]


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


class Context:
    """Hermes's PluginContext, with the plugin loaded into it."""

    def __init__(self) -> None:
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

    def register_tool(
        self, name: str, toolset: str, schema: Json, handler: Callable[..., str], *, description: str = ""
    ) -> None:
        self.schemas[name], self.tools[name] = schema, handler

    def register_hook(self, hook_name: str, callback: Callable[..., object]) -> None:
        self.hooks[hook_name] = callback

    def register_command(
        self, name: str, handler: Callable[[str], str], description: str = "", args_hint: str = ""
    ) -> None:
        self.commands[name] = handler

    def register_skill(self, name: str, path: Path, description: str = "") -> None:
        self.skills[name] = path

    def dispatch_tool(self, tool_name: str, args: Json) -> str:
        self.dispatched.append((tool_name, args))
        return json.dumps(self.hermes_tools[tool_name](args))

    def get_config(self, key: str, default: object = None) -> object:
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

    def serve(self, home: Path) -> Path:
        """Switch profile as a multiplexing gateway does, unseen by any child process."""
        self.enterContext(mock.patch("hermes_constants.home", home))
        self.pointer = home / "plugin-data" / "eta" / "binary"
        self.pointer.parent.mkdir(parents=True)
        self.pointer.write_text(f"{self.program}\n", "utf-8")
        return home

    def replace_program(self, script: str) -> None:
        other = self.folder / "other"
        other.write_text(f"#!/bin/sh\n{script}\n")
        other.chmod(0o755)
        self.pointer.write_text(str(other))

    def call(self, tool: str, **args: object) -> Json:
        reply: Json = json.loads(self.ctx.tools[tool](args, task_id="a keyword that Hermes adds"))
        return reply

    def command(self, text: str) -> str:
        return self.ctx.commands["eta"](text)
