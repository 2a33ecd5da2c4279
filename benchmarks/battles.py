"""The battles that the benchmarks time, and how a tick is timed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np

from benchmarks.timing import median_seconds
from fracas import Battle, Terrain, UnitType, formation

MORTAL = UnitType("soldier", loot={"coin": 2, "gem": 0.05})
IMMORTAL = UnitType("soldier", hp=1e12)  # So that the work does not shrink while it is timed.
ARCHER = replace(IMMORTAL, name="archer", reach=10, projectile_speed=15)
STRETCH = 64  # Ticks. All periodic work falls at least once within this many.


def tick_seconds(battle: Battle) -> float:
    """The mean `step()` in the median of five stretches, after one to get the fight going."""
    return median_seconds(lambda: [battle.step() for _ in range(STRETCH)], repeats=5) / STRETCH


def tick_times(battle: Battle, ticks: int, before: Callable[[Battle], object]) -> np.ndarray:
    """The time of each tick, with whatever the game does before it."""
    times = np.empty(ticks)
    for tick in range(ticks):
        start = perf_counter()
        before(battle)
        battle.step()
        times[tick] = perf_counter() - start
    return times


def blocks(units: int, kinds: Sequence[UnitType] = (IMMORTAL,)) -> Battle:
    """Two square blocks, front to front. Several kinds stand one behind the other."""
    side = math.isqrt(units // 2) + 1
    battle = Battle(Terrain.open(3 * side + 20, 2 * side + 20))
    for team, facing, way in (("red", "east", -1), ("blue", "west", 1)):
        at = (1.5 * side + 10 + way * (side + 1) / 2, side + 10)
        places = formation("block", units // 2, at, facing)
        for kind, part in zip(kinds, np.array_split(places, len(kinds)), strict=True):
            battle.spawn(kind, team, part, facing=facing)
    return battle


def mixed(
    units: int, kinds: Sequence[UnitType] = (IMMORTAL,), teams: int = 2, walls: float = 0
) -> Battle:
    """Teams shuffled together at one soldier a tile, with a share of the tiles walled."""
    side, random = math.ceil(math.sqrt(units / (1 - walls))) + 2, np.random.default_rng(0)
    walkable = random.random((side, side)) >= walls
    tiles = random.permutation(np.argwhere(walkable))[:units, ::-1]
    battle = Battle(Terrain(walkable))
    for team, army in enumerate(
        np.array_split(tiles + random.uniform(0.4, 0.6, tiles.shape), teams)
    ):
        for kind, places in zip(kinds, np.array_split(army, len(kinds)), strict=True):
            battle.spawn(kind, f"team {team}", places)
    return battle
