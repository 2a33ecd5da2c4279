"""How a map's tiles lie among its pixels, and the places that its author named."""

import reprlib
from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks
from fracas.checks import Floats


class Layout(TypedDict):
    """Plain data, which survives a trip through JSON."""

    tile_size: list[float]  # Width and height, in pixels.
    origin: list[float]  # The pixel at which the point (0, 0) lies.
    isometric: bool
    places: dict[str, list[float]]  # In tiles.


_DEFAULT = Layout(tile_size=[1, 1], origin=[0, 0], isometric=False, places={})


def checked_layout(layout: Mapping[str, Any]) -> Layout:
    """A clean copy, with defaults for the keys that are left out."""
    if not isinstance(layout, Mapping) or layout.keys() - _DEFAULT.keys():
        keys = ", ".join(_DEFAULT)
        raise ValueError(f"layout must be a dict of {keys}, not {reprlib.repr(layout)}")
    given: dict[str, Any] = {**_DEFAULT, **layout}
    tile_size, places = checks.point("layout's tile_size", given["tile_size"]), given["places"]
    if min(tile_size) <= 0:
        raise ValueError(f"layout's tile_size must be above 0, not {tile_size}")
    if not isinstance(places, Mapping) or not all(isinstance(name, str) for name in places):
        raise ValueError(f"layout's places must map names to points, not {reprlib.repr(places)}")
    return Layout(
        tile_size=list(tile_size),
        origin=list(checks.point("layout's origin", given["origin"])),
        isometric=checks.flag("layout's isometric", given["isometric"]),
        places={name: list(checks.point(f"layout's {name!r}", at)) for name, at in places.items()},
    )


def to_pixels(layout: Layout, points: ArrayLike) -> Floats:
    """Points in tiles, in an array of any shape that ends in 2, as pixels."""
    tiles = np.asarray(points, np.float64)
    if layout["isometric"]:  # x runs down to the right, and y down to the left.
        x, y = tiles[..., 0], tiles[..., 1]
        tiles = np.stack((x - y, x + y), axis=-1) / 2
    return tiles * layout["tile_size"] + layout["origin"]


def to_tiles(layout: Layout, pixels: ArrayLike) -> Floats:
    """The inverse of `to_pixels`."""
    tiles = (np.asarray(pixels, np.float64) - layout["origin"]) / layout["tile_size"]
    if layout["isometric"]:
        across, down = tiles[..., 0], tiles[..., 1]
        tiles = np.stack((down + across, down - across), axis=-1)
    return tiles
