"""Whom a unit can hurt, from where, and by how much."""

import math

from fracas.jit import helper
from fracas.paths.lines import can_see, can_walk
from fracas.paths.rooms import region_of
from fracas.paths.walls import nearest_in_tile, wall_margin
from fracas.state.records import Order, Unit
from fracas.state.world import World
from fracas.vectors import length, scaled

NOWHERE = complex(-1, -1)
_ROUNDING = 1e-6  # Radii and reach are single floats; bodies set exactly in reach must be in it.
_FARTHEST_POST = 48.0  # Bounds the search for a place to shoot from.


@helper
def harm(world: World, kind: int, damage: float, victim: Unit) -> float:
    """The health that a hit by a unit of this kind would take."""
    if damage > 0:
        for index in range(world.kinds[kind].first_bonus, world.kinds[kind].end_bonus):
            if world.bonuses[index].tag & world.kinds[victim.kind].tags:
                damage += world.bonuses[index].damage
    return max(damage - victim.armor, 0.0)


@helper
def can_hurt(world: World, unit: Unit, victim: Unit) -> bool:
    if hurts_all(world, unit):  # Which spares fetching the victim's row.
        return True
    return unit.accuracy > 0 and harm(world, unit.kind, unit.damage, victim) > 0


@helper
def hurts_all(world: World, unit: Unit) -> bool:
    return unit.accuracy > 0 and unit.damage > world.clock.best_armor


@helper
def is_doomed(victim: Unit) -> bool:
    """Whether the shots in the air will kill him."""
    return victim.incoming >= victim.hp


@helper
def gap_to(unit: Unit, position: complex, radius: float) -> float:
    return length(position - unit.position) - unit.radius - radius


@helper
def reaches(unit: Unit, gap: float) -> bool:
    return gap <= unit.reach + _ROUNDING


@helper
def can_strike(world: World, unit: Unit, position: complex, radius: float) -> bool:
    return reaches(unit, gap_to(unit, position, radius)) and can_see(world, unit.position, position)


@helper
def is_steered(unit: Unit) -> bool:
    return Order.STEER <= unit.order <= Order.STEER_PEACEFULLY


@helper
def stays_put(unit: Unit) -> bool:
    """Whether he will not take a step to get at anyone."""
    return unit.speed == 0 or Order.HOLD <= unit.order <= Order.STEER_PEACEFULLY


@helper
def leash_allows(unit: Unit, victim: Unit) -> bool:
    return unit.leash == math.inf or (
        length(victim.position - unit.post) - unit.radius - victim.radius <= unit.leash + unit.reach
    )


@helper
def short_of(unit: Unit, position: complex, radius: float, gap: float) -> complex:
    """Where a straight walk toward a body brings him within `gap` of it."""
    offset = position - unit.position
    distance = length(offset)
    walk = distance - unit.radius - radius - gap
    return unit.position + scaled(offset, walk / distance) if walk > 0 else unit.position


@helper
def can_approach(world: World, unit: Unit, position: complex, radius: float) -> bool:
    """Whether he can strike a body now, or after a straight walk."""
    if reaches(unit, gap_to(unit, position, radius)):
        return can_see(world, unit.position, position)
    # A little farther than he needs to go, as his own body stops him short of any water.
    end = short_of(unit, position, radius, unit.reach - min(wall_margin(unit.radius), unit.radius))
    return can_walk(world, unit.position, end) and can_see(world, end, position)


@helper
def firing_post(world: World, unit: Unit, region: int, victim: Unit) -> complex:
    """A place in the region from which he could strike the victim, or NOWHERE."""
    if region_of(world, victim.position) == region:
        return victim.position
    height, width = world.ground.shape
    centre, margin = victim.position, wall_margin(unit.radius)
    best, best_distance = NOWHERE, unit.reach + unit.radius + victim.radius
    span = min(best_distance, _FARTHEST_POST)
    for y in range(max(int(centre.imag - span), 0), min(math.ceil(centre.imag + span), height)):
        for x in range(max(int(centre.real - span), 0), min(math.ceil(centre.real + span), width)):
            if region_of(world, complex(x, y)) == region:
                place = nearest_in_tile(centre, x, y, margin)
                if length(place - centre) < best_distance and can_see(world, place, centre):
                    best, best_distance = place, length(place - centre)
    return best
