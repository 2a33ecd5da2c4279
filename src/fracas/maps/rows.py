"""Maps drawn as text, one character a tile."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from fracas import limits
from fracas.checks import Flags

_UNKNOWN, FLOOR, WATER, WALL = range(4)
_LEGEND = {"#": WALL, "~": WATER, ".": FLOOR}
_FILLED_LINE = re.compile(r"\S[^\r\n]*")
_MOST_LINES = 2 * limits.MAP_SIDE  # Room for a header, and to tell a near miss its size.


def read_rows(rows: str | Iterable[str]) -> tuple[Flags, Flags]:
    """The walkable and the transparent tiles of rows of `#` wall, `~` water and `.` floor."""
    if isinstance(rows, str):
        return decode(filled_lines(rows), _LEGEND)
    lines = list(rows) if isinstance(rows, Iterable) else None
    if lines is None or not all(isinstance(line, str) for line in lines):
        raise ValueError(f"rows must be text or a list of strings, not {reprlib.repr(rows)}")
    return decode(list(filter(None, map(str.strip, lines))), _LEGEND)


def filled_lines(text: str) -> list[str]:
    """Drop blank lines and the space round the others, so that a map may be indented."""
    lines = [line[0].rstrip() for line in islice(_FILLED_LINE.finditer(text), _MOST_LINES)]
    if len(lines) == _MOST_LINES:
        raise ValueError(f"there are too many rows; the limit is {limits.MAP_SIDE:,}")
    return lines


def decode(rows: Sequence[str], legend: Mapping[str, int]) -> tuple[Flags, Flags]:
    """The walkable and the transparent tiles of rows whose characters the legend explains."""
    if not rows:
        raise ValueError("rows must hold at least one tile")
    width, height = len(rows[0]), len(rows)
    if max(width, height) > limits.MAP_SIDE:
        raise ValueError(f"rows are {width:,} by {height:,}; the limit is {limits.MAP_SIDE:,}")
    for y, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"rows differ in length: y=0 has {width} tiles, y={y} has {len(row)}")

    meanings = np.full(128, _UNKNOWN, np.uint8)
    meanings[[ord(symbol) for symbol in legend]] = list(legend.values())
    symbols = np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8)
    tiles = meanings[symbols].reshape(height, width)
    if (tiles == _UNKNOWN).any():
        y, x = divmod(int(np.argmax(tiles == _UNKNOWN)), width)
        raise ValueError(f"rows hold {rows[y][x]!r} at ({x}, {y}); use one of {' '.join(legend)}")
    return tiles == FLOOR, tiles != WALL
