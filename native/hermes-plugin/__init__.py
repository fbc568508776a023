"""eta for Hermes. Every answer comes from the eta program; this package carries questions to it."""

import json
from collections.abc import Callable
from pathlib import Path

from . import binary, hermes
from .questions import ask

FOLDER = Path(__file__).parent


def register(ctx: hermes.Context) -> None:
    """Offer eta's tools, hook, command and skill. Nothing is run until one of them is used."""
    for tool in json.loads((FOLDER / "tools.json").read_bytes()):
        op = tool.pop("op")
        ctx.register_tool(
            name=tool["name"], toolset="eta", schema=tool, handler=_tool(ctx, op), description=tool["description"]
        )
    ctx.register_hook("subagent_stop", _subagent_stop)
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
        return f"eta: {reply['error']}" if "error" in reply else str(reply["text"])

    return handle


def _subagent_stop(
    *, child_role: object = None, child_status: object = None, duration_ms: object = None, **_: object
) -> None:
    child = {"child_role": child_role, "child_status": child_status, "duration_ms": duration_ms}
    binary.hook({"hook_event_name": "subagent_stop", "extra": child})
