"""How a battle ended."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fracas.state.records import Outcome
from fracas.state.roster import Roster
from fracas.state.world import World

Reason = Literal["victory", "draw", "stalemate", "timeout"]
_REASONS: dict[int, Reason] = {
    Outcome.OPEN: "timeout",
    Outcome.VICTORY: "victory",
    Outcome.DRAW: "draw",
    Outcome.STALEMATE: "stalemate",
}


@dataclass(frozen=True)
class Result:
    """How a battle ended."""

    winner: str | None
    """The team that won; of allies, the first that has survivors."""
    reason: Reason
    survivors: dict[str, int]
    """By team. Those who flee count too."""
    hp_left: dict[str, float]
    seconds: float
    winners: tuple[str, ...] = ()
    """The winner and all its allies."""


def read_result(world: World, roster: Roster) -> Result:
    """The result as it stands. A battle that could go on has timed out."""
    clock, units = world.clock, world.table("units")
    counts = np.bincount(units["team"], minlength=len(roster.teams))
    health = np.bincount(units["team"], units["hp"], len(roster.teams)).astype(float)
    survivors = dict(zip(roster.teams, counts.tolist(), strict=True))
    won = (world.table("teams")["side"] == clock["winner"]) & (clock["outcome"] == Outcome.VICTORY)
    winners = tuple(team for team, number in roster.teams.items() if won[number])
    return Result(
        winner=next((team for team in winners if survivors[team]), None),
        reason=_REASONS[int(clock["outcome"])],
        survivors=survivors,
        hp_left=dict(zip(roster.teams, health.tolist(), strict=True)),
        seconds=float(clock["decided_at" if clock["outcome"] else "tick"] / clock["tick_rate"]),
        winners=winners,
    )
