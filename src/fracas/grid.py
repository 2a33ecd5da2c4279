"""The spatial grid: bodies sorted into cells, so that a soldier looks only at those around him.

The map is cut into horizontal strips. Each strip has cells only from its first body to its last,
and no more cells than its bodies warrant, so the cost follows the armies and not the map. The
bodies in neighbouring cells of a strip form one run of the sorted array.
"""

import math
from typing import Any

import numpy as np

from fracas import limits
from fracas.jit import helper
from fracas.vectors import clamp, length

Index = Any  # Has the members `grid`, `strips`, `cell_start`, `districts`, `unsorted`, `bodies`.

BODY = np.dtype(
    [
        ("position", "c16"),
        ("velocity", "c8"),
        ("heading", "c8"),  # Where he wants to go; 0 if he is fighting.
        ("radius", "f4"),
        ("mass", "f4"),  # 0 if it takes no room, infinite if nothing pushes it.
        ("largest_near", "f4"),  # No body that could touch this one has a larger radius.
        ("row", "i4"),
        ("next_side", "i4"),  # The next body of another side. In `unsorted`, its cell, then place.
        ("side", "i2"),
        ("errand", "i1"),
        ("slips", "?"),  # Jammed in a narrow passage.
    ]
)
STRIP = np.dtype(
    [("left", "f8"), ("right", "f8"), ("cells_per_tile", "f8"), ("first", "i4"), ("cells", "i4")]
)
GRID = np.dtype(
    [
        ("strip_height", "f8"),
        ("strips_per_tile", "f8"),
        ("largest", "f8"),  # Radius.
        ("top", "i8"),
        ("bottom", "i8"),
        ("top_district", "i8"),  # The rows of `districts` that are not blank.
        ("bottom_district", "i8"),
        ("fresh", "?"),
        ("dozing_allowed", "?"),  # `unsorted` still holds what the last tick left in it.
    ]
)

_STRIP_HEIGHT = 5.0  # In radii. A body then finds all that it touches in two strips.
_THINNEST_STRIP = 0.5
_CELLS_PER_RADIUS = 0.8
CELLS_PER_BODY = 4
MOST_STRIPS = int(limits.MAP_SIDE / _THINNEST_STRIP) + 1
DISTRICT = 8  # Tiles a side. `districts` tells which sides have bodies in each such square.
_GIANT = 2.0  # Times the mean radius.
_GIANT_MARGIN = 2.0  # Tiles: more than anyone looks ahead when he steps.


@helper
def build(index: Index, count: int) -> None:
    """Sort the first `count` of `index.unsorted` into `index.bodies`."""
    grid = index.grid
    usual = _measure(index, count)
    cells = _lay_out_cells(index, count, usual)
    cell_start = index.cell_start
    for cell in range(cells + 1):
        cell_start[cell] = 0
    for row in range(count):
        body = index.unsorted[row]
        strip = index.strips[int(body.position.imag * grid.strips_per_tile)]
        body.next_side = strip.first + int((body.position.real - strip.left) * strip.cells_per_tile)
        body.largest_near = usual
        cell_start[body.next_side] += 1
    total = 0
    for cell in range(cells + 1):
        total += cell_start[cell]
        cell_start[cell] = total
    for row in range(count - 1, -1, -1):
        cell = index.unsorted[row].next_side
        cell_start[cell] -= 1
        index.bodies[cell_start[cell]] = index.unsorted[row]
    _link_sides(index, count)
    if grid.largest > usual:
        _announce_giants(index, count, usual)
    grid.fresh = True


