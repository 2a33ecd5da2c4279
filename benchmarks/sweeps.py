"""Sweeps: two workers beside one, the share of time in the engine, and memory by number of runs."""

import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import fracas
from benchmarks.timing import Row
from fracas.engine import tick
from fracas.sweep import sweep

TEN_A_SIDE = {"armies.0.count": 10, "armies.1.count": 10}


def seconds_to_sweep(runs: int, workers: int = 1) -> float:
    """All of it: starting the workers, the rows and the report."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        sweep("hundred", runs=runs, overrides=TEN_A_SIDE, workers=workers, out=folder)
        return time.perf_counter() - start


def time_within(owner: Any, name: str, runs: int) -> tuple[float, float]:
    """The seconds that a sweep takes, and those of them that it spends in one function."""
    original, spent = getattr(owner, name), []

    def timed(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = original(*arguments)
        spent.append(time.perf_counter() - start)
        return result

    with patch.object(owner, name, timed):
        return seconds_to_sweep(runs), sum(spent)


def peak_bytes(runs: int) -> int:
    tracemalloc.start()
    try:
        seconds_to_sweep(runs, workers=2)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def rows() -> Iterator[Row]:
    seconds_to_sweep(1)
    for part, owner in (("Battle.run", fracas.Battle), ("the compiled ticks", tick)):
        whole, within = time_within(owner, "run", 4000)
        yield Row("sweep 4,000 of 10 v 10", whole, f"its time in {part}", within, target=0.8)
    two, one = seconds_to_sweep(30_000, workers=2), seconds_to_sweep(30_000)
    yield Row("sweep 30,000 of 10 v 10 on two workers", two, "one worker", one, target=1.8)


if __name__ == "__main__":
    for row in rows():
        print(f"{row.work}: {row.seconds:.2f} s; {row.peer}: {row.peer_seconds:.2f} s")
    for runs in (4000, 40_000):
        print(f"peak allocated by a sweep of {runs:,}: {peak_bytes(runs) / 1e6:.2f} MB")
