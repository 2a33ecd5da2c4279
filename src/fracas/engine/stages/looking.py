"""Units who cannot strike anyone look round, a few times a second, and bid for a target.

A look finds the best enemy who has a slot to offer, and the nearest one, slot or no slot, whom a
reserve then closes up on.
"""

import math
from typing import Any

from fracas import grid, limits
from fracas.dice import mix
from fracas.engine.common.arms import (
    can_approach,
    can_hurt,
    is_doomed,
    leash_allows,
    reaches,
    stays_put,
)
from fracas.engine.common.chance import Purpose, luck, next_turn
from fracas.engine.common.duties import BIDS, LOOKS
from fracas.engine.common.errands import begin_errand, drop_target, is_held_up
from fracas.engine.common.fetching import FOR_WALKING, read_ahead, summon
from fracas.engine.common.ranks import FAR, claimant_rank, clearly_less, rank_to_beat
from fracas.grid import Body
from fracas.jit import helper, windows
from fracas.jit.intrinsics import trailing_zeros
from fracas.paths.lines import can_see
from fracas.state.records import NONE, Claim, Order, Outcome, Unit
from fracas.state.world import World
from fracas.vectors import length

Look = Any

_PERIOD = 0.27  # Seconds between looks.
_WARNING = 0.7  # Seconds of his own pace, beyond his sight.
_GRUDGE = 4.0  # Seconds for which he chases an attacker without closing on him.
_FOLLOW = 1.25  # A target stays in sight this much farther, or he would stutter at the edge.
_FIRST_RING = 3.0  # Tiles. Most looks in a melee end here.
_RING_GROWTH = 2.25
_THOROUGH = 4  # A reserve looks past the nearest ring of enemies once in this many looks.
_EFFORT = 400  # Enemies that one look examines; the next carries on from there.
_HIDDEN_EFFORT = 12  # A sight line that ends at a wall costs as much as this many.
_UNPREFERRED = 4 * limits.DISTANCE  # Added to the score: any preferred enemy in sight is better.


@helper
def look_round(world: World, first: int, last: int, worker: int) -> None:
    """For those in this part of the queue."""
    for index in range(first, last):
        read_ahead(world, index, first, last)
        _look(world, summon(world, index, first, last, FOR_WALKING), world.looks[worker])


@helper
def _look(world: World, row: int, look: Look) -> None:
    unit = world.units[row]
    world.duties[row] &= ~LOOKS
    if unit.target != NONE and _is_lost(world, unit):
        drop_target(world, unit)
    routine, unit.look_at = unit.look_at > 0, next_turn(world, unit.id, _PERIOD)
    picks = unit.order <= Order.STEER and unit.claim == Claim.CHOSEN and unit.damage > 0
    if picks or unit.fleeing:
        _prepare(world, row, look)
        look.brief = (
            routine and not unit.scanned and luck(world, unit.id, Purpose.LOOK) % _THOROUGH > 0
        )
        # One on the march who has nobody near has time, as has one stuck far back in a crowd.
        warning = _WARNING * unit.speed if unit.bearing else 0.0
        near = grid.has_other_side_near(world, unit.position, look.range + warning, unit.side)
        if near:
            _scan(world, unit, look)
        if (warning and not near) or (unit.step_at > world.clock.tick and look.range > _FIRST_RING):
            unit.look_at = next_turn(world, unit.id, 2 * _PERIOD)
        _conclude(world, row, look)


@helper
def _is_lost(world: World, unit: Unit) -> bool:
    target = world.units[unit.target_row]
    if unit.claim == Claim.ORDERED:
        return False
    strays = unit.leash < math.inf and length(unit.position - unit.post) > unit.leash + unit.radius
    if strays or not leash_allows(unit, target):
        return True
    if unit.claim == Claim.HIT_BACK:
        return is_held_up(world, unit, _GRUDGE)
    if unit.gap > _FOLLOW * max(unit.sight, unit.reach) + 1:
        return True
    body = world.bodies[unit.target_row]
    return not can_approach(world, unit, body.position, body.radius)


@helper
def _prepare(world: World, row: int, look: Look) -> None:
    unit = world.units[row]
    look.reach_only = not unit.fleeing and (stays_put(unit) or unit.order == Order.STAND)
    look.range = unit.reach + unit.radius + world.grid.largest + 1e-3
    if not look.reach_only:
        look.range = max(look.range, unit.sight)
    look.slack = unit.radius + grid.largest_near(world, world.bodies[row]) + 1e-3
    look.best = look.nearest = NONE
    look.score = look.nearest_gap = math.inf
    look.skip, look.covered, look.effort = unit.scanned, 0, _EFFORT
    look.prefers = world.kinds[unit.kind].prefers
    if unit.target != NONE:
        gap = clearly_less(unit.gap)
        if is_held_up(world, unit, 2 * _PERIOD):
            gap = max(gap, unit.reach)  # He is held up, so anyone within reach is better.
        look.score = gap + _distaste(world, look, world.units[unit.target_row])
        look.nearest_gap = -math.inf
        look.range = min(look.range, look.score + look.slack)


