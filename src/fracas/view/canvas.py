"""Draw many things at a time, in tiles, through a camera. One value may stand for a column."""

from typing import Any

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from fracas.view import raster
from fracas.view.art import STROKES
from fracas.view.camera import Camera, Points


class Canvas:
    """`pixels`, for the kernels, and `surface`, for pygame, are the same memory."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.pixels = np.empty(camera.size[::-1], np.uint32)
        self.surface = pygame.image.frombuffer(self.pixels.data, camera.size, "BGRA")
        self.surface.set_alpha(None)

    def rgb(self) -> NDArray[np.uint8]:
        """A copy, as (height, width, 3)."""
        packed = bytearray(pygame.image.tobytes(self.surface, "RGB"))
        return np.frombuffer(packed, np.uint8).reshape(*self.pixels.shape, 3)

    def squares(self, at: Points, side: Any, colour: ArrayLike, opacity: float = 1.0) -> None:
        sides, colours = _column(side, at, np.float64), _column(colour, at, np.int64)
        centres = _column(at, at, np.complex128)
        raster.squares(self.pixels, self.camera.lens, centres, sides, colours, opacity)

    def lines(
        self, starts: Points, ends: Points, width: Any, colour: ArrayLike, opacity: float = 1.0
    ) -> None:
        """`width` is in pixels."""
        radii, colours = _column(width / 2, starts, np.float64), _column(colour, starts, np.int64)
        to_pixels = self.camera.to_pixels
        raster.lines(self.pixels, to_pixels(starts), to_pixels(ends), radii, colours, opacity)

    def path(self, points: Points, width: float, colour: ArrayLike, opacity: float = 1.0) -> None:
        self.lines(points[:-1], points[1:], width, colour, opacity)

    def rings(self, at: Points, radius: ArrayLike, width: float, colour: int) -> None:
        corners = at[:, None] + np.reshape(radius, (-1, 1)) * np.exp(np.linspace(0, 2j * np.pi, 21))
        self.lines(corners[:, :-1].ravel(), corners[:, 1:].ravel(), width, colour)

    def figures(self, at: Points, radius: Any, **columns: ArrayLike) -> None:
        """`columns` are the other fields of a `raster.SPRITE`."""
        sprites = np.zeros(len(at), raster.SPRITE)
        sprites["position"], sprites["size"] = self.camera.to_pixels(at), radius * self.camera.scale
        for name, values in {"facing": 1, **columns}.items():
            sprites[name] = values
        raster.figures(self.pixels, sprites, STROKES)


def _column(values: ArrayLike, like: Points, dtype: Any) -> NDArray[Any]:
    """Of one type whatever came in, so that each kernel compiles once."""
    given = np.asarray(values, dtype, order="C")
    column = given.view() if given.shape == like.shape else np.full(like.shape, given)
    column.setflags(write=False)  # As a battle's columns are, which then need no copy.
    return column
