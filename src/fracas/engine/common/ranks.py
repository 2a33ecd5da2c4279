"""How strong a claim on a melee slot is. The lower rank wins."""

import math

from fracas import limits
from fracas.engine.common.arms import reaches
from fracas.engine.common.errands import held_up_at
from fracas.jit import helper
from fracas.state.records import NO_CAP, NONE, Unit
from fracas.state.world import World

FAR = 16.0  # Tiles. With long sight a look costs more, and what it sees out there matters less.
_HELD_UP, _HELD_UP_FOR_GOOD = 1.0, 3.0  # Seconds.
_IN_REACH = 2 * limits.DISTANCE  # Puts a claimant who can strike before all who cannot.


@helper
def clearly_less(gap: float) -> float:
    """The gap that a rival must beat. The margin keeps targets from changing at every jostle."""
    return gap - max(0.75, 0.3 * gap)


@helper
def claimant_rank(unit: Unit, gap: float) -> float:
    return gap - _IN_REACH if reaches(unit, gap) else gap


@helper
def holder_rank(world: World, unit: Unit) -> float:
    if unit.engaged:
        return -math.inf
    if world.clock.tick >= rank_falls_at(world, unit):
        return unit.gap  # He is not on his way, and must not keep the slot from those in front.
    return clearly_less(unit.gap) if world.clock.displace else -math.inf


@helper
def rank_falls_at(world: World, unit: Unit) -> int:
    return held_up_at(world, unit, _HELD_UP if world.clock.displace else _HELD_UP_FOR_GOOD)


@helper
def needs_slot(world: World, unit: Unit, target: Unit) -> bool:
    return not unit.projectile_speed and _cap_of(world, target) != NO_CAP


@helper
def stake_claim(world: World, row: int, target_row: int, rank: float) -> None:
    claim, world.held[row] = world.claims[row], target_row
    claim.rank, claim.team = rank, world.units[row].team
    claim.cap = _cap_of(world, world.units[target_row])


@helper
def _cap_of(world: World, target: Unit) -> int:
    return target.cap or world.clock.cap


@helper
def is_full(world: World, target_row: int) -> bool:
    """Whether some team may have no slot left on this unit."""
    return world.first_holder[target_row] != NONE and world.slots[target_row].free <= 0


@helper
def rank_to_beat(world: World, target_row: int, team: int) -> float:
    """A claimant of this team gets a slot with any lower rank."""
    slots = world.slots[target_row]
    if not is_full(world, target_row) or (slots.team != team and slots.team != NONE):
        return math.inf
    if slots.team == team:
        return slots.weakest
    weakest = holder_to_beat(world, target_row, team)
    return math.inf if weakest == NONE else world.claims[weakest].rank


@helper
def holder_to_beat(world: World, target_row: int, team: int) -> int:
    """The row of the team's weakest holder, or NONE while the team has a free slot."""
    holder = world.first_holder[target_row] if is_full(world, target_row) else NONE
    weakest, count = NONE, 0
    while holder != NONE:
        claim = world.claims[holder]
        if claim.team == team:
            count += 1
            if weakest == NONE or claim.rank > world.claims[weakest].rank:
                weakest = holder
        holder = claim.next
    return weakest if count and count >= world.claims[weakest].cap else NONE
