"""Who attacks whom, on plain arrays: exactly, at any distance, with or without a cap."""

import math

import numpy as np

from fracas import checks
from fracas.assign.capped import assign_capped
from fracas.assign.search import NONE
from fracas.assign.uncapped import assign_uncapped
from fracas.checks import Floats, Ints, Points

__all__ = ["assign_targets"]

_HUGE = 1e150  # Past this a squared distance could overflow.
_TINY = 1e-100  # Squares underflow well below this, and then every pair would tie.


def assign_targets(
    attackers: Points,
    targets: Points,
    cap: int | None = None,
    max_distance: float = math.inf,
) -> Ints:
    """For each attacker, the index of its target, or -1. Both sets are (n, 2) points.

    With no `cap`, each attacker gets its nearest target, the lowest index among equals. With one,
    the result is that of going through all pairs from the closest to the farthest (ties by attacker
    index, then target index) and keeping each pair whose attacker is free and whose target has
    fewer than `cap` attackers. A pair farther apart than `max_distance` is never kept.

    >>> assign_targets([(0, 0), (1, 0), (2, 0)], [(3, 0), (9, 0)], cap=2).tolist()
    [1, 0, 0]
    """
    attackers, targets = checks.points("attackers", attackers), checks.points("targets", targets)
    extent = max(_extent("attackers", attackers), _extent("targets", targets))
    cap = len(attackers) if cap is None else checks.whole("cap", cap, 0)
    max_distance = checks.number("max_distance", max_distance, 0)
    chosen = np.full(len(attackers), NONE, np.int64)
    if not (len(attackers) and len(targets) and cap):
        return chosen
    if extent < _TINY:
        zoom = 2.0**600  # A power of two scales exactly.
        attackers, targets, max_distance = attackers * zoom, targets * zoom, max_distance * zoom
    limit = _squared_limit(max_distance)
    if cap >= len(attackers):
        assign_uncapped(attackers, targets, limit, chosen)
    else:
        assign_capped(attackers, targets, cap, limit, chosen)
    return chosen


def _extent(name: str, points: Floats) -> float:
    """The largest magnitude of any coordinate. Refuses sets that the kernels cannot take."""
    extent = float(max(points.max(initial=0), -points.min(initial=0)))
    if extent > _HUGE:
        raise ValueError(f"{name} must have coordinates within ±{_HUGE:g}, not {extent:g}")
    return extent


def _squared_limit(max_distance: float) -> float:
    """The largest square whose root is in range: √13 squared alone would fall short of 13."""
    max_distance = min(max_distance, 4 * _HUGE)  # Finite, yet more than any distance.
    limit = max_distance * max_distance
    while math.sqrt(following := math.nextafter(limit, math.inf)) <= max_distance:
        limit = following
    return limit
