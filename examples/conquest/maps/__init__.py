"""The maps are text: a character for each tile, and digits for the places that the game needs."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import fracas

Point = NDArray[np.float64]  # (x, y) in tiles.
SOLID, WATER = list("T^H#"), "~"  # Trees, mountains, houses and walls.


class Map(NamedTuple):
    tiles: NDArray[np.str_]
    terrain: fracas.Terrain
    places: list[Point]


def load(name: str) -> Map:
    rows = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").split()
    tiles = np.array([list(row) for row in rows])
    clear = ~np.isin(tiles, SOLID)
    digits = np.sort(tiles[np.char.isdigit(tiles)])
    places = [np.argwhere(digit == tiles.T)[0] + 0.5 for digit in digits]
    return Map(tiles, fracas.Terrain(clear & (tiles != WATER), transparent=clear), places)
