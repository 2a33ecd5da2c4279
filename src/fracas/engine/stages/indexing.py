"""Put every body into the grid, and now and then sort the rows to match it."""

import math

from fracas import grid
from fracas.engine.common.arms import is_steered
from fracas.jit import helper
from fracas.paths.walls import in_passage
from fracas.state.ids import note_row
from fracas.state.records import NONE, Errand, Order, Unit, Way
from fracas.state.world import World

_TRAVEL_ERRANDS = 120  # As many as fit in a byte beside the others.
_LONG_JAMMED = 8.0  # The berth that a second or so of jam gives.
_SORT_PERIOD = 64  # Ticks. Neighbours on the map then stay neighbours in memory.
_WORTH_SORTING = 2048  # Fewer rows than this stay in the CPU's cache in any order.


@helper
def describe_bodies(world: World, first: int, end: int) -> None:
    """Copy what neighbours need to know, so that all see each other as the tick began."""
    for row in range(first, end):
        unit, body = world.units[row], world.unsorted[row]
        body.position, body.velocity, body.radius = unit.position, unit.velocity, unit.radius
        body.mass = 0.0 if not unit.solid else unit.mass if unit.speed else math.inf
        body.heading = 0 if unit.engaged else unit.facing
        body.slips = unit.berth > _LONG_JAMMED and in_passage(world, unit.position)
        body.row, body.side, body.errand = row, unit.side, _errand(unit)


@helper
def refresh_grid(world: World) -> None:
    if not world.grid.fresh:
        describe_bodies(world, 0, world.used.units)
        grid.build(world, world.used.units)


@helper
def sort_is_due(world: World) -> bool:
    return world.used.units >= _WORTH_SORTING and world.clock.tick % _SORT_PERIOD == 0


@helper
def sort_rows(world: World) -> None:
    """Put the rows in the order of a fresh grid, in place."""
    units, count = world.units, world.used.units
    for row in range(count):
        if 0 <= units[row].target_row < count:
            units[row].target_row = grid.place_of(world, units[row].target_row)
    for start in range(count):
        if world.bodies[start].row != start:
            world.spare[0], row = units[start], start
            while world.bodies[row].row != row:
                source = world.bodies[row].row
                units[row] = world.spare[0] if source == start else units[source]
                world.bodies[row].row = row
                note_row(world, row)
                row = source
    world.grid.fresh = False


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
