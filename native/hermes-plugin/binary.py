"""Finds and runs the eta program."""

import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path

from . import hermes

RPC_SECONDS = 30
HOOK_SECONDS = 10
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
    done = _run(hermes.home(), ["rpc"], [{**request, "settings": settings}], RPC_SECONDS, environment)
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
    """Say how long this profile's running work has left, or give "" when there is none to show."""
    home = hermes.home()
    command = ["live", "list", "--this-store", "--words"]
    if not hermes.offers_kanban():
        command.append("--no-kanban")
    try:
        done = _run(home, command, [], RPC_SECONDS, _with_model_key(home))
    except BinaryError:
        return ""
    return done.stdout.decode(errors="replace").rstrip() if done.returncode == 0 else ""


def hook(home: Path, events: list[hermes.Json]) -> None:
    """Report events, in order."""
    done = _run(home, ["hook", "hermes"], events, HOOK_SECONDS, _with_model_key(home))
    if done.returncode != 0:
        raise BinaryError(f"{done.args[0]} ended with status {done.returncode}")


def _with_model_key(home: Path) -> dict[str, str]:
    """Give an environment that holds this profile's key for the decision model, and no other profile's."""
    environment = dict(os.environ)
    if not hermes.scopes_secrets():
        return environment
    try:
        settings = json.loads(_run(home, ["config", "--json"], [], HOOK_SECONDS, None).stdout)
        name = settings["model_key_env"] if settings["runEstimates"] == "true" else ""
    except (ValueError, LookupError, TypeError) as error:
        raise BinaryError("eta's settings could not be read; `eta doctor` checks the setup.") from error
    if name:
        environment[name] = hermes.secret(name)
    return environment


def _run(
    home: Path, command: list[str], messages: list[hermes.Json], seconds: float, environment: dict[str, str] | None
) -> subprocess.CompletedProcess[bytes]:
    program = _find(home)
    try:
        return subprocess.run(
            [program, *command, "--hermes-home", str(home)],
            input="\n".join(json.dumps(message) for message in messages).encode(),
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
