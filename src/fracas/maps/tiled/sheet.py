"""The rectangle of tiles that a map becomes, and how layers and objects are painted on it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fracas import limits
from fracas.checks import Flags, Floats, Ints
from fracas.maps.files import Allowance, blame
from fracas.maps.layout import Layout, to_pixels
from fracas.maps.tiled.contents import Contents, MapObject, TileLayer
from fracas.maps.tiled.outlines import inside_ellipse, inside_polygon, outline
from fracas.maps.tiled.tile_data import BYTES_PER_TILE, tile_ids

_CORNER_WORK = 200  # A corner of an outline takes about as long as this many tiles inside it.


class Sheet:
    def __init__(self, contents: Contents) -> None:
        self._unpacked = Allowance(limits.MAP_UNPACKED_BYTES, "bytes of unpacked tile layers")
        self._work = Allowance(limits.MAP_OUTLINE_WORK, "steps to trace objects")
        self._left, self._top, width, height = _extent(contents)
        if not 1 <= min(width, height) <= max(width, height) <= limits.MAP_SIDE:
            size = f"{width:,} by {height:,} tiles"
            raise ValueError(f"the map is {size}; a side must be from 1 to {limits.MAP_SIDE:,}")
        self.shape = height, width

        header, corner = contents.map, (self._left, self._top)
        isometric = header.orientation == "isometric"
        self._map_layout = Layout(
            tile_size=[header.tilewidth, header.tileheight],
            # Tiled draws an isometric map with its leftmost corner at x = 0.
            origin=[header.height * header.tilewidth / 2 if isometric else 0, 0],
            isometric=isometric,
            places={},
        )
        self.layout: Layout = {
            **self._map_layout,
            "origin": to_pixels(self._map_layout, corner).tolist(),
            "places": self._places(contents.objects),
        }

    def paint_layer(self, grid: Flags, layer: TileLayer, gids: Ints | None = None) -> None:
        """Set the tiles at which the layer has one of these sorted global ids, or else any."""
        with blame(f"layer {layer.fields.name!r}"):
            self._unpacked.spend(BYTES_PER_TILE * sum(c.width * c.height for c in layer.chunks))
            for chunk in layer.chunks:
                left, top = chunk.x - self._left, chunk.y - self._top
                window = grid[top : top + chunk.height, left : left + chunk.width]
                ids = tile_ids(layer.fields, chunk)[: window.shape[0], : window.shape[1]]
                window |= ids != 0 if gids is None else _among(ids, gids)

    def paint_object(self, grid: Flags, item: MapObject) -> None:
        """Set the tiles whose centres the object contains. Lines and points contain none."""
        if item.fields.polyline:
            return
        corners, size = self._outline(item), self.shape[::-1]
        left, top = np.floor(corners.min(axis=0)).clip(0, size).astype(int)
        right, bottom = np.ceil(corners.max(axis=0)).clip(0, size).astype(int)
        window = grid[top:bottom, left:right]
        self._work.spend(window.size + len(corners) * len(window))
        inside = inside_ellipse if item.fields.ellipse and len(corners) == 4 else inside_polygon
        window |= inside(corners - (left, top), window.shape)

    def _places(self, objects: Iterable[MapObject]) -> dict[str, list[float]]:
        places: dict[str, list[float]] = {}
        for item in objects:
            if item.fields.name and item.fields.name not in places:
                corners = self._outline(item)
                places[item.fields.name] = (
                    (corners.min(axis=0) + corners.max(axis=0)) / 2
                ).tolist()
        return places

    def _outline(self, item: MapObject) -> Floats:
        corners = outline(item, self._map_layout)
        self._work.spend(_CORNER_WORK * len(corners))
        return corners - (self._left, self._top)


def _extent(contents: Contents) -> tuple[int, int, int, int]:
    """Left, top, width and height in the map's tiles. An infinite map ends where its chunks do."""
    if not any(layer.fields.chunks for layer in contents.layers):
        return 0, 0, contents.map.width, contents.map.height
    chunks = [chunk for layer in contents.layers for chunk in layer.chunks]
    left, top = min(chunk.x for chunk in chunks), min(chunk.y for chunk in chunks)
    right = max(chunk.x + chunk.width for chunk in chunks)
    bottom = max(chunk.y + chunk.height for chunk in chunks)
    return left, top, right - left, bottom - top


def _among(ids: NDArray[np.uint32], sorted_gids: Ints) -> Flags:
    """Like `np.isin`, which would go through all the gids anew for each small chunk."""
    return sorted_gids.take(sorted_gids.searchsorted(ids), mode="clip") == ids
