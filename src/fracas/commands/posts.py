"""Give each soldier of a group his own place round the point to which it is sent."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas import formations
from fracas.checks import Flags, Floats, Ints
from fracas.commands.placing import fit, stand_on
from fracas.commands.selection import as_points, as_vectors, rising
from fracas.jit import kernel
from fracas.paths.distances import distances_from
from fracas.paths.rooms import nearest_in_region, region_of
from fracas.state.world import World
from fracas.vectors import length

Vectors = NDArray[np.complex128]

_LEAST_RADIUS = 1e-3  # A tiny radius is 0 as a single float.
_GRADES = 2**20  # Leaves room in a key for a rank and an index, among the most units.
_DETOUR = 1.25  # A post may be this much farther to walk to than the formation is wide.


def group_posts(
    world: World, rows: Ints, goal: complex, shape: str, facing: complex | None
) -> Vectors:
    """One post for each row, such that few paths cross on the way there."""
    starts = world.units["position"][rows]
    radius = max(float(world.units["radius"][rows].max()), _LEAST_RADIUS)
    anchor = _anchor(world, rows, goal)
    march = anchor - complex(*map(math.fsum, as_points(starts).T.tolist())) / len(rows)
    march = march / length(march) if length(march) else 1 + 0j
    heading = march if facing is None else facing
    layout = formations.formation(shape, len(rows), spacing=formations.SPACING * radius)
    places = as_points(_turned(as_vectors(layout), heading) + anchor)
    extent = float(np.sqrt((layout**2).sum(axis=1)).max())
    near_a_wall = world.clearance[int(anchor.imag), int(anchor.real)] < extent + 2
    if near_a_wall or not stand_on(world.walkable, places).all():
        places = _fit_near(world, places, anchor, extent, radius)
    return _paired(starts, as_vectors(places), march)


@kernel
def _anchor(world: World, rows: Ints, goal: complex) -> complex:
    """The goal, or the nearest that the group can come to it."""
    for row in rows:
        if region_of(world, world.units[row].position) == region_of(world, goal):
            return goal
    return nearest_in_region(world, region_of(world, world.units[rows[0]].position), goal, 0.5)


def _fit_near(
    world: World, places: Floats, anchor: complex, extent: float, radius: float
) -> Floats:
    """Keep the posts on ground that is a short walk from the anchor, and so not behind a wall."""
    tiles_needed = 1.3 * len(places) * max(2 * radius, 1.0) ** 2
    x, y, walk = int(anchor.real), int(anchor.imag), _DETOUR * extent + 1
    while True:
        left, top = max(x - int(walk), 0), max(y - int(walk), 0)
        window = world.walkable[top : y + int(walk) + 1, left : x + int(walk) + 1]
        walks = distances_from(np.ascontiguousarray(window), x - left, y - top)
        near: Flags = walks <= walk
        if near.sum() >= tiles_needed or not (walks[near] > walk - 2).any():
            break
        walk *= 1.4
    places, _ = fit(places - (left, top), near, radius)
    return np.where(
        stand_on(near, places)[:, None],
        places + np.array((left, top)),
        as_points(np.array([anchor])),
    )


def _paired(starts: Vectors, posts: Vectors, march: complex) -> Vectors:
    """Cut both sets into as many ranks, and pair them rank by rank, from left to right."""
    ours, theirs = _turned(starts, march.conjugate()), _turned(posts, march.conjugate())
    depth, breadth = np.ptp(theirs.real) + 1, np.ptp(theirs.imag) + 1
    ranks = max(round(math.sqrt(len(posts) * depth / breadth)), 1)
    rank = np.arange(len(posts)) * ranks // len(posts)

    def order(places: Vectors) -> Ints:
        front_first = rising(_graded(-places.real))
        return front_first[rising(rank * _GRADES + _graded(places.imag[front_first]))]

    paired = np.empty_like(posts)
    paired[order(ours)] = posts[order(theirs)]
    return paired


def _graded(values: Floats) -> Ints:
    return ((values - values.min()) * ((_GRADES - 1) / (np.ptp(values) + 1))).astype(np.int64)


def _turned(vectors: NDArray[Any], turn: complex) -> Vectors:
    # Not a complex product, which NumPy fuses on some CPUs and so rounds differently.
    x, y = vectors.real, vectors.imag
    return as_vectors(
        np.column_stack((x * turn.real - y * turn.imag, x * turn.imag + y * turn.real))
    )
