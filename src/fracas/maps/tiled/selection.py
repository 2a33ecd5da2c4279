"""Find the layers, tiles and objects that a user's names stand for, or say what there is."""

import math
from collections.abc import Iterable
from fnmatch import fnmatchcase

import numpy as np

from fracas.checks import Flags
from fracas.maps.marks import Marks
from fracas.maps.tiled.contents import Contents, MapObject, TileLayer
from fracas.maps.tiled.sheet import Sheet

_MOST_LISTED = 60


def marked_tiles(contents: Contents, sheet: Sheet, marks: Marks) -> Flags:
    """The union of all that the marks name, as a [y, x] grid."""

    def unmatched(argument: str, name: str) -> ValueError:
        fault = f"{marks.ground}_{argument} {name!r} matches nothing"
        return ValueError(f"{fault}. {offers(contents, marks.ground)}")

    grid = np.zeros(sheet.shape, bool)
    for pattern in marks.layers:
        if not (layers := _layers_named(contents, pattern)):
            raise unmatched("layers", pattern)
        for layer in layers:
            sheet.paint_layer(grid, layer)
    for name in marks.properties:
        gids, objects = np.unique(_gids_with(contents, name)), _objects_with(contents, name)
        if not (gids.size or objects):
            raise unmatched("property", name)
        for layer in contents.layers if gids.size else ():
            sheet.paint_layer(grid, layer, gids)
        for item in objects:
            sheet.paint_object(grid, item)
    for name in marks.objects:
        if not (objects := _objects_named(contents, name)):
            raise unmatched("objects", name)
        for item in objects:
            sheet.paint_object(grid, item)
    return grid


def offers(contents: Contents, ground: str) -> str:
    """Every name that each argument could take for this map."""
    tiles = (tile for _, tileset in contents.tilesets for tile in tileset.tiles)
    choices = {
        "layers": (layer.fields.name for layer in contents.layers),
        "property": (name for tile in tiles for name in sorted(tile.true_properties)),
        "objects": (name for item in contents.objects for name in (item.kind, item.layer.name)),
    }
    listed = (f"{ground}_{argument}: {_listing(names)}" for argument, names in choices.items())
    return f"This map offers {'; '.join(listed)}"


def _listing(names: Iterable[str]) -> str:
    distinct = [repr(name) for name in dict.fromkeys(names) if name]
    if len(distinct) > _MOST_LISTED:
        distinct[_MOST_LISTED:] = [f"and {len(distinct) - _MOST_LISTED:,} more"]
    return ", ".join(distinct) or "none"


def _layers_named(contents: Contents, pattern: str) -> list[TileLayer]:
    """An exact name comes first, since a real one such as "Walls [old]" reads as a glob too."""
    layers = contents.layers
    return (
        [layer for layer in layers if layer.fields.name == pattern]
        or [layer for layer in layers if fnmatchcase(layer.fields.name, pattern)]
        or [layer for layer in layers if pattern in layer.path]
        or [layer for layer in layers if "/" in pattern and fnmatchcase(layer.full_name, pattern)]
    )


def _gids_with(contents: Contents, name: str) -> list[int]:
    # A tileset that has grown since the map was saved must not spill into the next one's ids.
    ends = [*(first_gid for first_gid, _ in contents.tilesets), math.inf][1:]
    return [
        first_gid + tile.id
        for (first_gid, tileset), end in zip(contents.tilesets, ends, strict=True)
        for tile in tileset.tiles
        if name in tile.true_properties and first_gid + tile.id < end
    ]


def _objects_with(contents: Contents, name: str) -> list[MapObject]:
    """Tile objects that show a tile of which the property is true."""
    return [o for o in contents.objects if o.picture and name in o.picture.tile.true_properties]


def _objects_named(contents: Contents, name: str) -> list[MapObject]:
    """Objects of a class. Failing that, those on a layer of that name or class."""
    of_class = [item for item in contents.objects if item.kind == name]
    return of_class or [o for o in contents.objects if name in (o.layer.name, o.layer.kind)]