@helper
def _link_sides(index: Index, count: int) -> None:
    """Give a search for enemies two ways past friends: whole districts, and runs of bodies."""
    grid, districts = index.grid, index.districts
    top = int(grid.top * grid.strip_height) // DISTRICT
    bottom = min(int((grid.bottom + 1) * grid.strip_height) // DISTRICT, len(districts) - 1)
    for y in range(min(top, grid.top_district), max(bottom, grid.bottom_district) + 1):
        for x in range(districts.shape[1]):
            districts[y, x] = 0
    grid.top_district, grid.bottom_district = top, bottom
    next_side, side = count, -1
    for place in range(count - 1, -1, -1):
        body = index.bodies[place]
        next_side = next_side if body.side == side else place + 1
        body.next_side, side = next_side, body.side
        index.unsorted[body.row].next_side = place
        y, x = int(body.position.imag) // DISTRICT, int(body.position.real) // DISTRICT
        districts[y, x] |= _signature(side)


@helper
def _signature(side: int) -> int:
    """A side's number beside its complement, so that no side's bits include another's."""
    return side | (side ^ 0x7FFF) << 15


@helper
def has_other_side_near(index: Index, point: complex, distance: float, side: int) -> bool:
    """False only if no body of another side is within `distance` of the point."""
    rows, columns = index.districts.shape
    left, top = int(max(point.real - distance, 0.0)), int(max(point.imag - distance, 0.0))
    right, bottom = int(point.real + distance), int(point.imag + distance)
    sides = 0
    for y in range(top // DISTRICT, min(bottom // DISTRICT + 1, rows)):
        for x in range(left // DISTRICT, min(right // DISTRICT + 1, columns)):
            sides |= index.districts[y, x]
        if sides & ~_signature(side):
            return True
    return False


@helper
def place_of(index: Index, row: int) -> int:
    """Where in `bodies` a row was sorted to."""
    return index.unsorted[row].next_side


@helper
def body_of(index: Index, row: int) -> Any:
    return index.bodies[place_of(index, row)]


@helper
def strips_near(index: Index, point: complex, distance: float) -> tuple[int, int]:
    """The range of strips that hold all bodies within `distance` of the point."""
    grid = index.grid
    top = clamp((point.imag - distance) * grid.strips_per_tile, float(grid.top), grid.bottom + 1.0)
    end = clamp((point.imag + distance) * grid.strips_per_tile + 1, 0.0, grid.bottom + 1.0)
    return int(top), int(end)


@helper
def run_near(index: Index, number: int, point: complex, distance: float) -> tuple[int, int]:
    """The range of bodies that holds all of this strip's within `distance` across of the point."""
    strip = index.strips[number]
    offset, cells = point.real - strip.left, float(strip.cells)
    first = int(clamp((offset - distance) * strip.cells_per_tile, 0.0, cells))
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
def outward(turn: int, middle: int, top: int, end: int) -> int:
    """The strips from `top` to `end`, one a turn, in order of their distance from `middle`."""
    middle = min(max(middle, top), end - 1)
    above, below = middle - top, end - 1 - middle
    if turn > 2 * min(above, below):
        return top + turn if below > above else end - 1 - turn
    return middle + (turn + 1) // 2 if turn & 1 else middle - turn // 2


@helper
def _measure(index: Index, count: int) -> float:
    """Fit the strips to the bodies. Returns the largest radius of any but the giants."""
    total, largest, top, bottom = 0.0, 0.0, float(limits.MAP_SIDE), 0.0
    for row in range(count):
        body = index.unsorted[row]
        total, largest = total + body.radius, max(largest, body.radius)
        top, bottom = min(top, body.position.imag), max(bottom, body.position.imag)
    usual, giant = largest, _GIANT * total / max(count, 1)
    if largest > giant:
        usual = 0.0
        for row in range(count):
            if index.unsorted[row].radius <= giant:
                usual = max(usual, index.unsorted[row].radius)
    grid = index.grid
    grid.largest = largest
    grid.strip_height = max(_STRIP_HEIGHT * usual, _THINNEST_STRIP)
    grid.strips_per_tile = 1 / grid.strip_height
    grid.top, grid.bottom = int(top * grid.strips_per_tile), int(bottom * grid.strips_per_tile)
    return usual


@helper
def _lay_out_cells(index: Index, count: int, usual: float) -> int:
    grid = index.grid
    for number in range(grid.top, grid.bottom + 1):
        strip = index.strips[number]
        strip.left, strip.right, strip.cells = limits.MAP_SIDE, 0.0, 0
    for row in range(count):
        position = index.unsorted[row].position
        strip = index.strips[int(position.imag * grid.strips_per_tile)]
        strip.left, strip.right = min(strip.left, position.real), max(strip.right, position.real)
        strip.cells += CELLS_PER_BODY
    cells = 0
    for number in range(grid.top, grid.bottom + 1):
        strip = index.strips[number]
        strip.first, strip.cells_per_tile = cells, 1.0
        if strip.cells:
            span = strip.right - strip.left
            affordable = (strip.cells - 1) / (span + 1e-6)
            strip.cells_per_tile = min(_CELLS_PER_RADIUS / max(usual, 0.01), affordable)
            strip.cells = int(span * strip.cells_per_tile) + 1
            cells += strip.cells
    return cells


@helper
def _announce_giants(index: Index, count: int, usual: float) -> None:
    """Tell those near a giant to look farther, so that nobody else has to."""
    for place in range(count):
        giant = index.bodies[place]
        if giant.radius <= usual:
            continue
        distance = 2 * giant.radius + _GIANT_MARGIN
        top, end = strips_near(index, giant.position, distance)
        for number in range(top, end):
            first, last = run_near(index, number, giant.position, distance)
            # In a heap of giants this would be quadratic, and there they soon drift apart.
            for other in range(first, min(last, first + int(64 * distance))):
                body = index.bodies[other]
                gap = length(body.position - giant.position) - giant.radius - body.radius
                if gap < _GIANT_MARGIN:
                    body.largest_near = max(body.largest_near, giant.radius)
        giant.largest_near = max(giant.largest_near, giant.radius)
