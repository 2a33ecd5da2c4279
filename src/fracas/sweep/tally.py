"""Running totals of the battles at one point, and the win rates that follow from them."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fracas.checks import Floats
from fracas.sweep.design import Troop, teams_of
from fracas.sweep.fighting import Outcome

Name = TypeVar("Name")
CONFIDENCE = 0.95


class Rate(NamedTuple):
    """A share from 0 to 1, with its Wilson interval."""

    share: float
    low: float
    high: float

    @classmethod
    def of(cls, wins: float, runs: float, confidence: float = CONFIDENCE) -> "Rate":
        if not runs:
            return cls(math.nan, 0.0, 1.0)
        z = NormalDist().inv_cdf((1 + confidence) / 2)
        middle = (wins + z * z / 2) / (runs + z * z)
        spread = z * math.sqrt(wins * (runs - wins) / runs + z * z / 4) / (runs + z * z)
        low, high = middle - spread if wins else 0.0, middle + spread if wins < runs else 1.0
        return cls(wins / runs, low, high)

    @property
    def percent(self) -> str:
        """The share as text. Only never is 0%, and only always 100%."""
        return f"{min(max(self.share, 0.01), 0.99) if 0 < self.share < 1 else self.share:.0%}"

    @property
    def span(self) -> str:
        """The interval as text, rounded outward."""
        return f"{math.floor(self.low * 100)}-{math.ceil(self.high * 100)}"

    def __str__(self) -> str:
        return f"{self.percent} ({self.span})"


class Tally:
    """The battles at one point. Figures other than counts are means per battle."""

    def __init__(self, values: dict[str, Any], troops: tuple[Troop, ...]) -> None:
        self.values = values
        self.runs = 0
        self.reasons: Counter[str] = Counter()
        self.shortest, self.longest = math.inf, 0.0
        self._troops, self._teams, self._seconds = troops, teams_of(troops), 0.0
        self._survivors, self._hp_left, self._won = np.zeros((3, len(self._teams)))
        self._damage, self._kills = np.zeros((2, len(troops)))

    def add(self, outcomes: Sequence[Outcome]) -> None:
        _, _, reasons, seconds, *figures = zip(*outcomes, strict=True)
        self.runs += len(outcomes)
        self.reasons.update(reasons)
        self.shortest, self.longest = min(self.shortest, *seconds), max(self.longest, *seconds)
        self._seconds += sum(seconds)
        totals = self._survivors, self._hp_left, self._won, self._damage, self._kills
        for total, rows in zip(totals, figures, strict=True):
            total += np.sum(rows, axis=0)

    @property
    def wins(self) -> dict[str, int]:
        """By team. Allies win together."""
        return dict(zip(self._teams, map(int, self._won), strict=True))

    @property
    def win_rates(self) -> dict[str, Rate]:
        """By team, out of all runs."""
        return {team: Rate.of(wins, self.runs) for team, wins in self.wins.items()}

    @property
    def undecided(self) -> int:
        """Draws, stalemates and timeouts."""
        return self.runs - self.reasons["victory"]

    @property
    def seconds(self) -> float:
        return self._seconds / self.runs

    @property
    def survivors(self) -> dict[str, float]:
        return self._means(self._teams, self._survivors)

    @property
    def hp_left(self) -> dict[str, float]:
        return self._means(self._teams, self._hp_left)

    @property
    def damage(self) -> dict[Troop, float]:
        """Dealt, by (team, unit type)."""
        return self._means(self._troops, self._damage)

    @property
    def kills(self) -> dict[Troop, float]:
        """Made, by (team, unit type)."""
        return self._means(self._troops, self._kills)

    def _means(self, names: Sequence[Name], totals: Floats) -> dict[Name, float]:
        return dict(zip(names, (totals / self.runs).tolist(), strict=True))

    def __repr__(self) -> str:
        return f"<Tally at {self.values}: {self.wins} of {self.runs:,}>"
