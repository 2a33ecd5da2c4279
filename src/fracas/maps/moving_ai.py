"""The `.map` files of the Moving AI Lab's pathfinding benchmarks: a short header, then rows."""

import reprlib

from fracas import limits
from fracas.checks import Flags
from fracas.maps.rows import FLOOR, WALL, WATER, decode, filled_lines

_LEGEND = dict.fromkeys(".GS", FLOOR) | dict.fromkeys("@OT", WALL) | {"W": WATER}
_HEADER = ("type", "height", "width")


def read_moving_ai(text: str) -> tuple[Flags, Flags]:
    """The walkable and the transparent tiles of a map."""
    lines = filled_lines(text.upper())
    header: dict[str, str] = {}
    for number, line in enumerate(lines[: len(_HEADER) + 1]):
        word, *value = line.lower().split(maxsplit=1)
        if word == "map" and not value:
            return _body(lines[number + 1 :], _side(header, "width"), _side(header, "height"))
        if word not in _HEADER:
            break
        header[word] = "".join(value)
    raise ValueError("a Moving AI map starts with the lines: type octile, height H, width W, map")


def _side(header: dict[str, str], name: str) -> int:
    if name not in header:
        raise ValueError(f"the header gives no {name}")
    text = header[name]
    if not (text.isdecimal() and 1 <= float(text) <= limits.MAP_SIDE):
        raise ValueError(f"{name} must be from 1 to {limits.MAP_SIDE:,}, not {reprlib.repr(text)}")
    return int(text)


def _body(rows: list[str], width: int, height: int) -> tuple[Flags, Flags]:
    if len(rows) != height:
        raise ValueError(f"the header gives height {height}, but {len(rows)} rows follow")
    if len(rows[0]) != width:
        raise ValueError(f"the header gives width {width}, but y=0 has {len(rows[0])} tiles")
    return decode(rows, _LEGEND)
