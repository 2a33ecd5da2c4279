"""Where loot lands: batch by batch along a spiral, never behind a wall, and never lost."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fracas import checks, limits
from fracas.checks import Flags, Ints, Points
from fracas.dice import KEYS, mix
from fracas.jit import helper, kernel
from fracas.spiral import Spiral
from fracas.vacancies import nearest_free, new_shortcuts

# Rows of a scratchpad. The first six never change. Tiles are numbered in spiral order.
_X, _Y, _NEIGHBOURS = 0, 1, 2
_MARK, _REACHED, _OFFERED = 6, 7, 8
_WALL, _CUT_OFF, _OPEN = 0, 1, 2

_FIRST_RADIUS = 8
_PLAIN_PYTHON_RADIUS = 16  # Up to here a search takes milliseconds, and loading a kernel far more.
_PLAIN_PYTHON_COUNT = 1000


def scatter(
    walkable: ArrayLike,
    origin: Points,
    count: int,
    occupied: ArrayLike | None = None,
    batch: int = 10,
    max_radius: int = 8,
    seed: Any = None,
) -> Ints:
    """Choose a tile (x, y) for each of `count` items dropped at `origin`. Returns (count, 2).

    The spiral offers `batch` tiles at a time, and items land on usable ones at random. A tile is
    usable when one can walk to it from the origin over the tiles covered so far. Once the square
    of half-width `max_radius` has no free tile left, the rest stack on the nearest usable ones.

    `walkable` and `occupied` are [y, x] grids, and are not changed. `seed` is whatever
    `numpy.random.default_rng` takes.
    """
    ground = checks.grid("walkable", walkable)
    x, y = checks.tile("origin", origin, ground.shape)
    tiles = np.zeros((checks.whole("count", count, 0, limits.POINTS), 2), np.int64)
    taken = None if occupied is None else checks.grid("occupied", occupied, ground.shape)
    batch = min(checks.whole("batch", batch, 1), limits.POINTS)
    max_radius = min(checks.whole("max_radius", max_radius, 0), max(ground.shape))
    try:
        key = int(np.random.default_rng(seed).integers(KEYS))
    except (TypeError, ValueError) as error:
        raise ValueError(f"seed is not one that NumPy takes: {error}") from None
    if not len(tiles):
        return tiles
    if not ground[y, x]:
        if not ground.any():
            raise ValueError("walkable has no walkable tile for the items to land on")
        x, y = nearest_free(ground, new_shortcuts(ground), *checks.point("origin", origin))

    # The square grows only as far as the items need, so a generous `max_radius` costs nothing.
    radius = min(max_radius, max(_FIRST_RADIUS, int(batch**0.5)))
    while True:
        if (2 * radius + 1) ** 2 > limits.POINTS:
            raise ValueError(f"max_radius must be lower: the search passes {limits.POINTS:,} tiles")
        left, top = max(x - radius, 0), max(y - radius, 0)
        window = np.s_[top : y + radius + 1, left : x + radius + 1]
        floor = np.array(ground[window], bool, order="C")
        full = np.zeros_like(floor) if taken is None else np.array(taken[window], bool, order="C")
        small = radius <= _PLAIN_PYTHON_RADIUS and len(tiles) <= _PLAIN_PYTHON_COUNT
        search = scatter_into if small else _compiled_scatter_into
        pad = new_scratchpad(radius)
        all_apart = search(floor, full, (x - left, y - top), pad, batch, key, tiles)
        if all_apart or radius == max_radius or _walled_in(pad, radius):
            return tiles + np.array((left, top))
        radius = min(2 * radius, max_radius)


def _walled_in(pad: NDArray[np.int32], radius: int) -> bool:
    """Whether a search reached no tile of its outer ring, so that a wider one would add none."""
    return _OPEN not in pad[_MARK, -8 * radius :]


def new_scratchpad(radius: int) -> NDArray[np.int32]:
    """The spiral out to `radius`, each tile's four neighbours on it, and room for a search."""
    return _blank_scratchpad(radius).copy()


@lru_cache(maxsize=1)
def _blank_scratchpad(radius: int) -> NDArray[np.int32]:
    size = (2 * radius + 1) ** 2
    pad = np.zeros((_OFFERED + 1, size), np.int32)
    pad[:2] = Spiral().take(size).T
    x, y = pad[:2] + radius + 1
    numbers = np.full((2 * radius + 3, 2 * radius + 3), size, np.int32)
    numbers[y, x] = np.arange(size)
    pad[_NEIGHBOURS:_MARK] = numbers[(y, y + 1, y, y - 1), (x + 1, x, x - 1, x)]
    return pad


@helper
def scatter_into(
    walkable: Flags,
    occupied: NDArray[Any],
    origin: tuple[int, int],
    pad: NDArray[np.int32],
    batch: int,
    key: int,
    tiles: Ints,
) -> bool:
    """Fill `tiles` from a walkable origin. Returns whether every item had a tile to itself."""
    x, y = origin
    placed = reached = 0
    for first in range(0, pad.shape[1], batch):
        newly_reached = reached
        for tile in range(first, min(first + batch, pad.shape[1])):
            reached = _cover(walkable, x + pad[_X, tile], y + pad[_Y, tile], pad, tile, reached)
        offered = 0
        for tile in pad[_REACHED, newly_reached:reached]:
            if not occupied[y + pad[_Y, tile], x + pad[_X, tile]]:
                pad[_OFFERED, offered] = tile
                offered += 1
        while offered and placed < len(tiles):
            pick = mix(key, placed) % offered
            tile = pad[_OFFERED, pick]
            tiles[placed, 0], tiles[placed, 1] = x + pad[_X, tile], y + pad[_Y, tile]
            placed, offered = placed + 1, offered - 1
            pad[_OFFERED, pick] = pad[_OFFERED, offered]
        if placed == len(tiles):
            return True
    for item in range(placed, len(tiles)):
        tile = pad[_REACHED, (item - placed) % reached]
        tiles[item, 0], tiles[item, 1] = x + pad[_X, tile], y + pad[_Y, tile]
    return False


_compiled_scatter_into = kernel(scatter_into)


@helper
def _cover(walkable: Flags, x: int, y: int, pad: NDArray[np.int32], tile: int, reached: int) -> int:
    """Cover one more tile, and list it as reached, with any skipped tiles that it opens up."""
    height, width = walkable.shape
    if not (0 <= x < width and 0 <= y < height and walkable[y, x]):
        pad[_MARK, tile] = _WALL
        return reached
    joined, beside_cut_off = tile == 0, False
    for side in range(_NEIGHBOURS, _MARK):
        if pad[side, tile] < tile:
            joined |= pad[_MARK, pad[side, tile]] == _OPEN
            beside_cut_off |= pad[_MARK, pad[side, tile]] == _CUT_OFF
    pad[_MARK, tile] = _OPEN if joined else _CUT_OFF
    if not joined:
        return reached
    pad[_REACHED, reached] = tile
    flooded, reached = reached, reached + 1
    while beside_cut_off and flooded < reached:
        for side in range(_NEIGHBOURS, _MARK):
            neighbour = pad[side, pad[_REACHED, flooded]]
            if neighbour < tile and pad[_MARK, neighbour] == _CUT_OFF:
                pad[_MARK, neighbour] = _OPEN
                pad[_REACHED, reached] = neighbour
                reached += 1
        flooded += 1
    return reached
