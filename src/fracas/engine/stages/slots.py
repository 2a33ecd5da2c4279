"""The cap on attackers: count who holds a slot on whom, and grant the new bids."""

from fracas.engine.common.arms import gap_to
from fracas.engine.common.chance import Purpose, luck
from fracas.engine.common.dozing import rouse
from fracas.engine.common.errands import drop_target, face_target, set_target
from fracas.engine.common.ranks import claimant_rank, holder_to_beat
from fracas.jit import helper
from fracas.state.records import NO_CAP, NONE, Claim
from fracas.state.world import World


@helper
def count_slots(world: World) -> None:
    """Seat the holders afresh in each tick, so that the cap holds whatever the game has changed."""
    for row in range(world.used.units):
        intent = world.intents[row]
        if intent.held != NONE:
            target_row, intent.held = intent.held, NONE
            slots = world.slots[target_row]
            if slots.taken < slots.cap or _make_room(world, row, target_row, intent.rank) != row:
                _seat(world, row, target_row, intent.rank)
            else:
                drop_target(world, world.units[row])
                rouse(world, row)


@helper
def list_bidders(world: World) -> int:
    """Put the rows that have made a bid in `world.queue`. Returns how many there are."""
    count = 0
    for row in range(world.used.units):
        if world.intents[row].bid != NONE:
            world.queue[count], count = row, count + 1
    return count


@helper
def grant_bids(world: World, bidders: int) -> int:
    """Whatever the order of the bids, each slot ends up with the strongest.

    The queue is left holding those who were refused or displaced. Returns how many they are.
    """
    losers = 0
    for index in range(bidders):
        loser = _grant(world, world.queue[index])
        if loser != NONE and world.intents[loser].bid == NONE:
            world.queue[losers], losers = loser, losers + 1
    return losers


@helper
def _grant(world: World, row: int) -> int:
    """Returns the row of whoever loses by it, or NONE."""
    target_row, world.intents[row].bid = world.intents[row].bid, NONE
    if target_row == NONE:
        return NONE
    unit, target, loser = world.units[row], world.units[target_row], NONE
    rank = claimant_rank(unit, gap_to(unit, target.position, target.radius))
    needs_slot = not unit.projectile_speed and world.slots[target_row].cap != NO_CAP
    if needs_slot:
        loser = _make_room(world, row, target_row, rank)
    if loser == row:
        unit.look_at = 0
        return row
    _unseat(world, row)
    if needs_slot:
        _seat(world, row, target_row, rank)
    set_target(world, unit, target_row, Claim.CHOSEN)
    face_target(world, row)
    return loser


@helper
def _make_room(world: World, row: int, target_row: int, rank: float) -> int:
    """The row that must go without a slot: the claimant's, a weaker holder's, or NONE."""
    rival = holder_to_beat(world, target_row, world.intents[row].team)
    if rival in (NONE, row):
        return NONE
    unit, holder = world.units[row], world.units[rival]
    ours, theirs = luck(world, unit.id, Purpose.TIE), luck(world, holder.id, Purpose.TIE)
    if (rank, ours) > (world.intents[rival].rank, theirs):
        return row
    _unseat(world, rival)
    drop_target(world, holder)
    rouse(world, rival)
    return rival


@helper
def _seat(world: World, row: int, target_row: int, rank: float) -> None:
    intent, slots = world.intents[row], world.slots[target_row]
    intent.held, intent.rank, intent.next = target_row, rank, slots.first
    slots.weakest = max(slots.weakest, rank) if slots.taken else rank
    slots.team = NONE if slots.taken and slots.team != intent.team else intent.team
    slots.first, slots.taken = row, slots.taken + 1


@helper
def _unseat(world: World, row: int) -> None:
    intent = world.intents[row]
    if intent.held == NONE:
        return
    slots = world.slots[intent.held]
    holder, slots.taken, slots.first = slots.first, 0, NONE
    while holder != NONE:
        following = world.intents[holder].next
        if holder != row:
            _seat(world, holder, intent.held, world.intents[holder].rank)
        holder = following
    intent.held = NONE
