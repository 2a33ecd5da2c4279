"""Each unit takes his step, as far as bodies and walls allow.

Pushing bodies apart is not enough, since rear ranks then crush the front. So nobody steps into
anybody: he turns aside, or waits. Pushing only mends the small overlaps that are left.
"""

from fracas import grid
from fracas.engine.common.arms import is_steered
from fracas.engine.common.dozing import rouse_watchers
from fracas.engine.stages.movement.contacts import meet_neighbours, meet_walls
from fracas.engine.stages.movement.sidesteps import free_step
from fracas.jit import helper
from fracas.paths.walls import along_walls, far_from_walls, slide, wall_margin
from fracas.state.records import Unit
from fracas.state.world import World
from fracas.vectors import length, resized, scaled

_LONGEST_COAST = 0.4  # Radii.
_BAND = 32  # Tiles. Bands of the map take turns, so that all ticks cost the same.


@helper
def move(world: World, first: int, end: int, worker: int) -> None:
    for row in range(first, end):
        if world.intents[row].moves:
            _take_step(world, row, worker)
            rouse_watchers(world, row)
        elif world.intents[row].coasts:
            unit = world.units[row]
            step = scaled(unit.velocity, 1 / world.clock.tick_rate)
            unit.position = slide(world, unit.position, step, unit.radius)
            unit.coasting = False
            rouse_watchers(world, row)


@helper
def _take_step(world: World, row: int, worker: int) -> None:
    unit, wish, contacts = world.units[row], world.wishes[row], world.contacts[worker]
    stride, me = length(wish), grid.body_of(world, row)
    count, step, coasts = 0, 0j, _may_coast(world, unit, stride)
    if unit.solid and unit.speed:
        count, step = meet_neighbours(world, me, stride, 2 if coasts else 1, contacts)
    near_walls = not far_from_walls(world, unit.position, 2 * stride + wall_margin(unit.radius))
    if stride:
        if near_walls:
            count = meet_walls(world, unit, contacts, count)
            if _passes_walls(unit):
                wish = along_walls(world, unit.position, wish, unit.radius)
        if not unit.engaged:
            unit.facing = scaled(wish, 1 / stride)
        if count:
            wish = free_step(world, unit, me, wish, contacts[:count])
    unit.coasting = coasts and not (near_walls or step) and wish != 0
    if step:
        step = resized(step + wish, min(length(step + wish), max(length(step), stride)))
        end = slide(world, unit.position, step, unit.radius)
    else:
        step = wish
        end = (
            slide(world, unit.position, step, unit.radius)
            if near_walls and step
            else unit.position + step
        )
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
    return not loose and length(unit.aim - unit.position) > wall_margin(unit.radius)
