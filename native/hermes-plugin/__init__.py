"""eta for Hermes. Every answer comes from the eta program; this package carries questions to it."""

import json
from collections.abc import Callable
from pathlib import Path

from . import binary, hermes
from .questions import ask

FOLDER = Path(__file__).parent
HOOK_FIELDS = {
    "subagent_start": ("child_session_id", "child_role", "child_goal"),
    "subagent_stop": ("child_session_id", "child_role", "child_status", "duration_ms"),
}


def register(ctx: hermes.Context) -> None:
    """Offer eta's tools, hooks, command and skill. Nothing is run until one of them is used."""
    for tool in json.loads((FOLDER / "tools.json").read_bytes()):
        op = tool.pop("op")
        ctx.register_tool(
            name=tool["name"], toolset="eta", schema=tool, handler=_tool(ctx, op), description=tool["description"]
        )
    for name, fields in HOOK_FIELDS.items():
        ctx.register_hook(name, _report(name, fields))
    ctx.register_command(
        "eta",
        _command(ctx),
        description="When will it be done? A range from real run history",
        args_hint="[<lane> <remaining> [ahead] | @<assignee> [board] | cron <job> [remaining]]",
    )
    ctx.register_skill("eta", FOLDER / "skills" / "eta" / "SKILL.md", description="How to say when work will be done")


def _tool(ctx: hermes.Context, op: str) -> Callable[..., str]:
    def handle(args: hermes.Json, **_: object) -> str:
        return json.dumps(ask(ctx, op, args), ensure_ascii=False)

    return handle


def _command(ctx: hermes.Context) -> Callable[[str], str]:
    def handle(raw_args: str) -> str:
        reply = ask(ctx, "command", {"text": raw_args})
        if "error" in reply:
            return f"eta: {reply['error']}"
        # Asked second, so that the countdowns rest on any past runs that the first question brought in.
        running = "" if raw_args.strip() else binary.running()
        return f"Running now:\n{running}\n\n{reply['text']}" if running else str(reply["text"])

    return handle


def _report(name: str, fields: tuple[str, ...]) -> Callable[..., None]:
    """Pass a hook's event on in the format of Hermes's shell hooks, with those fields alone."""

    def handle(**event: object) -> None:
        child = {field: event.get(field) for field in fields}
        binary.hook({"hook_event_name": name, "session_id": event.get("parent_session_id"), "extra": child})

    return handle
