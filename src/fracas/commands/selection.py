"""From the ids that a caller gives to the rows of the living."""

from collections.abc import Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fracas import checks
from fracas.checks import Ints
from fracas.state.records import NONE
from fracas.state.world import World

Ids = ArrayLike | Set[int]


class Selection(NamedTuple):
    """The living among some ids, each once."""

    rows: Ints
    picked: Ints  # Where each stood among the ids.
    given: int

    def each(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
        """One value for each row, from one for all or one for each id given."""
        if len(values) == 1:
            return values.repeat(len(self.rows), axis=0)
        if len(values) != self.given:
            raise ValueError(f"{name} must be one value or one for each of the {self.given} ids")
        return values[self.picked]

    def amounts(self, name: str, value: ArrayLike) -> NDArray[Any]:
        amounts = checks.finite(name, value)
        if amounts.ndim > 1 or (amounts < 0).any():
            raise ValueError(f"{name} must be a number of at least 0, or one for each id")
        return self.each(name, amounts.reshape(-1))

    def vectors(self, name: str, value: ArrayLike) -> NDArray[Any]:
        return self.each(name, as_vectors(checks.points(name, value)))


def as_vectors(points: NDArray[Any]) -> NDArray[np.complex128]:
    return points.view(np.complex128).reshape(-1)


def as_points(vectors: NDArray[Any]) -> NDArray[np.float64]:
    return np.array(vectors, np.complex128).view(np.float64).reshape(-1, 2)


def known_ids(world: World, name: str, value: Ids, lowest: int = 0) -> Ints:
    """Ids, in their own shape, of units that live or once did."""
    ids = checks.array(name, sorted(value) if isinstance(value, Set) else value)
    if ids.dtype.kind == "f" and (ids != np.floor(ids)).any():
        raise ValueError(f"{name} must be whole numbers")
    if ids.size and (ids.min() < lowest or ids.max() >= world.clock["next_id"]):
        stranger = ids.min() if ids.min() < lowest else ids.max()
        raise ValueError(f"{name}: no unit has ever had the id {stranger}")
    return np.array(ids, np.int64, order="C")


def one_id(world: World, name: str, value: Any, lowest: int = 0) -> tuple[int, int]:
    """A single id, and its row or NONE."""
    ids = known_ids(world, name, value, lowest).reshape(-1)
    if len(ids) != 1:
        raise ValueError(f"{name} must be one id, not {len(ids)}")
    return int(ids[0]), int(world.rows_of(ids)[0])


def select(world: World, value: Ids) -> Selection:
    """The dead are left out without complaint, since a player's selection goes stale."""
    ids = known_ids(world, "ids", value)
    if ids.ndim > 1:
        raise ValueError(f"ids must be one id or a flat list of them, but has shape {ids.shape}")
    ids = ids.reshape(-1)
    rows = world.rows_of(ids)
    picked = (rows != NONE).nonzero()[0]
    if len(ids) > 1 and not (ids[1:] > ids[:-1]).all():
        picked = picked[np.unique(ids[picked], return_index=True)[1]]
    return Selection(rows[picked], picked, len(ids))
