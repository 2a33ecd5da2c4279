"""What a sweep has found so far, and which of its battles are still to be fought."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from fracas.sweep.design import Design, Point, label, values_at
from fracas.sweep.fighting import Outcome
from fracas.sweep.tally import Tally


class Matrix(NamedTuple):
    """The first key's values down and the second's across, for one team's win rate."""

    title: str
    team: str
    columns: tuple[str, ...]
    rows: dict[str, list[Tally | None]]
    """None stands for a point at which nothing has been fought yet."""


class _Seeds:
    """A set that stays small as long as its seeds arrive roughly in order."""

    def __init__(self, first: int) -> None:
        self.first_missing, self._later = first, set[int]()

    def __contains__(self, seed: int) -> bool:
        return seed < self.first_missing or seed in self._later

    def add(self, seed: int) -> None:
        self._later.add(seed)
        while self.first_missing in self._later:
            self._later.remove(self.first_missing)
            self.first_missing += 1


class Findings:
    """A `Tally` for each point of a sweep's `design`."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.runs = 0
        self._tallies = {
            point: Tally(values_at(design.vary, point), design.troops) for point in design.points
        }
        self._fought = {point: _Seeds(design.seed) for point in self._tallies}

    @property
    def total(self) -> int:
        """Battles in the whole sweep, of which `runs` have been fought."""
        return len(self._tallies) * self.design.runs

    @property
    def by_point(self) -> dict[Point, Tally]:
        """The tallies that have any runs, by their values as text."""
        return {point: tally for point, tally in self._tallies.items() if tally.runs}

    @property
    def tallies(self) -> list[Tally]:
        """In the order of the grid, in which the last key changes fastest."""
        return list(self.by_point.values())

    def matrices(self) -> Iterator[Matrix]:
        """For two keys or more: one for each setting of the others, and each team that needs one.

        Of two teams only the first does, since the other's is its mirror.
        """
        if len(self.design.vary) < 2:
            return
        (down, rows), (across, columns), *others = self.design.vary.items()
        teams, fought, fixed = self.design.teams, self.by_point, dict(others)
        for rest in product(*fixed.values()):
            cells = {row: [fought.get((row, column, *rest)) for column in columns] for row in rows}
            where = f", at {label(fixed, rest)}" if rest else ""
            for team in teams[:1] if len(teams) == 2 else teams:
                title = f"Wins of {team}: {down} down, {across} across{where}"
                yield Matrix(title, team, columns, cells)

    def add(self, point: Point, outcomes: Sequence[Outcome]) -> None:
        if point not in self._tallies:
            raise ValueError(f"{label(self.design.vary, point)} is no point of this sweep")
        fought, seeds = self._fought[point], self.design.seeds
        for outcome in outcomes:
            if outcome.seed not in seeds or outcome.seed in fought:
                raise ValueError(f"the seed {outcome.seed} comes twice, or is not of this sweep")
            fought.add(outcome.seed)
        self._tallies[point].add(outcomes)
        self.runs += len(outcomes)

    def missing_seeds(self, point: Point) -> Iterator[int]:
        fought = self._fought[point]
        seeds = range(fought.first_missing, self.design.seeds.stop)
        return (seed for seed in seeds if seed not in fought)

    def __repr__(self) -> str:
        return f"<Findings of {self.design.scenario!r}: {self.runs:,} of {self.total:,} battles>"
