"""Find the free cell nearest to a point, on a grid whose cells only ever fill up."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.checks import Flags, Floats
from fracas.jit import helper, kernel


def new_shortcuts(free: NDArray[Any]) -> NDArray[np.int32]:
    """For each row and direction, how far each cell is known to lie from the next free one."""
    return np.zeros((2 * free.shape[0], free.shape[1]), np.int32)


@helper
def nearest_free(free: Flags, shortcuts: NDArray[np.int32], x: float, y: float) -> tuple[int, int]:
    """The free cell whose centre is nearest to (x, y), which may be off the grid; or (-1, -1)."""
    height, width = free.shape
    column, middle = int(min(max(x, 0.0), width - 1.0)), int(min(max(y, 0.0), height - 1.0))
    best, best_x, best_y = math.inf, -1, -1
    for turn in range(2 * height):
        row = middle + (turn + 1) // 2 * (1 if turn % 2 else -1)
        if ((turn + 1) // 2 - 0.5) ** 2 >= best:
            break
        if not 0 <= row < height or (row + 0.5 - y) ** 2 >= best:
            continue
        for way in range(2):
            found = _next_free(free[row], shortcuts[2 * row + way], column, 2 * way - 1)
            distance = (found + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2
            if 0 <= found < width and distance < best:
                best, best_x, best_y = distance, found, row
    return best_x, best_y


@helper
def _next_free(free: Flags, shortcuts: NDArray[np.int32], start: int, step: int) -> int:
    found = start
    while 0 <= found < len(free) and not free[found]:
        found += step * max(int(shortcuts[found]), 1)
    while start != found:
        passed, start = start, start + step * max(int(shortcuts[start]), 1)
        shortcuts[passed] = abs(found - passed)
    return found


@kernel
def move_to_free(free: Flags, shortcuts: NDArray[np.int32], places: Floats, fill: bool) -> int:
    """Move each place to the centre of its nearest free cell, and with `fill` use the cell up.

    Returns how many found one.
    """
    for index in range(len(places)):
        x, y = nearest_free(free, shortcuts, places[index, 0], places[index, 1])
        if x < 0:
            return index
        places[index, 0], places[index, 1] = x + 0.5, y + 0.5
        if fill:
            free[y, x] = False
    return len(places)


@kernel
def fill_circles(free: Flags, centres: Floats, radii: Floats) -> None:
    """Use up each cell whose centre is inside a circle."""
    height, width = free.shape
    for index in range(len(centres)):
        x, y, radius = centres[index, 0], centres[index, 1], radii[index] - 1e-6
        for row in range(max(int(y - radius), 0), min(int(y + radius) + 1, height)):
            for column in range(max(int(x - radius), 0), min(int(x + radius) + 1, width)):
                if (column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2 < radius**2:
                    free[row, column] = False
