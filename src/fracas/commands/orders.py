"""Telling units what to do."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks, formations, limits
from fracas.checks import Ints
from fracas.commands.posts import Vectors, group_posts
from fracas.commands.selection import Ids, as_vectors, known_ids, select
from fracas.commands.spawning import new_squad
from fracas.engine.common.errands import begin_errand, drop_target, set_target
from fracas.jit import helper, kernel
from fracas.paths.lines import can_walk
from fracas.paths.rooms import region_of
from fracas.paths.walls import slide
from fracas.state.records import NONE, Claim, Order, Unit
from fracas.state.world import World
from fracas.vectors import length

_INSET = 0.01  # Keeps a place on the map even as a single float.


def send(
    world: World,
    order: Order,
    ids: Ids,
    to: ArrayLike,
    formation: str | None,
    facing: str | float | None,
) -> None:
    chosen, places = select(world, ids), checks.points("to", to)
    goals = posts = chosen.each("to", _clipped(world, places))
    if formation is not None or facing is not None:
        if formation not in (None, *formations.SHAPES) or len(places) != 1:
            shapes = ", ".join(formations.SHAPES)
            raise ValueError(f"formation must be one of {shapes}, and needs `to` to be one point")
        formations.direction(facing or 0)
    if len(places) == 1 and len(chosen.rows) > 1:
        posts = group_posts(world, chosen.rows, goals[0], formation or "circle", facing)
        posts = _clipped(world, posts.view(np.float64).reshape(-1, 2))
    _send(world, chosen.rows, order.value, posts, goals, new_squad(world))


def seek(world: World, ids: Ids) -> None:
    _stay(world, select(world, ids).rows, Order.SEEK.value, math.inf, new_squad(world))


def hold(world: World, ids: Ids) -> None:
    _stay(world, select(world, ids).rows, Order.HOLD.value, math.inf, new_squad(world))


def guard(world: World, ids: Ids, leash: float) -> None:
    rows, leash = select(world, ids).rows, min(checks.number("leash", leash, 0), limits.DISTANCE)
    _stay(world, rows, Order.GUARD.value, float(leash), new_squad(world))


def attack(world: World, ids: Ids, target: Any) -> None:
    chosen = select(world, ids)
    targets = known_ids(world, "target", target).reshape(-1)
    target_rows = chosen.each("target", world.rows_of(targets))
    rows, target_rows = chosen.rows[target_rows != NONE], target_rows[target_rows != NONE]
    sides = world.units["side"]
    if (sides[rows] == sides[target_rows]).any():
        raise ValueError("target must be an enemy of the units that are ordered onto it")
    _attack(world, rows, target_rows)


def steer(world: World, ids: Ids, velocity: ArrayLike, fight: bool) -> None:
    chosen = select(world, ids)
    order = Order.STEER if checks.flag("fight", fight) else Order.STEER_PEACEFULLY
    _steer(world, chosen.rows, order.value, chosen.vectors("velocity", velocity))


def _clipped(world: World, places: Any) -> Vectors:
    """A place off the map is just one more that cannot be reached."""
    return as_vectors(np.clip(places, _INSET, np.subtract(world.ground.shape[::-1], _INSET)))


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
    unit.arrived = unit.stranded = False
    begin_errand(world, unit)


@kernel
def _send(world: World, rows: Ints, order: int, posts: Vectors, goals: Vectors, squad: int) -> None:
    spread = 0.0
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
        unit.post, unit.spread, unit.squad = post, spread, squad
        if unit.speed and unit.target == NONE and not can_walk(world, unit.position, post):
            unit.ask_at = 0


@kernel
def _stay(world: World, rows: Ints, order: int, leash: float, squad: int) -> None:
    for row in rows:
        unit = world.units[row]
        if unit.order == order and order == Order.SEEK:
            continue
        _obey(world, unit, order)
        unit.post = unit.goal = slide(world, unit.position, 0j, unit.radius)
        unit.leash, unit.spread, unit.squad, unit.arrived = leash, 0.0, squad, order != Order.SEEK


@kernel
def _attack(world: World, rows: Ints, target_rows: Ints) -> None:
    for index in range(len(rows)):
        unit, target = world.units[rows[index]], world.units[target_rows[index]]
        repeated = unit.order == Order.ATTACK and unit.target == target.id
        if unit.damage > 0 and not unit.fleeing and not repeated:
            _obey(world, unit, Order.ATTACK.value)
            set_target(world, unit, target_rows[index], Claim.ORDERED)
            unit.engaged = False


@kernel
def _steer(world: World, rows: Ints, order: int, velocities: Vectors) -> None:
    for index in range(len(rows)):
        unit, velocity = world.units[rows[index]], velocities[index]
        if unit.order != order:
            _obey(world, unit, order)
        largest = max(abs(velocity.real), abs(velocity.imag))
        unit.aim = velocity * (limits.DISTANCE / largest) if largest > limits.DISTANCE else velocity
