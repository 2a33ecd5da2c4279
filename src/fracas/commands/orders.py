"""Telling units what to do."""

import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks, formations, limits
from fracas.checks import Floats, Ints
from fracas.commands.posts import Vectors, group_posts
from fracas.commands.selection import Ids, as_points, as_vectors, rows_of, select, tamed
from fracas.commands.spawning import new_squad
from fracas.engine.common.dozing import disturb
from fracas.engine.common.errands import begin_errand, drop_target, set_target
from fracas.jit import helper, kernel
from fracas.paths.lines import can_walk
from fracas.paths.rooms import region_of
from fracas.paths.walls import slide
from fracas.state.ids import row_of
from fracas.state.records import NONE, Claim, Order, Unit
from fracas.state.world import World
from fracas.vectors import length

_INSET = 0.01  # Keeps a place on the map even as a single float.


def send(
    world: World,
    order: Order,
    ids: Ids,
    to: Any,
    formation: str | None,
    facing: str | float | None,
) -> None:
    chosen, places = select(world, ids), _clipped(world, checks.points("to", to))
    rows, goals = chosen.rows, chosen.each("to", places)
    together = not np.count_nonzero(places != places[:1])
    shape = "circle" if formation is None else str(formation).lower()
    if shape not in formations.SHAPES:
        raise ValueError(f"formation must be one of {', '.join(formations.SHAPES)}: {formation!r}")
    if not together and (formation is not None or facing is not None):
        raise ValueError("formation and facing need `to` to be one point")
    heading = None if facing is None else complex(*formations.direction(facing))

    # Handing out the posts anew would keep a group that is ordered in every frame from resting.
    wording = f"{order.value} {shape} {heading}".encode()
    key = zlib.crc32(wording + world.units["id"][rows].tobytes() + goals.tobytes()) | 1
    if _repeat(world, rows, order.value, key):
        return
    posts = goals
    if together and len(rows) > 1:
        posts = _clipped(world, as_points(group_posts(world, rows, goals[0], shape, heading)))
    _send(world, rows, (order.value, key, new_squad(world)), posts, goals)


def seek(world: World, ids: Ids) -> None:
    _stay(world, select(world, ids).rows, Order.SEEK.value, math.inf, new_squad(world))


def hold(world: World, ids: Ids) -> None:
    _stay(world, select(world, ids).rows, Order.HOLD.value, math.inf, new_squad(world))


def guard(world: World, ids: Ids, leash: float) -> None:
    rows, leash = select(world, ids).rows, min(checks.number("leash", leash, 0), limits.DISTANCE)
    _stay(world, rows, Order.GUARD.value, float(leash), new_squad(world))


def attack(world: World, ids: Ids, target: ArrayLike) -> None:
    chosen = select(world, ids)
    target_rows = chosen.each("target", rows_of(world, "target", target).ravel())
    if not _attack(world, chosen.rows, target_rows):
        raise ValueError("target must be an enemy of the units that are ordered onto it")


def steer(world: World, ids: Ids, velocity: ArrayLike, fight: bool) -> None:
    chosen = select(world, ids)
    order = Order.STEER if checks.flag("fight", fight) else Order.STEER_PEACEFULLY
    _steer(world, chosen.rows, order.value, chosen.vectors("velocity", velocity))


def direct(world: World, ids: ArrayLike, velocities: ArrayLike, targets: ArrayLike) -> None:
    who = checks.for_kernels(checks.array("ids", ids), np.float64)
    whom = checks.for_kernels(checks.array("targets", targets), np.float64)
    where = checks.for_kernels(checks.array("velocities", velocities), np.float64)
    if who.ndim != 1 or whom.shape != who.shape or (len(who) and where.shape != (len(who), 2)):
        raise ValueError(
            "ids, velocities and targets must have the shapes (n,), (n, 2) and (n,), "
            f"not {who.shape}, {where.shape} and {whom.shape}"
        )
    if len(who) and not _direct(world, who, where, whom):
        # The kernel tells only that something is amiss. The slower checks tell what.
        rows_of(world, "ids", ids)
        rows_of(world, "targets", targets, NONE)
        checks.finite("velocities", velocities)
        raise ValueError("targets must be enemies of the units that are ordered onto them")


def _clipped(world: World, places: Floats) -> Vectors:
    """A place off the map is just one more that cannot be reached."""
    height, width = world.ground.shape
    return as_vectors(np.minimum(np.maximum(places, _INSET), (width - _INSET, height - _INSET)))


