"""Reads a board through Hermes's kanban tools, for when eta cannot read the board's file."""

import json

from . import binary, hermes
from .hermes import Json

MOST_TASKS = 200  # the most that kanban_list gives
TASK_FIELDS = ("id", "title", "assignee", "status", "priority", "created_at", "started_at", "completed_at", "parents")
RUN_FIELDS = ("id", "profile", "outcome", "started_at", "ended_at")
RECLAIM_REASON_LENGTH = 32  # enough to tell an operator's reclaim from a worker's death


class KanbanError(Exception):
    """The tools gave no board."""


def read(ctx: hermes.Context, args: Json) -> Json:
    """Give the board that a question's arguments ask about, as eta takes it in overrides.kanban."""
    question = _only(args, ("kanban_assignee", "board", "text"))
    name = _sample(ctx, question)["board"]
    board = {"board": name} if name else {}
    try:
        listed = _dispatch(ctx, "kanban_list", {"limit": MOST_TASKS, **board})
        tasks = [_only(task, TASK_FIELDS) for task in listed["tasks"]]
        chosen = _sample(ctx, {**question, "tasks": tasks})["task_ids"]
        shown = [_shown(_dispatch(ctx, "kanban_show", {"task_id": task_id, **board})) for task_id in chosen]
    except (LookupError, TypeError, AttributeError) as error:
        raise KanbanError("their result has a shape that eta does not know") from error
    return {"name": name, "tasks": tasks, "truncated": bool(listed.get("truncated")), "shown": shown}


def _sample(ctx: hermes.Context, args: Json) -> Json:
    return _checked("kanban_list", binary.rpc(ctx, {"op": "kanban_sample", "args": args}))


def _dispatch(ctx: hermes.Context, tool: str, args: Json) -> Json:
    try:
        result = json.loads(ctx.dispatch_tool(tool, args))
    except Exception as error:
        raise KanbanError(f"{tool}: {error}") from error
    return _checked(tool, result)


def _checked(tool: str, result: Json) -> Json:
    if result.get("error"):
        raise KanbanError(f"{tool}: {result['error']}")
    return result


def _shown(result: Json) -> Json:
    return {"task": _only(result["task"], TASK_FIELDS), "runs": [_run(run) for run in result["runs"]]}


def _run(run: Json) -> Json:
    kept = _only(run, RUN_FIELDS)
    if run.get("outcome") == "reclaimed" and run.get("error"):
        kept["error"] = run["error"][:RECLAIM_REASON_LENGTH]
    return kept


def _only(record: Json, fields: tuple[str, ...]) -> Json:
    return {field: record[field] for field in fields if record.get(field) is not None}
