"""Places for a body of soldiers."""

import math
from collections.abc import Callable

import numpy as np

from fracas import checks, limits
from fracas.checks import Floats, Ints, Points

COMPASS = {
    "east": 0,
    "southeast": 45,
    "south": 90,
    "southwest": 135,
    "west": 180,
    "northwest": 225,
    "north": 270,
    "northeast": 315,
}
SPACING = 2.5  # Radii from one soldier to the next, where the spacing is left to suit the bodies.
_ELONGATION = 8  # A line is this many times wider than deep, and a column deeper than wide.


def formation(
    shape: str,
    count: int,
    at: Points = (0, 0),
    facing: str | float = "east",
    spacing: float = 1.0,
    *,
    width: int | None = None,
) -> Floats:
    """Places for `count` soldiers, centred on `at`, front rank first. Returns (count, 2).

    `shape` is "line", "block", "column", "wedge" or "circle" (a filled one). `facing` is a compass
    word or degrees clockwise from east. No two places are nearer than `spacing`. `width` sets the
    soldiers in each rank of a line, block or column.
    """
    if not isinstance(shape, str) or shape.lower() not in SHAPES:
        raise ValueError(f"shape must be one of {', '.join(SHAPES)}, not {shape!r}")
    count = checks.whole("count", count, 0, limits.UNITS)
    centre = checks.point("at", at)
    east, south = direction(facing)
    if checks.number("spacing", spacing, 0, limits.DISTANCE) == 0:
        raise ValueError("spacing must be above 0")
    if width is not None:
        width = checks.whole("width", width, 1, limits.UNITS)
        if shape.lower() in ("wedge", "circle"):
            raise ValueError(f"width does not apply to a {shape}")
    if not count:
        return np.zeros((0, 2))
    places = _rectangle(count, width) if width else SHAPES[shape.lower()](count)
    ahead, right = (places - places.mean(axis=0)).T * spacing
    return np.column_stack((ahead * east - right * south, ahead * south + right * east)) + centre


def bearing(word: str) -> int | None:
    """The degrees for a compass word, however it is spelled: "North-East" will do."""
    return COMPASS.get(word.lower().replace("-", "").replace(" ", ""))


def direction(facing: str | float) -> tuple[float, float]:
    """The unit vector for a compass word or degrees."""
    if isinstance(facing, str):
        if (degrees := bearing(facing)) is None:
            raise ValueError(f"facing must be degrees or one of {', '.join(COMPASS)}: {facing!r}")
        facing = degrees
    angle = math.radians(checks.number("facing", facing, -1e9, 1e9) % 360)
    # Rounding makes right angles exact, and hides the last digit, in which C libraries differ.
    return round(math.cos(angle), 12), round(math.sin(angle), 12)


def _ranks(widths: Ints, count: int) -> Floats:
    """(ahead, right) of soldiers who fill centred ranks of these widths, front to back."""
    ends = np.minimum(np.cumsum(widths), count)
    filled = np.diff(ends, prepend=0)
    rank = np.repeat(np.arange(len(widths)), filled)
    return np.column_stack((-rank, np.arange(count) - ends[rank] + (filled[rank] + 1) / 2))


def _rectangle(count: int, width: int) -> Floats:
    return _ranks(np.full(-(-count // width), width), count)


def _thickness(count: int) -> int:
    """The short side of a line or column. Up to twenty soldiers make a single rank or file."""
    return 1 if count <= 20 else max(2, math.isqrt(count // _ELONGATION))


def _circle(count: int) -> Floats:
    radius = math.isqrt(count) * 3 // 5 + 1
    lattice = np.mgrid[radius : -radius - 1 : -1, -radius : radius + 1].reshape(2, -1).T
    nearest = np.argsort((lattice**2).sum(axis=1), kind="stable")[:count]
    return lattice[np.sort(nearest)].astype(np.float64)


SHAPES: dict[str, Callable[[int], Floats]] = {
    "line": lambda count: _rectangle(count, -(-count // _thickness(count))),
    "block": lambda count: _rectangle(count, math.isqrt(count - 1) + 1),
    "column": lambda count: _rectangle(count, _thickness(count)),
    "wedge": lambda count: _ranks(np.arange(1, math.isqrt(2 * count) + 2), count),
    "circle": _circle,
}
