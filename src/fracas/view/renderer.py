"""The one renderer, behind pictures, films and the window."""

from collections.abc import Iterable

import numpy as np

from fracas import Battle, Events
from fracas.view import layers, panels
from fracas.view.camera import Camera
from fracas.view.canvas import Canvas
from fracas.view.ground import Ground
from fracas.view.layers import Frame
from fracas.view.overlays import OVERLAYS, checked_overlays
from fracas.view.traces import Traces


class Renderer:
    """Draws one battle, frame after frame. Its camera and overlays may be changed in between."""

    def __init__(self, camera: Camera, overlays: Iterable[str] = (), score: bool = True) -> None:
        self.camera, self.overlays, self.traces = camera, checked_overlays(overlays), Traces()
        self._score, self._ground, self._canvas = score, Ground(), Canvas(camera)

    def note(self, battle: Battle, events: Events) -> None:
        self.traces.note(battle, events, self.camera.centre)

    def draw(self, battle: Battle, lag: float = 0.0) -> Frame:
        """The frame's canvas is good until the next call."""
        if self._canvas.camera.size != self.camera.size:
            self._canvas = Canvas(self.camera)
        self._canvas.camera = self.camera
        np.copyto(self._canvas.pixels, self._ground.seen(battle.terrain, self.camera))
        frame = Frame(self._canvas, battle, self.traces, lag)
        layers.draw_corpses(frame)
        layers.draw_loot(frame)
        layers.draw_units(frame)
        layers.draw_shots(frame)
        layers.draw_blows(frame)
        for name, draw_overlay in OVERLAYS.items():
            if name in self.overlays:
                draw_overlay(frame)
        if self._score:
            panels.draw_score(self._canvas.surface, battle)
        return frame
