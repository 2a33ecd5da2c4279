"""The spatial grid: bodies sorted into cells, so that a soldier looks only at those around him.

The map is cut into horizontal strips. Each strip has cells only from its first body to its last,
and no more cells than its bodies warrant, so the cost follows the armies and not the map. The
bodies in neighbouring cells of a strip form one run of places in the `sorted_` arrays.
"""

import math
from typing import Any

import numpy as np

from fracas import limits
from fracas.jit import helper, windows
from fracas.vectors import clamp

Index = Any  # Has the members `grid`, `strips`, `districts`, and those of PER_BODY.
Body = Any

BODY = np.dtype(
    [
        ("position", "c16"),
        ("velocity", "c8"),
        ("heading", "c8"),  # Where he wants to go; 0 if he is fighting.
        ("radius", "f4"),
        ("mass", "f4"),  # 0 if it takes no room, infinite if nothing pushes it.
        ("largest_near", "f4"),  # Kept only while there are giants.
        ("row", "i4"),
        ("side", "i2"),
        ("errand", "i1"),
        ("slips", "?"),  # Jammed in a narrow passage.
        ("unused", "u1", 12),  # Fills the cache line.
    ]
)
SPOT = np.dtype([("x", "i4"), ("y", "i4"), ("side", "i4")])  # What sorting needs of a body.
STRIP = np.dtype(
    [
        ("cells_per_tile", "f8"),
        ("west", "f8"),  # Where its first cell begins.
        ("first", "i4"),
        ("cells", "i4"),
        ("left", "i4"),  # Of the districts that its bodies are in, in STEPS.
        ("right", "i4"),
        ("scale", "i8"),  # `cells_per_tile` for whole numbers.
    ]
)
GRID = np.dtype(
    [
        ("strip_height", "f8"),  # A power of two, so that strips and districts line up.
        ("strips_per_tile", "f8"),
        ("largest", "f8"),  # Radius.
        ("usual", "f8"),  # The largest radius of any but the giants.
        ("top", "i8"),  # The strips in use.
        ("end", "i8"),
        ("top_district", "i8"),  # The rows of `districts` in use.
        ("end_district", "i8"),
        ("scans", "i8"),  # Queries that have done without it since it went stale.
        ("fresh", "?"),
    ]
)

THINNEST_STRIP = 0.5
MOST_STRIPS = int(limits.MAP_SIDE / THINNEST_STRIP) + 1
CELLS_PER_BODY = 4
DISTRICT_BITS = 3  # Shifting is several times quicker than Python's kind of division.
DISTRICT = 1 << DISTRICT_BITS  # Tiles a side. `districts` tells which sides are in each.
STEP_BITS = 12  # Sorting counts in whole steps, which is quicker and adds up in any order.
STEPS = 1 << STEP_BITS  # In a tile.
_BLUR = 2e-3  # Tiles: more than steps and single floats can be off by, anywhere on the largest map.

PER_BODY = {  # Name: (dtype, entries for each body).
    "bodies": (BODY, 1),  # By row, as are the next three.
    "spots": (SPOT, 1),
    "tile_rows": ("i2", 1),
    "sizes": ("i4", 1),  # Radii, in STEPS.
    "sorted_row": ("i4", 1),  # By place, as are the next four.
    "sorted_x": ("f4", 1),  # In STEPS.
    "sorted_y": ("f4", 1),
    "sorted_side": ("i2", 1),
    "next_side": ("i4", 1),  # The next place with a body of another side.
    "cell_start": ("i4", CELLS_PER_BODY),
    "members": (np.dtype([("row", "i4"), ("cell", "i4")]), 1),  # Of the bands being sorted.
}


@helper
def outdate(index: Index) -> None:
    index.grid.fresh, index.grid.scans = False, 0


@helper
def put(index: Index, row: int, position: complex) -> None:
    spot, index.bodies[row].position = index.spots[row], position
    spot.x, spot.y = int(position.real * STEPS), int(position.imag * STEPS)
    index.tile_rows[row] = int(position.imag)


@helper
def enter(index: Index, row: int, position: complex, radius: float, side: int) -> None:
    put(index, row, position)
    body, index.spots[row].side = index.bodies[row], side
    body.row, body.side, body.radius, size = row, side, radius, math.ceil(radius * STEPS)
    if index.sizes[row] != size:  # A write would take the line out of other cores' caches.
        index.sizes[row] = size


