"""Agents that fire hooks as Hermes's do, on a clock that the test moves."""

import itertools
import json
import time

from standin import Context, Json, hermes_config

NUMBERS = itertools.count()


class Clock:
    """Starts in the past, so that a scene can reach the present."""

    def __init__(self, seconds_ago: int) -> None:
        self.ms = (int(time.time()) - seconds_ago) * 1000

    def __call__(self) -> int:
        return self.ms

    def advance(self, seconds: int) -> None:
        self.ms += seconds * 1000


class Agent:
    def __init__(self, ctx: Context, platform: str = "cli", parent: "Agent | None" = None) -> None:
        self.ctx = ctx
        self.platform = platform
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.session = f"private-session-{next(NUMBERS)}"
        self.turn = ""

    def begin(self, message: object = "private request") -> None:
        self.turn = f"private-turn-{next(NUMBERS)}"
        self.ctx.busy = True
        self._fire(
            "pre_llm_call",
            user_message=message,
            conversation_history=[{"content": "private history"}],
            model="invented-1",
            platform=self.platform,
            parent_session_id=self.parent.session if self.parent else "",
        )

    def end(self, *, completed: bool = True, interrupted: bool = False) -> None:
        self.ctx.busy = self.parent is not None
        self._fire("on_session_end", completed=completed, interrupted=interrupted, platform=self.platform)

    def tool(self, name: str, result: object = "private result", seconds: int = 0) -> None:
        arguments = {"path": "private argument"}
        self._fire("post_tool_call", tool_name=name, args=arguments, result=result, duration_ms=seconds * 1000)

    def todos(self, *statuses: str) -> None:
        items = [{"id": str(n), "content": "a step", "status": status} for n, status in enumerate(statuses)]
        self.tool("todo_list", json.dumps({"todos": items}))

    def ask_approval(self, surface: str = "cli") -> None:
        self._fire("pre_approval_request", command="private command", session_key="default", surface=surface)

    def get_approval(self, surface: str = "cli") -> None:
        self._fire("post_approval_response", command="private command", session_key="default", surface=surface)

    def delegate(self) -> "Agent":
        child = Agent(self.ctx, "subagent", self)
        self.ctx.fire("subagent_start", **self._about(child), child_goal="private goal")
        return child

    def report(self, child: "Agent", seconds: int, status: str = "completed") -> None:
        """Hermes does this for each child once the whole batch has ended."""
        self.ctx.fire("subagent_stop", **self._about(child), child_status=status, duration_ms=seconds * 1000)

    def _about(self, child: "Agent") -> Json:
        delegation = hermes_config().get("delegation")
        leaf_depth = delegation["max_spawn_depth"] if isinstance(delegation, dict) else 1
        return {
            "parent_session_id": self.session,
            "parent_turn_id": self.turn,
            "child_session_id": child.session,
            "child_role": "orchestrator" if child.depth < leaf_depth else "leaf",
        }

    def _fire(self, name: str, **arguments: object) -> None:
        self.ctx.fire(name, session_id=self.session, turn_id=self.turn, **arguments)
