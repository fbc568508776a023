"""Works out whose each of Hermes's hooks is, and queues the little of it that eta needs.

The hooks' fields come from these files of Hermes's source:

    pre_llm_call                            agent/turn_context.py
    on_session_end                          agent/turn_finalizer.py
    post_tool_call, for the todo list       tools/todo_tool.py
    the two approval hooks                  tools/approval_context.py
    agent_loop_stopped                      hermes_cli/plugins.py
    on_session_finalize, on_session_reset   website/docs/developer-guide/observer-hooks.md
    subagent_start, subagent_stop           the same page, and tools/delegate_tool.py

A child's turn is taken to have the child_session_id of its start, and its duration_ms to include waits for approval.
"""

import json
import logging
import math
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import hermes
from .hermes import Json
from .sender import sender

MOST_AGENTS = 2000
# The tracker keeps no more of a prompt, a todo or a name than this.
PROMPT_LENGTH = 4000
NAME_LENGTH = 200
MOST_TODOS = 1000
TODO_TOOLS = ("todo_list", "todo")
PLATFORMS_WITH_A_FOLDER = ("", "cli", "tui", "gui", "desktop", "acp")


@dataclass
class Agent:
    """A main turn that is running, or a child that Hermes has yet to report on."""

    session: str
    root: str
    parent: str = ""
    role: str = ""
    is_child: bool = False
    turn: str = ""
    session_key: str = ""


class Profile:
    """The agents at work in one Hermes home. Each public method takes the arguments of a hook."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._agents: dict[str, Agent] = {}

    def start_turn(self, hook: Json) -> None:
        session = _name(hook, "session_id")
        agent = self._agents.get(session)
        fields = {"prompt": _prompt(hook.get("user_message")), "model": _name(hook, "model")}
        if agent is None or not agent.is_child:
            if not session or not _is_main_turn(hook):
                return
            agent = Agent(session, root=session, session_key=hermes.session_key())
            fields |= self._project(_name(hook, "platform"))
            self._remember(agent)
        agent.turn = _name(hook, "turn_id")
        self._send("pre_llm_call", agent, fields)

    def end_turn(self, hook: Json) -> None:
        outcome = "ok" if hook.get("completed") else "failed"
        self._end(self._find(hook), "stopped" if hook.get("interrupted") else outcome)

    def stop_loop(self, hook: Json) -> None:
        self._end(self._find_by_key(_name(hook, "session_key")), "stopped")

    def close_session(self, hook: Json) -> None:
        self._end(self._agents.get(_name(hook, "old_session_id") or _name(hook, "session_id")), "stopped")

    def count_tool(self, hook: Json) -> None:
        agent = self._find(hook)
        if agent is None:
            return
        tool = _name(hook, "tool_name")
        fields: Json = {"tool_name": tool}
        if tool in TODO_TOOLS:
            fields["todos"] = _todos(hook.get("result"))
        if tool == "clarify":
            fields["tool_ms"] = _number(hook.get("duration_ms"))
        self._send("post_tool_call", agent, fields)

    def start_wait(self, hook: Json) -> None:
        self._send_approval("pre_approval_request", hook)

    def end_wait(self, hook: Json) -> None:
        self._send_approval("post_approval_response", hook)

    def start_child(self, hook: Json) -> None:
        parent = self._find({"session_id": hook.get("parent_session_id"), "turn_id": hook.get("parent_turn_id")})
        child = _untracked_child(hook)
        if not child.session:
            return
        child.parent = parent.session if parent else child.parent
        child.root = parent.root if parent else child.parent
        self._remember(child)
        self._send("subagent_start", child, {}, child_goal=_prompt(hook.get("child_goal")))

    def stop_child(self, hook: Json) -> None:
        child = self._agents.pop(_name(hook, "child_session_id"), None) or _untracked_child(hook)
        child.role = _name(hook, "child_role") or child.role
        status = _name(hook, "child_status")
        self._send("subagent_stop", child, {}, child_status=status, duration_ms=_number(hook.get("duration_ms")))

    def _project(self, platform: str) -> dict[str, str]:
        if platform in PLATFORMS_WITH_A_FOLDER:
            return {"project": hermes.working_folder()}
        return {"project": str(self._home), "platform": platform}

    def _remember(self, agent: Agent) -> None:
        self._agents.pop(agent.session, None)
        self._agents[agent.session] = agent
        if len(self._agents) > MOST_AGENTS:  # some ends never come
            del self._agents[next(iter(self._agents))]

    def _find(self, hook: Json) -> Agent | None:
        """Go by the turn, since a session's id changes when it is compressed and a review fork shares it."""
        turn = _name(hook, "turn_id")
        for agent in self._agents.values():
            if turn and agent.turn == turn:
                return agent
        same_session = self._agents.get(_name(hook, "session_id"))
        if same_session and turn and same_session.turn:
            return None
        return same_session

    def _find_by_key(self, key: str) -> Agent | None:
        turns = [agent for agent in self._agents.values() if not agent.is_child]
        for agent in reversed(turns):
            if key and key in (agent.session_key, agent.session):
                return agent
        # The CLI has no key of its own, and one turn at a time.
        return turns[0] if key == "default" and len(turns) == 1 else None

    def _end(self, agent: Agent | None, outcome: str) -> None:
        if agent is None:
            return
        if not agent.is_child:
            del self._agents[agent.session]
        self._send("on_session_end", agent, {"outcome": outcome})

    def _send_approval(self, name: str, hook: Json) -> None:
        if hook.get("surface") == "smart":  # a model decides, and no person waits
            return
        if hook.get("turn_id") or hook.get("session_id"):
            agent = self._find(hook)
        else:
            agent = self._find_by_key(_name(hook, "session_key"))
        if agent:
            wait = hash((_name(hook, "tool_call_id"), _name(hook, "command")))
            self._send(name, agent, {"wait_id": str(wait)})

    def _send(self, name: str, agent: Agent, fields: Json, **about_child: object) -> None:
        child = {"child_session_id": agent.session, "child_role": agent.role, **about_child}
        event = {
            "hook_event_name": name,
            "session_id": agent.parent if agent.is_child else agent.session,
            "root_session_id": agent.root,
            "at_ms": now_ms(),
            "pid": os.getpid(),
            "extra": child if agent.is_child else {},
        }
        sender.put(self._home, event | fields)


