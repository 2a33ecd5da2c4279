"""Closest pairs first, up to a cap on each target, without forming all pairs.

An attacker and a target who are each other's nearest make a pair that no closer pair can spoil, so
it may be kept at once. To find one, go from an attacker to his nearest target, on to that target's
nearest attacker, and so on: the links get shorter until one leads back. The rest of the chain is
still good afterwards, which makes it about three searches a pair.
"""

import cmath

import numpy as np

from fracas.assign.curve import curve_order
from fracas.assign.search import NONE, Army, nearest
from fracas.assign.tree import holds, index_at, plant, remove
from fracas.checks import Floats, Ints
from fracas.jit import helper, kernel


def assign_capped(attackers: Floats, targets: Floats, cap: int, limit: float, chosen: Ints) -> None:
    heading = targets.view(complex).mean() - attackers.view(complex).mean()
    turn = cmath.rect(1, -cmath.phase(heading))
    room = np.full(len(targets), cap, np.int64)
    chain = np.empty(2 * min(len(attackers), len(targets)) + 1, np.int64)
    _pair_off(_muster(attackers, turn), _muster(targets, turn), room, limit, chain, chosen)


def _muster(points: Floats, turn: complex) -> Army:
    turned = (points.view(complex) * turn).view(np.float64)
    order = curve_order(turned)
    return Army(plant(points, order), plant(turned, order))


@kernel
def _pair_off(
    attackers: Army, targets: Army, room: Ints, limit: float, chain: Ints, chosen: Ints
) -> None:
    """The chain holds slots: attackers at even places, targets at odd ones."""
    target = 0
    for start in range(len(chosen)):
        chain[0], length = start, 1 if holds(attackers.upright, start) else 0
        while length:
            attacker_last = length % 2 == 1
            own, enemy = (attackers, targets) if attacker_last else (targets, attackers)
            last, before = chain[length - 1], chain[length - 2] if length > 1 else target
            found = nearest(enemy, own, last, limit, before)
            if found == NONE:  # Only a chain's first attacker can have nobody in range.
                length = 0
            elif length == 1 or found != before:
                chain[length] = found
                length += 1
            else:
                attacker, target = (last, found) if attacker_last else (found, last)
                chosen[index_at(attackers.upright, attacker)] = index_at(targets.upright, target)
                _withdraw(attackers, attacker)
                room[target] -= 1
                if not room[target]:
                    _withdraw(targets, target)
                length -= 1 if attacker_last and room[target] else 2


@helper
def _withdraw(army: Army, slot: int) -> None:
    remove(army.upright, slot)
    remove(army.turned, slot)
