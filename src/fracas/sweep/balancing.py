"""Find the value of one key at which a fight is even."""

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from fracas import checks, limits
from fracas.scenario import Scenario, ScenarioError
from fracas.sweep import crossing, design
from fracas.sweep.dispatch import Dispatcher
from fracas.sweep.fighting import Job
from fracas.sweep.tally import CONFIDENCE, Rate, Tally
from fracas.sweep.values import ends_of, spell

_FEWEST_RUNS = 200
_SCOUTED = 5  # Values spread over the range, which are tried first.
_HELPINGS = 50  # The runs are dealt out in about this many, each to one value.
_SMALLEST_HELPING = 10
_SURE = 0.999  # That a team is ahead. It is asked many times over, so 95% would often be wrong.
_AIMS = (0.1, 0.5, 0.9)  # Quantiles of the crossing at which the next battles are fought.
_OUTWARD: tuple[Callable[[float], int], ...] = math.floor, round, math.ceil
_DIGITS = 5  # A value is given to this many digits of the range's breadth.


@dataclass(frozen=True)
class Balance:
    """Where `team` wins as often as it loses."""

    key: str
    team: str
    value: float | None
    """None if the range holds no such point. Whole, if the key takes no fractions."""
    interval: tuple[float, float] | None
    """It holds the even point with 95% probability."""
    verdict: str
    """The finding in words."""
    tallies: list[Tally]
    """One for each value tried, in rising order."""

    @property
    def runs(self) -> int:
        return sum(tally.runs for tally in self.tallies)


