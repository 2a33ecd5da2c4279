"""Where an object lies on the ground, and which tiles have their centres inside it."""

import math

import numpy as np

from fracas.checks import Flags, Floats
from fracas.maps.layout import Layout, to_pixels, to_tiles
from fracas.maps.tiled.contents import MapObject, Picture
from fracas.maps.tiled.schema import Object

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_DIAMOND = np.array([(0, 0), (-0.5, -0.5), (0, -1), (0.5, -0.5)])  # Standing on its lowest corner.
_DIGITS = 9  # Rounding keeps an edge that runs through tile centres on them after a quarter turn.


def outline(item: MapObject, layout: Layout) -> Floats:
    """The corners of an object, or of the box round an ellipse, as (n, 2) in the layout's tiles.

    The layout's point (0, 0) must be that of the map.
    """
    fields = item.fields
    width, height = layout["tile_size"]
    # An isometric map measures objects along its slanted axes, in tile heights on both.
    unit = (height, height) if layout["isometric"] else (width, height)
    anchor = np.array((fields.x, fields.y))
    pivot = to_pixels(layout, anchor / unit)
    if item.picture:
        corners = _picture_corners(fields, item.picture, layout)
    else:
        corners = to_pixels(layout, (anchor + _shape_corners(fields)) / unit) - pivot
    cos, sin = math.cos(math.radians(fields.rotation)), math.sin(math.radians(fields.rotation))
    turned = corners @ np.array([(cos, sin), (-sin, cos)])
    return to_tiles(layout, pivot + item.offset + turned).round(_DIGITS)


def _shape_corners(fields: Object) -> Floats:
    if points := fields.polygon or fields.polyline:
        return np.array([(point.x, point.y) for point in points])
    return _SQUARE * ((0.0, 0.0) if fields.point else (fields.width, fields.height))


def _picture_corners(fields: Object, picture: Picture, layout: Layout) -> Floats:
    """The ground under a tile object, in pixels from its anchor."""
    (tileset, tile), (tile_width, tile_height) = picture, layout["tile_size"]
    natural_width = tile.imagewidth or tileset.tilewidth or tile_width
    natural_height = tile.imageheight or tileset.tileheight or tile_height
    size = np.array((fields.width or natural_width, fields.height or natural_height))
    alignment = tileset.objectalignment
    if alignment == "unspecified":
        alignment = "bottom" if layout["isometric"] else "bottomleft"
    across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
    top_left = -size * (across, down)
    if shift := tileset.tileoffset:
        top_left = top_left + size * (shift.x / natural_width, shift.y / natural_height)
    if not layout["isometric"]:
        return top_left + _SQUARE * size
    # The picture stands upright, so it takes up only the diamond at its foot.
    return top_left + size * (0.5, 1) + _DIAMOND * size[0] * (1, tile_height / tile_width)


def inside_polygon(corners: Floats, shape: tuple[int, ...]) -> Flags:
    """Which tiles of a [y, x] grid have their centre inside. Left and top edges count as inside."""
    height, width = shape
    # Each edge flips all that lies to its right, in the rows that it crosses.
    flips = np.zeros((height, width + 1), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        first, end = (min(max(math.ceil(y - 0.5), 0), height) for y in sorted((y0, y1)))
        if first < end:
            rows = np.arange(first, end)
            crossings = x0 + (rows + 0.5 - y0) * (x1 - x0) / (y1 - y0)
            flips[rows, np.ceil(crossings - 0.5).clip(0, width).astype(int)] ^= True
    return np.logical_xor.accumulate(flips[:, :width], axis=1)


def inside_ellipse(box: Floats, shape: tuple[int, ...]) -> Flags:
    """The same for the ellipse that fills a box, which may be turned and slanted."""
    (x, y), (ux, uy), (vx, vy) = box.mean(axis=0), (box[1] - box[0]) / 2, (box[3] - box[0]) / 2
    dx, dy = np.arange(shape[1]) + 0.5 - x, np.arange(shape[0])[:, None] + 0.5 - y
    area = ux * vy - uy * vx
    if not area:
        return np.zeros(shape, bool)
    return (dx * vy - dy * vx) ** 2 + (dy * ux - dx * uy) ** 2 <= area**2