@helper
def _scan(world: World, unit: Unit, look: Look) -> None:
    """Examine the enemies in growing rings, until a ring can hold none better."""
    inner, outer = -1.0, min(_FIRST_RING, look.range)
    middle = int(unit.position.imag * world.grid.strips_per_tile)
    while inner < look.range and look.effort > 0:
        top, end = grid.strips_near(world, unit.position, outer)
        for turn in range(end - top):
            strip = grid.outward(turn, middle, top, end)
            first, last = grid.run_in_circle(world, strip, unit.position, min(outer, look.range))
            skipped = min(look.skip, last - first)
            look.skip -= skipped
            look.covered += (
                _scan_run(world, unit, look, (first + skipped, last), (inner, outer)) - first
            )
            if look.effort <= 0:
                return
        if look.brief and look.nearest != NONE and not look.prefers:
            return
        inner, outer = outer, min(outer * _RING_GROWTH, look.range)


@helper
def _scan_run(
    world: World, unit: Unit, look: Look, run: tuple[int, int], ring: tuple[float, float]
) -> int:
    """Returns the place that it got to."""
    place, last = run
    while place < last and look.effort > 0:
        if world.sorted_side[place] == unit.side:
            place = min(world.next_side[place], last)
            continue
        enemies = grid.in_ring(
            world, place, last, unit.position, (ring[0], min(ring[1], look.range))
        )
        enemies &= ~windows.equal_to(world.sorted_side, place, unit.side)
        look.effort -= 1
        while enemies:
            enemy, enemies = place + trailing_zeros(enemies), enemies & (enemies - 1)
            _examine(world, unit, look, grid.body_at(world, enemy))
            if look.effort <= 0:
                return enemy + 1
        place = min(place + windows.NARROW, last)
    return place


@helper
def _examine(world: World, unit: Unit, look: Look, body: Body) -> None:
    distance, look.effort = length(body.position - unit.position), look.effort - 1
    gap = distance - unit.radius - body.radius
    if distance > look.range:
        return
    if reaches(unit, gap) or (distance <= unit.sight and not look.reach_only):
        has_slot = gap <= look.score and not unit.fleeing
        if has_slot and not unit.projectile_speed:
            has_slot = claimant_rank(unit, gap) < rank_to_beat(world, body.row, unit.team)
        if has_slot or gap < look.nearest_gap:
            _consider(world, unit, look, body, gap, has_slot)


@helper
def _consider(world: World, unit: Unit, look: Look, body: Body, gap: float, has_slot: bool) -> None:
    row, enemy = body.row, world.units[body.row]  # Most looks need nothing from the enemy's row.
    score = gap + _distaste(world, look, enemy)
    better = has_slot and score <= look.score and not (unit.projectile_speed and is_doomed(enemy))
    if better and score == look.score and look.best != NONE:
        key = luck(world, unit.id, Purpose.TIE)
        better = mix(key, enemy.id) < mix(key, world.units[look.best].id)
    if not better and gap >= look.nearest_gap:
        return
    if unit.fleeing:
        real = can_see(world, unit.position, body.position)
    elif can_hurt(world, unit, enemy) and (reaches(unit, gap) or leash_allows(unit, enemy)):
        real = can_approach(world, unit, body.position, body.radius)
        real = real and can_see(world, unit.position, body.position)
    else:
        return
    if not real:
        look.effort -= _HIDDEN_EFFORT
        return
    if gap < look.nearest_gap:
        look.nearest, look.nearest_gap = row, gap
    if better:
        look.best, look.score = row, score
    if better or unit.fleeing:
        look.range = min(look.range, (gap if unit.fleeing else score) + look.slack)


@helper
def _distaste(world: World, look: Look, enemy: Unit) -> float:
    return _UNPREFERRED if look.prefers and not look.prefers & world.kinds[enemy.kind].tags else 0.0


@helper
def _conclude(world: World, row: int, look: Look) -> None:
    unit = world.units[row]
    if look.best != NONE:
        world.bids[row] = look.best
        world.duties[row] |= BIDS
    gap = unit.gap if unit.target != NONE else look.nearest_gap
    if FAR < gap < math.inf:
        unit.look_at = next_turn(world, unit.id, _PERIOD * min(int(gap / FAR) * 2, 8))
    resumed = unit.scanned > 0
    unfinished = look.effort <= 0 and look.best == NONE
    unit.scanned = look.covered if unfinished else 0
    clock = world.clock
    if unfinished and clock.busy_at < clock.tick - 1 and clock.outcome == Outcome.OPEN:
        unit.look_at = clock.tick + 1  # A stalemate is near, and he may yet find someone.
    sees = look.nearest != NONE and not look.reach_only
    if unit.target != NONE or (unit.sees_quarry and (resumed or (unfinished and not sees))):
        return  # Part of a look is no reason to give up a quarry.
    if sees != unit.sees_quarry:
        unit.sees_quarry = sees
        begin_errand(world, unit)
    if sees:
        unit.quarry, unit.plan_at = world.units[look.nearest].id, 0
