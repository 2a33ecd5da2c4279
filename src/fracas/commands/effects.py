"""Reaching into a battle: spells, buffs, teleports and knockback."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks
from fracas.checks import Floats, Ints
from fracas.commands.placing import out_of_walls
from fracas.commands.posts import Vectors
from fracas.commands.selection import Ids, as_vectors, one_id, select, tamed
from fracas.engine.common.dozing import take_out
from fracas.engine.common.errands import begin_errand, drop_target
from fracas.engine.common.wounds import note_attacker, wound
from fracas.engine.driver import run_ticks
from fracas.jit import helper, kernel
from fracas.paths.walls import slide
from fracas.state.ids import row_of
from fracas.state.records import NONE, Order, Unit
from fracas.state.roster import STATS, fields_for, note_mechanics
from fracas.state.world import World
from fracas.unit_type import UnitType


def damage(world: World, ids: Ids, amount: ArrayLike, by: int | None) -> None:
    chosen = select(world, ids)
    amounts = chosen.amounts("amount", amount)
    attacker = NONE if by is None else one_id(world, "by", by, NONE)[0]
    for table in ("hits", "deaths"):
        world.reserve(table, world.used[table] + len(amounts))
    _damage(world, world.units["id"][chosen.rows].astype(np.int64), amounts, attacker)
    run_ticks(world, 0, threads=1)  # Lets the loot land.


def heal(world: World, ids: Ids, amount: ArrayLike) -> None:
    chosen, units = select(world, ids), world.units
    healed = units["hp"][chosen.rows] + chosen.amounts("amount", amount)
    units["hp"][chosen.rows] = np.minimum(healed, units["max_hp"][chosen.rows])


def modify(world: World, ids: Ids, stats: dict[str, Any]) -> None:
    rows, units = select(world, ids).rows, world.units
    for stat in stats:
        if stat not in STATS:
            raise ValueError(f"{stat} is not a stat that can be modified: {', '.join(STATS)}")
    checked = UnitType("modified", **stats)
    if "hp" in stats:
        share = units["hp"][rows] / units["max_hp"][rows]
        units["hp"][rows] = np.maximum(share * checked.hp, np.finfo(float).smallest_subnormal)
    for field, value in fields_for(world, checked, stats).items():
        units[field][rows] = value
    _adjust(world, rows)


def place(world: World, ids: Ids, positions: ArrayLike) -> None:
    chosen = select(world, ids)
    places = chosen.each("positions", checks.on_map("positions", positions, world.ground.shape))
    teleport(world, chosen.rows, as_vectors(out_of_walls("positions", world.walkable, places)))


def push(world: World, ids: Ids, offset: ArrayLike) -> None:
    chosen = select(world, ids)
    _push(world, chosen.rows, chosen.vectors("offset", offset))


def remove(world: World, ids: Ids) -> None:
    _remove(world, np.sort(select(world, ids).rows))


@kernel
def _damage(world: World, ids: Ints, amounts: Floats, attacker: int) -> None:
    for index in range(len(ids)):
        row = row_of(world, ids[index])
        victim = world.units[row]
        wound(world, victim, amounts[index], attacker, world.clock.tick + 1)
        if victim.hp <= 0:
            take_out(world, row)
        elif world.clock.retaliate:
            note_attacker(world, victim, attacker)


@kernel
def _adjust(world: World, rows: Ints) -> None:
    """Bring units into line with their new stats."""
    for row in rows:
        unit = world.units[row]
        note_mechanics(world, unit)
        unit.settled, unit.blow_at = False, min(unit.blow_at, world.clock.tick + unit.cooldown)
        unit.plan_at, unit.coasting = 0, False
        if unit.target != NONE and not unit.damage:
            drop_target(world, unit)
        elif not unit.speed or (not unit.damage and unit.order == Order.SEEK):
            unit.sees_quarry = False
            begin_errand(world, unit)


@kernel
def teleport(world: World, rows: Ints, places: Vectors) -> None:
    for index in range(len(rows)):
        unit = world.units[rows[index]]
        if unit.arrived:  # Or he would walk all the way back.
            unit.post = unit.goal = slide(world, places[index], 0j, unit.radius)
        unit.velocity = 0
        _move_to(world, unit, places[index])


@kernel
def _push(world: World, rows: Ints, offsets: Vectors) -> None:
    for index in range(len(rows)):
        unit = world.units[rows[index]]
        offset = tamed(offsets[index])
        if offset:
            _move_to(world, unit, slide(world, unit.position, offset, unit.radius))
            unit.arrived &= unit.order != Order.GUARD


@helper
def _move_to(world: World, unit: Unit, position: complex) -> None:
    unit.position, unit.settled, unit.look_at, unit.plan_at = position, False, 0, 0
    unit.record, unit.order_key, unit.coasting = np.inf, 0, False


@kernel
def _remove(world: World, rising_rows: Ints) -> None:
    for index in range(len(rising_rows) - 1, -1, -1):
        take_out(world, rising_rows[index])
