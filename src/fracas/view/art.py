"""The figures, seen from above and facing right. A body's radius is 1, and y is to its right."""

from enum import IntEnum, auto
from typing import Any

import numpy as np

from fracas import UnitType
from fracas.view.colours import LEATHER, SHADOW, SKIN, SPARK, STEEL, WHITE, WOOD
from fracas.view.raster import MAIN, STROKE, TRIM

Stroke = tuple[Any, ...]

# Radii in pixels from which a part is worth drawing.
_ALWAYS, _NEAR, _CLOSE = 0.0, 3.2, 7.0
_MOUNTED_TAGS = {"cavalry", "horse", "mounted"}


class Figure(IntEnum):
    SWORDSMAN = 0
    SPEARMAN = auto()
    ARCHER = auto()
    RIDER = auto()
    BRUTE = auto()
    CATAPULT = auto()
    TOWER = auto()
    UNARMED = auto()
    CORPSE = auto()
    ITEM = auto()
    PILE = auto()
    ARROW = auto()
    STONE = auto()
    SPARK = auto()


def figure_of(kind: UnitType) -> Figure:
    """What a unit looks like follows from what it can do."""
    if not kind.speed:
        return Figure.TOWER
    if not kind.damage:
        return Figure.UNARMED
    if kind.projectile_speed:
        return Figure.CATAPULT if kind.splash else Figure.ARCHER
    if _MOUNTED_TAGS.intersection(kind.tags):
        return Figure.RIDER
    if kind.splash or kind.radius >= 0.8:
        return Figure.BRUTE
    return Figure.SPEARMAN if kind.reach >= 0.8 else Figure.SWORDSMAN


def _line(
    start: complex,
    end: complex,
    radius: float,
    colour: int,
    shown: float = _NEAR,
    *,
    lunge: tuple[complex, complex] = (0, 0),
    opacity: float = 1.0,
    solid: bool = False,
) -> Stroke:
    return start, end, *lunge, radius, colour, opacity, shown, solid


def _solid(
    start: complex,
    end: complex,
    radius: float,
    colour: int,
    shown: float = _NEAR,
    lunge: complex = 0,
) -> Stroke:
    return _line(start, end, radius, colour, shown, lunge=(lunge, lunge), solid=True)


def _ball(
    at: complex, radius: float, colour: int, shown: float = _NEAR, lunge: complex = 0
) -> Stroke:
    return _solid(at, at, radius, colour, shown, lunge)


def _soldier(*arms: Stroke, head: int = TRIM) -> list[Stroke]:
    return [
        *arms,
        _line(-0.08 - 0.3j, -0.08 + 0.3j, 0.76, MAIN, _ALWAYS, lunge=(0, 0.3), solid=True),
        _ball(0.14, 0.4, head, lunge=0.18),
    ]


