"""A tree of tight boxes round points, from which points can be removed.

Points lie in curve order, eight to a leaf, and a point's place in that order is its slot. Nodes are
numbered as in a heap: the root is 0, node k has children 8k + 1 to 8k + 8, and leaves come last.
A branch holds its children's boxes side by side, so that one vector operation measures them all.
"""

from typing import NamedTuple

import numpy as np

from fracas.assign.curve import Indices
from fracas.checks import Floats
from fracas.jit import helper, kernel
from fracas.jit.lanes import WIDTH, below, blend, greatest, least, load

# Rows of a leaf and of a branch. An empty slot is at infinity, and an empty box is inside out.
X, Y, INDEX = range(3)
LEFT, TOP, RIGHT, BOTTOM, LOWEST_INDEX = range(5)


class Tree(NamedTuple):
    branches: Floats  # [node, row, child]
    leaves: Floats  # [node - len(branches), row, lane]


def plant(points: Floats, order: Indices) -> Tree:
    # Each branch takes the place of one leaf and brings eight.
    branches = -((WIDTH - len(points)) // (WIDTH * (WIDTH - 1)))
    leaves = 1 + branches * (WIDTH - 1)
    tree = Tree(np.empty((branches, 5, WIDTH)), np.empty((leaves, 3, WIDTH)))
    _fill(tree, points, order)
    return tree


@kernel
def _fill(tree: Tree, points: Floats, order: Indices) -> None:
    for slot in range(len(order)):
        index = order[slot]
        _store(tree, slot, points[index, 0], points[index, 1], float(index))
    for slot in range(len(order), len(tree.leaves) * WIDTH):
        _store(tree, slot, np.inf, np.inf, np.inf)
    for node in range(len(tree.branches) + len(tree.leaves) - 1, 0, -1):
        _refit(tree, node)


@helper
def position(tree: Tree, slot: int) -> tuple[float, float]:
    leaf = tree.leaves[slot // WIDTH]
    return leaf[X, slot % WIDTH], leaf[Y, slot % WIDTH]


@helper
def index_at(tree: Tree, slot: int) -> int:
    """Where the point in a slot stood in the caller's array."""
    return int(tree.leaves[slot // WIDTH, INDEX, slot % WIDTH])


@helper
def holds(tree: Tree, slot: int) -> bool:
    return tree.leaves[slot // WIDTH, INDEX, slot % WIDTH] < np.inf


@helper
def remove(tree: Tree, slot: int) -> None:
    _store(tree, slot, np.inf, np.inf, np.inf)
    node = len(tree.branches) + slot // WIDTH
    while node:
        _refit(tree, node)
        node = (node - 1) // WIDTH


@helper
def _store(tree: Tree, slot: int, x: float, y: float, index: float) -> None:
    leaf, lane = tree.leaves[slot // WIDTH], slot % WIDTH
    leaf[X, lane], leaf[Y, lane], leaf[INDEX, lane] = x, y, index


@helper
def _refit(tree: Tree, node: int) -> None:
    """Shrink a node's box, which its parent keeps, to what the node holds."""
    if node < len(tree.branches):
        rows = tree.branches[node]
        left, top, indices = load(rows[LEFT]), load(rows[TOP]), load(rows[LOWEST_INDEX])
        right, bottom = greatest(load(rows[RIGHT])), greatest(load(rows[BOTTOM]))
    else:
        rows = tree.leaves[node - len(tree.branches)]
        left, top, indices = load(rows[X]), load(rows[Y]), load(rows[INDEX])
        held = below(indices, np.inf)
        right, bottom = greatest(blend(held, left, -np.inf)), greatest(blend(held, top, -np.inf))
    boxes, child = tree.branches[(node - 1) // WIDTH], (node - 1) % WIDTH
    boxes[LEFT, child], boxes[RIGHT, child] = least(left), right
    boxes[TOP, child], boxes[BOTTOM, child] = least(top), bottom
    boxes[LOWEST_INDEX, child] = least(indices)
