"""Each unit takes his step, as far as bodies and walls allow.

Pushing bodies apart is not enough, since rear ranks then crush the front. So nobody steps into
anybody: he turns aside, or waits. Pushing only mends the small overlaps that are left.
"""

import math
from typing import Any

from fracas import grid
from fracas.dice import mix
from fracas.engine.common.chance import Purpose, fraction, luck, ticks
from fracas.jit import helper
from fracas.paths.walls import along_walls, far_from_walls, slide, wall_margin, wall_offset
from fracas.state.records import NONE, Errand, Order, Unit
from fracas.state.world import CONTACTS, World
from fracas.vectors import clamp, cross, dot, length, resized, scaled

Body = Contacts = Any

_SLOP = 0.03  # Overlap that is let be, as a share of two radii, so that crowds come to rest.
_STIFFNESS = 0.7  # Share of an overlap that is mended in a tick.
_SQUEEZE = 0.7  # One who may shove past treats the two radii as this much of what they are.
_SHOVE = 2.0  # Times the other's mass.
_RUN = 16  # Bodies examined in a strip, and as many again for each tile of range.
_FOLLOW = 0.6  # If he gains this much of his step by going along with the rest, he does.
_CREEP = 0.1  # For less he does not stir.
_TURNS = 4  # Bodies that one sidestep can turn away from.
_GENTLE, _WIDE = 0.2, -0.55  # Cosines of the sharpest turn in a queue, and in going round.
_SIDESTEP_PACE = 0.85
_PAUSE = 0.2  # Seconds before a blocked unit tries again.
_RESOLVE = 1.0  # Seconds for which he keeps to the side he chose.
_PATIENCE = 5.0  # Seconds of going round to no gain, after which he waits as long.


@helper
def move(world: World, first: int, end: int, worker: int) -> None:
    for row in range(first, end):
        unit = world.units[row]
        if world.wishes[row] or not unit.settled:
            _take_step(world, row, world.contacts[worker])


@helper
def _take_step(world: World, row: int, contacts: Contacts) -> None:
    unit, wish = world.units[row], world.wishes[row]
    stride = length(wish)
    count, step = 0, 0j
    if unit.solid and unit.speed:
        count, step = _meet_neighbours(world, row, stride, contacts)
    if stride:
        if not far_from_walls(world, unit.position, stride + wall_margin(unit.radius)):
            count = _meet_walls(world, unit, contacts, count)
            if _passes_walls(unit):
                wish = along_walls(world, unit.position, wish, unit.radius)
        fastest = max(length(step), stride)
        step += _free_step(world, unit, wish, contacts[:count]) if count else wish
        if count and length(step) > fastest:
            step = resized(step, fastest)
        if not unit.engaged:
            unit.facing = scaled(wish, 1 / stride)
    end = slide(world, unit.position, step, unit.radius) if step else unit.position
    unit.velocity = scaled(end - unit.position, world.clock.tick_rate)
    unit.position, unit.settled = end, step == 0


@helper
def _passes_walls(unit: Unit) -> bool:
    """Whether he is on a way that goes on. It was found for a point, so it may graze a corner."""
    loose = unit.fleeing or Order.STEER <= unit.order <= Order.STEER_PEACEFULLY
    return not loose and length(unit.aim - unit.position) > wall_margin(unit.radius)


@helper
def _meet_neighbours(
    world: World, row: int, stride: float, contacts: Contacts
) -> tuple[int, complex]:
    """List the bodies that could stop his step. Returns how many, and the push of overlaps."""
    me, count, push = grid.body_of(world, row), 0, 0j
    margin = min(1.5 * stride, 1.0)
    distance = me.radius + me.largest_near + margin
    most = int(_RUN * (1 + distance))
    top, end = grid.strips_near(world, me.position, distance)
    for strip in range(top, end):
        first, last = grid.run_near(world, strip, me.position, distance)
        if last - first > most:  # A pile. Each tick he feels another part of it.
            first += luck(world, row, Purpose.CROWD) % (last - first - most + 1)
            last = first + most
        for place in range(first, last):
            other = world.bodies[place]
            offset, radii = other.position - me.position, me.radius + other.radius
            if dot(offset, offset) >= (radii + margin) ** 2 or other.row == row or not other.mass:
                continue
            apart = length(offset)
            normal = scaled(offset, 1 / apart) if apart else _way_apart(world, row, other.row)
            if apart < radii * (1 - _SLOP):
                push -= scaled(normal, (radii - apart) * _STIFFNESS / (1 + me.mass / other.mass))
                world.units[other.row].nudged = True
            if _may_shove(me, other):
                radii *= _SQUEEZE
            room = apart - radii + dot(other.velocity, normal) / world.clock.tick_rate
            if room < stride and count < CONTACTS:
                contact, count = contacts[count], count + 1
                contact.normal, contact.room = normal, max(room, 0.0)
                contact.give, contact.wall = -1.0, False
                if _gives_way(world.units[row], me, other, normal):
                    contact.give = max(room + radii * (1 - _SQUEEZE), 0.0)
    return count, resized(push, me.radius) if dot(push, push) > me.radius**2 else push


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


