"""The bodies and walls that could stop one unit's step, and how far each lets him go."""

import math
from typing import Any

from fracas import grid
from fracas.dice import mix
from fracas.engine.common.chance import Purpose, fraction, luck
from fracas.engine.common.dozing import rouse
from fracas.engine.common.steps import OVERLAP_LET_BE, look_ahead
from fracas.grid import Body
from fracas.jit import helper, windows
from fracas.jit.intrinsics import trailing_zeros
from fracas.paths.lines import can_see
from fracas.paths.walls import wall_margin, wall_offset
from fracas.state.records import NONE, Errand, Unit
from fracas.state.world import CONTACTS, World
from fracas.vectors import dot, length, resized, scaled

Contacts = Any

_STIFFNESS = 0.7  # Share of an overlap that is mended in a tick.
_SQUEEZE = 0.7  # One who may shove past treats the two radii as this much of what they are.
_SHOVE = 2.0  # Times the other's mass.
_ELBOW_ROOM, _ALL_ROUND = 2.75, 4  # Radii, and bodies within them.
_HEAD_ON = -0.7  # Cosine.
_RUN = 16  # Bodies examined in a strip, and as many again for each tile of range.


@helper
def meet_neighbours(
    world: World, me: Body, stride: float, ticks: int, contacts: Contacts
) -> tuple[int, complex]:
    """List the bodies that could stop a step which he will take for this many ticks.

    Returns how many there are, and the push of those that he overlaps.
    """
    count, push = _list_near(world, me, look_ahead(stride, ticks), contacts), 0j
    for index in range(count):
        contact = contacts[index]
        other = world.bodies[contact.body]
        offset, radii = other.position - me.position, me.radius + other.radius
        apart = length(offset)
        normal = scaled(offset, 1 / apart) if apart else _way_apart(world, me.row, other.row)
        overlap = radii * (1 - OVERLAP_LET_BE) - apart
        if overlap > 0:
            push -= scaled(normal, overlap * _STIFFNESS / (1 + me.mass / other.mass))
            if overlap > radii * OVERLAP_LET_BE:
                world.units[other.row].nudged = True
                rouse(world, other.row)
        gap = apart - radii * (_SQUEEZE if _may_shove(me, other) else 1.0)
        contact.normal = normal
        contact.room = _room(world, other, normal, min(gap, gap / ticks))
    if push and not OVERLAP_LET_BE * me.radius / 4 < length(push) <= me.radius:
        push = resized(push, me.radius) if length(push) > me.radius else 0j
    return count, push


@helper
def _list_near(world: World, me: Body, margin: float, contacts: Contacts) -> int:
    count, centre, own = 0, me.position, me.radius + margin
    distance = own + grid.largest_near(world, me)
    most = int(_RUN * (1 + distance))
    top, end = grid.strips_near(world, centre, distance)
    for strip in range(top, end):
        first, last = grid.run_near(world, strip, centre, distance)
        if last - first > most:  # A pile. Each tick he feels another part of it.
            first += luck(world, me.row, Purpose.CROWD) % (last - first - most + 1)
            last = first + most
        for start in range(first, last, windows.NARROW):
            near = grid.others_near(world, start, last, me, distance)
            while near and count < CONTACTS:
                other, near = grid.body_at(world, start + trailing_zeros(near)), near & (near - 1)
                offset, span = other.position - centre, own + other.radius
                contacts[count].body = other.row
                count += (dot(offset, offset) < span * span) & _collide(world, me, other)
    return count


@helper
def is_hemmed_in(world: World, me: Body) -> bool:
    """Whether he has bodies all round him, and so is inside a crowd and not on its edge."""
    count, distance = 0, _ELBOW_ROOM * me.radius
    top, end = grid.strips_near(world, me.position, distance)
    for strip in range(top, end):
        start, last = grid.run_near(world, strip, me.position, distance)
        while start < last and count < _ALL_ROUND:
            count += windows.size(grid.others_near(world, start, last, me, distance))
            start += windows.NARROW
    return count >= _ALL_ROUND


@helper
def _collide(world: World, me: Body, other: Body) -> bool:
    """Friends pass through each other rather than plug a passage that is one body wide."""
    if (me.slips or other.slips) and other.side == me.side and other.mass < math.inf:
        one_stands = (me.errand == Errand.STANDING) != (other.errand == Errand.STANDING)
        if one_stands or dot(me.heading, other.heading) < _HEAD_ON:
            return False
    if me.radius + other.radius > 1 and other.side != me.side:
        # Giants overhang walls, and must not be kept by an enemy's bulk from coming round to him.
        return other.mass > 0 and can_see(world, me.position, other.position)
    return other.mass > 0


@helper
def _room(world: World, other: Body, normal: complex, gap: float) -> float:
    """How far one may step toward a body, if it keeps its course."""
    return max(gap + dot(other.velocity, normal) / world.clock.tick_rate, 0.0)


@helper
def meet_walls(world: World, unit: Unit, contacts: Contacts, count: int) -> int:
    for which in range(3):
        offset = wall_offset(world, unit.position, which)
        if offset.real != math.inf:
            contact, count = contacts[count], count + 1
            contact.normal, contact.body = resized(offset, 1.0), NONE
            contact.room = max(length(offset) - wall_margin(unit.radius), 0.0)
    return count


@helper
def claim_right_of_way(
    world: World, unit: Unit, me: Body, wish: complex, contacts: Contacts
) -> bool:
    """Make room to squeeze past friends, if all who block him give way.

    Without this, two who make for one gap would wedge in it for ever.
    """
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.body != NONE and dot(wish, contact.normal) > contact.room:
            if not _gives_way(unit, me, world.bodies[contact.body], contact.normal):
                return False
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.body != NONE and _gives_way(
            unit, me, world.bodies[contact.body], contact.normal
        ):
            other = world.bodies[contact.body]
            gap = length(other.position - me.position) - _SQUEEZE * (me.radius + other.radius)
            contact.room = _room(world, other, contact.normal, gap)
    return True


@helper
def _way_apart(world: World, row: int, other_row: int) -> complex:
    """A direction for two bodies on the very same spot. Each gets the opposite of the other's."""
    key = mix(luck(world, min(row, other_row), Purpose.CROWD), max(row, other_row))
    direction = complex(fraction(key) - 0.5, fraction(mix(key, 0)) - 0.5)
    return resized(direction, 1.0 if row < other_row else -1.0)


@helper
def _may_shove(me: Body, other: Body) -> bool:
    if me.mass >= _SHOVE * other.mass:
        return True
    if other.side != me.side or other.errand == me.errand or other.mass == math.inf:
        return False
    return other.errand > Errand.WAITING or me.errand >= Errand.LOOSE


@helper
def _gives_way(unit: Unit, me: Body, other: Body, normal: complex) -> bool:
    """A friend does who waits while he has a target, or is more behind him than ahead."""
    if other.side != me.side or other.heading == 0:
        return False
    if other.errand == Errand.WAITING and unit.target != NONE:
        return True
    return dot(other.heading + me.heading, normal) <= 0
