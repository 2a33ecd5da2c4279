"""Each attacker takes its nearest target."""

import numpy as np

from fracas.assign.curve import Indices, curve_order
from fracas.assign.search import NONE, nearest_to_each
from fracas.assign.tree import INDEX, Tree, X, Y, plant
from fracas.checks import Floats, Ints
from fracas.jit import crew, kernel
from fracas.jit.lanes import WIDTH, below, blend, load, store

_THREAD_SHARE = 2000  # Fewer points than this are done sooner than a thread wakes.
_BATCH = 256  # Attackers that a thread takes at a time.


def assign_uncapped(attackers: Floats, targets: Floats, limit: float, chosen: Ints) -> None:
    threads = min(crew.cores(), len(attackers) // _THREAD_SHARE)
    ordering = crew.start(curve_order, attackers) if threads > 1 else None
    tree = plant(targets, curve_order(targets))
    order = ordering.result() if ordering else curve_order(attackers)
    work = (attackers, order, tree, limit, chosen, np.zeros(1, np.int64))
    others = [crew.start(_choose, *work, np.empty((3, WIDTH))) for _ in range(threads - 1)]
    _choose(*work, np.empty((3, WIDTH)))
    for other in others:
        if other and not other.cancel():
            other.result()


@kernel
def _choose(
    attackers: Floats,
    order: Indices,
    targets: Tree,
    limit: float,
    chosen: Ints,
    taken: Ints,
    group: Floats,
) -> None:
    """Serve batches of attackers until none is left, in groups of eight neighbours."""
    hint = 0
    while True:
        batch = crew.fetch_add(taken, 0, _BATCH)
        if batch >= len(order):
            return
        for start in range(batch, min(batch + _BATCH, len(order)), WIDTH):
            members = order[start : start + WIDTH]
            for lane in range(WIDTH):
                attacker = members[lane if lane < len(members) else 0]
                group[X, lane], group[Y, lane] = attackers[attacker, 0], attackers[attacker, 1]
            indices, hint = nearest_to_each(targets, load(group[X]), load(group[Y]), limit, hint)
            store(group[INDEX], blend(below(indices, np.inf), indices, float(NONE)))
            for lane in range(len(members)):
                chosen[members[lane]] = group[INDEX, lane]
