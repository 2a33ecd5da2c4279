"""Which part of the map is on the screen. A point, in tiles or in pixels, is the complex x + yj."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fracas import Battle, checks, limits

Points = NDArray[np.complex128]
Box = tuple[float, float, float, float]  # Left, top, right and bottom, in tiles.
Lens = tuple[float, complex]  # Pixels to a tile, and the pixel of the map's top left corner.
Area = str | ArrayLike

_SCALES = 0.01, 240.0  # The fewest and most pixels to a tile.
_MARGIN = 2.5  # Tiles round the armies.
_CAPTION_ROOM = 1.15  # Keeps the armies from under the text along the top and bottom.


def as_complex(pairs: ArrayLike) -> Points:
    """From (x, y) pairs, with no copy if they are already contiguous floats."""
    return np.ascontiguousarray(pairs, np.float64).reshape(-1, 2).view(np.complex128)[:, 0]


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]
    centre: complex
    scale: float  # Pixels to a tile.

    @classmethod
    def framing(cls, box: Box, size: tuple[int, int]) -> Self:
        left, top, right, bottom = box
        scale = float(np.clip(min(size[0] / (right - left), size[1] / (bottom - top)), *_SCALES))
        return cls(size, complex(left + right, top + bottom) / 2, scale)

    @property
    def lens(self) -> Lens:
        return float(self.scale), complex(*self.size) / 2 - self.centre * self.scale

    def to_pixels(self, tiles: Any) -> Any:
        scale, origin = self.lens
        return tiles * scale + origin

    def to_tiles(self, pixels: Any) -> Any:
        return (pixels - complex(*self.size) / 2) / self.scale + self.centre

    def sees(self, tiles: Points, margin: Any = 0.0) -> NDArray[np.bool_]:
        offset, half = tiles - self.centre, complex(*self.size) / (2 * self.scale)
        return (abs(offset.real) < half.real + margin) & (abs(offset.imag) < half.imag + margin)

    def panned(self, pixels: complex) -> Self:
        return replace(self, centre=self.centre + pixels / self.scale)

    def zoomed(self, factor: float, pixel: complex) -> Self:
        """Closer by a factor, with the same ground under that pixel."""
        closer = replace(self, scale=float(np.clip(self.scale * factor, *_SCALES)))
        return closer.panned(closer.to_pixels(self.to_tiles(pixel)) - pixel)


def checked_size(size: ArrayLike) -> tuple[int, int]:
    width, height = (
        checks.whole("size", side, 16, limits.PICTURE_SIDE) for side in checks.point("size", size)
    )
    return width, height


def box_of(area: Area, battle: Battle) -> Box:
    """The box that "armies" or "map" stands for just now, or a box of the caller's, checked."""
    if isinstance(area, str):
        if area not in ("armies", "map"):
            raise ValueError(f'area must be "armies", "map" or four numbers, not {area!r}')
        if area == "map" or not len(battle.units):
            return 0, 0, battle.terrain.width, battle.terrain.height
        x, y = battle.units.position.T
        margin = _MARGIN + battle.units.radius.max()
        rise = (np.ptp(y) / 2 + margin) * _CAPTION_ROOM
        middle = (y.min() + y.max()) / 2
        return x.min() - margin, middle - rise, x.max() + margin, middle + rise
    box = checks.finite("area", area)
    if box.shape != (4,) or (box[:2] >= box[2:]).any() or abs(box).max() > limits.DISTANCE:
        raise ValueError(
            "area must be (left, top, right, bottom) with left < right and top < bottom, "
            f"all within {limits.DISTANCE:,.0f} tiles of 0"
        )
    left, top, right, bottom = box.tolist()
    return left, top, right, bottom
