import os
from contextvars import ContextVar

multiplexing = False
scope: ContextVar[dict[str, str] | None] = ContextVar("scope", default=None)


def is_multiplex_active() -> bool:
    return multiplexing


def current_secret_scope() -> dict[str, str] | None:
    return scope.get()


def get_secret(name: str, default: str | None = None) -> str | None:
    secrets = scope.get()
    if not multiplexing:
        return (secrets or {}).get(name) or os.getenv(name, default)
    if secrets is None:
        raise RuntimeError("no profile's secrets are in scope")
    return secrets.get(name, default)
