"""`assign_targets` beside the faster of two k-d trees, built and queried."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree

from benchmarks.timing import Row, median_seconds
from fracas.assign import assign_targets
from fracas.checks import Floats

Layout = Callable[[np.random.Generator, int], Floats]  # Returns [army, soldier, axis].

SIZES = {1_000: 41, 10_000: 15, 100_000: 5}  # Soldiers a side: timed calls.
SQUAD = 50


def mixed(random: np.random.Generator, count: int) -> Floats:
    return random.uniform(0, count**0.5, (2, count, 2))


def blocks_apart(random: np.random.Generator, count: int) -> Floats:
    """Two squares, with room for a third between them."""
    armies = mixed(random, count)
    armies[1, :, 0] += 2 * count**0.5
    return armies


def blocks_at_a_slant(random: np.random.Generator, count: int) -> Floats:
    armies = mixed(random, count)
    armies[1] += 2 * count**0.5
    return armies


def scattered_squads(random: np.random.Generator, count: int) -> Floats:
    centres = random.uniform(0, 10 * count**0.5, (2, count // SQUAD, 2))
    return random.normal(centres.repeat(SQUAD, axis=1), 2.0)


LAYOUTS = {
    "mixed": mixed,
    "two blocks apart": blocks_apart,
    "two blocks at a slant": blocks_at_a_slant,
    "scattered squads": scattered_squads,
}
PEERS = {
    "pykdtree": lambda attackers, targets: KDTree(targets).query(attackers),
    # These settings build faster than the defaults, and query no slower.
    "cKDTree": lambda attackers, targets: cKDTree(targets, balanced_tree=False).query(
        attackers, workers=-1
    ),
}


def rows() -> Iterator[Row]:
    for name, layout in LAYOUTS.items():
        for count, repeats in SIZES.items():
            timed = partial(median_seconds, inputs=partial(_armies, layout, count), repeats=repeats)
            peer_seconds, peer = min((timed(call), peer) for peer, call in PEERS.items())
            work = f"assign_targets, {count:,} a side, {name}"
            yield Row(work, timed(assign_targets), peer, peer_seconds, 2 if count >= 10_000 else 1)
            seconds = timed(partial(assign_targets, cap=2))
            slowdown = 5 if layout is mixed else 20
            yield Row(f"{work}, cap=2", seconds, f"{peer}, no cap", peer_seconds, 1 / slowdown)


def _armies(layout: Layout, count: int, seed: int) -> tuple[Floats, ...]:
    return tuple(layout(np.random.default_rng(seed), count))
