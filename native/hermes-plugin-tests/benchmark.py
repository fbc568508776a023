"""Measures what each hook adds on Hermes's thread: python3 native/hermes-plugin-tests/benchmark.py"""

import statistics
import time
from unittest import mock

from scripted import Agent
from standin import PluginTest

TURNS = 40


def play_turn(agent: Agent) -> None:
    agent.begin("x" * 100_000)
    agent.todos(*["pending"] * 30)
    agent.ask_approval()
    agent.get_approval()
    child = agent.delegate()
    child.begin()
    for _ in range(20):
        child.tool("read_file", "x" * 1_000_000)
    child.end()
    agent.report(child, 1)
    agent.end()


def measure(case: PluginTest) -> dict[str, list[float]]:
    """Give each hook's milliseconds. On a busy computer the clock's include waits for a processor."""
    milliseconds: dict[str, list[float]] = {"clock": [], "processor": []}
    fire = case.ctx.fire

    def timed(name: str, **arguments: object) -> None:
        start = time.perf_counter()
        processor_start = time.thread_time()
        fire(name, **arguments)
        milliseconds["processor"].append((time.thread_time() - processor_start) * 1000)
        milliseconds["clock"].append((time.perf_counter() - start) * 1000)
        time.sleep(0.002)  # lets the sender work, as a real tool call would

    with mock.patch.object(case.ctx, "fire", timed):
        for _ in range(TURNS):
            play_turn(Agent(case.ctx))
    return milliseconds


def main() -> None:
    for program in ("working", "hanging", "missing"):
        case = PluginTest()
        case.setUp()
        if program == "hanging":
            case.replace_program("exec /bin/sleep 5")
        if program == "missing":
            case.pointer.unlink()
        measured = measure(case)
        case.pointer.unlink(missing_ok=True)
        case.doCleanups()
        for kind, times in measured.items():
            median = statistics.median(times)
            high = statistics.quantiles(times, n=100)[-1]
            print(f"{program} program, {kind}: median {median:.2f} ms, 99% {high:.2f} ms, most {max(times):.2f} ms")


if __name__ == "__main__":
    main()
