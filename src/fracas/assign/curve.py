"""Order points along a Hilbert curve, so that neighbours in the order are close on the ground."""

import numpy as np
from numpy.typing import NDArray

from fracas.checks import Floats
from fracas.jit import helper, kernel

Indices = NDArray[np.uint32]  # Unsigned, so that kernels need not test for counting from the end.

_FINEST = 8  # A grid is at most 2**8 cells wide, which keeps its counters in the cache.
_CROWD = 12  # A cell with more points than this is sorted again, on a grid of its own.
_SMALLEST_SPAN = 1e-300  # Dividing by less could overflow.


def _hilbert_ranks() -> NDArray[np.uint16]:
    """Each cell's place on the curve. Every top left square of side 2**k is a whole curve too."""
    ranks = np.zeros((1, 1), np.uint16)
    for _ in range(_FINEST):
        size = ranks.size
        turned, last = ranks.T, ranks[::-1, ::-1] + 3 * size
        if len(ranks).bit_length() % 2:
            ranks = np.block([[ranks, last], [turned + size, turned + 2 * size]])
        else:
            ranks = np.block([[ranks, turned + size], [last, turned + 2 * size]])
    return np.ascontiguousarray(ranks)


_RANKS = _hilbert_ranks()


def curve_order(points: Floats) -> Indices:
    """The indices of the points, along the curve. Equal points stay in order."""
    count = len(points)
    order = np.arange(count, dtype=np.uint32)
    spare = np.empty((2, count), np.uint32)
    cell_end = np.empty(min(4 * count, _RANKS.size), np.uint32)
    pending = np.empty((count // _CROWD + 1, 2), np.int64)
    _sort(points, _RANKS, order, spare, cell_end, pending)
    return order


@kernel
def _sort(
    points: Floats,
    ranks: NDArray[np.uint16],
    order: Indices,
    spare: Indices,
    cell_end: Indices,
    pending: NDArray[np.int64],
) -> None:
    """Sort by cell, and then each crowded cell again, so that outliers and clumps do no harm."""
    pending[0, 0], pending[0, 1] = 0, len(order)
    waiting = 1
    while waiting:
        waiting -= 1
        start, stop = pending[waiting, 0], pending[waiting, 1]
        crowd = order[start:stop]
        cells = _find_cells(points, crowd, ranks, spare[0])
        if not cells:
            continue
        _sort_by_cell(crowd, spare[0], cell_end[:cells], spare[1])
        cell_start = start
        for cell in range(cells):
            cell_stop = start + cell_end[cell]
            if cell_stop - cell_start > _CROWD:
                pending[waiting, 0], pending[waiting, 1] = cell_start, cell_stop
                waiting += 1
            cell_start = cell_stop


@helper
def _find_cells(points: Floats, crowd: Indices, ranks: NDArray[np.uint16], cell_of: Indices) -> int:
    """Lay a grid over the crowd. Returns its number of cells, or 0 if all stand on one spot."""
    left, top, span = _bounding_square(points, crowd)
    if span < _SMALLEST_SPAN:
        return 0
    side = 1
    while side * side < len(crowd) and side < len(ranks):
        side *= 2
    scale = (side - 0.001) / span  # The far edge falls just inside the last cell.
    for place in range(len(crowd)):
        column = np.uint32((points[crowd[place], 0] - left) * scale)
        row = np.uint32((points[crowd[place], 1] - top) * scale)
        cell_of[place] = ranks[row, column]
    return side * side


@helper
def _bounding_square(points: Floats, crowd: Indices) -> tuple[float, float, float]:
    left = top = np.inf
    right = bottom = -np.inf
    for point in crowd:
        x, y = points[point, 0], points[point, 1]
        left, right = x if x < left else left, x if x > right else right
        top, bottom = y if y < top else top, y if y > bottom else bottom
    width, height = right - left, bottom - top
    return left, top, width if width > height else height


@helper
def _sort_by_cell(crowd: Indices, cell_of: Indices, cell_end: Indices, unsorted: Indices) -> None:
    """A stable counting sort, which leaves in `cell_end` where each cell's points end."""
    for cell in range(len(cell_end)):
        cell_end[cell] = 0
    for place in range(len(crowd)):
        unsorted[place] = crowd[place]
        cell_end[cell_of[place]] += 1
    total = 0
    for cell in range(len(cell_end)):
        cell_end[cell], total = total, total + cell_end[cell]
    for place in range(len(crowd)):
        crowd[cell_end[cell_of[place]]] = unsorted[place]
        cell_end[cell_of[place]] += 1
