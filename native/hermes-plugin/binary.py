"""Finds and runs the eta program."""

import contextlib
import json
import logging
import os
import shutil
import subprocess
from pathlib import Path

from . import hermes

RPC_SECONDS = 30
HOOK_SECONDS = 2
HOW_TO_GET = (
    "Get it with `go install github.com/eta/eta/cmd/eta@latest`, "
    "then run `eta install hermes` on the computer that runs Hermes."
)


class BinaryError(Exception):
    """The program gave no reply. The message says why, for the user."""


def rpc(ctx: hermes.Context, request: hermes.Json) -> hermes.Json:
    """Send one request, with this profile's settings, and give the reply."""
    settings = {"timezone": str(ctx.get_config("timezone", "") or "").strip()}
    environment = {**os.environ, "HERMES_TIMEZONE": hermes.timezone()}
    if str(ctx.get_config("read_history", True)).strip().lower() in ("false", "no", "off", "0"):
        environment["ETA_READ_HISTORY"] = "false"
    done = _run(["rpc"], {**request, "settings": settings}, RPC_SECONDS, environment)
    with contextlib.suppress(ValueError):
        if isinstance(reply := json.loads(done.stdout), dict):
            return reply
    said = done.stderr.decode(errors="replace").strip()[:500]
    if said.startswith("eta: "):
        raise BinaryError(said.removeprefix("eta: "))
    raise BinaryError(
        f"{done.args[0]} gave no reply (exit status {done.returncode}); "
        f"it may be another program named eta. {HOW_TO_GET}"
    )


def running() -> str:
    """Give eta's table of this profile's running runs, or "" when there is none to show."""
    try:
        return _run(["live", "list", "--this-store"], {}, RPC_SECONDS, None).stdout.decode(errors="replace").rstrip()
    except BinaryError:
        return ""


def hook(event: hermes.Json) -> None:
    """Report an event. A delegation waits on this, so it gives up soon and never raises."""
    try:
        _run(["hook", "hermes"], event, HOOK_SECONDS, None)
    except Exception as error:
        logging.getLogger(__name__).debug("an event was not reported: %s", error)


def _run(
    command: list[str], message: hermes.Json, seconds: float, environment: dict[str, str] | None
) -> subprocess.CompletedProcess[bytes]:
    home = hermes.home()
    program = _find(home)
    try:
        return subprocess.run(
            [program, *command, "--hermes-home", str(home)],
            input=json.dumps(message).encode(),
            capture_output=True,
            timeout=seconds,
            env=environment,
            check=False,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # Windows would flash a console
        )
    except subprocess.TimeoutExpired as error:
        raise BinaryError(f"{program} gave no reply in {seconds} s; `eta doctor` checks the setup.") from error
    except OSError as error:
        raise BinaryError(f"{program} could not be started: {error.strerror}. {HOW_TO_GET}") from error


def _find(home: Path) -> str:
    recorded = ""
    with contextlib.suppress(OSError, ValueError):
        recorded = (home / "plugin-data" / "eta" / "binary").read_text("utf-8-sig").strip()
    for name in (recorded, "eta"):
        # A relative path would run whatever lies in the folder that the agent is working in.
        if (found := shutil.which(name)) and Path(found).is_absolute():
            return found
    where = f"at {recorded} or on Hermes's PATH" if recorded else "on Hermes's PATH"
    raise BinaryError(f"The eta program was not found {where}. {HOW_TO_GET}")