HOOKS: dict[str, Callable[[Profile, Json], None]] = {
    "pre_llm_call": Profile.start_turn,
    "post_tool_call": Profile.count_tool,
    "pre_approval_request": Profile.start_wait,
    "post_approval_response": Profile.end_wait,
    "on_session_end": Profile.end_turn,
    "agent_loop_stopped": Profile.stop_loop,
    "on_session_finalize": Profile.close_session,
    "on_session_reset": Profile.close_session,
    "subagent_start": Profile.start_child,
    "subagent_stop": Profile.stop_child,
}


class Observer:
    """Takes hooks from every thread and profile, one at a time."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._profiles: dict[Path, Profile] = {}

    def callback(self, name: str) -> Callable[..., None]:
        """Give a hook that never raises and returns None: anything else from pre_llm_call enters the prompt."""

        def handle(**hook: object) -> None:
            try:
                home = hermes.home()
                with self._lock:
                    HOOKS[name](self._profiles.setdefault(home, Profile(home)), hook)
            except Exception as error:
                logging.getLogger(__name__).debug("%s was not reported: %s", name, error)

        return handle


observer = Observer()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=observer.reset)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def _is_main_turn(hook: Json) -> bool:
    """Leave out cron runs and kanban workers, which Hermes times itself, and forks that review a session."""
    is_fork = hook.get("parent_session_id") == hook.get("session_id")
    is_worker = bool(os.getenv("HERMES_KANBAN_TASK"))
    return not is_fork and not is_worker and hook.get("platform") not in ("cron", "kanban", "subagent")


def _untracked_child(hook: Json) -> Agent:
    parent = _name(hook, "parent_session_id")
    return Agent(_name(hook, "child_session_id"), root="", parent=parent, role=_name(hook, "child_role"), is_child=True)


def _name(record: Json, field: str) -> str:
    value = record.get(field)
    return value[:NAME_LENGTH] if isinstance(value, str) else ""


def _number(value: object) -> float:
    return value if isinstance(value, int | float) and math.isfinite(value) else 0


def _prompt(message: object) -> str:
    """Give the start of a message's text. One with pictures is a list of parts."""
    if isinstance(message, list):
        texts = (part.get("text") for part in message if isinstance(part, dict))
        message = "\n".join(text[:PROMPT_LENGTH] for text in texts if isinstance(text, str))
    return message[:PROMPT_LENGTH] if isinstance(message, str) else ""


def _todos(result: object) -> list[Json] | None:
    """Read the list from the tool's result, since its arguments may hold only a change. A failed call has none."""
    try:
        items = (json.loads(result) if isinstance(result, str) else result)["todos"]  # type: ignore[index]
        return [
            {"id": _name(item, "id"), "text": _name(item, "content"), "status": _name(item, "status")}
            for item in items[:MOST_TODOS]
            if item.get("status") != "cancelled"
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
