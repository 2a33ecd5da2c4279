"""Find the nearest point in a tree: for one seeker, or for eight neighbours at once.

Distances are squared, and `limit` is the largest allowed, which must be finite. Of equally near
points the lowest index wins. A search starts at the leaf of the slot `hint`, which affects only its
speed, and climbs to the root, going down on the way into every box that could hold a better point.
It needs no stack: `searched` has a byte for each level, with a bit for each child that is done.
"""

from typing import NamedTuple

import numpy as np

from fracas.assign.tree import BOTTOM, INDEX, LEFT, LOWEST_INDEX, RIGHT, TOP, Tree, X, Y, position
from fracas.checks import Floats
from fracas.jit import helper
from fracas.jit.lanes import (
    WIDTH,
    Lanes,
    below,
    blend,
    equal,
    first,
    greatest,
    larger,
    least,
    load,
    spread,
)

NONE = -1

Box = tuple[float, float, float, float]  # Left, top, right, bottom.

_TURN_ERROR = 2.0**-44  # A hundred times the relative error that turning a point can bring.
_UNDERFLOW = 1e-150  # The square of a shorter length has no relative precision to rely on.


class Army(NamedTuple):
    """The same points in the same slots, as given and turned so that the enemy lies along x.

    Upright boxes stick out of a slanting front, and a distant seeker would have to open them all.
    Turned ones fit it, but only upright ones are exact enough to settle ties.
    """

    upright: Tree
    turned: Tree


@helper
def nearest(army: Army, seekers: Army, seeker: int, limit: float, hint: int) -> int:
    """The slot in `army` that is nearest to the slot `seeker` of `seekers`, or NONE."""
    tree, (x, y) = army.upright, position(seekers.upright, seeker)
    turned_seeker = _blurred(*position(seekers.turned, seeker))
    found, best, best_index = NONE, limit, np.inf
    node, searched = len(tree.branches) + hint // WIDTH, 0
    while True:
        if node < len(tree.branches):
            boxes = tree.branches[node]
            turned_gaps = _gaps_to_children(army.turned.branches[node], turned_seeker)
            gaps = larger(_gaps_to_children(boxes, (x, y, x, y)), turned_gaps * (1 - _TURN_ERROR))
            children = _better(gaps, load(boxes[LOWEST_INDEX]), best, best_index) & ~searched
            if children:
                node, searched = _down(node, searched, _closest(gaps, children))
                continue
        else:
            leaf = node - len(tree.branches)
            dx, dy = load(tree.leaves[leaf, X]) - x, load(tree.leaves[leaf, Y]) - y
            distances, indices = dx * dx + dy * dy, load(tree.leaves[leaf, INDEX])
            if _better(distances, indices, best, best_index):
                best = least(distances)
                best_index = least(blend(equal(distances, best), indices, np.inf))
                found = leaf * WIDTH + first(equal(indices, best_index))
        if not node:
            return found
        node, searched = _up(node, searched)


@helper
def nearest_to_each(tree: Tree, x: Lanes, y: Lanes, limit: float, hint: int) -> tuple[Lanes, int]:
    """The index of each seeker's nearest point, or infinity, and a hint for the next search."""
    group = least(x), least(y), greatest(x), greatest(y)
    best, best_index = spread(limit), spread(np.inf)
    node, searched = len(tree.branches) + hint // WIDTH, 0
    while True:
        if node < len(tree.branches):
            boxes = tree.branches[node]
            gaps, worst = _gaps_to_children(boxes, group), greatest(best)
            children = (below(gaps, worst) | equal(gaps, worst)) & ~searched
            # The group's box rules out most children at once. Each seeker then judges the rest.
            while children:
                child = _closest(gaps, children)
                own_gaps = _gaps_to_child(boxes, child, x, y)
                if _better(own_gaps, spread(boxes[LOWEST_INDEX, child]), best, best_index):
                    break
                children, searched = children ^ 1 << child, searched | 1 << child
            if children:
                node, searched = _down(node, searched, child)
                continue
        else:
            leaf = node - len(tree.branches)
            for lane in range(WIDTH):
                dx, dy = tree.leaves[leaf, X, lane] - x, tree.leaves[leaf, Y, lane] - y
                distances, index = dx * dx + dy * dy, spread(tree.leaves[leaf, INDEX, lane])
                improved = _better(distances, index, best, best_index)
                best = blend(improved, distances, best)
                best_index = blend(improved, index, best_index)
                hint = leaf * WIDTH if improved >> WIDTH - 1 else hint  # Follow the last seeker.
        if not node:
            return best_index, hint
        node, searched = _up(node, searched)


@helper
def _down(node: int, searched: int, child: int) -> tuple[int, int]:
    return node * WIDTH + 1 + child, searched << WIDTH


@helper
def _up(node: int, searched: int) -> tuple[int, int]:
    return (node - 1) // WIDTH, searched >> WIDTH | 1 << (node - 1) % WIDTH


@helper
def _better(
    distances: Lanes, indices: Lanes, best: Lanes | float, best_index: Lanes | float
) -> int:
    """The lanes that beat the best so far. Boxes too lose ties, so a pile is never searched."""
    return below(distances, best) | equal(distances, best) & below(indices, best_index)


@helper
def _closest(gaps: Lanes, children: int) -> int:
    return first(equal(gaps, least(blend(children, gaps, np.inf))) & children)


@helper
def _blurred(x: float, y: float) -> Box:
    """A box that holds a turned point however it was rounded."""
    margin = (abs(x) + abs(y)) * _TURN_ERROR + _UNDERFLOW
    return x - margin, y - margin, x + margin, y + margin


@helper
def _gaps_to_children(boxes: Floats, box: Box) -> Lanes:
    left, top, right, bottom = box
    across = _squared_gap(load(boxes[LEFT]) - right, left - load(boxes[RIGHT]))
    return across + _squared_gap(load(boxes[TOP]) - bottom, top - load(boxes[BOTTOM]))


@helper
def _gaps_to_child(boxes: Floats, child: int, x: Lanes, y: Lanes) -> Lanes:
    across = _squared_gap(boxes[LEFT, child] - x, x - boxes[RIGHT, child])
    return across + _squared_gap(boxes[TOP, child] - y, y - boxes[BOTTOM, child])


@helper
def _squared_gap(before: Lanes, beyond: Lanes) -> Lanes:
    """Along one axis. Even after rounding, no point in the box is nearer than this."""
    gap = larger(larger(before, beyond), 0.0)
    return gap * gap
