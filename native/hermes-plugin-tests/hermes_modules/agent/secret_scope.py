multiplexing = False


def is_multiplex_active() -> bool:
    return multiplexing
