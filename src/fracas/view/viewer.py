"""What a window shows, and all that its user can do to it."""

import time

import numpy as np
import pygame

from fracas.checks import Ints
from fracas.view import colours, panels
from fracas.view.camera import Camera, as_complex, box_of
from fracas.view.overlays import draw_selection
from fracas.view.playback import Playback, Source
from fracas.view.renderer import Renderer
from fracas.view.traces import Traces

_SPEEDS = 1 / 16, 32
_CAPS = (1, 2, 3, "none")
_CLICK_SLACK = 6  # Pixels beside a body that still pick it.
_TICKING_SECONDS = (
    0.012  # Of a frame. A battle that needs more slows down, and the window does not.
)


class Viewer:
    def __init__(self, source: Source, size: tuple[int, int]) -> None:
        self._playback = Playback(source)
        self._source = source if self._playback.is_replay else self._playback.battle.copy()
        self.battle = self._playback.battle
        self.renderer = Renderer(Camera.framing(box_of("armies", self.battle), size))
        self.paused, self.speed = False, 1.0
        self.selected: Ints = np.empty(0, np.int64)
        self._lag = 0.0  # Ticks by which the picture is behind the battle.

    def advance(self, seconds: float) -> None:
        if self.paused:
            return
        self._lag -= seconds * self.speed * self.battle.tick_rate
        deadline = time.perf_counter() + _TICKING_SECONDS
        while self._lag < 0 and time.perf_counter() < deadline:
            self._tick()
            self._lag += 1
        ended = self._playback.is_replay and self._playback.over
        self._lag = 0.0 if ended else max(self._lag, 0.0)

    def single_step(self) -> None:
        self.paused, self._lag = True, 0.0
        self._tick()

    def _tick(self) -> None:
        self.renderer.note(self.battle, self._playback.step())

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def change_speed(self, factor: float) -> None:
        self.speed = float(np.clip(self.speed * factor, *_SPEEDS))

    def restart(self) -> None:
        """The rules stay as they have been switched, so that their effects can be compared."""
        rules, self._playback = self.battle.rules, Playback(self._source)
        self.battle, self.renderer.traces, self._lag = self._playback.battle, Traces(), 0.0
        if self.battle.rules != rules:
            self._set_rules(cap=rules.cap or "none", retaliate=rules.retaliate)

    def frame(self, area: str) -> None:
        self.renderer.camera = Camera.framing(box_of(area, self.battle), self.renderer.camera.size)

    def toggle_overlay(self, name: str) -> None:
        self.renderer.overlays ^= {name}

    def next_cap(self) -> None:
        cap = self.battle.rules.cap or "none"
        self._set_rules(cap=_CAPS[(_CAPS.index(cap) + 1) % len(_CAPS)] if cap in _CAPS else "none")

    def toggle_hitting_back(self) -> None:
        self._set_rules(retaliate=not self.battle.rules.retaliate)

    def _set_rules(self, **rules: object) -> None:
        if not self._playback.is_replay:
            self.battle.set_rules(**rules)

    def select_at(self, point: complex) -> None:
        self.selected = self.battle.units.id[self._row_at(point)]

    def select_between(self, corner: complex, opposite: complex) -> None:
        """Of those in the box, the team that has the most."""
        units, half = self.battle.units, (opposite - corner) / 2
        offset = as_complex(units.position) - (corner + half)
        inside = (abs(offset.real) <= abs(half.real)) & (abs(offset.imag) <= abs(half.imag))
        team = np.bincount(units.team[inside], minlength=1).argmax()
        self.selected = units.id[inside & (units.team == team)]

    def order_to(self, point: complex, fighting: bool) -> None:
        """Attack the enemy who stands there, or else go there."""
        battle, units, rows = self.battle, self.battle.units, self._commanded_rows()
        if not len(rows):
            return
        clicked = self._row_at(point)
        if len(clicked) and units.side[clicked[0]] != units.side[rows[0]]:
            battle.attack(units.id[rows], units.id[clicked[0]])
            return
        far_corner = battle.terrain.width - 0.5, battle.terrain.height - 0.5
        goal = np.clip((point.real, point.imag), 0.5, far_corner)
        (battle.advance if fighting else battle.move)(units.id[rows], goal)

    def hold(self) -> None:
        if len(self._commanded_rows()):
            self.battle.hold(self.selected)

    def seek(self) -> None:
        if len(self._commanded_rows()):
            self.battle.advance(self.selected)

    def _commanded_rows(self) -> Ints:
        rows = self.battle.units.rows(self.selected)
        return rows[:0] if self._playback.is_replay else rows[rows >= 0]

    def _row_at(self, point: complex) -> Ints:
        """One row, or none."""
        gaps = abs(as_complex(self.battle.units.position) - point) - self.battle.units.radius
        near = np.flatnonzero(gaps < _CLICK_SLACK / self.renderer.camera.scale)
        return near[np.argsort(gaps[near])[:1]]

    def draw(self) -> pygame.Surface:
        frame = self.renderer.draw(self.battle, self._lag)
        surface = frame.canvas.surface
        if len(self.selected):
            draw_selection(frame, self.selected)
            rows = [((key, colours.FAINT_TEXT), (text, colours.TEXT)) for key, text in self.card()]
            panels.draw_panel(surface, rows, "bottomright")
        panels.draw_panel(surface, [tuple((s, colours.TEXT) for s in self.status())], "bottomleft")
        return surface

    def status(self) -> list[str]:
        rules = self.battle.rules
        return [
            *(["replay"] if self._playback.is_replay else []),
            "paused" if self.paused else f"speed {self.speed:g}",
            f"cap {rules.cap or 'none'}",
            f"hitting back {'on' if rules.retaliate else 'off'}",
            "H for help",
        ]

    def card(self) -> list[tuple[str, str]]:
        """What there is to say about the selection."""
        if len(self.selected) != 1:
            return [("selected", f"{(self.battle.units.rows(self.selected) >= 0).sum():,}")]
        unit = self.battle.explain(self.selected[0])
        if not unit["alive"]:
            return [(f"#{unit['id']}", "has fallen")]
        attackers = [f"#{attacker}" for attacker in unit["attackers"]]
        attackers[4:] = [f"and {len(attackers) - 4:,} more"] if attackers[4:] else []
        return [
            (f"#{unit['id']}", f"{panels.short(unit['team'])} {panels.short(unit['kind'])}"),
            ("health", f"{unit['hp']:.4g}"),
            ("state", unit["state"]),
            ("order", unit["order"]),
            ("target", f"#{unit['target']} ({unit['why']})" if unit["why"] else "nobody"),
            ("on him", " ".join(attackers) or "nobody"),
        ]
