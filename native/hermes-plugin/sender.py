"""Carries events to the eta program from one background thread, so that no hook waits for it."""

import atexit
import contextvars
import logging
import os
import threading
from collections import deque
from pathlib import Path
from typing import NamedTuple

from . import binary
from .hermes import Json

MOST_WAITING = 4000
MOST_IN_BATCH = 100
IDLE_SECONDS = 600
FLUSH_SECONDS = 2


class Waiting(NamedTuple):
    home: Path
    event: Json
    context: contextvars.Context  # holds the profile's secrets


class Sender:
    """A bounded queue, sent in order."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Start empty. A forked process has no sending thread, and its parent's events are not its to send."""
        self._changed = threading.Condition()
        self._waiting: deque[Waiting] = deque()
        self._has_thread = False
        self._sending = False
        self._incomplete: set[str] = set()

    def put(self, home: Path, event: Json) -> None:
        # Tool calls matter least, so they may fill only half of the queue.
        room = MOST_WAITING // 2 if _is_plain_tool(event) else MOST_WAITING
        with self._changed:
            if len(self._waiting) >= room:
                self._note_lost([event])
                return
            self._waiting.append(Waiting(home, event, contextvars.copy_context()))
            if not self._has_thread:
                threading.Thread(target=self._run, name="eta-events", daemon=True).start()
                self._has_thread = True
            self._changed.notify_all()

    def flush(self, seconds: float = FLUSH_SECONDS) -> bool:
        """Wait until everything has been sent, and say whether it was."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting and not self._sending, seconds)

    def _run(self) -> None:
        while batch := self._next_batch():
            events = [waiting.event for waiting in batch]
            try:
                batch[-1].context.run(binary.hook, batch[-1].home, events)
            except Exception as error:
                logging.getLogger(__name__).debug("%d events were not reported: %s", len(events), error)
                with self._changed:
                    self._note_lost(events)

    def _next_batch(self) -> list[Waiting]:
        with self._changed:
            self._sending = False
            self._changed.notify_all()
            if not self._changed.wait_for(lambda: self._waiting, IDLE_SECONDS):
                self._has_thread = False
                return []
            self._sending = True
            batch = [self._waiting.popleft()]
            while self._waiting and len(batch) < MOST_IN_BATCH and _can_follow(batch[0], self._waiting[0]):
                batch.append(self._waiting.popleft())
            for waiting in batch:
                self._spoil_if_incomplete(waiting.event)
            return batch

    def _note_lost(self, events: list[Json]) -> None:
        if len(self._incomplete) < MOST_WAITING:
            self._incomplete.update(event.get("root_session_id", "") for event in events if not _is_plain_tool(event))

    def _spoil_if_incomplete(self, event: Json) -> None:
        """Keep a turn that lost a start or a wait out of the history, as its length would be wrong."""
        if event["hook_event_name"] == "on_session_end" and event["root_session_id"] in self._incomplete:
            event["outcome"] = "stopped"
            if not event["extra"]:
                self._incomplete.discard(event["root_session_id"])


def _is_plain_tool(event: Json) -> bool:
    return event["hook_event_name"] == "post_tool_call" and event["tool_name"] not in ("clarify", "delegate_task")


def _can_follow(first: Waiting, later: Waiting) -> bool:
    # An older eta reads only a batch's first event, and should still record every child.
    return later.home == first.home and later.event["hook_event_name"] != "subagent_stop"


sender = Sender()
atexit.register(sender.flush)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=sender.reset)
