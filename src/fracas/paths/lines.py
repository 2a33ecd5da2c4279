"""Straight lines over the tiles: who sees whom, and where one can walk without turning."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.jit import helper, kernel

Map = Any  # Anything with the grids `ground`, `clearance` and `plains`.

WALKABLE, TRANSPARENT = 1, 2  # Bits of `ground`.
FLOOR = WALKABLE | TRANSPARENT
MOST_CLEARANCE = 64  # Also how far a change to the map can be felt in `clearance`.
PLAIN_BITS = 4  # `plains` is the clearance in squares of 16 tiles, for lines across wide open land.
_CORNER = 1e-7  # A line that passes this near to a corner touches both tiles beside it.


@kernel
def measure_clearance(ground: NDArray[Any], clearance: NDArray[Any]) -> None:
    """For each tile, the king's moves to the nearest one that is not plain floor."""
    height, width = ground.shape
    for way in (1, -1):
        for row in range(height):
            y = row if way > 0 else height - 1 - row
            for x in range(width):
                room = MOST_CLEARANCE * int(ground[y, x] == FLOOR) if way > 0 else clearance[y, x]
                if row:
                    behind = clearance[y - way]
                    least = min(behind[max(x - 1, 0)], behind[x], behind[min(x + 1, width - 1)])
                    room = min(room, least + 1)
                clearance[y, x] = room
            room = MOST_CLEARANCE
            for column in range(width):
                x = column if way > 0 else width - 1 - column
                room = min(room + 1, clearance[y, x])
                clearance[y, x] = room


def measure_plains(clearance: NDArray[Any]) -> NDArray[Any]:
    side = 1 << PLAIN_BITS
    squares = (clearance[::side, ::side] > side) * np.uint8(FLOOR)
    plains = np.empty_like(squares)
    measure_clearance(squares, plains)
    return plains


@helper
def is_walkable(area: Map, x: int, y: int) -> bool:
    height, width = area.ground.shape
    return 0 <= x < width and 0 <= y < height and area.ground[y, x] & WALKABLE != 0


@helper
def in_the_open(area: Map, point: complex, distance: float) -> bool:
    """Whether all is plain floor within `distance` of a point on the map. May say no in doubt."""
    return area.clearance[int(point.imag), int(point.real)] > distance + 1


@helper
def can_see(area: Map, a: complex, b: complex) -> bool:
    """Whether sight, a blow or a shot passes between two points on the map."""
    if in_the_open(area, a, max(abs(b.real - a.real), abs(b.imag - a.imag))):
        return True
    # Always traced from the same end, so that not even rounding lets one see and not be seen.
    if a.real > b.real or (a.real == b.real and a.imag > b.imag):
        a, b = b, a
    return _trace(area, a, b, TRANSPARENT)


@helper
def can_walk(area: Map, start: complex, end: complex) -> bool:
    """Whether the straight way from a point on the map to any point is all walkable."""
    ends_well = is_walkable(area, math.floor(end.real), math.floor(end.imag))
    return ends_well and _trace(area, start, end, WALKABLE)


@helper
def _trace(area: Map, start: complex, end: complex, needed: int) -> bool:
    """Whether every tile that the line touches between its two end tiles has the `needed` bit."""
    x, y, end_x, end_y = int(start.real), int(start.imag), int(end.real), int(end.imag)
    line = end - start
    step_x, step_y = 1 if line.real > 0 else -1, 1 if line.imag > 0 else -1
    per_x, per_y = 1 / line.real, 1 / line.imag
    per_tile = min(abs(per_x), abs(per_y))
    gone = 0.0  # The share of the line behind us.
    while True:
        left_x, left_y = (end_x - x) * step_x, (end_y - y) * step_y
        room = (int(area.plains[y >> PLAIN_BITS, x >> PLAIN_BITS]) - 1) << PLAIN_BITS
        room = room if room >= MOST_CLEARANCE else area.clearance[y, x]
        if max(left_x, left_y) < max(room, 1):
            return True
        if room > 3:  # Leap, but land where every neighbour is floor too.
            gone += (room - 3) * per_tile
            x, y = int(start.real + gone * line.real), int(start.imag + gone * line.imag)
            continue
        to_x = (x + (step_x > 0) - start.real) * per_x if left_x > 0 else math.inf
        to_y = (y + (step_y > 0) - start.imag) * per_y if left_y > 0 else math.inf
        # Never back, though a leap may round onto an edge that was passed already.
        gone = max(gone, min(to_x, to_y))
        at_corner = abs(to_x - to_y) < _CORNER * per_tile
        if at_corner and not area.ground[y, x + step_x] & area.ground[y + step_y, x] & needed:
            return False
        x += step_x if at_corner or to_x < to_y else 0
        y += step_y if at_corner or to_y <= to_x else 0
        if not area.ground[y, x] & needed and (x != end_x or y != end_y):
            return False
