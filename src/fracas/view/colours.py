"""Every colour that is drawn, as 0xRRGGBB."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Colours = NDArray[np.int64]

VOID = 0x14171C
FLOOR, MOSS = 0x2D3631, 0x2F3A32
WALL, WALL_EDGE, WALL_FACE = 0x596068, 0x767E87, 0x3E444C
WATER, SHORE = 0x1E3C55, 0x2F5878
SHADOW = 0x0B0D10

STEEL, WOOD, LEATHER, SKIN = 0xE4E9EE, 0xC49A62, 0x80583A, 0xE8C39E
SPARK, WHITE = 0xFFF3C4, 0xFFFFFF
HEALTHY, HURT = 0xD9F2D0, 0xFFC83D
TEXT, FAINT_TEXT, ACCENT = 0xF0F2F4, 0xA3ACB6, 0xFFD866

HELMETS = np.array([0xD5DBE1, 0x3A404A, 0xE3BC5C, 0x8E6B4A, 0x9FD8C0, 0xB9A0DC])  # By kind.
ITEMS = np.array([0xF2C94C, 0x7FE7D2, 0xE9A0F0, 0xC9D1D9, 0xF29E6B])

# After Okabe and Ito's palette for colour-blind readers. The earlier ones differ the most.
_TEAMS = {
    "red": 0xE8602C,
    "blue": 0x56B4E9,
    "yellow": 0xF0E442,
    "green": 0x009E73,
    "white": 0xF2F2F2,
    "purple": 0xCC79A7,
    "orange": 0xE69F00,
    "navy": 0x2A6FD0,
}


@lru_cache(maxsize=8)
def of_teams(teams: tuple[str, ...]) -> Colours:
    """A team that is named after a colour gets it. The rest share out the others, in order."""
    names = [team.lower() if team.lower() in _TEAMS else "" for team in teams]
    spare = [colour for name, colour in _TEAMS.items() if name not in names] or [*_TEAMS.values()]
    colours = np.array([_TEAMS.get(name, 0) for name in names], np.int64)
    colours[colours == 0] = np.resize(spare, names.count(""))
    return colours


def rgb(colour: int) -> tuple[int, int, int]:
    red, green, blue = int(colour).to_bytes(3)
    return red, green, blue
