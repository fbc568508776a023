"""eta for Hermes. Every answer comes from the eta program; this package carries questions to it."""

import json
import logging
from collections.abc import Callable
from pathlib import Path

from . import binary, hermes
from .hooks import HOOKS, observer
from .questions import ask
from .sender import sender

FOLDER = Path(__file__).parent


def register(ctx: hermes.Context) -> None:
    """Offer eta's tools, hooks, command and skill. Nothing is run until one of them is used."""
    for tool in json.loads((FOLDER / "tools.json").read_bytes()):
        op = tool.pop("op")
        if op == "estimate":
            tool["description"] += f" {_delegation_lane()}"
        ctx.register_tool(
            name=tool["name"], toolset="eta", schema=tool, handler=_tool(ctx, op), description=tool["description"]
        )
    for name in HOOKS:
        try:
            ctx.register_hook(name, observer.callback(name))
        except Exception as error:  # a hook that this Hermes lacks costs only what it reports
            logging.getLogger(__name__).debug("%s was not registered: %s", name, error)
    ctx.register_command(
        "eta",
        _command(ctx),
        description="When will it be done? A range from real run history",
        args_hint="[<lane> <remaining> [ahead] | @<assignee> [board] | board | cron [job]] [by <time>]",
    )
    ctx.register_skill("eta", FOLDER / "skills" / "eta" / "SKILL.md", description="How to say when work will be done")


def _delegation_lane() -> str:
    depth = hermes.leaf_depth()
    if depth == 1:
        return "Delegated tasks are in the lane subagent:leaf."
    return (
        "Tasks that the main agent delegates are in the lane subagent:orchestrator; "
        f"only children {depth} levels below it are leaves."
    )


def _tool(ctx: hermes.Context, op: str) -> Callable[..., str]:
    def handle(args: hermes.Json, **_: object) -> str:
        return json.dumps(ask(ctx, op, args), ensure_ascii=False)

    return handle


def _command(ctx: hermes.Context) -> Callable[[str], str]:
    def handle(raw_args: str) -> str:
        reply = ask(ctx, "command", {"text": raw_args})
        if "error" in reply:
            return f"eta: {reply['error']}"
        if raw_args.strip():
            return str(reply["text"])
        # Asked second, so that the countdowns rest on any past runs that the first question brought in.
        sender.flush()
        running = binary.running()
        return f"Running now:\n{running}\n\n{reply['text']}" if running else str(reply["text"])

    return handle
