"""The ground that a battle is fought on."""

import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks, limits
from fracas.checks import Flags, Floats, Points
from fracas.maps.formats import read_map
from fracas.maps.layout import Layout, checked_layout, to_pixels, to_tiles
from fracas.maps.marks import Marks, Names
from fracas.maps.rows import read_rows


class Terrain:
    """A map of tiles, which never changes. Any number of battles may share one.

    `walkable` and `transparent` are [y, x] grids in which nonzero means true. Sight, blows and
    shots cross the transparent tiles, which by default are the walkable ones. `layout` is what
    another terrain's `.layout` gave, or a dict with some of its keys.
    """

    __slots__ = ("_layout", "_places", "_transparent", "_walkable")

    def __init__(
        self,
        walkable: ArrayLike,
        transparent: ArrayLike | None = None,
        layout: Mapping[str, Any] | None = None,
    ) -> None:
        self._walkable = self._transparent = _frozen_grid("walkable", walkable)
        if transparent is not None:
            self._transparent = _frozen_grid("transparent", transparent, self._walkable.shape)
        self._layout = checked_layout({} if layout is None else layout)
        self._places = {name: (x, y) for name, (x, y) in self._layout["places"].items()}

    @classmethod
    def open(cls, width: int, height: int) -> Self:
        """A field with no walls."""
        width = checks.whole("width", width, 1, limits.MAP_SIDE)
        height = checks.whole("height", height, 1, limits.MAP_SIDE)
        return cls(np.ones((height, width), bool))

    @classmethod
    def from_rows(cls, rows: str | Iterable[str]) -> Self:
        """A map drawn as text: a list of rows, or one string with a row on each line.

        `#` is wall and `.` floor. `~` is water, which can be seen across but not walked on.
        """
        return cls(*read_rows(rows))

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        wall_layers: Names = None,
        wall_property: Names = None,
        wall_objects: Names = None,
        water_layers: Names = None,
        water_property: Names = None,
        water_objects: Names = None,
    ) -> Self:
        """Read a Tiled map (.tmx, .tmj, .json), a Moving AI map (.map) or text rows (.txt).

        A Tiled map needs to be told what is wall or water: tile layers by name or glob, a property
        that is true of some tiles, or a class of objects. Each takes one name or a list, and all
        add up. Wall wins over water. With none named, the error lists what the map offers.
        """
        walls = Marks.checked("wall", wall_layers, wall_property, wall_objects)
        water = Marks.checked("water", water_layers, water_property, water_objects)
        return cls(*read_map(path, walls, water))

    @property
    def walkable(self) -> Flags:
        """Read-only [y, x] grid of the tiles that can be stood on."""
        return self._walkable

    @property
    def transparent(self) -> Flags:
        """Read-only [y, x] grid of the tiles that sight, blows and shots cross."""
        return self._transparent

    @property
    def width(self) -> int:
        return self._walkable.shape[1]

    @property
    def height(self) -> int:
        return self._walkable.shape[0]

    @property
    def layout(self) -> Layout:
        """Tile size, origin, projection and places, as a new dict that JSON can hold."""
        return deepcopy(self._layout)

    @property
    def tile_size(self) -> tuple[float, float]:
        """A tile's width and height in the map's pixels; (1, 1) for a map that has none."""
        width, height = self._layout["tile_size"]
        return width, height

    @property
    def origin(self) -> tuple[float, float]:
        """The pixel of the map at which the point (0, 0) lies."""
        x, y = self._layout["origin"]
        return x, y

    @property
    def places(self) -> Mapping[str, tuple[float, float]]:
        """The centre, in tiles, of each object that the map's author gave a name."""
        return MappingProxyType(self._places)

    def to_pixels(self, points: Points) -> Floats:
        """One point (x, y) or an (n, 2) set, from tiles to the map's pixels. y runs down."""
        return to_pixels(self._layout, _point_or_points("points", points))

    def to_tiles(self, pixels: Points) -> Floats:
        """One point (x, y) or an (n, 2) set, from the map's pixels to tiles. Nothing is rounded."""
        return to_tiles(self._layout, _point_or_points("pixels", pixels))

    def distances(self, start: Points) -> Floats:
        """The shortest walk from the tile at `start` (x, y) to every tile, as a [y, x] grid.

        A diagonal step is √2 long and cuts no corner. Tiles that are cut off get `inf`, as all do
        when the start itself cannot be walked on.
        """
        from fracas.paths.distances import distances_from  # Numba is slow to import.

        return distances_from(self._walkable, *checks.tile("start", start, self._walkable.shape))

    def __reduce__(self) -> tuple[Any, ...]:
        # By way of the constructor, since arrays come out of a pickle writable.
        return type(self), (self._walkable, self._transparent, self._layout)

    def __repr__(self) -> str:
        return f"<Terrain {self.width} by {self.height}, {self._walkable.mean():.0%} walkable>"


def _frozen_grid(name: str, value: Any, shape: tuple[int, ...] | None = None) -> Flags:
    if isinstance(value, list | tuple) and value:
        # The rows may all be one list, and so stand for far more memory than they take.
        _check_sides(name, (len(value), *checks.array(name, value[0], "biuf").shape))
    value = checks.array(name, value, "biuf")
    _check_sides(name, value.shape)
    tiles = checks.grid(name, value, shape).astype(bool, copy=False)
    return np.frombuffer(tiles.tobytes(), bool).reshape(tiles.shape)  # Bytes never turn writable.


def _check_sides(name: str, sides: tuple[int, ...]) -> None:
    if max(sides, default=0) > limits.MAP_SIDE:
        raise ValueError(f"{name} has shape {sides}; the limit is {limits.MAP_SIDE:,} tiles a side")


def _point_or_points(name: str, value: ArrayLike) -> Floats:
    points = checks.points(name, value)
    return points[0] if np.shape(value) == (2,) else points
