"""What a unit does when his step is blocked: glance off, go round, squeeze past, or wait."""

import math

from fracas.engine.common.arms import is_steered, reaches
from fracas.engine.common.chance import Purpose, fraction, luck, next_turn, ticks
from fracas.engine.common.errands import could_make_do
from fracas.engine.stages.movement.contacts import Contacts, claim_right_of_way, is_hemmed_in
from fracas.grid import Body
from fracas.jit import helper
from fracas.paths.lines import in_the_open
from fracas.state.records import NONE, Order, Unit, Way
from fracas.state.world import World
from fracas.vectors import clamp, cross, dot, length, scaled

_FOLLOW = 0.6  # If he gains this much of his step by going along with the rest, he does.
_CREEP = 0.1  # For less he does not stir.
_TURNS = 4  # Bodies that one sidestep can turn away from.
_GENTLE, _WIDE = 0.2, -0.55  # Cosines of the sharpest turn in a queue, and in going round.
_ABOUT_TURN = -0.99
_DEEP = 3.0  # Tiles from his aim, and from any wall.
_SIDESTEP_PACE = 0.85
# The most seconds before a blocked unit tries again: when he has just stopped, and long after.
_PAUSE, _LONG_PAUSE = 0.4, 1.2
_QUEUE_PAUSE = 1.08  # Four times the period of looks and plans, so that one waking serves all.
_RESOLVE = 1.0  # Seconds for which he keeps to the side he chose.
_PATIENCE = 5.0  # Seconds of going round to no gain, after which he waits as long.


@helper
def free_step(world: World, unit: Unit, me: Body, wish: complex, contacts: Contacts) -> complex:
    """The step nearest to his wish that goes into nothing, or one that takes him round."""
    blocker = _most_in_the_way(contacts, wish)
    if blocker == NONE:
        return wish
    step = _glance_off(contacts, wish)
    contact = contacts[blocker]
    if contact.body != NONE and not reaches(unit, contact.room):
        if world.bodies[contact.body].side != me.side:
            # With so short a reach he must touch an enemy, and notice it before he goes round.
            unit.look_at = 0
            return step
    gain, now = dot(step, wish) / dot(wish, wish), world.clock.tick
    resolved = contact.body != NONE and now - unit.step_at <= ticks(world, _RESOLVE)
    # Along a row of towers the easy way leads back to where he was stuck.
    backslides = resolved and _is_tower(world, contact.body) and cross(wish, step) * unit.hand < 0
    if (gain >= _FOLLOW and not backslides) or is_steered(unit):
        return step
    if not resolved:
        unit.hand, unit.turned_at = _nearer_hand(world, unit, wish, contact.normal), now
    unit.step_at = now
    if _is_deep_in_a_queue(world, unit, me, contact.body):
        _wait_in_queue(world, unit, world.bodies[contact.body])
        return 0j
    aside = _turn_aside(contacts, wish, unit.hand, _sharpest_turn(world, unit, contact.body))
    if aside:
        return scaled(aside, _SIDESTEP_PACE)
    if now - unit.turned_at > ticks(world, _RESOLVE):
        unit.hand, unit.turned_at = -unit.hand, now
    if gain <= _CREEP and claim_right_of_way(world, unit, me, wish, contacts):
        step = wish if _most_in_the_way(contacts, wish) == NONE else _glance_off(contacts, wish)
    if dot(step, wish) > _CREEP * dot(wish, wish):
        return step
    held_up = (now - unit.closed_at) / world.clock.tick_rate
    _pause(world, unit, clamp(held_up / 4, _PAUSE, _LONG_PAUSE))
    return 0j


@helper
def _is_deep_in_a_queue(world: World, unit: Unit, me: Body, blocker: int) -> bool:
    """There he keeps to his file, and spares everyone the shuffling."""
    if blocker == NONE or world.bodies[blocker].errand != me.errand or unit.way != Way.STRAIGHT:
        return False
    far_back = length(unit.aim - unit.position) > _DEEP and in_the_open(world, me.position, _DEEP)
    return far_back and is_hemmed_in(world, me)


@helper
def _wait_in_queue(world: World, unit: Unit, ahead: Body) -> None:
    """Near his post he tries again soon, or he would give up behind a jam that is clearing."""
    arriving = unit.order != Order.SEEK and could_make_do(unit, length(unit.post - unit.position))
    if ahead.velocity or arriving:
        _pause(world, unit, _PAUSE / 2)
    else:
        unit.step_at = next_turn(world, unit.id, _QUEUE_PAUSE)


@helper
def _pause(world: World, unit: Unit, longest: float) -> None:
    wait = fraction(luck(world, unit.id, Purpose.HAND)) * ticks(world, longest)
    unit.step_at = world.clock.tick + 1 + int(wait)


@helper
def _is_tower(world: World, blocker: int) -> bool:
    return blocker != NONE and world.bodies[blocker].mass == math.inf


@helper
def _sharpest_turn(world: World, unit: Unit, blocker: int) -> float:
    if _is_tower(world, blocker):
        return _ABOUT_TURN  # It is no use waiting for a tower to move.
    patient = (world.clock.tick - unit.closed_at) // ticks(world, _PATIENCE) % 2 == 1
    return _GENTLE if not unit.fleeing and (patient or blocker == NONE) else _WIDE


@helper
def _most_in_the_way(contacts: Contacts, step: complex) -> int:
    blocker, deepest = NONE, 1e-9
    for index in range(len(contacts)):
        depth = dot(step, contacts[index].normal) - contacts[index].room
        blocker, deepest = index if depth > deepest else blocker, max(depth, deepest)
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
