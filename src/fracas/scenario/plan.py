"""The tables of a scenario file. Each key is described once, for errors, schema and manual.

A key that refers to another is checked by itself, against `Surroundings`, and not after the whole
has passed. That way one fault hides no other.
"""

import math
from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator
from pydantic.dataclasses import dataclass

from fracas import checks, formations, limits
from fracas.rules import Rules
from fracas.scenario.faults import unknown
from fracas.terrain import Terrain
from fracas.unit_type import (
    STRICT,
    Amount,
    Distance,
    Name,
    Names,
    Number,
    UnitType,
    Whole,
    described,
)

GROUNDS = ("file", "size", "rows")  # The keys of which a map takes one.
_ORDERS = ("advance", "move", "hold", "guard")


class Surroundings(NamedTuple):
    """What keys may refer to. None stands for a part that has a fault of its own."""

    terrain: Terrain | None
    unit_types: dict[str, UnitType | None]
    teams: list[str]


def _around(info: ValidationInfo) -> Surroundings:
    assert info.context is not None
    return info.context


def _word(what: str, choices: Iterable[str]) -> BeforeValidator:
    """One of some words, in any letter case."""

    def check(value: Any) -> Any:
        if str(value).lower() not in choices:
            raise ValueError(unknown(what, str(value), choices))
        return value.lower()

    return BeforeValidator(check, json_schema_input_type=Literal[tuple(choices)])


def _degrees(facing: Any) -> Any:
    if not isinstance(facing, str):
        return facing
    if (degrees := formations.bearing(facing)) is None:
        raise ValueError(unknown("direction", facing, formations.COMPASS))
    return degrees


def _look_up_place(place: Any, info: ValidationInfo) -> Any:
    terrain = _around(info).terrain
    if not isinstance(place, str):
        if isinstance(place, list | tuple) and len(place) == 2:
            return place
        raise ValueError("should be a point [x, y] or the name of a place on the map")
    if terrain is not None and place not in terrain.places:
        raise ValueError(unknown("place on the map", place, terrain.places))
    return (0, 0) if terrain is None else terrain.places[place]


def _check_on_map(point: tuple[float, float], info: ValidationInfo) -> tuple[float, float]:
    if (terrain := _around(info).terrain) is not None:
        checks.tile("the point", point, terrain.walkable.shape)
    return point


def _check_unit(name: str, info: ValidationInfo) -> str:
    if name not in _around(info).unit_types:
        raise ValueError(unknown("unit type", name, _around(info).unit_types))
    return name


def _check_team(name: str, info: ValidationInfo) -> str:
    if name not in _around(info).teams:
        raise ValueError(unknown("team", name, _around(info).teams))
    return name


def _as_lines(rows: Any) -> Any:
    return rows.splitlines() if isinstance(rows, str) else rows


Text = Annotated[str, Field(strict=True)]
Side = Annotated[Whole, Field(ge=1, le=limits.MAP_SIDE)]
Rows = Annotated[list[Text], BeforeValidator(_as_lines, json_schema_input_type=str | list[str])]
Place = Annotated[
    tuple[Number, Number],
    BeforeValidator(_look_up_place, json_schema_input_type=tuple[float, float] | str),
    AfterValidator(_check_on_map),
]
Facing = Annotated[
    Number,
    Field(ge=-1e9, le=1e9),
    BeforeValidator(_degrees, json_schema_input_type=float | Literal[tuple(formations.COMPASS)]),
]
Alliance = tuple[Annotated[Name, AfterValidator(_check_team)], ...]


def _required(description: str) -> Any:
    return Field(description=description)


def _dependent(description: str) -> Any:
    """A key whose absence may be a fault, given the keys before it."""
    return described(None, description, validate_default=True)


@dataclass(frozen=True, config=STRICT, kw_only=True)
class Map:
    """The ground. It takes one of `file`, `size` or `rows`."""

    file: Text | None = described(
        None, "A Tiled, Moving AI or text map, relative to the scenario's file."
    )
    size: tuple[Side, Side] | None = described(None, "Width and height of an open field.")
    rows: Rows | None = described(None, "The map as text: `#` wall, `~` water, `.` floor.")
    wall_layers: Names = described((), "Tile layers of a Tiled map that are wall, by name or glob.")
    wall_property: Names = described((), "A property that is true of its wall tiles.")
    wall_objects: Names = described((), "A class or type of its objects that are wall.")
    water_layers: Names = described((), "As `wall_layers`, for water.")
    water_property: Names = described((), "As `wall_property`, for water.")
    water_objects: Names = described((), "As `wall_objects`, for water.")


