"""Seeded chance and staggered timing."""

from enum import IntEnum

from fracas.dice import KEYS, mix
from fracas.jit import helper
from fracas.state.world import World


class Purpose(IntEnum):
    """Keeps one unit's rolls in one tick apart. Values are part of what a seed means."""

    FIRST_BLOW = 1
    MISS = 2
    TIE = 3
    HAND = 4
    LOOT = 5
    SCATTER = 6
    CROWD = 7
    LANE = 8
    LOOK = 9


@helper
def luck(world: World, unit_id: int, purpose: Purpose) -> int:
    """A key that depends on nothing but the seed, the tick, the unit and the purpose."""
    return mix(mix(mix(world.clock.seed, world.clock.tick), unit_id), purpose.value)


@helper
def fraction(key: int) -> float:
    """From 0 up to, but never, 1."""
    return key / KEYS


@helper
def ticks(world: World, seconds: float) -> int:
    return max(int(seconds * world.clock.tick_rate + 0.5), 1)


@helper
def next_turn(world: World, unit_id: int, seconds: float) -> int:
    """The unit's next tick for something done this often. Units take their turns spread out."""
    period, now = ticks(world, seconds), world.clock.tick
    return now + period - (now + mix(world.clock.seed, unit_id)) % period
