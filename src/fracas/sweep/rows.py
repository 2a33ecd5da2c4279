"""The rows of runs.csv. Each is one line, so a row that a kill cut short is easily told."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from fracas import limits
from fracas.scenario import parse_value
from fracas.sweep.design import Design, Point
from fracas.sweep.fighting import Outcome
from fracas.sweep.values import spell

_REASONS = ("victory", "draw", "stalemate", "timeout")
_GUARD = "'"  # Before a cell, it keeps a spreadsheet from taking it for a formula.
_NEEDS_GUARD = ("=", "+", "-", "@", _GUARD)


def header(design: Design) -> list[str]:
    by_team = [
        f"{what}.{team}" for what in ("survivors", "hp_left", "won") for team in design.teams
    ]
    by_troop = [
        f"{what}.{team}.{unit}" for what in ("damage", "kills") for team, unit in design.troops
    ]
    names = [*design.vary, "seed", "winner", "reason", "seconds", *by_team, *by_troop]
    return list(map(_text_cell, names))


def written(point: Point, outcomes: Sequence[Outcome]) -> Iterator[list[Any]]:
    values = [_text_cell(text) if isinstance(parse_value(text), str) else text for text in point]
    for seed, winner, reason, seconds, survivors, hp_left, won, damage, kills in outcomes:
        verdict = seed, _text_cell(winner or ""), reason, seconds
        yield [*values, *verdict, *survivors, *hp_left, *won, *damage, *kills]


def read(design: Design, row: list[str]) -> tuple[Point, Outcome]:
    """The inverse of `written`. Raises ValueError."""
    keys, teams, troops = len(design.vary), len(design.teams), len(design.troops)
    if len(row) != (width := keys + 4 + 3 * teams + 2 * troops):
        raise ValueError(f"it has {len(row)} cells, not {width}")
    cells = iter(row)
    point = tuple(map(_value_in, islice(cells, keys)))
    seed, winner, reason, seconds = islice(cells, 4)
    if reason.lower() not in _REASONS:
        raise ValueError(f"{reason!r} is no reason for a battle to end")
    return point, Outcome(
        int(seed),
        winner.removeprefix(_GUARD) or None,
        reason.lower(),
        float(seconds),
        survivors=list(map(int, islice(cells, teams))),
        hp_left=list(map(float, islice(cells, teams))),
        won=list(map(int, islice(cells, teams))),
        damage=list(map(float, islice(cells, troops))),
        kills=list(map(int, cells)),
    )


def _text_cell(text: str) -> str:
    line = text if text.isprintable() else json.dumps(text)
    return _GUARD + line if line.lstrip().startswith(_NEEDS_GUARD) else line


@lru_cache(limits.SWEEP_POINTS)
def _value_in(cell: str) -> str:
    """Spelled anew, as a spreadsheet saves `true` as TRUE."""
    return spell(parse_value(cell.removeprefix(_GUARD)))