@dataclass(frozen=True, config=STRICT, kw_only=True)
class Army:
    """A body of soldiers of one type. A team may have any number of armies."""

    team: Name = _required("The team that it fights for.")
    unit: Annotated[Name, AfterValidator(_check_unit)] = _required("One of the `units`.")
    budget: Amount | None = described(
        None, "In place of `count`: as many soldiers as this buys at their `cost`."
    )
    count: Annotated[Whole, Field(ge=0, le=limits.UNITS)] = _dependent("Soldiers.")
    at: Place = _required("Centre of the formation: a point, or the name of an object in the map.")
    formation: Annotated[str, _word("formation", formations.SHAPES)] = described(
        "block", "Its shape."
    )
    facing: Facing = described(
        "east", "A compass word, or degrees clockwise from east.", validate_default=True
    )
    spacing: Annotated[Distance, Field(gt=0)] | None = described(
        None, f"From one soldier to the next. By default {formations.SPACING} times their radius."
    )
    width: Annotated[Whole, Field(ge=1, le=limits.UNITS)] | None = described(
        None, "Soldiers in each rank of a line, block or column."
    )
    hp: Annotated[Amount, Field(gt=0)] | None = described(
        None, "Health at the start, for an army that arrives wounded."
    )
    order: Annotated[str, _word("order", _ORDERS)] = described(
        "advance", "Its first order, as the method of `Battle` with that name gives it."
    )
    to: Place | None = _dependent(
        "Where `move` or `advance` leads, written like `at`. Without it `advance` seeks the enemy."
    )
    leash: Distance | None = _dependent("How far from his post a soldier on `guard` will chase.")

    @field_validator("budget")
    @classmethod
    def _check_budget(cls, budget: float | None, info: ValidationInfo) -> float | None:
        if budget is not None and (kind := _kind_so_far(info)):
            if kind.cost is None:
                raise ValueError(f"needs units.{info.data['unit']}.cost")
            if budget / kind.cost > limits.UNITS:
                raise ValueError(f"buys more than the limit of {limits.UNITS:,} units")
        return budget

    @field_validator("count", mode="before")
    @classmethod
    def _count_or_buy(cls, count: Any, info: ValidationInfo) -> Any:
        budget, kind = info.data.get("budget"), _kind_so_far(info)
        if "budget" in info.data and (count is None) == (budget is None):
            raise ValueError("an army needs either a count or a budget, and not both")
        if count is not None:
            return count
        if budget is None or kind is None or kind.cost is None:
            return 0  # The budget or the unit type has a fault, which is reported there.
        return math.floor(budget / kind.cost + 1e-9)  # 0.3 buys three at 0.1.

    @field_validator("width")
    @classmethod
    def _check_width(cls, width: int | None, info: ValidationInfo) -> int | None:
        formations.formation(info.data.get("formation", "block"), 0, width=width)
        return width

    @field_validator("hp")
    @classmethod
    def _check_hp(cls, hp: float | None, info: ValidationInfo) -> float | None:
        if hp is not None and (kind := _kind_so_far(info)) and hp > kind.hp:
            raise ValueError(f"should be at most the unit type's {kind.hp:g}, not {hp:g}")
        return hp

    @field_validator("to", "leash")
    @classmethod
    def _check_suits_order(cls, value: Any, info: ValidationInfo) -> Any:
        order = info.data.get("order")
        takers = ("move", "advance") if info.field_name == "to" else ("guard",)
        if value is None and order == takers[0]:
            raise ValueError(f"is required by the order {order!r}")
        if value is not None and order not in (None, *takers):
            raise ValueError(f"goes with the order {' or '.join(map(repr, takers))}, not {order!r}")
        return value


def _kind_so_far(info: ValidationInfo) -> UnitType | None:
    return _around(info).unit_types.get(info.data.get("unit", ""))


@dataclass(frozen=True, config=STRICT, kw_only=True)
class Plan:
    """A battle for fracas. Lengths are in tiles and times in seconds."""

    description: Text = described("", "One line on what the scenario shows.")
    seed: Whole = described(0, "Decides misses, loot and ties.", ge=0)
    alliances: tuple[Alliance, ...] = described((), "Lists of teams that fight on one side.")
    map: Map = _required("The ground.")
    rules: Rules = Field(default_factory=Rules, description="The settings of the battle.")
    units: dict[Name, UnitType] = _required("Unit types by name.")
    armies: tuple[Army, ...] = _required("Who stands where, spawned in this order.")

    @field_validator("armies")
    @classmethod
    def _check_total(cls, armies: tuple[Army, ...]) -> tuple[Army, ...]:
        if (total := sum(army.count for army in armies)) > limits.UNITS:
            raise ValueError(f"have {total:,} units in all; the limit is {limits.UNITS:,}")
        return armies


# The model of the table at each path. "*" stands for any name or index.
TABLES: dict[tuple[str, ...], Any] = {
    (): Plan,
    ("map",): Map,
    ("rules",): Rules,
    ("units", "*"): UnitType,
    ("armies", "*"): Army,
}
