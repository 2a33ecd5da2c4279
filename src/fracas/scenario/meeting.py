"""Whether two armies could ever come within reach. In doubt they may, so no warning is false."""

import math

import numpy as np
from numpy.typing import ArrayLike

from fracas.assign import assign_targets
from fracas.checks import Flags, Floats
from fracas.scenario.plan import Plan
from fracas.terrain import Terrain


class _Regions:
    """Numbers for the connected parts of a grid, found as they are asked for."""

    def __init__(self, passable: Flags) -> None:
        self._terrain = Terrain(passable)
        self.numbers = np.zeros(passable.shape, np.int32)

    def at(self, point: ArrayLike) -> int:
        """0 for a point that is in none."""
        x, y = np.asarray(point, np.int64)
        if not self.numbers[y, x]:
            self.numbers[np.isfinite(self._terrain.distances((x, y)))] = self.numbers.max() + 1
        return int(self.numbers[y, x])


class Field:
    """The armies of a plan, by their index, at the `places` where they start."""

    def __init__(self, plan: Plan, terrain: Terrain, places: list[Floats]) -> None:
        self._armies, self._places = plan.armies, places
        self._kinds = [plan.units[army.unit] for army in plan.armies]
        self._ground = _Regions(terrain.walkable)
        self._air = _Regions(terrain.transparent | terrain.walkable)

    def can_walk(self, army: int, to: ArrayLike) -> bool:
        return self._ground.at(self._places[army][0]) == self._ground.at(to)

    def may_meet(self, army: int, enemy: int) -> bool:
        ours, theirs = self._places[army][0], self._places[enemy][0]
        if self._air.at(ours) != self._air.at(theirs):
            return False
        if math.inf in (self._tether(army), self._tether(enemy)) and self.can_walk(army, theirs):
            return True
        (here, our_slack), (there, their_slack) = self._haunts(army), self._haunts(enemy)
        kinds = self._kinds[army], self._kinds[enemy]
        reach = max(kind.reach for kind in kinds) + sum(kind.radius for kind in kinds)
        nearest = assign_targets(here, there, max_distance=reach + our_slack + their_slack + 1e-3)
        return bool((nearest >= 0).any())

    def _tether(self, army: int) -> float:
        """How far its soldiers may go from where they start."""
        if not self._kinds[army].speed or self._armies[army].order == "hold":
            return 0.0
        leash = self._armies[army].leash
        return math.inf if leash is None else leash + self._kinds[army].radius

    def _haunts(self, army: int) -> tuple[Floats, float]:
        """Points, and a distance from them within which it is as near to outsiders as it gets."""
        if self._tether(army) < math.inf:
            return self._places[army], self._tether(army)
        region = self._ground.at(self._places[army][0])
        inside = np.pad(self._ground.numbers == region, 1)
        inland = inside[:-2, 1:-1] & inside[2:, 1:-1] & inside[1:-1, :-2] & inside[1:-1, 2:]
        shore = np.argwhere(inside[1:-1, 1:-1] & ~inland)[:, ::-1].astype(np.float64)
        return shore + 0.5, math.sqrt(0.5)  # From a tile's centre to its corner.
