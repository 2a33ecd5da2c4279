"""A call on one unit of a large battle, beside the same call in a small one."""

from collections.abc import Callable, Iterator

import fracas
from benchmarks.timing import Row, median_seconds

SMALL, LARGE = 21, 100_000
BATCH = 200  # Calls that are timed together.
SOLDIER = fracas.UnitType("soldier")
CALLS: dict[str, Callable[[fracas.Battle, int], object]] = {
    "spawn": lambda battle, _: battle.spawn(SOLDIER, "red", (5, 5)),
    "move": lambda battle, turn: battle.move(0, (5, turn)),
    "steer": lambda battle, turn: battle.steer(0, (1, turn)),
}


def seconds_a_call(call: Callable[[fracas.Battle, int], object], units: int) -> float:
    battle = fracas.Battle(fracas.Terrain.open(400, 400))
    battle.spawn(SOLDIER, "red", fracas.formation("block", units, (200, 200)))
    return median_seconds(lambda: [call(battle, turn) for turn in range(BATCH)]) / BATCH


def rows() -> Iterator[Row]:
    for name, call in CALLS.items():
        large, small = seconds_a_call(call, LARGE), seconds_a_call(call, SMALL)
        yield Row(f"{name} one unit of {LARGE:,}", large, f"one of {SMALL}", small, target=0.8)
