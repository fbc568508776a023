"""What the plugin asks of Hermes.

Each module is imported where it is used, so that one that is missing costs only what it provides.
"""

import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

Json = dict[str, Any]


class Context(Protocol):
    """The methods of Hermes's PluginContext that the plugin calls, as hermes_cli/plugins.py defines them."""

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


def session_key() -> str:
    """Give the gateway's key for the chat being served, by which it names approvals and stops."""
    # Importing the gateway would hold up a hook, and a Hermes that has not loaded it has no such context.
    with contextlib.suppress(Exception):
        return str(sys.modules["gateway.session_context"].get_session_env("HERMES_SESSION_KEY", "") or "")
    return os.getenv("HERMES_SESSION_KEY", "")


def working_folder() -> str:
    return os.getenv("TERMINAL_CWD") or str(Path.cwd())


def scopes_secrets() -> bool:
    """Say whether this profile's secrets may differ from the process's environment."""
    with contextlib.suppress(Exception):
        from agent import secret_scope

        return bool(secret_scope.is_multiplex_active() or secret_scope.current_secret_scope() is not None)
    return False


def secret(name: str) -> str:
    """Give one of this profile's secrets, or "" when Hermes has or gives none."""
    with contextlib.suppress(Exception):
        from agent.secret_scope import get_secret

        return str(get_secret(name) or "")
    return ""


def leaf_depth() -> int:
    """Give the depth at which children are leaves. Those above it are orchestrators."""
    with contextlib.suppress(Exception):
        from hermes_cli.config import load_config_readonly

        delegation: Any = load_config_readonly()["delegation"]
        if str(delegation.get("orchestrator_enabled", True)).strip().lower() in ("true", "1", "yes", "on"):
            return max(int(delegation["max_spawn_depth"]), 1)
    return 1


def is_isolated() -> bool:
    """Say whether the plugin runs outside Hermes's process, under plugins.isolation: host."""
    return os.getenv("HERMES_PLUGIN_HOST_PROCESS") == "1"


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
