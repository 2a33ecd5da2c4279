"""Each unit keeps track of his target, or turns on whoever struck him."""

from fracas.engine.common.arms import (
    NOWHERE,
    can_hurt,
    can_strike,
    firing_post,
    is_steered,
    leash_allows,
    stays_put,
)
from fracas.engine.common.bodies import describe_body, follow_coasters
from fracas.engine.common.dozing import list_awake, rouse
from fracas.engine.common.duties import ASKS, COASTS, FIGHTS, JOSTLED, LOOKS, MOVES, list_rows
from fracas.engine.common.errands import (
    drop_target,
    face_target,
    has_way,
    keep_fighting,
    note_fighting,
    set_target,
)
from fracas.engine.common.fetching import FOR_TRACKING, OUTSIDE, send_for, summon, upcoming
from fracas.engine.common.ranks import holder_rank, needs_slot, rank_falls_at, stake_claim
from fracas.engine.common.steps import is_on_course, is_on_the_beat
from fracas.jit import helper
from fracas.jit.intrinsics import prefetch
from fracas.paths.rooms import region_of
from fracas.state.ids import row_of
from fracas.state.records import NONE, Claim, Order, Unit
from fracas.state.world import World


@helper
def track_targets(world: World, first: int, end: int) -> None:
    for row in range(first, end):
        world.first_holder[row] = NONE
    if not world.grid.fresh:
        follow_coasters(world, first, end)
    _wake_watchers(world, first, end)
    awake = list_awake(world, first, end, world.clock.tick)
    for index in range(first, awake):
        row = summon(world, index, first, awake, FOR_TRACKING)
        ahead = upcoming(world, index, awake)
        send_for(world, world.watching[ahead], OUTSIDE)
        prefetch(world.claims, ahead, 0)
        prefetch(world.spots, ahead, 0)
        _attend(world, row)
    if world.clock.headway_at < world.clock.tick:
        _count_dozing_fighters(world, first, end)


@helper
def _count_dozing_fighters(world: World, first: int, end: int) -> None:
    """One dozer who waits to strike a real blow is enough to put off a stalemate."""
    for index in range(first, list_rows(world, FIGHTS, first, end)):
        note_fighting(world, world.units[world.queue[index]])
        if world.clock.headway_at == world.clock.tick:
            return


@helper
def _wake_watchers(world: World, first: int, end: int) -> None:
    last_tick = world.clock.tick - 1
    for row in range(first, end):
        target_row = world.watching[row]
        if (target_row != NONE) & (world.stirred_at[max(target_row, 0)] >= last_tick):
            rouse(world, row)


@helper
def _attend(world: World, row: int) -> None:
    unit = world.units[row]
    if not world.grid.fresh:
        describe_body(world, row)
    world.held[row], world.duties[row] = NONE, 0
    if unit.target != NONE:
        _track(world, row)
    if unit.struck_by != NONE:
        if not unit.engaged:
            _hit_back(world, row)
        unit.struck_by = NONE
    if unit.target != NONE and unit.claim == Claim.CHOSEN:
        if needs_slot(world, unit, world.units[unit.target_row]):
            stake_claim(world, row, unit.target_row, holder_rank(world, unit))
    world.watching[row] = unit.target_row if unit.target != NONE else NONE
    world.duties[row] |= _what_is_due(world, unit)
    if world.duties[row] & ~COASTS or (unit.coasting and not is_on_course(unit)):
        rouse(world, row)
    else:
        _doze_off(world, row)


@helper
def _what_is_due(world: World, unit: Unit) -> int:
    now = world.clock.tick
    jostled, unit.nudged = unit.nudged | (not unit.settled), False
    walks = (unit.plan_at <= now) | (has_way(unit) & (unit.step_at <= now)) | is_steered(unit)
    duties = MOVES * (walks | jostled) | JOSTLED * jostled
    if unit.coasting:
        goes_on = unit.plan_at > now and is_on_course(unit)
        duties = COASTS if goes_on or not is_on_the_beat(world, unit.position) else duties
    if unit.ask_at <= now:
        duties |= ASKS
        if world.clock.asked_at != now:
            world.clock.asked_at = now
    return duties | LOOKS * ((unit.look_at <= now) & (not unit.engaged))


@helper
def _doze_off(world: World, row: int) -> None:
    unit = world.units[row]
    until = min(unit.plan_at, unit.ask_at, unit.blow_at if unit.engaged else unit.look_at)
    if has_way(unit) and not unit.coasting:
        until = min(until, unit.step_at)
    if unit.target != NONE:
        world.duties[row] = FIGHTS * unit.engaged
        if not unit.engaged and rank_falls_at(world, unit) > world.clock.tick:
            until = min(until, rank_falls_at(world, unit))
    world.wake_at[row] = until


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
