"""How strong a claim on a melee slot is. The lower rank wins."""

import math

from fracas import limits
from fracas.engine.common.arms import reaches
from fracas.engine.common.errands import is_held_up
from fracas.jit import helper
from fracas.state.records import NONE, Unit
from fracas.state.world import World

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
    if is_held_up(world, unit, _HELD_UP if world.clock.displace else _HELD_UP_FOR_GOOD):
        return unit.gap  # He is not on his way, and must not keep the slot from those in front.
    return clearly_less(unit.gap) if world.clock.displace else -math.inf


@helper
def rank_to_beat(world: World, target_row: int, team: int) -> float:
    """A claimant of this team gets a slot with any lower rank."""
    slots = world.slots[target_row]
    if slots.taken < slots.cap or (slots.team != team and slots.team != NONE):
        return math.inf
    if slots.team == team:
        return slots.weakest
    weakest = holder_to_beat(world, target_row, team)
    return math.inf if weakest == NONE else world.intents[weakest].rank


@helper
def holder_to_beat(world: World, target_row: int, team: int) -> int:
    """The row of the team's weakest holder, or NONE while the team has a free slot."""
    slots = world.slots[target_row]
    holder, weakest, count = slots.first if slots.taken >= slots.cap else NONE, NONE, 0
    while holder != NONE:
        intent = world.intents[holder]
        if intent.team == team:
            count += 1
            if weakest == NONE or intent.rank > world.intents[weakest].rank:
                weakest = holder
        holder = intent.next
    return weakest if count >= slots.cap else NONE
