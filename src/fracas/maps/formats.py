"""Choose the reader for a map file by its suffix."""

import os

from fracas import checks
from fracas.checks import Flags
from fracas.maps.files import Files, blame
from fracas.maps.layout import Layout
from fracas.maps.marks import Marks
from fracas.maps.moving_ai import read_moving_ai
from fracas.maps.rows import read_rows

_TILED = (".tmx", ".tmj", ".json")
_PLAIN = {".map": read_moving_ai, ".txt": read_rows}


def read_map(
    path: str | os.PathLike[str], walls: Marks, water: Marks
) -> tuple[Flags, Flags, Layout | None]:
    """The walkable tiles, the transparent ones, and the layout if the format has one."""
    file = checks.path("path", path)
    suffix = file.suffix.lower()
    with blame(file):
        if suffix in _TILED:
            from fracas.maps.tiled import read_tiled  # Its parsers are slow to import.

            return read_tiled(file, walls, water)
        if suffix not in _PLAIN:
            raise ValueError(f"a map's name must end in one of {' '.join([*_TILED, *_PLAIN])}")
        if walls or water:
            ground = (walls or water).ground
            raise ValueError(f"{ground}_layers, _property and _objects are for Tiled maps only")
        return *_PLAIN[suffix](Files().read(file)), None