@helper
def _obey(world: World, unit: Unit, order: int) -> None:
    """An order that lets him fight leaves him his target, so it may be given in every frame."""
    peaceful = order == Order.MOVE or order == Order.STEER_PEACEFULLY
    if unit.target != NONE and (peaceful or (unit.claim == Claim.ORDERED and not unit.engaged)):
        drop_target(world, unit)
    if unit.claim == Claim.ORDERED:
        unit.claim = Claim.CHOSEN.value
    if unit.order != order:
        unit.look_at, unit.quarry, unit.sees_quarry = 0, NONE, False
    unit.order, unit.leash, unit.record = order, math.inf, math.inf
    unit.arrived, unit.stranded, unit.order_key = False, False, 0
    begin_errand(world, unit)


@kernel
def _repeat(world: World, rows: Ints, order: int, key: int) -> bool:
    """If all have this very order already they keep their posts, and True is returned."""
    for row in rows:
        if world.units[row].order_key != key:
            return False
    for row in rows:
        unit = world.units[row]
        if order == Order.MOVE and unit.target != NONE:  # He had arrived, and was drawn off.
            _obey(world, unit, order)
            unit.order_key = key
    return True


@kernel
def _send(
    world: World, rows: Ints, bidding: tuple[int, int, int], posts: Vectors, goals: Vectors
) -> None:
    (order, key, squad), spread = bidding, 0.0
    for index in range(len(rows)):
        if goals[index] != posts[index]:
            spread = max(
                spread, min(length(posts[index] - posts[0]), length(posts[index] - goals[index]))
            )
    for index in range(len(rows)):
        unit, post = world.units[rows[index]], posts[index]
        _obey(world, unit, order)
        if region_of(world, post) != NONE:
            post = slide(world, post, 0j, unit.radius)  # Clear of the wall, where he can stand.
        unit.goal = post if goals[index] == posts[index] else goals[index]
        unit.post, unit.spread, unit.squad, unit.order_key = post, spread, squad, key
        if unit.speed and unit.target == NONE and not can_walk(world, unit.position, post):
            unit.ask_at = 0


@kernel
def _stay(world: World, rows: Ints, order: int, leash: float, squad: int) -> None:
    for row in rows:
        unit = world.units[row]
        if unit.order == order:  # A guard keeps his post, or each repeat would lengthen the leash.
            unit.leash = leash
            continue
        _obey(world, unit, order)
        unit.post = unit.goal = slide(world, unit.position, 0j, unit.radius)
        unit.leash, unit.spread, unit.squad, unit.arrived = leash, 0.0, squad, order != Order.SEEK


@kernel
def _attack(world: World, rows: Ints, target_rows: Ints) -> bool:
    """Returns False, with nothing changed, if any target is a friend."""
    for index in range(len(rows)):
        if _are_friends(world, rows[index], target_rows[index]):
            return False
    for index in range(len(rows)):
        if target_rows[index] != NONE:
            _set_on(world, world.units[rows[index]], target_rows[index])
    return True


@kernel
def _steer(world: World, rows: Ints, order: int, velocities: Vectors) -> None:
    for index in range(len(rows)):
        _drive(world, world.units[rows[index]], order, velocities[index])


@kernel
def _direct(world: World, ids: Floats, velocities: Floats, targets: Floats) -> bool:
    """Returns False, with nothing changed, if any argument is bad."""
    for index in range(len(ids)):
        known = _is_id(world, ids[index], 0) and _is_id(world, targets[index], NONE)
        finite = math.isfinite(velocities[index, 0]) and math.isfinite(velocities[index, 1])
        if not (known and finite):
            return False
        if _are_friends(world, row_of(world, int(ids[index])), row_of(world, int(targets[index]))):
            return False
    for index in range(len(ids) - 1, -1, -1):  # Of an id given twice, the first order stands.
        row, target_row = row_of(world, int(ids[index])), row_of(world, int(targets[index]))
        if row == NONE:
            continue
        disturb(world, row)
        if target_row != NONE:
            _set_on(world, world.units[row], target_row)
        else:
            velocity = complex(velocities[index, 0], velocities[index, 1])
            _drive(world, world.units[row], Order.STEER_PEACEFULLY.value, velocity)
    return True


@helper
def _is_id(world: World, number: float, lowest: int) -> bool:
    return lowest <= number < world.clock.next_id and number == int(number)


@helper
def _are_friends(world: World, row: int, other: int) -> bool:
    return row != NONE and other != NONE and world.units[row].side == world.units[other].side


@helper
def _set_on(world: World, unit: Unit, target_row: int) -> None:
    already = unit.order == Order.ATTACK and unit.target == world.units[target_row].id
    if unit.damage and not unit.fleeing and not already:
        _obey(world, unit, Order.ATTACK.value)
        set_target(world, unit, target_row, Claim.ORDERED)
        unit.engaged = False


@helper
def _drive(world: World, unit: Unit, order: int, velocity: complex) -> None:
    if unit.order != order:
        _obey(world, unit, order)
    unit.aim = tamed(velocity)
