"""Fit places to the ground."""

import numpy as np

from fracas.checks import Flags, Floats
from fracas.commands.selection import as_points
from fracas.state.world import World
from fracas.vacancies import fill_circles, move_to_free, new_shortcuts


def out_of_walls(name: str, walkable: Flags, places: Floats) -> Floats:
    """Places on the map, with each that is inside a wall moved to the nearest walkable tile."""
    tiles = places.astype(np.int64)
    walled = ~walkable[tiles[:, 1], tiles[:, 0]]
    if not np.count_nonzero(walled):
        return places
    places, moved = places.copy(), places[walled]
    if move_to_free(walkable, new_shortcuts(walkable), moved, False) < len(moved):
        raise ValueError(f"{name}: the map has no walkable tile to stand on")
    places[walled] = moved
    return places


def stand_on(allowed: Flags, places: Floats) -> Flags:
    """Which places are on the map, and on an allowed tile."""
    inside = np.asarray(((places >= 0) & (places < allowed.shape[::-1])).all(axis=1))
    x, y = places[inside].astype(np.int64).T
    inside[inside] = allowed[y, x]
    return inside


def region_round(world: World, x: float, y: float) -> Flags:
    """The tiles that can be walked to from a walkable point."""
    regions = world.rooms["region"]
    joined = np.append(regions == regions[world.room_at[int(y), int(x)]], False)  # Walls are -1.
    return joined[world.room_at]


def fit(
    places: Floats, allowed: Flags, radius: float, others: World | None = None
) -> tuple[Floats, int]:
    """Move the places that are not on allowed ground to the nearest spots that are, and are free.

    Spots under the units of `others` are not free. Also returns how many places found none.
    """
    stays = stand_on(allowed, places)
    if stays.all():
        return places, 0
    pitch = 0.5 if radius <= 0.25 else max(2 * radius, 1.0)
    rows, columns = (np.arange(pitch / 2, side, pitch).astype(np.int64) for side in allowed.shape)
    free = np.ascontiguousarray(allowed[rows][:, columns])
    if not free.size:
        return places, int((~stays).sum())
    fill_circles(free, places[stays] / pitch, np.full(stays.sum(), 2 * radius / pitch))
    if others is not None:
        units = others.table("units")
        clearance = (units["radius"].astype(np.float64) + radius) * units["solid"]
        fill_circles(free, as_points(units["position"]) / pitch, clearance / pitch)
    spots = np.clip(places[~stays], -1e6, 1e6) / pitch
    found = move_to_free(free, new_shortcuts(free), spots, True)
    places = places.copy()
    places[~stays] = spots * pitch
    return places, len(spots) - found
