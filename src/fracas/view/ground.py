"""Floor, water, and walls that stand up from them."""

import numpy as np
from numpy.typing import NDArray

from fracas import Terrain
from fracas.checks import Ints
from fracas.jit import kernel
from fracas.view import colours
from fracas.view.camera import Camera
from fracas.view.raster import Pixels, mix

_VOID, _WALL, _WATER, _FLOOR = range(4)  # Higher numbers are floor too, with ever more moss.
_MOSS_SHADES = 4
_TILE_COLOURS = np.array(
    [colours.VOID, colours.WALL, colours.WATER]
    + [mix(colours.FLOOR, colours.MOSS, shade / _MOSS_SHADES) for shade in range(_MOSS_SHADES + 1)]
)
# How far a pixel looks for a tile of another sort, in tiles: not at all, back for a lit edge,
# back for a wall that shades it, and on for the foot of its own wall.
_LOOKS = np.array([[0], [-0.1], [-0.38], [0.3]])


class Ground:
    """The picture of a terrain, which is painted again only when it or the camera changes."""

    def __init__(self) -> None:
        self._terrain: Terrain | None = None
        self._camera: Camera | None = None

    def seen(self, terrain: Terrain, camera: Camera) -> Pixels:
        if terrain is not self._terrain:
            self._terrain, self._tiles, self._camera = terrain, _tiles(terrain), None
        if camera != self._camera:
            self._camera, self._pixels = camera, np.empty(camera.size[::-1], np.uint32)
            corner, (width, height) = camera.to_tiles(0.5 + 0.5j), camera.size
            columns = _tile_numbers(corner.real + np.arange(width) / camera.scale, terrain.width)
            rows = _tile_numbers(corner.imag + np.arange(height) / camera.scale, terrain.height)
            _paint(self._pixels, self._tiles, columns, rows)
        return self._pixels


def _tiles(terrain: Terrain) -> NDArray[np.uint8]:
    """The sort of each tile, within a border of void."""
    moss = np.random.default_rng(0).integers(
        _MOSS_SHADES + 1, size=terrain.walkable.shape, dtype=np.uint8
    )
    blocked = np.where(terrain.transparent, np.uint8(_WATER), np.uint8(_WALL))
    return np.pad(np.where(terrain.walkable, _FLOOR + moss, blocked), 1)


def _tile_numbers(places: NDArray[np.float64], side: int) -> Ints:
    return np.clip(places + _LOOKS + 1, 0, side + 1).astype(np.int64)


@kernel
def _paint(pixels: Pixels, tiles: NDArray[np.uint8], columns: Ints, rows: Ints) -> None:
    height, width = pixels.shape
    above = -1, -1, -1, -1
    for y in range(height):
        here, edge, shade, foot = rows[0, y], rows[1, y], rows[2, y], rows[3, y]
        if (here, edge, shade, foot) == above:  # Most lines repeat the one above.
            for x in range(width):
                pixels[y, x] = pixels[y - 1, x]
            continue
        above = here, edge, shade, foot
        for x in range(width):
            tile, darkness = tiles[here, columns[0, x]], 0.0
            colour = _TILE_COLOURS[tile]
            if tile == _WALL:
                if tiles[foot, columns[0, x]] > _WALL:
                    colour = colours.WALL_FACE
                elif tiles[edge, columns[1, x]] > _WALL:
                    colour = colours.WALL_EDGE
            elif tile != _VOID:
                if tiles[shade, columns[2, x]] == _WALL:
                    darkness = 0.35
                if (
                    tile == _WATER
                    and max(tiles[edge, columns[1, x]], tiles[foot, columns[3, x]]) >= _FLOOR
                ):
                    colour = colours.SHORE
            pixels[y, x] = mix(colour, colours.SHADOW, darkness)
