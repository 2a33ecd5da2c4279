"""The cap on attackers: count who holds a slot on whom, and grant the new bids."""

from fracas.engine.common.arms import gap_to
from fracas.engine.common.chance import Purpose, luck
from fracas.engine.common.dozing import rouse
from fracas.engine.common.duties import BIDS, LOOKS
from fracas.engine.common.errands import drop_target, face_target, set_target
from fracas.engine.common.fetching import FOR_WALKING, summon
from fracas.engine.common.ranks import (
    FAR,
    claimant_rank,
    holder_to_beat,
    is_full,
    needs_slot,
    stake_claim,
)
from fracas.jit import helper, windows
from fracas.jit.intrinsics import prefetch, trailing_zeros
from fracas.state.records import NONE, Claim
from fracas.state.world import World

_LEAD = 1024  # Rows by which their memory is asked for early.


@helper
def count_slots(world: World, part: int, parts: int) -> None:
    """Seat the holders afresh in each tick, so that the cap holds whatever the game has changed.

    Threads can do so at once, each for one part of the targets.
    """
    count = world.used.units
    low, end = count * part // parts, count * (part + 1) // parts
    for start in range(0, count, windows.WIDE):
        holders = windows.between(world.held, start, count, low, end)
        while holders:
            row, holders = start + trailing_zeros(holders), holders & (holders - 1)
            target_row, claim = world.held[row], world.claims[row]
            prefetch(world.slots, row + _LEAD, 0)
            prefetch(world.claims, row + _LEAD, 0)
            crowded = is_full(world, target_row)
            if crowded and _make_room(world, row, target_row, claim.rank, claim.team) == row:
                world.held[row] = NONE
                drop_target(world, world.units[row])
                rouse(world, row)
            else:
                _seat(world, row, target_row)


@helper
def grant_bids(world: World, bidders: int) -> int:
    """Whatever the order of the bids, each slot ends up with the strongest.

    The queue is left holding those who were refused or displaced. Returns how many they are.
    """
    losers = 0
    for index in range(bidders):
        loser = _grant(world, summon(world, index, 0, bidders, FOR_WALKING))
        if loser != NONE and not world.duties[loser] & (BIDS | LOOKS):
            world.duties[loser] |= LOOKS
            world.queue[losers], losers = loser, losers + 1
    return losers


@helper
def _grant(world: World, row: int) -> int:
    """Returns the row of whoever loses by it and should look again, or NONE."""
    if not world.duties[row] & BIDS:
        return NONE
    world.duties[row] ^= BIDS
    target_row = world.bids[row]
    unit, target, loser = world.units[row], world.units[target_row], NONE
    rank = claimant_rank(unit, gap_to(unit, target.position, target.radius))
    is_capped = needs_slot(world, unit, target)
    if is_capped:
        loser = _make_room(world, row, target_row, rank, unit.team)
    if loser == row and rank > FAR:
        return NONE  # Or a whole army that sees far would bid anew in every tick.
    if loser == row:
        unit.look_at = 0
        return row
    _unseat(world, row)
    if is_capped:
        stake_claim(world, row, target_row, rank)
        _seat(world, row, target_row)
    set_target(world, unit, target_row, Claim.CHOSEN)
    face_target(world, row)
    world.watching[row] = target_row
    return loser


@helper
def _make_room(world: World, row: int, target_row: int, rank: float, team: int) -> int:
    """The row that must go without a slot: the claimant's, a weaker holder's, or NONE."""
    rival = holder_to_beat(world, target_row, team)
    if rival in (NONE, row):
        return NONE
    unit, holder = world.units[row], world.units[rival]
    ours, theirs = luck(world, unit.id, Purpose.TIE), luck(world, holder.id, Purpose.TIE)
    if (rank, ours) > (world.claims[rival].rank, theirs):
        return row
    _unseat(world, rival)
    drop_target(world, holder)
    rouse(world, rival)
    return rival


@helper
def _seat(world: World, row: int, target_row: int) -> None:
    claim, slots = world.claims[row], world.slots[target_row]
    claim.next, world.first_holder[target_row] = world.first_holder[target_row], row
    if claim.next == NONE:
        slots.weakest, slots.free, slots.team = claim.rank, claim.cap - 1, claim.team
    else:
        slots.weakest, slots.free = max(slots.weakest, claim.rank), slots.free - 1
        slots.team = claim.team if slots.team == claim.team else NONE


@helper
def _unseat(world: World, row: int) -> None:
    target_row, world.held[row] = world.held[row], NONE
    if target_row == NONE:
        return
    holder, world.first_holder[target_row] = world.first_holder[target_row], NONE
    while holder != NONE:
        following = world.claims[holder].next
        if holder != row:
            _seat(world, holder, target_row)
        holder = following
