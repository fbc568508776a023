from pathlib import Path

home = Path()


def get_hermes_home() -> Path:
    return home
