"""The square spiral: 1 step, turn, 1 step, turn, 2, turn, 2, turn, 3…"""

import numpy as np

from fracas import checks, limits
from fracas.checks import Ints, Points

_FARTHEST = 2**52  # Floats hold every whole number up to here.
_READ_AHEAD = 64  # Tiles worked out at a time for an iterating caller.


class Spiral:
    """An endless iterator of tiles (x, y), outward from `centre`. No tile comes twice.

    `direction` is the first step, along an axis. With y pointing down, the default order is

        6 7 8 9
        5 0 1 .
        4 3 2 .
    """

    def __init__(
        self, centre: Points = (0, 0), direction: Points = (1, 0), clockwise: bool = True
    ) -> None:
        middle = checks.point("centre", centre)
        checks.number("centre", max(middle, key=abs), -_FARTHEST, _FARTHEST)
        x, y = checks.point("direction", direction)
        if sorted((abs(x), abs(y))) != [0, 1]:
            raise ValueError(f"direction must be one step along an axis, not ({x:g}, {y:g})")
        turned = (-y, x) if checks.flag("clockwise", clockwise) else (y, -x)
        self._centre = np.floor(middle).astype(np.int64)
        self._axes = np.array([(x, y), turned], np.int64)
        self._taken = 0
        self._ahead: list[list[int]] = []

    def __iter__(self) -> "Spiral":
        return self

    def __next__(self) -> tuple[int, int]:
        if not self._ahead:
            self._ahead = self._tiles(_READ_AHEAD)[::-1].tolist()
        self._taken += 1
        x, y = self._ahead.pop()
        return x, y

    def take(self, count: int) -> Ints:
        """The next `count` tiles, with shape (count, 2)."""
        tiles = self._tiles(checks.whole("count", count, 0, limits.POINTS))
        self._taken += len(tiles)
        self._ahead = []
        return tiles

    def _tiles(self, count: int) -> Ints:
        index = np.arange(self._taken, self._taken + count, dtype=np.int64)
        ring = (np.sqrt(index).astype(np.int64) + 1) // 2
        side = 2 * ring
        steps = index + 1 - (side - 1) ** 2  # Round the ring, from the corner at which it ends.
        down, back, up, forth = (np.clip(steps - leg * side, 0, side) for leg in range(4))
        along, across = ring - back + forth, down - up - ring
        return self._centre + np.outer(along, self._axes[0]) + np.outer(across, self._axes[1])
