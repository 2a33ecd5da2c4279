"""Each unit takes his step, as far as bodies and walls allow.

Pushing bodies apart is not enough, since rear ranks then crush the front. So nobody steps into
anybody: he turns aside, or waits. Pushing only mends the small overlaps that are left.
"""

from fracas import grid
from fracas.engine.common.arms import is_steered
from fracas.engine.common.dozing import rouse_watchers
from fracas.engine.stages.movement.contacts import Contacts, meet_neighbours, meet_walls
from fracas.engine.stages.movement.sidesteps import free_step
from fracas.jit import helper
from fracas.paths.walls import along_walls, far_from_walls, slide, wall_margin
from fracas.state.records import NONE, Order, Unit
from fracas.state.world import World
from fracas.vectors import length, resized, scaled

_LONGEST_COAST = 0.4  # Radii.
_BAND = 32  # Tiles. Bands of the map take turns, so that all ticks cost the same.


@helper
def move(world: World, first: int, end: int, worker: int) -> None:
    for row in range(first, end):
        intent = world.intents[row]
        if intent.coasts:
            _coast(world, world.units[row])
            rouse_watchers(world, row)
        elif intent.moves and (intent.jostled or world.wishes[row]):
            _take_step(world, row, world.contacts[worker])
            rouse_watchers(world, row)


@helper
def _coast(world: World, unit: Unit) -> None:
    step = scaled(unit.velocity, 1 / world.clock.tick_rate)
    unit.position, unit.coasting = slide(world, unit.position, step, unit.radius), False


@helper
def _take_step(world: World, row: int, contacts: Contacts) -> None:
    unit, wish, me = world.units[row], world.wishes[row], grid.body_of(world, row)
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


@helper
def _may_coast(world: World, unit: Unit, stride: float) -> bool:
    """Out of the enemy's sight and far from his aim, he takes each step twice, at half the cost.

    Neighbours do so in the same ticks, or each would be surprised by the other's turns.
    """
    beat = world.clock.tick + int(unit.position.imag) // _BAND
    return unit.bearing != 0 and stride < _LONGEST_COAST * unit.radius and beat & 1 == 0


@helper
def _passes_walls(unit: Unit) -> bool:
    """Whether he is on a way that goes on. It was found for a point, so it may graze a corner."""
    loose = unit.fleeing or is_steered(unit)
    hunts = unit.target != NONE or (unit.order == Order.SEEK and not unit.sees_quarry)
    return not loose and (hunts or length(unit.aim - unit.position) > wall_margin(unit.radius))
