"""What the grid holds about each unit."""

import math

from fracas import grid
from fracas.engine.common.arms import is_steered
from fracas.jit import helper
from fracas.paths.walls import in_passage
from fracas.state.records import NONE, Errand, Order, Unit, Way
from fracas.state.world import World

_TRAVEL_ERRANDS = 120  # As many as fit in a byte beside the others.
_LONG_JAMMED = 8.0  # The berth that a second or so of jam gives.


@helper
def describe_body(world: World, row: int) -> None:
    """Copy what neighbours need to know, so that all see each other as the tick began."""
    unit, body = world.units[row], world.unsorted[row]
    body.position, body.velocity, body.radius = unit.position, unit.velocity, unit.radius
    body.mass = 0.0 if not unit.solid else unit.mass if unit.speed else math.inf
    body.heading = 0 if unit.engaged else unit.facing
    body.slips = unit.berth > _LONG_JAMMED and in_passage(world, unit.position)
    body.row, body.side, body.errand = row, unit.side, _errand(unit)


@helper
def refresh_grid(world: World) -> None:
    if not world.grid.fresh:
        for row in range(world.used.units):
            describe_body(world, row)
        grid.build(world, world.used.units)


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