def balance(
    scenario: design.Source,
    key: str,
    between: str | tuple[float, float],
    runs: int = 1000,
    *,
    team: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    seed: int | None = None,
    max_seconds: float = 3600,
    workers: int | None = None,
    executor: Executor | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> Balance:
    """Search `between` (low, high) for the value of `key` at which `team` wins half its battles.

    That is the first team by default. At most `runs` battles are fought, most of them near that
    value. The other arguments are those of `sweep`.
    """
    base, dispatcher = design.loaded(scenario, overrides), Dispatcher(workers, executor)
    runs = checks.whole("runs", runs, _FEWEST_RUNS, limits.SWEEP_RUNS)
    seed, max_seconds = design.first_seed(base, seed), design.time_limit(max_seconds)
    dial, troops = _Dial(base, key, between), design.troops_of([base])
    if len(base.teams) < 2:
        raise ValueError(f"{base.source}: a fight needs two teams to be even")
    if team is not None and team not in base.teams:
        raise ValueError(f"team must be one of {base.teams}, not {reprlib.repr(team)}")
    design.rehearse(map(dial.scenario_at, dial.scouted))
    search = _Search(dial, base.teams[0] if team is None else team, runs)

    def jobs(values: list[float], first: int) -> Iterable[Job]:
        """No seed comes twice, so that all battles are independent evidence."""
        size = dispatcher.seeds_per_job(search.helping * len(values))
        for index, value in enumerate(values):
            variant = dial.scenario_at(value)
            seeds = range(first + index * search.helping, first + (index + 1) * search.helping)
            for start in range(0, len(seeds), size):
                yield Job((spell(value),), variant, seeds[start:][:size], troops, max_seconds)

    with dispatcher:
        while values := search.next_values():
            tallies: dict[design.Point, Tally] = {
                (spell(value),): search.tallies.setdefault(value, Tally({key: value}, troops))
                for value in values
            }
            for point, outcomes in dispatcher.fight(jobs(values, seed + search.spent)):
                tallies[point].add(outcomes)
                if on_progress:
                    on_progress(search.spent, runs)
    return search.conclusion()


class _Dial:
    """The values that a key may take within a range."""

    def __init__(self, base: Scenario, key: str, between: str | tuple[float, float]) -> None:
        design.check_key(key)
        ends = checks.finite(
            "between", ends_of(key, between) if isinstance(between, str) else between
        )
        if ends.shape != (2,) or ends[0] >= ends[1]:
            raise ValueError(f"{key} needs a low value and a higher one, not {between!r:.250}")
        self.base, self.key = base, key
        low, high = ends.tolist()
        for end in (low, high):
            self.scenario_at(end)
        try:
            self.scenario_at(low + min(high - low, 1) / 2)
            self._decimals = max(_DIGITS - math.ceil(math.log10(high - low)), 0)
        except ScenarioError:  # It takes whole numbers only.
            self._decimals = 0
        inner = map(self.rounded, np.linspace(low, high, _SCOUTED)[1:-1].tolist())
        self.scouted = sorted({_plain(low), *inner, _plain(high)})

    def scenario_at(self, value: float) -> Scenario:
        return self.base.with_overrides({self.key: _plain(value)})

    def rounded(self, value: float, rounding: Callable[[float], int] = round) -> float:
        return _plain(rounding(value * 10**self._decimals) / 10**self._decimals)


def _plain(value: float) -> float:
    return int(value) if float(value).is_integer() else value


class _Search:
    """First it scouts the range for a change of fortune, and then it closes in on that."""

    def __init__(self, dial: _Dial, team: str, runs: int) -> None:
        self._dial, self._team, self._runs = dial, team, runs
        self.helping = max(runs // _HELPINGS, _SMALLEST_HELPING)
        self.tallies: dict[float, Tally] = {}
        self._leads: dict[float, int] | None = None  # At the scouted values, once that is done.

    @property
    def spent(self) -> int:
        return sum(tally.runs for tally in self.tallies.values())

    def next_values(self) -> list[float]:
        """Those that get a helping of runs next. None when the search is over."""
        if not self.tallies:
            return self._dial.scouted
        if self._leads is None:
            leads = {value: self._lead(value) for value in self.tallies if any(self._score(value))}
            unsure = [value for value, lead in leads.items() if not lead]
            if unsure and not _turns(leads) and self.spent < self._runs / 2:
                return unsure
            self._leads = leads
        if self._is_one_sided(self._leads):
            return []
        aims = self._crossing(self._leads, _AIMS)
        return aims[: (self._runs - self.spent) // self.helping]

    def conclusion(self) -> Balance:
        leads, key, team = self._leads or {}, self._dial.key, self._team
        tallies = [self.tallies[value] for value in sorted(self.tallies)]
        if self._is_one_sided(leads):
            low, high = self._dial.scouted[0], self._dial.scouted[-1]
            why = "every battle ended in a stalemate or a timeout"
            if leads:
                fate = "wins" if 1 in leads.values() else "loses"
                why = f"{team} {fate} most battles that are decided, at each value tried"
            verdict = f"No even point for {key} from {low} to {high}: {why}."
            return Balance(key, team, None, None, verdict, tallies)
        shares = (1 - CONFIDENCE) / 2, 0.5, (1 + CONFIDENCE) / 2
        low, value, high = self._crossing(leads, shares)
        verdict = f"Even at {key}={value} ({CONFIDENCE:.0%} interval: {low} to {high})."
        if not (turns := _turns(leads)):
            verdict += " The lead never clearly changes sides, so try a wider range."
        elif len(turns) > 1:
            verdict += " The lead changes again between {} and {}.".format(*turns[1])
        return Balance(key, team, value, (low, high), verdict, tallies)

    def _score(self, value: float) -> tuple[float, float]:
        """Wins and losses. A draw is half of each; a stalemate or a timeout says nothing."""
        tally = self.tallies[value]
        wins, draws = tally.wins[self._team], tally.reasons["draw"]
        return wins + draws / 2, tally.reasons["victory"] - wins + draws / 2

    def _lead(self, value: float) -> int:
        """1 if the team is surely ahead, -1 if it is surely behind, and otherwise 0."""
        wins, losses = self._score(value)
        rate = Rate.of(wins, wins + losses, _SURE)
        return (rate.low > 0.5) - (rate.high < 0.5)

    @staticmethod
    def _is_one_sided(leads: dict[float, int]) -> bool:
        return all(leads.values()) and not _turns(leads)

    def _crossing(self, leads: dict[float, int], shares: tuple[float, float, float]) -> list[float]:
        """Three quantiles of the first crossing, of which the outer two are rounded outward."""
        low, high = next(iter(_turns(leads)), (self._dial.scouted[0], self._dial.scouted[-1]))
        scores = {value: self._score(value) for value in self.tallies if low <= value <= high}
        values = map(self._dial.rounded, crossing.quantiles(scores, low, high, shares), _OUTWARD)
        return [min(max(value, low), high) for value in values]


def _turns(leads: dict[float, int]) -> list[tuple[float, float]]:
    """Pairs of values between which the lead surely changes sides."""
    sure = [value for value, lead in leads.items() if lead]
    return [(low, high) for low, high in pairwise(sure) if leads[low] != leads[high]]
