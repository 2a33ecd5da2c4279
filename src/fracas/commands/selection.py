"""From the ids that a caller gives to the rows of the living."""

from collections.abc import Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fracas import checks, limits
from fracas.checks import Floats, Ints
from fracas.engine.common.dozing import disturb
from fracas.jit import helper, kernel
from fracas.state.ids import row_of
from fracas.state.records import NONE
from fracas.state.world import World
from fracas.vectors import scaled

Ids = ArrayLike | Set[int]


class Selection(NamedTuple):
    """The living among some ids, each once and in order of id."""

    rows: Ints
    picked: Ints | slice  # Where each stood among the ids.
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
        if amounts.ndim > 1 or np.count_nonzero(amounts < 0):
            raise ValueError(f"{name} must be a number of at least 0, or one for each id")
        return self.each(name, amounts.reshape(-1))

    def vectors(self, name: str, value: ArrayLike) -> NDArray[Any]:
        return self.each(name, as_vectors(checks.points(name, value)))


def rising(keys: Ints) -> Ints:
    """A stable `argsort` several times as quick as NumPy's. Key and index share 63 bits."""
    bits = len(keys).bit_length()
    return np.sort(keys << bits | np.arange(len(keys))) & (1 << bits) - 1


def as_vectors(points: NDArray[Any]) -> NDArray[np.complex128]:
    return points.view(np.complex128).ravel()


def as_points(vectors: NDArray[Any]) -> NDArray[np.float64]:
    return np.array(vectors, np.complex128).view(np.float64).reshape(-1, 2)


@helper
def tamed(vector: complex) -> complex:
    """A caller's vector, shortened if it is longer than any map, so that nothing overflows."""
    largest = max(abs(vector.real), abs(vector.imag))
    return scaled(vector, limits.DISTANCE / largest) if largest > limits.DISTANCE else vector


def rows_of(world: World, name: str, value: Ids, lowest: int = 0) -> Ints:
    """The row of each id, in the shape of the ids. It is NONE for the dead."""
    return _look_up(world, name, value, lowest)[1]


def one_id(world: World, name: str, value: Any, lowest: int = 0) -> tuple[int, int]:
    """A single id, and its row or NONE."""
    ids, rows, _ = _look_up(world, name, value, lowest)
    if ids.size != 1:
        raise ValueError(f"{name} must be one id, not {ids.size}")
    return int(ids.item()), rows.item()


def select(world: World, value: Ids) -> Selection:
    """The units that a command is about to change. None of them dozes any longer.

    The dead are left out without complaint, since a player's selection goes stale.
    """
    ids, rows, in_order = _look_up(world, "ids", value, 0)
    if ids.ndim > 1:
        raise ValueError(f"ids must be one id or a flat list of them, but has shape {ids.shape}")
    rows = rows.ravel()
    _disturb(world, rows)
    if in_order:
        return Selection(rows, slice(None), len(rows))
    picked = rising(ids.ravel().astype(np.int64))
    living = rows[picked]
    picked = picked[(living != NONE) & np.append(True, living[1:] != living[:-1])]
    return Selection(rows[picked], picked, len(rows))


def _look_up(world: World, name: str, value: Ids, lowest: int) -> tuple[NDArray[Any], Ints, bool]:
    """The ids, their rows, and whether they all live and rise. Each must have been given out."""
    if not isinstance(value, np.ndarray | int) and isinstance(value, Set):
        value = list(value)
    ids = checks.array(name, value)
    if ids.dtype.kind == "f" and (ids != np.floor(ids)).any():
        raise ValueError(f"{name} must be whole numbers")
    # Floats hold every id exactly, and a number too large for one cannot wrap round to a small one.
    wanted, rows = checks.for_kernels(ids, np.float64).ravel(), np.empty(ids.shape, np.int64)
    stranger, in_order = _find_rows(world, wanted, lowest, rows.ravel())
    if stranger != NONE:
        raise ValueError(f"{name}: no unit has ever had the id {ids.flat[stranger]}")
    return ids, rows, in_order


@kernel
def _disturb(world: World, rows: Ints) -> None:
    for row in rows:
        if row != NONE:
            disturb(world, row)


@kernel
def _find_rows(world: World, ids: Floats, lowest: int, rows: Ints) -> tuple[int, bool]:
    """Returns the index of an id that never was, or NONE; and whether they all live and rise."""
    in_order = True
    for index in range(len(ids)):
        if not lowest <= ids[index] < world.clock.next_id:
            return index, False
        rows[index] = row_of(world, int(ids[index]))
        if rows[index] == NONE or (index > 0 and ids[index] <= ids[index - 1]):
            in_order = False
    return NONE, in_order
