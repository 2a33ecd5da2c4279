"""The cap on attackers: count who holds a slot on whom, and grant the new bids."""

from fracas.engine.common.arms import gap_to
from fracas.engine.common.chance import Purpose, luck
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
            if slots.taken < slots.cap or _make_room(world, row, target_row, intent.rank):
                _seat(world, row, target_row, intent.rank)
            else:
                drop_target(world, world.units[row])


@helper
def grant_bids(world: World) -> None:
    """Whatever the order of the bids, each slot ends up with the strongest."""
    for row in range(world.used.units):
        target_row = world.intents[row].bid
        if target_row == NONE:
            continue
        unit, target = world.units[row], world.units[target_row]
        rank = claimant_rank(unit, gap_to(unit, target.position, target.radius))
        needs_slot = not unit.projectile_speed and world.slots[target_row].cap != NO_CAP
        if needs_slot and not _make_room(world, row, target_row, rank):
            unit.look_at = 0
            continue
        _unseat(world, row)
        if needs_slot:
            _seat(world, row, target_row, rank)
        set_target(world, unit, target_row, Claim.CHOSEN)
        face_target(world, row)


@helper
def _make_room(world: World, row: int, target_row: int, rank: float) -> bool:
    """Whether there is a slot for this claimant, once any weaker holder has lost his."""
    rival = holder_to_beat(world, target_row, world.intents[row].team)
    if rival == NONE:
        return True
    unit, holder = world.units[row], world.units[rival]
    if rank > world.intents[rival].rank:
        return False
    if rank == world.intents[rival].rank:
        if luck(world, unit.id, Purpose.TIE) > luck(world, holder.id, Purpose.TIE):
            return False
    _unseat(world, rival)
    drop_target(world, holder)
    return True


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
    if slots.first == row:
        slots.first = intent.next
    else:
        before = world.intents[slots.first]
        while before.next != row:
            before = world.intents[before.next]
        before.next = intent.next
    slots.taken, intent.held = slots.taken - 1, NONE
