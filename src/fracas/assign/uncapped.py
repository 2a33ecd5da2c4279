"""Each attacker takes its nearest target."""

import numpy as np

from fracas.assign.curve import Indices, curve_order
from fracas.assign.tree import NONE, Tree, index_at, nearest, plant
from fracas.checks import Floats, Ints
from fracas.jit import crew, kernel

_THREAD_SHARE = 2000  # Fewer points than this are done sooner than a thread wakes.
_BATCH = 256  # Attackers that a thread takes at a time.


def assign_uncapped(attackers: Floats, targets: Floats, limit: float, chosen: Ints) -> None:
    threads = min(crew.cores(), len(attackers) // _THREAD_SHARE)
    if threads > 1:
        ordering = crew.start(curve_order, attackers)
        tree, order = plant(targets), ordering.result()
    else:
        tree, order = plant(targets), curve_order(attackers)
    work = (attackers, order, tree, limit, chosen, np.zeros(1, np.int64))
    others = [crew.start(_choose, *work) for _ in range(threads - 1)]
    _choose(*work)
    for other in others:
        if not other.cancel():
            other.result()


@kernel
def _choose(
    attackers: Floats, order: Indices, targets: Tree, limit: float, chosen: Ints, taken: Ints
) -> None:
    """Serve batches of attackers until none is left. Each starts from his neighbour's answer."""
    hint = np.int64(0)
    while True:
        start = crew.fetch_add(taken, 0, _BATCH)
        if start >= len(order):
            return
        for attacker in order[start : start + _BATCH]:
            slot = nearest(targets, attackers[attacker, 0], attackers[attacker, 1], limit, hint)
            if slot != NONE:
                chosen[attacker], hint = index_at(targets, slot), slot
