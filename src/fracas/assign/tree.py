"""A tree of tight boxes that finds the nearest point, and from which points can be removed.

Points lie in curve order, eight to a leaf, and a point's place in that order is its slot. Nodes are
numbered as in a heap: the root is 0, node k has children 8k + 1 to 8k + 8, and leaves come last.
A branch holds its children's boxes side by side, so that one vector operation measures them all.
"""

from typing import NamedTuple

import numpy as np

from fracas.assign.curve import Indices, curve_order
from fracas.assign.lanes import (
    WIDTH,
    Lanes,
    below,
    equal,
    first,
    greatest,
    larger,
    least,
    load,
    only,
)
from fracas.checks import Floats
from fracas.jit import helper, kernel

NONE = -1

# Rows of a leaf and of a branch. An empty slot is at infinity, and an empty box is inside out.
_X, _Y, _INDEX = range(3)
_LEFT, _TOP, _RIGHT, _BOTTOM, _LOWEST_INDEX = range(5)


class Tree(NamedTuple):
    branches: Floats  # [node, row, child]
    leaves: Floats  # [node - len(branches), row, lane]


def plant(points: Floats) -> Tree:
    # Each branch takes the place of one leaf and brings eight.
    branches = -((WIDTH - len(points)) // (WIDTH * (WIDTH - 1)))
    leaves = 1 + branches * (WIDTH - 1)
    tree = Tree(np.empty((branches, 5, WIDTH)), np.empty((leaves, 3, WIDTH)))
    _fill(tree, points, curve_order(points))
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
    return tree.leaves[slot // WIDTH, _X, slot % WIDTH], tree.leaves[
        slot // WIDTH, _Y, slot % WIDTH
    ]


@helper
def index_at(tree: Tree, slot: int) -> int:
    """Where the point in a slot stood in the caller's array."""
    return int(tree.leaves[slot // WIDTH, _INDEX, slot % WIDTH])


@helper
def holds(tree: Tree, slot: int) -> bool:
    return tree.leaves[slot // WIDTH, _INDEX, slot % WIDTH] < np.inf


@helper
def remove(tree: Tree, slot: int) -> None:
    _store(tree, slot, np.inf, np.inf, np.inf)
    node = len(tree.branches) + slot // WIDTH
    while node:
        _refit(tree, node)
        node = (node - 1) // WIDTH


@helper
def nearest(tree: Tree, x: float, y: float, limit: float, hint: int) -> int:
    """The slot of the nearest point within a finite squared distance, or NONE.

    Of equally near points the lowest index wins. The search spreads from the slot `hint`, which
    affects only its speed.
    """
    found, best, best_index = NONE, limit, np.inf
    node = len(tree.branches) + hint // WIDTH
    searched = 0  # A byte for each level, this node's lowest: the children that are done.
    while True:
        if node < len(tree.branches):
            gaps = _squared_gaps(tree, node, x, y)
            lowest = load(tree.branches[node, _LOWEST_INDEX])
            children = _better(gaps, lowest, best, best_index) & ~searched
            if children:
                child = first(equal(gaps, least(only(gaps, children))) & children)
                node, searched = node * WIDTH + 1 + child, searched << WIDTH
                continue
        else:
            leaf = node - len(tree.branches)
            dx, dy = load(tree.leaves[leaf, _X]) - x, load(tree.leaves[leaf, _Y]) - y
            distances, indices = dx * dx + dy * dy, load(tree.leaves[leaf, _INDEX])
            if _better(distances, indices, best, best_index):
                best = least(distances)
                best_index = least(only(indices, equal(distances, best)))
                found = leaf * WIDTH + first(equal(indices, best_index))
        if not node:
            return found
        node, searched = (node - 1) // WIDTH, searched >> WIDTH | 1 << (node - 1) % WIDTH


@helper
def _better(distances: Lanes, indices: Lanes, best: float, best_index: float) -> int:
    """The lanes that beat the best so far. Boxes too lose ties, so a pile is never searched."""
    return below(distances, best) | equal(distances, best) & below(indices, best_index)


@helper
def _squared_gaps(tree: Tree, node: int, x: float, y: float) -> Lanes:
    """From a point to each child's box. Even after rounding, nothing in a box is nearer."""
    boxes = tree.branches[node]
    dx = larger(larger(load(boxes[_LEFT]) - x, x - load(boxes[_RIGHT])), 0.0)
    dy = larger(larger(load(boxes[_TOP]) - y, y - load(boxes[_BOTTOM])), 0.0)
    return dx * dx + dy * dy


@helper
def _store(tree: Tree, slot: int, x: float, y: float, index: float) -> None:
    leaf, lane = tree.leaves[slot // WIDTH], slot % WIDTH
    leaf[_X, lane], leaf[_Y, lane], leaf[_INDEX, lane] = x, y, index


@helper
def _refit(tree: Tree, node: int) -> None:
    """Shrink a node's box, which its parent keeps, to what the node holds."""
    if node < len(tree.branches):
        rows = tree.branches[node]
        left, top, indices = load(rows[_LEFT]), load(rows[_TOP]), load(rows[_LOWEST_INDEX])
        right, bottom = greatest(load(rows[_RIGHT])), greatest(load(rows[_BOTTOM]))
    else:
        rows = tree.leaves[node - len(tree.branches)]
        left, top, indices = load(rows[_X]), load(rows[_Y]), load(rows[_INDEX])
        held = below(indices, np.inf)
        right, bottom = -least(only(0.0 - left, held)), -least(only(0.0 - top, held))
    boxes, child = tree.branches[(node - 1) // WIDTH], (node - 1) % WIDTH
    boxes[_LEFT, child], boxes[_RIGHT, child] = least(left), right
    boxes[_TOP, child], boxes[_BOTTOM, child] = least(top), bottom
    boxes[_LOWEST_INDEX, child] = least(indices)
