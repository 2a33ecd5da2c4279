"""Maps from the Tiled editor, read as its format reference describes them.

The reader is our own because pytmx and pytiled-parser each refuse some real maps: the latter
insists on fields that Tiled's own examples leave out. Walls need little of the format.
"""

from pathlib import Path

from fracas.checks import Flags
from fracas.maps.layout import Layout
from fracas.maps.marks import Marks
from fracas.maps.tiled.contents import Contents
from fracas.maps.tiled.selection import marked_tiles, offers
from fracas.maps.tiled.sheet import Sheet


def read_tiled(path: Path, walls: Marks, water: Marks) -> tuple[Flags, Flags, Layout]:
    """The walkable tiles, the transparent ones, and the layout."""
    contents = Contents(path)
    sheet = Sheet(contents)
    if not (walls or water):
        raise ValueError(f"name what is wall or water. {offers(contents, walls.ground)}")
    transparent = ~marked_tiles(contents, sheet, walls)
    return transparent & ~marked_tiles(contents, sheet, water), transparent, sheet.layout
