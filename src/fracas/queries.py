"""Questions about a battle. None of them changes it."""

import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks, grid, limits, neighbours
from fracas.checks import Flags, Floats, Ints
from fracas.columns import states
from fracas.commands.selection import Ids, one_id, rows_of
from fracas.engine.common.bodies import refresh_grid
from fracas.engine.common.fetching import OUTSIDE, send_for
from fracas.jit import helper, kernel
from fracas.paths.search import is_kept, waypoint
from fracas.state.records import NONE, Claim, Order, State, Way
from fracas.state.roster import Roster
from fracas.state.world import World
from fracas.unit_type import UnitType
from fracas.vectors import length

Kinds = UnitType | str | Iterable[UnitType | str]

_ORDER_NAMES = {Order.SEEK: "advance", Order.STEER_PEACEFULLY: "steer"}
_SCANS_FOR_A_GRID = 4  # Building the grid takes about as long as reading every row this many times.
_ROWS_AHEAD = 32


def ids(world: World, roster: Roster, team: str | None, kind: Kinds | None) -> Ints:
    units = world.table("units")
    wanted = np.ones(len(units), bool)
    if team is not None:
        wanted &= units["team"] == roster.team_number("team", team)
    if kind is not None:
        wanted &= _among(roster, kind)[units["kind"]]
    return np.sort(units["id"][wanted]).astype(np.int64)


def within(
    world: World, roster: Roster, point: ArrayLike, radius: float, enemies_of: str | None
) -> Ints:
    centre, radius = complex(*checks.point("point", point)), checks.number("radius", radius, 0)
    side = NONE
    if enemies_of is not None:
        side = int(world.teams["side"][roster.team_number("enemies_of", enemies_of)])
    found = np.empty(world.used["units"], np.int64)
    return np.sort(found[: _within(world, centre, radius, side, found)])


def nearest(world: World, ids: Ids, k: int, allies: bool, max_distance: float) -> Ints:
    rows = rows_of(world, "ids", ids).ravel()
    k = checks.whole("k", k, 0, limits.POINTS // max(len(rows), 1))
    allies, limit = checks.flag("allies", allies), checks.number("max_distance", max_distance, 0)
    found = np.empty((len(rows), k), np.int64)
    if k:
        neighbours.nearest(world, rows, allies, min(limit, float(limits.DISTANCE)), found)
    return found


def in_sight(world: World, allies: int, enemies: int) -> Ints:
    count = int(world.used["units"])
    most = limits.POINTS // max(count, 1)
    allies = checks.whole("allies", allies, 0, most)
    width = allies + checks.whole("enemies", enemies, 0, most - allies)
    found = np.empty((count, width), np.int64)
    neighbours.in_sight(world, allies, found)
    return found


def explain(world: World, roster: Roster, unit_id: int) -> dict[str, Any]:
    unit_id, row = one_id(world, "id", unit_id)
    if row == NONE:
        return {"id": unit_id, "alive": False}
    units = world.table("units")
    unit, order = units[row], Order(units["order"][row])
    others = np.array([unit["target"], unit["quarry"]], np.int64)
    target, quarry = np.where(world.rows_of(others) == NONE, NONE, others).tolist()
    has_post = Order.ADVANCE <= order <= Order.STAND or order == Order.MOVE
    return {
        "id": unit_id,
        "alive": True,
        "team": list(roster.teams)[unit["team"]],
        "kind": list(roster.kinds)[unit["kind"]].name,
        "position": _pair(unit["position"]),
        "hp": float(unit["hp"]),
        "fear": float(unit["fear"]),
        "state": State(states(units[row : row + 1], np.array([target]))[0]).name.lower(),
        "order": _ORDER_NAMES.get(order, order.name.lower()),
        "post": _pair(unit["post"]) if has_post else None,
        "target": target,
        "why": Claim(unit["claim"]).name.lower().replace("_", " ") if target != NONE else None,
        "quarry": quarry,
        "attackers": sorted(units["id"][units["target"] == unit_id].tolist()),
        "path": _path(world, unit),
    }


def cells(world: World) -> Floats:
    boxes = np.empty((world.used["units"], 4))
    return boxes[: _list_cells(world, boxes)]


def _among(roster: Roster, kinds: Kinds) -> Flags:
    """For each of a battle's unit types, whether it is one of these."""
    given = [kinds] if isinstance(kinds, str) or not isinstance(kinds, Iterable) else list(kinds)
    names = [kind.name for kind in roster.kinds]
    for kind in given:
        if not (isinstance(kind, UnitType) or (isinstance(kind, str) and kind in names)):
            raise ValueError(f"kind must be a UnitType or one of {names}, not {reprlib.repr(kind)}")
    return np.array([kind in given or kind.name in given for kind in roster.kinds], bool)


def _pair(vector: Any) -> tuple[float, float]:
    return float(vector.real), float(vector.imag)


def _path(world: World, unit: Any) -> list[tuple[float, float]]:
    if unit["way"] == Way.STRAIGHT:
        return [_pair(unit["aim"])]
    points = np.empty(len(world.rooms), np.complex128)
    count = _list_waypoints(world, int(unit["waypoint"]), points)
    return [_pair(point) for point in points[:count]]


@kernel
def _list_waypoints(world: World, number: int, points: Any) -> int:
    count = 0
    while count < len(points) and is_kept(world, number):
        points[count], number = waypoint(world, number).point, waypoint(world, number).next
        count += 1
    return count


@kernel
def _list_cells(world: World, boxes: Floats) -> int:
    refresh_grid(world)
    count, height = 0, world.grid.strip_height
    for number in range(world.grid.top, world.grid.end):
        strip = world.strips[number]
        for cell in range(strip.cells):
            if world.cell_start[strip.first + cell] < world.cell_start[strip.first + cell + 1]:
                left, right = cell / strip.cells_per_tile, (cell + 1) / strip.cells_per_tile
                boxes[count, 0], boxes[count, 1] = strip.west + left, number * height
                boxes[count, 2], boxes[count, 3] = strip.west + right, (number + 1) * height
                count += 1
    return count


@kernel
def _within(world: World, centre: complex, radius: float, not_side: int, found: Ints) -> int:
    """A game changes the battle between most of its queries, so the grid must earn its building."""
    if not world.grid.fresh and world.grid.scans < _SCANS_FOR_A_GRID:
        world.grid.scans += 1
        return _scan_rows(world, centre, radius, not_side, found)
    refresh_grid(world)
    count = 0
    top, end = grid.strips_near(world, centre, radius)
    for strip in range(top, end):
        first, last = grid.run_near(world, strip, centre, radius)
        for place in range(first, last):
            body = grid.body_at(world, place)
            if _is_wanted(body, centre, radius, not_side):
                found[count], count = world.units[body.row].id, count + 1
    return count


@helper
def _scan_rows(world: World, centre: complex, radius: float, not_side: int, found: Ints) -> int:
    count = 0
    for row in range(world.used.units):
        send_for(world, row + _ROWS_AHEAD, OUTSIDE)
        if _is_wanted(world.units[row], centre, radius, not_side):
            found[count], count = world.units[row].id, count + 1
    return count


@helper
def _is_wanted(body: Any, centre: complex, radius: float, not_side: int) -> bool:
    return length(body.position - centre) <= radius and body.side != not_side
