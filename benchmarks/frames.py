"""A battle as a game runs it: a hero, a query and the positions in each frame, and a rest between.

The rest lets threads fall asleep and the CPU's cache go cold, which steps in a row are spared.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.battles import IMMORTAL, MORTAL, blocks, mixed
from benchmarks.timing import Row
from fracas import Battle

FRAME, FRAMES, RUNS = 1 / 60, 384, 3


def frame_times(battle: Battle) -> np.ndarray:
    hero, times = battle.spawn(IMMORTAL, "hero", (2, 2)), np.empty(FRAMES)
    battle.step()
    for frame in range(FRAMES):
        time.sleep(FRAME / 2)
        start = time.perf_counter()
        battle.steer(hero, (1, 1))
        battle.step()
        battle.within((20, 20), 5)
        assert len(battle.units.position)
        times[frame] = time.perf_counter() - start
    return times


def rows() -> Iterator[Row]:
    layouts: dict[str, Callable[[int], Battle]] = {
        "blocks": blocks,
        "mixed, mortal, walls, loot": partial(mixed, kinds=(MORTAL,), walls=0.05),
    }
    for name, layout in layouts.items():
        for units in (20_000, 100_000):
            times = np.min([frame_times(layout(units)) for _ in range(RUNS)], axis=0)
            yield Row(f"{units:,}, {name}: mean", times.mean(), "half a frame", FRAME / 2, 1)
            yield Row(f"{units:,}, {name}: slowest", times.max(), "a frame", FRAME, 1)