@helper
def _meet_walls(world: World, unit: Unit, contacts: Contacts, count: int) -> int:
    for which in range(3):
        offset = wall_offset(world, unit.position, which)
        if offset.real != math.inf:
            contact, count = contacts[count], count + 1
            contact.normal, contact.give, contact.wall = resized(offset, 1.0), -1.0, True
            contact.room = max(length(offset) - wall_margin(unit.radius), 0.0)
    return count


@helper
def _free_step(world: World, unit: Unit, wish: complex, contacts: Contacts) -> complex:
    """The step nearest to his wish that goes into nothing, or one that takes him round."""
    blocker = _most_in_the_way(contacts, wish)
    if blocker == NONE:
        return wish
    step = _glance_off(contacts, wish)
    gain, now = dot(step, wish) / dot(wish, wish), world.clock.tick
    if gain >= _FOLLOW or Order.STEER <= unit.order <= Order.STEER_PEACEFULLY:
        return step
    contact = contacts[blocker]
    if contact.wall or now - unit.step_at > ticks(world, _RESOLVE):
        unit.hand, unit.turned_at = _nearer_hand(world, unit, wish, contact.normal), now
    unit.step_at = now
    patient = (now - unit.closed_at) // ticks(world, _PATIENCE) % 2 == 1
    gentle = not unit.fleeing and (patient or contact.wall)
    aside = _turn_aside(contacts, wish, unit.hand, _GENTLE if gentle else _WIDE)
    if aside:
        return scaled(aside, _SIDESTEP_PACE)
    if now - unit.turned_at > ticks(world, _RESOLVE):
        unit.hand, unit.turned_at = -unit.hand, now
    if gain <= _CREEP and _claim_right_of_way(contacts, wish):
        step = wish if _most_in_the_way(contacts, wish) == NONE else _glance_off(contacts, wish)
    if dot(step, wish) > _CREEP * dot(wish, wish):
        return step
    unit.step_at = now + 1 + luck(world, unit.id, Purpose.HAND) % ticks(world, 2 * _PAUSE)
    return 0j


@helper
def _most_in_the_way(contacts: Contacts, step: complex) -> int:
    blocker, deepest = NONE, 1e-9
    for index in range(len(contacts)):
        depth = dot(step, contacts[index].normal) - contacts[index].room
        if depth > deepest:
            blocker, deepest = index, depth
    return blocker


@helper
def _glance_off(contacts: Contacts, wish: complex) -> complex:
    """The free step nearest to a wish that is not free. It lies on the edge of some contact."""
    best, best_miss = 0j, dot(wish, wish)
    for index in range(len(contacts)):
        normal, room = contacts[index].normal, contacts[index].room
        if dot(wish, normal) <= room:
            continue
        along, low, high = normal * 1j, -math.inf, math.inf
        for other in range(len(contacts)):
            slope = dot(along, contacts[other].normal)
            spare = contacts[other].room - room * dot(normal, contacts[other].normal) + 1e-9
            if slope >= 0:
                high = min(high, spare / (slope + 1e-30))
            else:
                low = max(low, spare / slope)
        step = scaled(normal, room) + scaled(along, clamp(dot(wish, along), low, high))
        if low <= high and dot(step - wish, step - wish) < best_miss:
            best, best_miss = step, dot(step - wish, step - wish)
    return best


@helper
def _nearer_hand(world: World, unit: Unit, wish: complex, normal: complex) -> int:
    side = cross(wish, normal)
    if abs(side) < 1e-6 * length(wish):
        return 1 if luck(world, unit.id, Purpose.HAND) & 1 else -1
    return -1 if side > 0 else 1


@helper
def _claim_right_of_way(contacts: Contacts, wish: complex) -> bool:
    """Squeeze past friends, if all who block him give way.

    Without this, two who make for one gap would wedge in it for ever.
    """
    for contact in contacts:
        if contact.give < 0 and not contact.wall and dot(wish, contact.normal) > contact.room:
            return False
    for contact in contacts:
        contact.room = max(contact.room, contact.give)
    return True


@helper
def _turn_aside(contacts: Contacts, wish: complex, hand: int, sharpest: float) -> complex:
    """Turn a step to one side until it is free. 0 if that takes too sharp a turn."""
    stride, step = length(wish), wish
    for _ in range(_TURNS + 1):
        blocker = _most_in_the_way(contacts, step)
        if blocker == NONE:
            return step
        normal, room = contacts[blocker].normal, contacts[blocker].room
        step = normal * complex(room, hand * math.sqrt(stride * stride - room * room))
        if dot(step, wish) < sharpest * stride * stride or cross(wish, step) * hand < 0:
            break
    return 0j
