"""Moving a body among walls. Its centre never leaves walkable ground, at any speed."""

import math

from fracas.jit import helper
from fracas.paths.lines import Map, in_the_open, is_walkable
from fracas.vectors import clamp_to_box, cross, dot, length, resized, scaled

_WIDEST = 0.45  # Walls treat no body as wider than this, so that all fit a one-tile gap.
_THINNEST = 0.01
_STRIDE = 0.4  # The longest move between two looks at the walls.


@helper
def wall_margin(radius: float) -> float:
    """How near to a wall the centre of a body may come."""
    return min(max(radius, _THINNEST), _WIDEST)


@helper
def far_from_walls(area: Map, point: complex, distance: float) -> bool:
    """Whether no wall, and no edge of the map, is within `distance`."""
    height, width = area.ground.shape
    to_edge = min(point.real, point.imag, width - point.real, height - point.imag)
    return to_edge > distance and in_the_open(area, point, distance)


@helper
def in_passage(area: Map, point: complex) -> bool:
    """Whether a point is in no square of three by three tiles of floor."""
    x, y = int(point.real), int(point.imag)
    if area.clearance[y, x] > 1:
        return False
    for left in (x - 2, x - 1, x):
        for top in (y - 2, y - 1, y):
            if far_from_walls(area, complex(left + 1.5, top + 1.5), 0.75):
                return False
    return True


@helper
def wall_offset(area: Map, point: complex, which: int) -> complex:
    """The way to wall number `which` of three: the side, the top or bottom, and the corner that
    are nearest to the point. It is infinitely long where there is none.
    """
    x, y = int(point.real), int(point.imag)
    right, below = point.real - x >= 0.5, point.imag - y >= 0.5
    next_x, next_y = x + (1 if right else -1), y + (1 if below else -1)
    corner = complex(x + right, y + below) - point
    # A hair's breadth keeps the direction of a wall that the point lies on.
    across = math.copysign(max(abs(corner.real), 1e-9), next_x - x + 0.0)
    down = math.copysign(max(abs(corner.imag), 1e-9), next_y - y + 0.0)
    open_across, open_down = is_walkable(area, next_x, y), is_walkable(area, x, next_y)
    if which == 0 and not open_across:
        return complex(across, 0.0)
    if which == 1 and not open_down:
        return complex(0.0, down)
    if which == 2 and open_across and open_down and not is_walkable(area, next_x, next_y):
        return complex(across, down)
    return complex(math.inf, 0.0)


@helper
def along_walls(area: Map, position: complex, step: complex, radius: float) -> complex:
    """A step that would run into a wall, turned along it. A short one keeps its full length."""
    for which in range(3):
        offset = wall_offset(area, position, which)
        if offset.real != math.inf:
            normal, room = resized(offset, 1.0), max(length(offset) - wall_margin(radius), 0.0)
            if dot(step, normal) > room:
                slant = cross(normal, step)
                aside = math.sqrt(max(dot(step, step) - room * room, 0.0))
                aside = min(aside, max(abs(slant), _STRIDE))  # Or he would overshoot the gap.
                if which < 2 and 2 * abs(slant) < dot(step, normal):
                    slant = _open_end(area, position, normal) or slant
                step = normal * complex(room, math.copysign(aside, slant))
    return step


@helper
def _open_end(area: Map, point: complex, normal: complex) -> float:
    """To one who faces a wall: 1 if it ends within half a tile on his right, -1 left, or 0."""
    for hand in (1.0, -1.0):
        beside = point + scaled(normal * 1j, hand / 2)
        x, y = math.floor(beside.real), math.floor(beside.imag)
        if is_walkable(area, x, y):
            if is_walkable(area, x + round(normal.real), y + round(normal.imag)):
                return hand
    return 0.0


@helper
def slide(area: Map, position: complex, step: complex, radius: float) -> complex:
    """Where a body ends up that is moved by `step` and slides along the walls in its way."""
    margin, distance = wall_margin(radius), length(step)
    if far_from_walls(area, position, distance + margin):
        return position + step
    strides = int(distance / _STRIDE) + 1
    stride = scaled(step, 1 / strides)
    for _ in range(strides):
        before = position
        # One axis at a time, or a stride could slip between two walls that touch at a corner.
        position = _stride(area, position, complex(stride.real, 0.0))
        position = _stride(area, position, complex(0.0, stride.imag))
        for which in range(3):
            offset = wall_offset(area, position, which)
            if length(offset) < margin:
                position += offset - resized(offset, margin)
        if position == before:
            break
    return position


@helper
def _stride(area: Map, position: complex, stride: complex) -> complex:
    end = position + stride
    if is_walkable(area, math.floor(end.real), math.floor(end.imag)):
        return end
    return nearest_in_tile(end, int(position.real), int(position.imag), _THINNEST)


@helper
def nearest_in_tile(point: complex, x: int, y: int, margin: float) -> complex:
    low = complex(x + margin, y + margin)
    return clamp_to_box(point, low, complex(x + 1 - margin, y + 1 - margin))
