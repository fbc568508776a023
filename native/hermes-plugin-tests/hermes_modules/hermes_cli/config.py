effective: dict[str, object] = {}


def load_config_readonly() -> dict[str, object]:
    return effective
