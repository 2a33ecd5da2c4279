"""The settings of a battle, as `Battle` and a scenario's `[rules]` take them."""

from pydantic.dataclasses import dataclass

from fracas import limits
from fracas.unit_type import STRICT, Cap, Flag, Whole, described


@dataclass(frozen=True, config=STRICT)
class Rules:
    """The settings of a battle."""

    cap: Cap = described(2, 'Melee attackers of one team on one target, or "none".')
    retaliate: Flag = described(True, "Whether a unit that is struck turns on its attacker.")
    displace: Flag = described(True, "Whether a clearly closer claimant takes over a slot.")
    tick_rate: Whole = described(30, "Ticks a second.", ge=1, le=limits.TICK_RATE)
    loot_radius: Whole = described(
        8, "Half-width of the square in which loot lands.", ge=0, le=limits.LOOT_RADIUS
    )
    loot_batch: Whole = described(
        10, "Tiles that the spiral offers at a time.", ge=1, le=limits.POINTS
    )