_FIGURES = {
    Figure.SWORDSMAN: _soldier(
        _line(0.5 + 0.75j, 1.75 + 0.6j, 0.1, STEEL, lunge=(0.6 - 0.25j, 0.65 - 0.8j)),
        _line(0.88 + 0.48j, 0.94 + 0.92j, 0.07, WOOD, _CLOSE, lunge=(0.53 - 0.35j, 0.7 - 0.42j)),
        _ball(0.66 + 0.73j, 0.21, SKIN, _CLOSE, lunge=0.6 - 0.3j),
        _solid(0.88 - 0.12j, 0.58 - 0.85j, 0.23, MAIN),
    ),
    Figure.SPEARMAN: _soldier(
        _line(-0.9 + 0.8j, 2.3 + 0.45j, 0.075, WOOD, lunge=(1.1, 1.1 - 0.3j)),
        _line(2.3 + 0.45j, 2.75 + 0.4j, 0.12, STEEL, lunge=(1.1 - 0.3j, 1.1 - 0.34j)),
        _ball(0.72 + 0.62j, 0.21, SKIN, _CLOSE, lunge=0.6 - 0.1j),
    ),
    Figure.ARCHER: _soldier(
        _line(0.75 - 1.05j, 0.75 + 1.05j, 0.03, STEEL, _CLOSE),
        _line(0.75 - 1.05j, 1.25 - 0.45j, 0.1, WOOD),
        _line(1.25 - 0.45j, 1.25 + 0.45j, 0.11, WOOD),
        _line(1.25 + 0.45j, 0.75 + 1.05j, 0.1, WOOD),
        _line(0.5, 1.6, 0.045, STEEL, _CLOSE, lunge=(0, -0.9)),
        _solid(-1 + 0.45j, -0.75 - 0.2j, 0.22, LEATHER, _CLOSE),
    ),
    Figure.RIDER: [
        _line(-1.1, -1.5, 0.11, SHADOW),
        _solid(-0.65, 0.5, 0.52, LEATHER, _ALWAYS),
        _solid(0.85, 1.3, 0.26, LEATHER),
        _line(-0.5 + 0.62j, 2 + 0.35j, 0.065, STEEL, lunge=(0.8, 0.8 - 0.25j)),
        _solid(-0.2 - 0.16j, -0.2 + 0.16j, 0.62, MAIN, _ALWAYS),
        _ball(-0.08, 0.29, TRIM),
    ],
    Figure.BRUTE: _soldier(
        _line(0.3 + 0.8j, 1.2 + 0.95j, 0.09, WOOD, lunge=(0.5 - 0.3j, 0.4 - 0.95j)),
        _ball(1.2 + 0.95j, 0.3, STEEL, lunge=0.4 - 0.95j),
        _ball(0.6 - 0.7j, 0.25, SKIN),
    ),
    Figure.CATAPULT: [
        _solid(-0.6 - 0.8j, 0.6 - 0.8j, 0.22, LEATHER),
        _solid(-0.6 + 0.8j, 0.6 + 0.8j, 0.22, LEATHER),
        _solid(-0.25, 0.25, 0.72, MAIN, _ALWAYS),
        _line(0.45, -0.8, 0.12, WOOD, lunge=(0, 1.8)),
        _ball(-0.8, 0.3, TRIM, lunge=1.8),
    ],
    Figure.TOWER: [
        _ball(0, 1.05, 0x9AA2AB, _ALWAYS),
        _ball(0, 0.78, MAIN, _ALWAYS),
        _solid(0, 0.95, 0.14, WOOD, lunge=-0.2),
        _ball(0, 0.32, TRIM),
    ],
    Figure.UNARMED: _soldier(head=SKIN),
    Figure.CORPSE: [
        _line(-0.9 - 0.3j, -0.2, 0.17, MAIN, _CLOSE),
        _line(-0.9 + 0.4j, -0.2, 0.17, MAIN, _CLOSE),
        _line(0.4 - 0.75j, 0.1 + 0.75j, 0.14, MAIN, _CLOSE),
        _line(-0.2, 0.2, 0.42, MAIN, _ALWAYS),
        _line(0.8, 0.8, 0.28, TRIM),
    ],
    Figure.ITEM: [
        _ball(0, 1, MAIN, _ALWAYS),
        _line(-0.4 - 0.1j, -0.1 - 0.4j, 0.13, WHITE, opacity=0.8),
    ],
    Figure.PILE: [_ball(at, 0.9, MAIN, _ALWAYS) for at in (-0.45 + 0.35j, 0.45 + 0.35j, -0.35j)],
    Figure.ARROW: [
        _line(-3, -1, 0.08, MAIN, _ALWAYS, opacity=0.35),
        _line(-1.2, 0.6, 0.06, SPARK, _ALWAYS),
        _line(-1.3, -0.95, 0.13, MAIN),
        _line(0.55, 0.75, 0.1, WHITE),
    ],
    Figure.STONE: [_line(-3, 0, 0.4, MAIN, _ALWAYS, opacity=0.3), _ball(0, 0.7, STEEL, _ALWAYS)],
    Figure.SPARK: [
        _line(0, 0, 0.42, SPARK, _ALWAYS, opacity=0.55),
        *(
            _line(0.15 * ray, 0.6 * ray, 0.07, SPARK, lunge=(0.7 * ray, 0.5 * ray))
            for ray in np.exp(2j * np.pi * np.arange(5) / 5)
        ),
    ],
}

STROKES = np.zeros((len(Figure), max(map(len, _FIGURES.values()))), STROKE)
for _figure, _strokes in _FIGURES.items():
    STROKES[_figure, : len(_strokes)] = _strokes