@helper
def body_at(index: Index, place: int) -> Body:
    return index.bodies[index.sorted_row[place]]


@helper
def largest_near(index: Index, body: Body) -> float:
    """No body that could touch this one has a larger radius."""
    return body.largest_near if index.grid.largest > index.grid.usual else index.grid.usual


@helper
def signature(side: int) -> int:
    """A side's number beside its complement, so that no side's bits include another's."""
    return side | (side ^ 0x7FFF) << 15


@helper
def has_other_side_near(index: Index, point: complex, distance: float, side: int) -> bool:
    """False only if no body of another side is within `distance` of the point."""
    left = int(max(point.real - distance, 0.0)) >> DISTRICT_BITS
    right = min((int(point.real + distance) >> DISTRICT_BITS) + 1, index.districts.shape[1])
    top = max(int(point.imag - distance) >> DISTRICT_BITS, index.grid.top_district)
    sides = 0
    for y in range(
        top, min((int(point.imag + distance) >> DISTRICT_BITS) + 1, index.grid.end_district)
    ):
        for x in range(left, right):
            sides |= index.districts[y, x]
        if sides & ~signature(side):
            return True
    return False


@helper
def strips_near(index: Index, point: complex, distance: float) -> tuple[int, int]:
    """The range of strips that hold all bodies within `distance` of the point."""
    grid = index.grid
    top = clamp((point.imag - distance) * grid.strips_per_tile, float(grid.top), float(grid.end))
    end = clamp((point.imag + distance) * grid.strips_per_tile + 1, 0.0, float(grid.end))
    return int(top), int(end)


@helper
def run_near(index: Index, number: int, point: complex, distance: float) -> tuple[int, int]:
    """The range of places that holds all of this strip within `distance` across of the point."""
    strip = index.strips[number]
    offset, cells = point.real - strip.west, float(strip.cells)
    first = int(clamp((offset - distance - 1 / STEPS) * strip.cells_per_tile, 0.0, cells))
    end = int(clamp((offset + distance) * strip.cells_per_tile + 1, 0.0, cells))
    return int(index.cell_start[strip.first + first]), int(index.cell_start[strip.first + end])


@helper
def run_in_circle(index: Index, number: int, centre: complex, radius: float) -> tuple[int, int]:
    """Like `run_near`, but cut to the circle's chord, which pays when the circle is large."""
    top = number * index.grid.strip_height
    rise = max(top - centre.imag, centre.imag - top - index.grid.strip_height, 0.0)
    if rise > radius:
        return 0, 0
    return run_near(index, number, centre, math.sqrt(radius * radius - rise * rise) + 1e-6)


@helper
def in_circle(index: Index, start: int, last: int, centre: complex, radius: float) -> int:
    """Of a narrow window of a run, the places in a circle, and perhaps some just outside it."""
    x, y, radius = centre.real * STEPS, centre.imag * STEPS, (radius + _BLUR) * STEPS
    near = windows.inside(index.sorted_x, index.sorted_y, start, x, y, radius)
    return int(near & windows.lowest(last - start))


@helper
def in_ring(index: Index, start: int, last: int, centre: complex, ring: tuple[float, float]) -> int:
    """Like `in_circle`, without those who are surely inside the ring's inner radius."""
    inner, outer = ring
    hole = in_circle(index, start, last, centre, inner - 2 * _BLUR) if inner > _BLUR else 0
    return in_circle(index, start, last, centre, outer) & ~hole


@helper
def others_near(index: Index, start: int, last: int, me: Body, distance: float) -> int:
    """Like `in_circle`, round a body and without it."""
    own = windows.equal_to(index.sorted_row, start, me.row)
    return int(in_circle(index, start, last, me.position, distance) & ~own)


@helper
def outward(turn: int, middle: int, top: int, end: int) -> int:
    """The strips from `top` to `end`, one a turn, in order of their distance from `middle`."""
    middle = min(max(middle, top), end - 1)
    above, below = middle - top, end - 1 - middle
    if turn > 2 * min(above, below):
        return top + turn if below > above else end - 1 - turn
    return middle + (turn + 1 >> 1) if turn & 1 else middle - (turn >> 1)
