"""What the plugin asks of Hermes, all of it through public modules.

Each is imported where it is used, so that one that is missing costs only what it provides.
"""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

Json = dict[str, Any]


class Context(Protocol):
    """The methods of Hermes's PluginContext that the plugin calls."""

    def register_tool(
        self, name: str, toolset: str, schema: Json, handler: Callable[..., str], *, description: str
    ) -> object: ...
    def register_hook(self, hook_name: str, callback: Callable[..., None]) -> object: ...
    def register_command(
        self, name: str, handler: Callable[[str], str], *, description: str, args_hint: str
    ) -> object: ...
    def register_skill(self, name: str, path: Path, *, description: str) -> object: ...
    def dispatch_tool(self, tool_name: str, args: Json) -> str: ...
    def get_config(self, key: str, default: object = None) -> object: ...


def home() -> Path:
    """Give the home of the profile being served, which can change from one call to the next."""
    from hermes_constants import get_hermes_home

    return Path(get_hermes_home())


def offers_kanban() -> bool:
    """Say whether this agent may see the board. dispatch_tool does not check that itself."""
    try:
        from tools.registry import registry

        return bool(registry.get_definitions({"kanban_list"}, quiet=True))
    except Exception:
        return False


def timezone() -> str:
    """Give Hermes's own zone, or "" to let eta look in the profile's files."""
    with contextlib.suppress(Exception):
        from agent.secret_scope import is_multiplex_active

        # While one process serves several profiles, its variable speaks for none of them.
        if not is_multiplex_active() and (zone := os.getenv("HERMES_TIMEZONE", "").strip()):
            return zone
    with contextlib.suppress(Exception):
        from hermes_cli.config import load_config_readonly

        return str(load_config_readonly().get("timezone") or "")
    return ""
