"""Changes to the battle as a whole: its map, rules, alliances and the loot on its ground."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks
from fracas.checks import Ints
from fracas.commands.effects import teleport
from fracas.commands.placing import out_of_walls, stand_on
from fracas.commands.selection import as_points, as_vectors
from fracas.engine.common.errands import begin_errand, drop_target
from fracas.jit import kernel
from fracas.paths import lines, rooms
from fracas.paths.rooms import region_of
from fracas.rules import Rules
from fracas.state import piles
from fracas.state.ids import row_of
from fracas.state.records import NONE, Order
from fracas.state.roster import Roster, cap_number
from fracas.state.world import World

_CHANGEABLE = ("cap", "retaliate", "displace")


def set_rules(world: World, rules: dict[str, Any]) -> None:
    for name in rules:
        if name not in _CHANGEABLE:
            raise ValueError(f"{name} is not a rule that can be changed: {', '.join(_CHANGEABLE)}")
    checked = Rules(**rules)
    for name in rules:
        world.clock[name] = cap_number(checked.cap) if name == "cap" else getattr(checked, name)
    world.rouse_all()


def ally(world: World, roster: Roster, teams: tuple[str, ...]) -> None:
    numbers = [roster.team_number("teams", team) for team in teams]
    if numbers:
        sides, units = world.table("teams")["side"], world.table("units")
        sides[np.isin(sides, sides[numbers])] = sides[numbers].min()
        units["side"] = sides[units["team"]]
        _make_peace(world)
        world.rouse_all()


def pick_up(world: World, roster: Roster, point: ArrayLike, radius: float) -> dict[str, int]:
    centre, counts = complex(*checks.point("point", point)), np.zeros(len(roster.items), np.int64)
    piles.take_within(world, centre, checks.number("radius", radius, 0), counts)
    return {item: count for item, count in zip(roster.items, counts.tolist(), strict=True) if count}


def set_walkable(world: World, tiles: ArrayLike, value: bool, transparent: bool | None) -> None:
    x, y = checks.on_map("tiles", tiles, world.ground.shape).astype(np.int64).T
    value = checks.flag("value", value)
    transparent = value if transparent is None else checks.flag("transparent", transparent)
    bits = lines.WALKABLE * value + lines.TRANSPARENT * transparent
    if (world.ground[y, x] == bits).all():
        return
    walkable = world.walkable.copy()
    walkable[y, x] = value
    places, loot = as_points(world.table("units")["position"]), world.table("piles").copy()
    walled_in = np.flatnonzero(~stand_on(walkable, places))
    refuges = out_of_walls("tiles", walkable, places[walled_in])
    centres = np.column_stack((loot["x"], loot["y"])) + 0.5
    loot["x"], loot["y"] = out_of_walls("tiles", walkable, centres).T

    world.ground[y, x], world.walkable = bits, walkable
    _remeasure_clearance(world, x, y)
    world.set_rooms(rooms.survey(world.ground))
    world.search["written"], world.search["running"] = 0, False
    world.set_piles(loot)
    teleport(world, walled_in, as_vectors(refuges))
    _rethink_ways(world)
    world.rouse_all()


def _remeasure_clearance(world: World, x: Ints, y: Ints) -> None:
    """Only near the change. What is felt there can lie as far off again."""

    def window(margin: int) -> tuple[slice, ...]:
        return tuple(slice(max(axis.min() - margin, 0), axis.max() + margin + 1) for axis in (y, x))

    felt, measured = window(lines.MOST_CLEARANCE), window(2 * lines.MOST_CLEARANCE)
    ground = np.ascontiguousarray(world.ground[measured])
    clearance, kept = np.empty_like(ground), world.clearance[felt].shape
    lines.measure_clearance(ground, clearance)
    top, left = (inner.start - outer.start for inner, outer in zip(felt, measured, strict=True))
    world.clearance[felt] = clearance[top : top + kept[0], left : left + kept[1]]
    world.plains = lines.measure_plains(world.clearance)


@kernel
def _rethink_ways(world: World) -> None:
    for row in range(world.used.units):
        unit = world.units[row]
        begin_errand(world, unit)
        unit.look_at, unit.record, unit.order_key, unit.settled = 0, np.inf, 0, False
        if unit.stranded and region_of(world, unit.goal) == region_of(world, unit.position):
            unit.post, unit.arrived, unit.stranded = unit.goal, False, False
            if unit.order == Order.STAND:
                drop_target(world, unit)
                unit.order = Order.MOVE.value


@kernel
def _make_peace(world: World) -> None:
    world.search.running, world.used.labels, world.used.frontier = False, 0, 0
    for row in range(world.used.units):
        unit = world.units[row]
        enemy = row_of(world, unit.target if unit.target != NONE else unit.quarry)
        if enemy != NONE and world.units[enemy].side == unit.side:
            unit.quarry, unit.sees_quarry = NONE, False
            drop_target(world, unit)
