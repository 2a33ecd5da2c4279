"""Each unit works out the step he would take if nobody were in his way.

He plans a few times a second, and in between walks toward the point that he chose.
Others are moving meanwhile, so he reads their positions from the grid.
"""

import math

from fracas.engine.common.arms import gap_to, is_steered, short_of, stays_put
from fracas.engine.common.errands import has_way, note_upset, note_work
from fracas.engine.common.fetching import FOR_WALKING, summon
from fracas.engine.stages.navigation.plans import CLOSE_IN, THERE, plan
from fracas.jit import helper
from fracas.state.ids import row_of
from fracas.state.records import NONE, Unit, Way
from fracas.state.world import World
from fracas.vectors import dot, length, resized, scaled


@helper
def navigate(world: World, first: int, last: int) -> None:
    """For those in this part of the queue."""
    for index in range(first, last):
        row = summon(world, index, first, last, FOR_WALKING)
        world.wishes[row] = _wish(world, world.units[row])


@helper
def _wish(world: World, unit: Unit) -> complex:
    if is_steered(unit):
        return _steered_step(world, unit)
    if unit.plan_at <= world.clock.tick:
        plan(world, unit)
    if has_way(unit) and unit.step_at <= world.clock.tick:
        return _next_step(world, unit)
    return 0j


@helper
def _steered_step(world: World, unit: Unit) -> complex:
    velocity = unit.aim
    gets_on = dot(velocity, unit.velocity) > THERE
    note_work(world, velocity != 0, gets_on)
    if gets_on:
        note_upset(world)
    return resized(velocity, min(length(velocity), unit.speed) / world.clock.tick_rate)


@helper
def _next_step(world: World, unit: Unit) -> complex:
    aim, stride = unit.aim, unit.speed / world.clock.tick_rate
    if unit.target != NONE and unit.way == Way.STRAIGHT:
        body = world.bodies[unit.target_row]
        ahead = body.position + scaled(body.velocity, 1 / world.clock.tick_rate)
        aim = short_of(unit, ahead, body.radius, CLOSE_IN * unit.reach - THERE)
    if stride > unit.radius:
        stride = min(stride, _halfway(world, unit))
    offset = aim - unit.position
    distance = length(offset)
    if distance > stride:
        return scaled(offset, stride / distance)
    unit.plan_at = 0
    return offset


@helper
def _halfway(world: World, unit: Unit) -> float:
    """His longest step at an enemy who also makes for him, lest they leap past each other."""
    row = row_of(world, _sought(unit))
    if row == NONE:
        return math.inf
    enemy, body = world.units[row], world.bodies[row]
    if _sought(enemy) != unit.id or enemy.engaged or stays_put(enemy):
        return math.inf
    return max(gap_to(unit, body.position, body.radius) / 2, unit.radius)


@helper
def _sought(unit: Unit) -> int:
    return NONE if unit.fleeing else unit.quarry if unit.target == NONE else unit.target
