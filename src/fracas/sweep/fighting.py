"""What a worker does: fight one scenario with some seeds."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fracas.checks import Ints
from fracas.events import Events
from fracas.scenario import Scenario
from fracas.sweep.design import Point, Troop, release, teams_of

if TYPE_CHECKING:
    from fracas import Battle

_SHIFT_SECONDS = 0.25  # Then a worker hands in its rows: a kill loses no more than this.
_DECIMALS = 4


class Outcome(NamedTuple):
    """One battle. The lists go by team, except for `damage` and `kills`, which go by troop."""

    seed: int
    winner: str | None
    reason: str
    seconds: float
    survivors: list[int]
    hp_left: list[float]
    won: list[int]
    """1 for the winner and its allies."""
    damage: list[float]
    kills: list[int]


@dataclass(frozen=True)
class Job:
    """It holds all that a worker needs, so it can be sent to a machine without the user's files."""

    point: Point
    scenario: Scenario
    seeds: Sequence[int]
    troops: tuple[Troop, ...]
    max_seconds: float
    release: str = field(default_factory=release)

    def fight(self) -> list[Outcome]:
        """The outcomes of as many of the first seeds as fit in one shift, and at least one."""
        if self.release != release():
            raise ValueError(f"a worker has fracas {release()}, and the sweep needs {self.release}")
        shift_ends, armies = time.monotonic() + _SHIFT_SECONDS, self.scenario.armies
        troop_of = np.repeat(  # By id. Armies spawn in order.
            [self.troops.index((army.team, army.unit)) for army in armies],
            [army.count for army in armies],
        )
        teams, outcomes = teams_of(self.troops), []
        lined_up = self.scenario.start(threads=1)  # Copying it is quicker than starting anew.
        for seed in self.seeds:
            outcomes.append(self._fight_one(lined_up, seed, teams, troop_of))
            if time.monotonic() > shift_ends:
                break
        return outcomes

    def _fight_one(
        self, lined_up: "Battle", seed: int, teams: list[str], troop_of: Ints
    ) -> Outcome:
        damage, kills = np.zeros(len(self.troops)), np.zeros(len(self.troops), np.int64)

        def credit(events: Events) -> None:
            np.add.at(damage, troop_of[events.hits["attacker"]], events.hits["damage"])
            np.add.at(kills, troop_of[events.deaths["killer"]], 1)

        result = lined_up.copy(seed).run(self.max_seconds, credit)
        return Outcome(
            seed,
            result.winner,
            result.reason,
            round(result.seconds, _DECIMALS),
            [result.survivors.get(team, 0) for team in teams],
            [round(result.hp_left.get(team, 0.0), _DECIMALS) for team in teams],
            [int(team in result.winners) for team in teams],
            [round(amount, _DECIMALS) for amount in damage.tolist()],
            kills.tolist(),
        )
