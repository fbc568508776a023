"""Puts a question to eta, letting it see the kanban board only where the agent may."""

from . import binary, hermes, kanban
from .hermes import Json

UNAVAILABLE = "kanban_unavailable"
NOT_OFFERED = (
    "Hermes does not offer its kanban tools here: ask from a profile with the kanban toolset, "
    "and not from a subagent or a kanban worker."
)
ISOLATED = (
    "With plugins.isolation: host, Hermes does not tell a plugin who may see the board. "
    "Set it to in_process, or run `eta board` in a terminal."
)


def ask(ctx: hermes.Context, op: str, args: Json) -> Json:
    """Give eta's reply to an op, or {"error": ...}."""
    try:
        return _ask(ctx, {"op": op, "args": args})
    except binary.BinaryError as error:
        return {"error": str(error), "code": "unavailable"}


def _ask(ctx: hermes.Context, request: Json) -> Json:
    if not hermes.offers_kanban():
        reason = ISOLATED if hermes.is_isolated() else NOT_OFFERED
        return _explain(binary.rpc(ctx, {**request, "overrides": {"kanban": None}}), reason)
    reply = binary.rpc(ctx, request)
    if not _lacks_board(reply):
        return reply
    try:
        board = kanban.read(ctx, request["args"])
    except kanban.KanbanError as error:
        return _explain(reply, f"Hermes's kanban tools failed too ({error}).")
    return binary.rpc(ctx, {**request, "overrides": {"kanban": board}})


def _lacks_board(reply: Json) -> bool:
    return UNAVAILABLE in (reply.get("note_codes") or [])


def _explain(reply: Json, reason: str) -> Json:
    """Add what only the plugin knows to a reply that says the board was not read."""
    if not _lacks_board(reply):
        return reply
    if "text" in reply:
        reply["text"] += f"\n{reason}"
    else:
        reply["notes"][reply["note_codes"].index(UNAVAILABLE)] += f" {reason}"
    return reply
