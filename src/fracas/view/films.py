"""Film a battle, or take a picture of one moment of it."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks, limits
from fracas.view import encoders
from fracas.view.camera import Area, Camera, box_of, checked_size
from fracas.view.drafts import PathName, draft_of
from fracas.view.encoders import FORMATS, Rgb
from fracas.view.overlays import checked_overlays
from fracas.view.pictures import Picture
from fracas.view.playback import Playback, Source
from fracas.view.renderer import Renderer

Progress = Callable[[float, str], object]

_GIF_FPS = 50  # Browsers slow down any that is faster.
_LAST_FRAME_SECONDS = 1  # Long enough to read the result.


def render(
    source: Source,
    path: PathName,
    size: ArrayLike | None = None,
    *,
    start: float = 0,
    end: float = 3600,
    speed: float | None = None,
    fps: int | None = None,
    area: Area = "armies",
    overlays: Iterable[str] = (),
    on_progress: Progress = lambda share, note: None,
) -> None:
    """Write a .gif or .mp4 of a battle or replay, or a .png of the moment `start`.

    `start` and `end` are seconds from where the source stands, and the source is not changed.
    `speed` is seconds of battle to a second of film; by default the whole fits a short film.
    `area` and `overlays` are as for `picture`. A failure leaves any old file as it was.
    """
    with draft_of(path, *FORMATS, ".png") as draft:
        usual = FORMATS.get(draft.suffix, FORMATS[".mp4"])
        size = checked_size(usual.size if size is None else size)
        fps = checks.whole("fps", usual.fps if fps is None else fps, 1, limits.FILM_FPS)
        speed = None if speed is None else checks.number("speed", speed, 0.01, limits.TICKS)
        start = checks.number("start", start, 0, limits.TICKS)
        end = start if draft.suffix == ".png" else min(checks.number("end", end, start), 1e9)
        if draft.suffix == ".gif" and fps > _GIF_FPS:
            raise ValueError(f"fps must be at most {_GIF_FPS} for a .gif, not {fps}")
        if draft.suffix == ".mp4" and (size[0] % 2 or size[1] % 2):
            raise ValueError(f"size must be even for an .mp4, not {size[0]} by {size[1]}")
        shoot = _Shoot(source, size, area, checked_overlays(overlays), on_progress)
        seconds, camera, samples = shoot.rehearse(start, end)
        if draft.suffix == ".png":
            samples[-1].save(draft)
            return
        start = min(start, seconds)
        speed = speed or max((seconds - start) / usual.seconds, 1)
        frames = shoot.frames(camera, start, seconds, speed, fps)
        if draft.suffix == ".gif":
            encoders.write_gif(draft, frames, [np.asarray(sample) for sample in samples], fps)
        else:
            encoders.write_mp4(draft, frames, size, fps)


@dataclass
class _Shoot:
    """A battle repeats exactly, so it is fought twice instead of being kept in memory."""

    source: Source
    size: tuple[int, int]
    area: Area
    overlays: set[str]
    on_progress: Progress

    def rehearse(self, start: float, end: float) -> tuple[float, Camera, list[Picture]]:
        """When it ends, a camera that takes it all in, and a few frames, the last among them."""
        playback = Playback(self.source)
        battle, samples, box = playback.battle, list[Picture](), None
        renderer = Renderer(Camera.framing(box_of(self.area, battle), self.size), self.overlays)
        first_tick, rate = battle.tick, battle.tick_rate
        while True:
            ticks = battle.tick - first_tick
            done = playback.over or ticks >= round(end * rate)
            if ticks % rate == 0:
                self.on_progress(0, f"{ticks // rate:,} s of battle fought")
            filmed = ticks - round(start * rate)
            if done or (filmed >= 0 and filmed % rate == 0):
                if box is None or len(battle.units):
                    now = box_of(self.area, battle)
                    left, top, right, bottom = zip(now, box or now, strict=True)
                    box = min(left), min(top), max(right), max(bottom)
                renderer.camera = Camera.framing(box, self.size)
                if done or filmed >= rate * (3 ** len(samples) - 1):
                    samples.append(Picture(renderer.draw(battle).canvas))
            if done:
                return ticks / rate, renderer.camera, samples
            renderer.note(battle, playback.step())

    def frames(
        self, camera: Camera, start: float, end: float, speed: float, fps: int
    ) -> Iterator[Rgb]:
        playback, renderer = Playback(self.source), Renderer(camera, self.overlays)
        battle, first_tick = playback.battle, playback.battle.tick
        count = math.ceil((end - start) / speed * fps) + _LAST_FRAME_SECONDS * fps
        for number in range(count):
            due = first_tick + round(min(start + number * speed / fps, end) * battle.tick_rate, 6)
            due = min(due, first_tick + round(end * battle.tick_rate))
            while battle.tick < due:
                renderer.note(battle, playback.step())
            yield renderer.draw(battle, battle.tick - due).canvas.rgb()
            self.on_progress((number + 1) / count, f"frame {number + 1:,} of {count:,}")
