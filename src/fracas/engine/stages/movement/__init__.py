"""Each unit takes his step, as far as bodies and walls allow.

Pushing bodies apart is not enough, since rear ranks then crush the front. So nobody steps into
anybody: he turns aside, or waits. Pushing only mends the small overlaps that are left.
"""

from fracas.engine.common.arms import is_steered
from fracas.engine.common.dozing import rouse_watchers
from fracas.engine.common.duties import JOSTLED
from fracas.engine.common.fetching import read_ahead
from fracas.engine.common.steps import is_on_the_beat
from fracas.engine.stages.movement.contacts import Contacts, meet_neighbours, meet_walls
from fracas.engine.stages.movement.sidesteps import free_step
from fracas.jit import helper
from fracas.paths.walls import along_walls, far_from_walls, slide, wall_margin
from fracas.state.records import NEVER, NONE, Order, Unit
from fracas.state.world import World
from fracas.vectors import length, resized, scaled

_LONGEST_COAST = 0.4  # Radii.


@helper
def move(world: World, first: int, last: int, worker: int) -> None:
    """For those in this part of the queue."""
    for index in range(first, last):
        row = world.queue[index]
        read_ahead(world, index, first, last)
        if world.wishes[row] or world.duties[row] & JOSTLED:
            _take_step(world, row, world.contacts[worker])


@helper
def _take_step(world: World, row: int, contacts: Contacts) -> None:
    unit, wish, me = world.units[row], world.wishes[row], world.bodies[row]
    stride = length(wish)
    count, push, coasts = 0, 0j, _may_coast(world, unit, stride)
    if unit.solid and unit.speed:
        count, push = meet_neighbours(world, me, stride, 2 if coasts else 1, contacts)
    near_walls = not far_from_walls(world, unit.position, 2 * stride + wall_margin(unit.radius))
    if stride and near_walls:
        count = meet_walls(world, unit, contacts, count)
        if _passes_walls(unit):
            wish = along_walls(world, unit.position, wish, unit.radius)
    if stride and not unit.engaged:
        unit.facing = scaled(wish, 1 / stride)
    step = free_step(world, unit, me, wish, contacts[:count]) if stride and count else wish
    if push:  # It may turn his step, but does not add to his speed.
        step = resized(step + push, min(length(step + push), max(length(push), stride)))
    end = unit.position + step
    if step and (near_walls or push):
        end = slide(world, unit.position, step, unit.radius)
    unit.coasting = coasts and step != 0 and not (near_walls or push)
    unit.velocity = scaled(end - unit.position, float(world.clock.tick_rate))
    unit.position, unit.settled = end, step == 0
    if unit.coasting and stride:  # Or he would coast past his aim.
        steps_left = min(length(unit.aim - end) / stride, float(NEVER))
        unit.plan_at = min(unit.plan_at, world.clock.tick + int(steps_left))
    if step:
        rouse_watchers(world, row)


@helper
def _may_coast(world: World, unit: Unit, stride: float) -> bool:
    """Out of the enemy's sight and far from his aim, he takes each step at least twice."""
    marches = unit.bearing != 0 and stride < _LONGEST_COAST * unit.radius
    return marches and is_on_the_beat(world, unit.position)


@helper
def _passes_walls(unit: Unit) -> bool:
    """Whether he is on a way that goes on. It was found for a point, so it may graze a corner."""
    loose = unit.fleeing or is_steered(unit)
    hunts = unit.target != NONE or (unit.order == Order.SEEK and not unit.sees_quarry)
    return not loose and (hunts or length(unit.aim - unit.position) > wall_margin(unit.radius))
