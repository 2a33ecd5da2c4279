"""A still picture of a battle."""

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
import pygame
from numpy.typing import ArrayLike, DTypeLike, NDArray

from fracas import Battle, Events, checks
from fracas.view.camera import Area, Camera, box_of, checked_size
from fracas.view.canvas import Canvas
from fracas.view.drafts import PathName, draft_of
from fracas.view.renderer import Renderer


class Picture:
    """A notebook shows it, and `numpy.asarray` turns it into (height, width, 3) bytes of RGB."""

    def __init__(self, canvas: Canvas) -> None:
        self._rgb, self.size = canvas.rgb(), canvas.camera.size

    def save(self, path: PathName) -> None:
        """Write a .png file. If that fails, any old file is left as it was."""
        with draft_of(path, ".png") as draft:
            draft.write_bytes(self._repr_png_())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._rgb, dtype, copy=copy)

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        pygame.image.save(pygame.image.frombuffer(self._rgb.data, self.size, "RGB"), file, "png")
        return file.getvalue()

    def __repr__(self) -> str:
        return f"<Picture {self.size[0]} by {self.size[1]}>"


def picture(
    battle: Battle,
    size: ArrayLike = (960, 540),
    *,
    area: Area = "armies",
    events: Events | None = None,
    overlays: Iterable[str] = (),
    score: bool = True,
) -> Picture:
    """Draw a battle as it is now, `size` = (width, height) pixels large. No display is needed.

    `area` is "armies", "map" or (left, top, right, bottom) in tiles. Use one of the last two for
    the frames of a video, since "armies" moves with them. `events`, from the steps that led here,
    add corpses and blows. `overlays` are any of "targets", "grid", "paths" and "spiral". `score`
    writes the head count, the time and the result along the top.
    """
    if not isinstance(battle, Battle):
        raise ValueError(f"battle must be a fracas.Battle, not a {type(battle).__name__}")
    camera = Camera.framing(box_of(area, battle), checked_size(size))
    renderer = Renderer(camera, overlays, checks.flag("score", score))
    if events is not None:
        if not isinstance(events, Events) or not _belong(events, battle):
            raise ValueError("events must be what a step of this battle returned")
        renderer.note(battle, events)
    return Picture(renderer.draw(battle).canvas)


def _belong(events: Events, battle: Battle) -> bool:
    deaths = events.deaths
    return bool(((deaths["team"] < len(battle.teams)) & (deaths["kind"] < len(battle.kinds))).all())
