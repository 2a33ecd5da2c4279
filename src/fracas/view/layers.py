"""What stands, lies and flies on the ground: figures from close up, and squares from far out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fracas import Battle, State
from fracas.checks import Floats, Ints
from fracas.view import colours
from fracas.view.art import Figure, figure_of
from fracas.view.camera import Points, as_complex
from fracas.view.canvas import Canvas
from fracas.view.raster import mix
from fracas.view.traces import SPARK_SECONDS, Traces, places

_LEAST_FIGURE = 2.2  # Pixels of radius. A smaller body is a square.
_LEAST_DETAIL = 5.5  # From here on it has a shadow and a health bar.
_SQUARE_SIDE = 2.55  # In radii: enough to close the gaps in a formation.
_FIGURE_REACH = 4.0  # Radii from its centre that a figure may cover.
_LOOT_RADIUS, _SHOT_RADIUS = 0.15, 0.4
_WIND_UP, _FOLLOW_THROUGH = 0.3, 0.25  # Seconds before and after a blow.
_GOLDEN_ANGLE = 2.39996j  # Its multiples look like random directions.


@dataclass
class Frame:
    """A battle as it is to be drawn: `lag` ticks before its present."""

    canvas: Canvas
    battle: Battle
    traces: Traces
    lag: float

    @property
    def scale(self) -> float:
        return self.canvas.camera.scale

    @cached_property
    def team_colours(self) -> colours.Colours:
        return colours.of_teams(tuple(self.battle.teams))

    @cached_property
    def positions(self) -> Points:
        """Of the units."""
        return self.lagging(self.battle.units)

    def lagging(self, columns: Any) -> Points:
        at = as_complex(columns.position)
        if not self.lag:
            return at
        return at - as_complex(columns.velocity) * (self.lag / self.battle.tick_rate)

    def by_kind(self, name: str) -> Floats:
        return np.array([getattr(kind, name) for kind in self.battle.kinds])

    def in_view(self, at: Points, radius: Any) -> Ints:
        return np.flatnonzero(self.canvas.camera.sees(at, _FIGURE_REACH * radius))


def draw_corpses(frame: Frame) -> None:
    deaths = frame.traces.deaths
    if not len(deaths):
        return
    at, radius = places(deaths), frame.by_kind("radius")[deaths["kind"]]
    faded = np.array([mix(colours.FLOOR, colour, 0.26) for colour in frame.team_colours], np.int64)
    colour = faded[deaths["team"]] & colours.WHITE
    far = radius * frame.scale < _LEAST_FIGURE
    frame.canvas.squares(at[far], radius[far], colour[far])
    rows = np.flatnonzero(~far & frame.canvas.camera.sees(at, 2 * radius))
    frame.canvas.figures(
        at[rows],
        radius[rows],
        figure=Figure.CORPSE,
        facing=np.exp(deaths["unit"][rows] * _GOLDEN_ANGLE),
        main=colour[rows],
        trim=colours.WALL,
    )


def draw_loot(frame: Frame) -> None:
    loot = frame.battle.loot
    if not len(loot):
        return
    # Each item has its own spot on a tile, so that one does not hide another.
    at = as_complex(loot.position) + 0.2 * np.exp(loot.item * _GOLDEN_ANGLE)
    colour = colours.ITEMS[loot.item % len(colours.ITEMS)]
    if _LOOT_RADIUS * frame.scale < _LEAST_FIGURE:
        opacity = min(0.1 + 0.04 * frame.scale, 0.6)
        frame.canvas.squares(at, _LOOT_RADIUS, colour, opacity)
        return
    rows = frame.in_view(at, _LOOT_RADIUS)
    figure = np.where(loot.count[rows] > 1, Figure.PILE, Figure.ITEM)
    frame.canvas.figures(at[rows], _LOOT_RADIUS, figure=figure, main=colour[rows])


def draw_units(frame: Frame) -> None:
    units, at = frame.battle.units, frame.positions
    colour = frame.team_colours.take(units.team)
    far = units.radius < _LEAST_FIGURE / frame.scale
    if far.all():  # Then the other columns of a huge army are never read.
        frame.canvas.squares(at, _SQUARE_SIDE * units.radius, colour)
        return
    frame.canvas.squares(at[far], _SQUARE_SIDE * units.radius[far], colour[far])
    rows = frame.in_view(at, units.radius)
    rows = rows[~far[rows]]
    rows = rows[np.argsort(units.id[rows])]  # Rows change places, and overlaps would flicker.
    close = rows[units.radius[rows] * frame.scale >= _LEAST_DETAIL]
    _draw_shadows(frame, close)
    _draw_figures(frame, rows)
    _draw_health(frame, close[units.hp[close] < units.max_hp[close]])


def _draw_shadows(frame: Frame, rows: Ints) -> None:
    radius = frame.battle.units.radius[rows]
    at = frame.positions[rows] + radius * (0.16 + 0.24j)
    frame.canvas.lines(at, at, 1.9 * frame.scale * radius, colours.SHADOW, 0.35)


def _draw_figures(frame: Frame, rows: Ints) -> None:
    units = frame.battle.units
    kind, fleeing = units.kind[rows], units.state[rows] == State.FLEEING
    figure = np.array([figure_of(kind) for kind in frame.battle.kinds])[kind]
    frame.canvas.figures(
        frame.positions[rows],
        units.radius[rows],
        figure=np.where(fleeing & (figure <= Figure.ARCHER), Figure.UNARMED, figure),
        facing=as_complex(units.facing)[rows],
        lunge=_lunges(frame, rows),
        main=frame.team_colours[units.team[rows]],
        trim=colours.HELMETS[kind % len(colours.HELMETS)],
    )


def _lunges(frame: Frame, rows: Ints) -> Floats:
    """A weapon is drawn back before a blow, is at full stretch as it lands, and then returns."""
    units = frame.battle.units
    cooldown = units.cooldown[rows]
    until = units.next_blow[rows]
    drawn_back = np.clip(1 - until / _WIND_UP, 0, 1)
    stretched = np.clip(1 - abs(cooldown - until) / _FOLLOW_THROUGH, 0, 1)
    return (stretched - 0.35 * drawn_back) * (units.state[rows] == State.FIGHTING)


def _draw_health(frame: Frame, rows: Ints) -> None:
    units = frame.battle.units
    radius, share = units.radius[rows], units.hp[rows] / units.max_hp[rows]
    left, length = frame.positions[rows] - radius * (0.7 + 1.15j), 1.4 * radius
    width = np.clip(0.16 * radius * frame.scale, 1.2, 4)
    frame.canvas.lines(left, left + length, width + 1.5, colours.SHADOW, 0.8)
    colour = np.where(share > 0.4, colours.HEALTHY, colours.HURT)
    frame.canvas.lines(left, left + length * share, width, colour)


def draw_shots(frame: Frame) -> None:
    shots = frame.battle.projectiles
    if not len(shots):
        return
    at = frame.lagging(shots)
    rows = frame.in_view(at, _SHOT_RADIUS)
    frame.canvas.figures(
        at[rows],
        max(_SHOT_RADIUS, 1.5 / frame.scale),
        figure=np.where(frame.by_kind("splash")[shots.kind[rows]], Figure.STONE, Figure.ARROW),
        facing=np.exp(1j * np.angle(as_complex(shots.velocity)[rows])),
        main=frame.team_colours[shots.team[rows]],
    )


def draw_blows(frame: Frame) -> None:
    hits, battle = frame.traces.hits, frame.battle
    at = places(hits)
    if _SHOT_RADIUS * frame.scale < _LEAST_FIGURE:
        frame.canvas.squares(at, 2 * _SHOT_RADIUS, colours.SPARK, 0.7)  # The front line glitters.
        return
    rows = frame.in_view(at, _SHOT_RADIUS)
    hits, at = hits[rows], at[rows]
    # A spark flies from the side that was struck.
    attackers = battle.units.rows(hits["attacker"])
    toward = np.zeros_like(at)
    toward[attackers >= 0] = frame.positions[attackers[attackers >= 0]] - at[attackers >= 0]
    facing = np.exp(1j * np.angle(toward))
    age = (battle.tick - hits["tick"]) / (SPARK_SECONDS * battle.tick_rate)
    frame.canvas.figures(at + 0.3 * facing, 0.3, figure=Figure.SPARK, facing=facing, lunge=age)
