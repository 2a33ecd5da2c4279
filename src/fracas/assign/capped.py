"""Closest pairs first, up to a cap on each target, without forming all pairs.

An attacker and a target who are each other's nearest make a pair that no closer pair can spoil, so
it may be kept at once. To find one, go from an attacker to his nearest target, on to that target's
nearest attacker, and so on: the links get shorter until one leads back. The rest of the chain is
still good afterwards, which makes it about three searches a pair.
"""

import numpy as np

from fracas.assign.search import NONE, nearest
from fracas.assign.tree import Tree, holds, index_at, plant, position, remove
from fracas.checks import Floats, Ints
from fracas.jit import kernel


def assign_capped(attackers: Floats, targets: Floats, cap: int, limit: float, chosen: Ints) -> None:
    room = np.full(len(targets), cap, np.int64)
    chain = np.empty(2 * min(len(attackers), len(targets)) + 1, np.int64)
    _pair_off(plant(attackers), plant(targets), room, limit, chain, chosen)


@kernel
def _pair_off(
    attackers: Tree, targets: Tree, room: Ints, limit: float, chain: Ints, chosen: Ints
) -> None:
    """The chain holds slots: attackers at even places, targets at odd ones."""
    target = np.int64(0)
    for start in range(len(chosen)):
        chain[0], length = start, 1 if holds(attackers, start) else 0
        while length:
            attacker_last = length % 2 == 1
            own, other = (attackers, targets) if attacker_last else (targets, attackers)
            last, before = chain[length - 1], chain[length - 2] if length > 1 else target
            x, y = position(own, last)
            found = nearest(other, x, y, limit, before)
            if found == NONE:  # Only a chain's first attacker can have nobody in range.
                length = 0
            elif length == 1 or found != before:
                chain[length] = found
                length += 1
            else:
                attacker, target = (last, found) if attacker_last else (found, last)
                chosen[index_at(attackers, attacker)] = index_at(targets, target)
                remove(attackers, attacker)
                room[target] -= 1
                if not room[target]:
                    remove(targets, target)
                length -= 1 if attacker_last and room[target] else 2
