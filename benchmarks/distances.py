"""`Terrain.distances` beside tcod's Dijkstra map, over a city of a million tiles."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tcod

import fracas
from benchmarks.timing import Row, median_seconds

BOSTON = Path(__file__).resolve().parents[2] / "shared/maps/movingai/Boston_0_1024.map"


def streets_of(boston: fracas.Terrain) -> np.ndarray:
    """The tiles (x, y) that are not in a closed yard."""
    return np.argwhere(np.isfinite(boston.distances((568, 26))))[:, ::-1]


def rows() -> Iterator[Row]:
    if not BOSTON.is_file():
        print(f"Skipping distances: {BOSTON} is not there.", file=sys.stderr)
        return
    terrain = fracas.Terrain.load(BOSTON)
    cost = terrain.walkable.astype(np.int8)
    streets = streets_of(terrain)  # From a closed yard, both searches would end at once.

    def start(seed: int) -> tuple[np.ndarray]:
        return (np.random.default_rng(seed).choice(streets),)

    def tcod_distances(start: np.ndarray) -> None:
        lengths = tcod.path.maxarray(cost.shape, np.int32)
        lengths[start[1], start[0]] = 0
        tcod.path.dijkstra2d(lengths, cost, 70, 99, out=lengths)  # 99 / 70 stands for √2.

    yield Row(
        f"distances on {BOSTON.name}",
        median_seconds(terrain.distances, start),
        "tcod dijkstra2d",
        median_seconds(tcod_distances, start),
        target=5,
    )
