"""The shortest walk from one tile to every other.

This is Dijkstra's search without a heap. Steps come in two lengths only, so a plain queue for each
length stays sorted by itself, and the nearest unsettled tile heads one of the two.
"""

import math

import numpy as np
from numpy.typing import NDArray

from fracas.checks import Flags, Floats
from fracas.jit import helper, kernel

# The four straight steps, then the four diagonal ones.
_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
_DIAGONAL = math.sqrt(2)


def distances_from(walkable: Flags, x: int, y: int) -> Floats:
    """Lengths as a [y, x] grid: `inf` where cut off, and everywhere if (x, y) is not walkable."""
    width = walkable.shape[1]
    lengths = np.full(walkable.size, math.inf)
    if walkable[y, x]:
        # A tile joins each queue once at most: a later offer of the same step is never shorter.
        straight, diagonal = np.empty((2, walkable.size), np.int32)
        _spread(_exits(walkable).ravel(), width, y * width + x, lengths, straight, diagonal)
    return lengths.reshape(walkable.shape)


def _exits(walkable: Flags) -> NDArray[np.uint8]:
    """For each tile, one bit for each of `_STEPS` that stays on the ground and cuts no corner."""
    height, width = walkable.shape
    framed = np.pad(walkable, 1).view(np.uint8)

    def beside(dx: int, dy: int) -> NDArray[np.uint8]:
        return framed[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]

    exits = np.zeros(walkable.shape, np.uint8)
    for way, (dx, dy) in enumerate(_STEPS):
        exits |= (beside(dx, dy) & beside(dx, 0) & beside(0, dy)) * np.uint8(1 << way)
    return exits


@kernel
def _spread(
    exits: NDArray[np.uint8],
    width: int,
    start: int,
    lengths: Floats,
    straight: NDArray[np.int32],
    diagonal: NDArray[np.int32],
) -> None:
    """Fill `lengths`, using up `exits`. Grids are flat, and the last two arguments are queues."""
    lengths[start], straight[0] = 0.0, start
    straight_head, straight_end, diagonal_head, diagonal_end = 0, 1, 0, 0
    while straight_head < straight_end or diagonal_head < diagonal_end:
        if diagonal_head == diagonal_end or (
            straight_head < straight_end
            and lengths[straight[straight_head]] <= lengths[diagonal[diagonal_head]]
        ):
            tile = straight[straight_head]
            straight_head += 1
        else:
            tile = diagonal[diagonal_head]
            diagonal_head += 1
        ways, length = exits[tile], lengths[tile]
        if not ways:
            continue
        exits[tile] = 0  # Settled, should it also be waiting in the other queue.
        for way in range(4):
            if ways >> way & 1:
                neighbour = tile + _STEPS[way][0] + _STEPS[way][1] * width
                straight_end = _offer(lengths, neighbour, length + 1, straight, straight_end)
        for way in range(4, 8):
            if ways >> way & 1:
                neighbour = tile + _STEPS[way][0] + _STEPS[way][1] * width
                diagonal_end = _offer(
                    lengths, neighbour, length + _DIAGONAL, diagonal, diagonal_end
                )


@helper
def _offer(lengths: Floats, tile: int, length: float, queue: NDArray[np.int32], end: int) -> int:
    """Queue the tile if this walk to it is the shortest so far. Returns the queue's new end."""
    if length >= lengths[tile]:
        return end
    lengths[tile], queue[end] = length, tile
    return end + 1
