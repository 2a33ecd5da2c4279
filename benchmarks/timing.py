"""What all benchmarks share: a row of results, and a fair way to time a call."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_SETTLE_SECONDS = 0.05  # OpenMP threads spin after a call, and steal a core from the next.


@dataclass(frozen=True)
class Row:
    """`target` is the wanted `ratio`. Below 1 fracas may take longer, and 0 sets none."""

    work: str
    seconds: float
    peer: str
    peer_seconds: float
    target: float

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


def median_seconds(
    call: Callable[..., object],
    inputs: Callable[[int], tuple[Any, ...]] = lambda _: (),
    repeats: int = 9,
) -> float:
    """The median time of `call(*inputs(seed))` over seeds 1 to `repeats`, after seed 0 to warm up.

    Making the inputs is not timed. They differ each time, or the CPU would learn their branches.
    """
    time.sleep(_SETTLE_SECONDS)
    times = []
    for seed in range(repeats + 1):
        arguments = inputs(seed)
        start = time.perf_counter()
        call(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])
