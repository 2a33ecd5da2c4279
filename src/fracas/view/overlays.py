"""Drawings that show why units do what they do."""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from fracas import Spiral
from fracas.checks import Ints
from fracas.view import colours
from fracas.view.camera import as_complex
from fracas.view.layers import Frame
from fracas.view.traces import places

# More of these would only hide one another, and cost the frame rate.
_MOST_ARROWS, _MOST_PATHS, _MOST_RINGS = 3000, 48, 400


def draw_targets(frame: Frame) -> None:
    units = frame.battle.units
    rows = np.flatnonzero(frame.canvas.camera.sees(frame.positions) & (units.target >= 0))
    rows = _some(frame, rows, _MOST_ARROWS)
    _draw_arrows(frame, rows, frame.team_colours[units.team[rows]])


def draw_grid(frame: Frame) -> None:
    corners = as_complex(frame.battle.cells()).reshape(-1, 2)
    diagonals = abs(corners[:, 1] - corners[:, 0])
    first, last = corners[frame.canvas.camera.sees(corners[:, 0], diagonals)].T
    top_right, bottom_left = last.real + 1j * first.imag, first.real + 1j * last.imag
    opacity = min(0.03 * frame.scale, 0.4)
    for start, end in pairwise((first, top_right, last, bottom_left, first)):
        frame.canvas.lines(start, end, 1.0, colours.FAINT_TEXT, opacity)


def draw_paths(frame: Frame) -> None:
    rows = np.flatnonzero(frame.canvas.camera.sees(frame.positions))
    for row in _some(frame, rows, _MOST_PATHS):
        _draw_path(frame, row, frame.team_colours[frame.battle.units.team[row]], 0.6)


def draw_spiral(frame: Frame) -> None:
    """The batches of tiles that one drop was offered, in two colours, and those that it took."""
    traces, rules = frame.traces, frame.battle.rules
    if not len(traces.drop):
        return
    taken, origin = places(traces.drop) + (0.5 + 0.5j), traces.dropped_at
    square = Spiral((origin.real, origin.imag)).take((2 * rules.loot_radius + 1) ** 2)
    tiles = as_complex(square + 0.5)
    batches = np.flatnonzero(np.isin(tiles, taken)).max(initial=0) // rules.loot_batch + 1
    tiles = tiles[: batches * rules.loot_batch]
    colour = np.where(
        np.arange(len(tiles)) // rules.loot_batch % 2, colours.FAINT_TEXT, colours.WHITE
    )
    width = max(0.04 * frame.scale, 1.0)
    frame.canvas.path(tiles, width, colour[1:], 0.6)
    frame.canvas.lines(tiles, tiles, 2.5 * width, colour)
    frame.canvas.rings(taken[:_MOST_RINGS], 0.42, width, colours.ACCENT)


def draw_selection(frame: Frame, ids: Ints) -> None:
    """Mark those who are selected. One alone also shows his path, target and attackers."""
    units, canvas = frame.battle.units, frame.canvas
    rows = units.rows(ids)
    rows = rows[rows >= 0]
    seen = rows[canvas.camera.sees(frame.positions[rows])]
    if len(seen) > _MOST_RINGS:
        canvas.squares(frame.positions[seen], min(0.4, 5 / frame.scale), colours.WHITE)
    else:
        canvas.rings(
            frame.positions[seen], units.radius[seen] + 2.5 / frame.scale, 1.5, colours.WHITE
        )
    if len(rows) == 1:
        _draw_path(frame, rows[0], colours.WHITE, 0.5)
        _draw_arrows(frame, np.flatnonzero(units.target == units.id[rows[0]]), colours.ACCENT)
        _draw_arrows(frame, rows[units.target[rows] >= 0], colours.WHITE)


OVERLAYS: dict[str, Callable[[Frame], None]] = {
    "grid": draw_grid,
    "paths": draw_paths,
    "targets": draw_targets,
    "spiral": draw_spiral,
}


def checked_overlays(names: str | Iterable[str]) -> set[str]:
    chosen = set(names) if isinstance(names, Iterable) and not isinstance(names, str) else {names}
    if unknown := chosen - OVERLAYS.keys():
        raise ValueError(f"overlays must be among {', '.join(OVERLAYS)}, not {unknown.pop()!r}")
    return chosen


def _some(frame: Frame, rows: Ints, most: int) -> Ints:
    """A sample that is spread through the armies, and stays the same from frame to frame."""
    if len(rows) <= most:
        return rows
    shuffled = frame.battle.units.id[rows] * 0.6180339887 % 1
    return rows[np.argpartition(shuffled, most)[:most]]


def _draw_path(frame: Frame, row: int, colour: int, opacity: float) -> None:
    waypoints = as_complex(frame.battle.explain(frame.battle.units.id[row])["path"])
    frame.canvas.path(np.append(frame.positions[row], waypoints), 1.5, colour, opacity)
    frame.canvas.lines(waypoints, waypoints, 4.0, colour, opacity)


def _draw_arrows(frame: Frame, rows: Ints, colour: colours.Colours | int) -> None:
    """From each of these units to the edge of his target."""
    units = frame.battle.units
    targets = units.rows(units.target[rows])
    start, end = frame.positions[rows], frame.positions[targets]
    ahead = np.exp(1j * np.angle(end - start))
    start, tip = start + 0.6 * ahead * units.radius[rows], end - 0.8 * ahead * units.radius[targets]
    width = float(np.clip(0.06 * frame.scale, 1, 2.5))
    frame.canvas.lines(start, tip, width, colour, 0.75)
    for barb in (-1 + 0.5j, -1 - 0.5j):
        frame.canvas.lines(tip, tip + ahead * barb * min(0.25, 10 / frame.scale), width, colour)
