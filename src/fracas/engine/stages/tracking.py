"""Each unit keeps track of his target, or turns on whoever struck him."""

from typing import Any

from fracas.engine.common.arms import (
    NOWHERE,
    can_hurt,
    can_strike,
    firing_post,
    is_steered,
    leash_allows,
    stays_put,
)
from fracas.engine.common.bodies import describe_body
from fracas.engine.common.dozing import is_awake
from fracas.engine.common.errands import (
    drop_target,
    face_target,
    has_way,
    keep_fighting,
    note_work,
    set_target,
)
from fracas.engine.common.ranks import holder_rank
from fracas.jit import helper
from fracas.jit.intrinsics import prefetch
from fracas.paths.rooms import region_of
from fracas.state.ids import row_of
from fracas.state.records import NEVER, NO_CAP, NONE, Claim, Order, Unit
from fracas.state.world import World

_AHEAD = 6  # Units. In a large battle the wait for memory is longer than the work on each.


@helper
def track_targets(world: World, first: int, end: int) -> None:
    awake, dozer_fights = first, False
    for row in range(first, end):
        world.slots[row].first, world.slots[row].taken = NONE, 0
        if is_awake(world, row):
            prefetch(world.units[row])
            world.queue[awake], awake = row, awake + 1
        else:
            dozer_fights |= world.dozes[row].hurts != 0
    note_work(world, dozer_fights, dozer_fights)
    for index in range(first, awake):
        ahead = world.units[world.queue[min(index + _AHEAD, awake - 1)]]
        if 0 <= ahead.target_row < world.used.units:
            prefetch(world.units[ahead.target_row])
        _attend(world, world.queue[index])


@helper
def _attend(world: World, row: int) -> None:
    unit, intent, cap = world.units[row], world.intents[row], world.clock.cap
    if not world.grid.fresh:
        describe_body(world, row)
    world.slots[row].cap = unit.cap or cap
    intent.held, intent.bid, intent.team, intent.strikes = NONE, NONE, unit.team, False
    if unit.target != NONE:
        _track(world, row)
    if unit.struck_by != NONE:
        if not unit.engaged:
            _hit_back(world, row)
        unit.struck_by = NONE
    if unit.target != NONE and unit.claim == Claim.CHOSEN and not unit.projectile_speed:
        if (world.units[unit.target_row].cap or cap) != NO_CAP:
            intent.held, intent.rank = unit.target_row, holder_rank(world, unit)
    _note_what_is_due(world, unit, intent)
    _doze_off(world, unit, intent, world.dozes[row])


@helper
def _note_what_is_due(world: World, unit: Unit, intent: Any) -> None:
    """So that the later stages need not touch the rows of those who have nothing to do."""
    now = world.clock.tick
    walks = (unit.plan_at <= now) | (has_way(unit) & (unit.step_at <= now)) | is_steered(unit)
    intent.coasts, intent.jostled = unit.coasting, unit.nudged | (not unit.settled)
    intent.moves = (walks | intent.jostled) & (not unit.coasting)
    intent.looks = (unit.look_at <= now) & (not unit.engaged)
    intent.asks, unit.nudged = unit.ask_at <= now, False
    if intent.asks and world.clock.asked_at != now:
        world.clock.asked_at = now


@helper
def _doze_off(world: World, unit: Unit, intent: Any, doze: Any) -> None:
    due = intent.moves | intent.coasts | intent.looks | intent.asks | intent.strikes
    if due or (unit.target != NONE and not unit.engaged):
        doze.until = 0
        return
    doze.until = min(unit.plan_at, unit.ask_at, unit.step_at if has_way(unit) else NEVER)
    doze.until = min(doze.until, unit.blow_at if unit.engaged else unit.look_at)
    doze.watching = unit.target_row if unit.engaged else NONE
    doze.hurts = unit.engaged and can_hurt(world, unit, world.units[unit.target_row])


@helper
def _track(world: World, row: int) -> None:
    unit = world.units[row]
    if (
        not 0 <= unit.target_row < world.used.units
        or world.units[unit.target_row].id != unit.target
    ):
        unit.target_row = row_of(world, unit.target)
    if unit.target_row == NONE:
        drop_target(world, unit)
        return
    if unit.engaged and unit.settled and world.units[unit.target_row].settled:
        keep_fighting(world, row)  # Neither has stirred.
        return
    face_target(world, row)
    if not unit.engaged and unit.claim != Claim.ORDERED:
        if stays_put(unit) or (unit.order == Order.STAND and unit.claim == Claim.CHOSEN):
            drop_target(world, unit)


@helper
def _hit_back(world: World, row: int) -> None:
    unit = world.units[row]
    attacker_row = row_of(world, unit.struck_by)
    if attacker_row != NONE and unit.order <= Order.STEER and not unit.fleeing:
        if _turns_on(world, unit, world.units[attacker_row]):
            set_target(world, unit, attacker_row, Claim.HIT_BACK)
            face_target(world, row)


@helper
def _turns_on(world: World, unit: Unit, attacker: Unit) -> bool:
    if attacker.side == unit.side or not can_hurt(world, unit, attacker):
        return False
    if can_strike(world, unit, attacker.position, attacker.radius):
        return True
    # One grudge at a time, or two archers would send him to and fro.
    if unit.claim == Claim.HIT_BACK or stays_put(unit) or not leash_allows(unit, attacker):
        return False
    return firing_post(world, unit, region_of(world, unit.position), attacker) != NOWHERE
