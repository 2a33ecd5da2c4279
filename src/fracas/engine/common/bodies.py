"""What the grid holds about each unit."""

import math

from fracas import grid
from fracas.engine.common.arms import is_steered
from fracas.engine.common.dozing import list_awake, mend_scratch
from fracas.engine.common.duties import COASTS, list_rows
from fracas.engine.common.fetching import FOR_TRACKING, summon
from fracas.grid import building
from fracas.jit import helper
from fracas.paths.walls import in_passage
from fracas.state.records import NONE, Errand, Order, Unit, Way
from fracas.state.world import World

_TRAVEL_ERRANDS = 120  # As many as fit in a byte beside the others.
_LONG_JAMMED = 8.0  # The berth that a second or so of jam gives.


@helper
def refresh_grid(world: World) -> None:
    """For use between ticks."""
    mend_scratch(world)
    if not world.grid.fresh:
        count = world.used.units
        follow_coasters(world, 0, count)
        awake = list_awake(world, 0, count, world.clock.tick + 1)
        for index in range(awake):
            describe_body(world, summon(world, index, 0, awake, FOR_TRACKING))
        building.measure(world, count)
        building.sort_band(world, count, 0, 1)
        building.finish(world, count)


@helper
def follow_coasters(world: World, first: int, end: int) -> None:
    """They are the only dozers whose bodies change."""
    for index in range(first, list_rows(world, COASTS, first, end)):
        row = world.queue[index]
        grid.put(world, row, world.coasted_to[row])


@helper
def describe_body(world: World, row: int) -> None:
    """Copy what neighbours need to know, so that all see each other as the tick began."""
    unit, body = world.units[row], world.bodies[row]
    grid.enter(world, row, unit.position, unit.radius, unit.side)
    body.mass = 0.0 if not unit.solid else unit.mass if unit.speed else math.inf
    body.velocity, body.heading = unit.velocity, 0 if unit.engaged else unit.facing
    jammed = unit.berth > _LONG_JAMMED and not unit.coasting
    body.slips = jammed and in_passage(world, unit.position)
    body.errand = _errand(unit)


@helper
def _errand(unit: Unit) -> int:
    if unit.fleeing or is_steered(unit):
        return Errand.LOOSE.value
    if unit.target != NONE or unit.sees_quarry or unit.order == Order.SEEK:
        if unit.projectile_speed:
            return Errand.SHOOTING.value
        waits = unit.target == NONE and unit.way == Way.UNKNOWN
        return Errand.WAITING.value if waits else Errand.MELEE.value
    if unit.arrived or unit.order == Order.HOLD:
        return Errand.STANDING.value
    return Errand.TRAVEL.value + unit.squad % _TRAVEL_ERRANDS
