"""What an agent sees: himself, the nearest allies and enemies in sight, and the tiles round him."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas import Scenario, Terrain
from fracas.checks import Flags, Ints
from fracas.env.actions import ATTACK, STAND, allow_moves, may_attack
from fracas.env.books import FLOOR, NONE, WALL, WATER, Books, Records
from fracas.jit import helper, kernel

Features = NDArray[np.float32]

_TRAITS = ("vx", "vy", "health", "max_hp", "reach", "kind")  # What shows to others too.
PROFILE = (*_TRAITS, "x", "y", "team", "next_blow", "fleeing")
_OTHER = (*_TRAITS, "seen", "dx", "dy", "in_reach", "is_target")
_TRAIT_COUNT, _PROFILE_SIZE, _OTHER_SIZE = len(_TRAITS), len(PROFILE), len(_OTHER)
_ROUNDING = 1e-6  # Bodies set exactly in reach are in it.


def layout(allies: int, enemies: int, wall_radius: int) -> np.dtype[Any]:
    """The names of the numbers in one observation."""
    own, other = ([(name, "f4") for name in names] for names in (PROFILE, _OTHER))
    side = 2 * wall_radius + 1
    parts = [("allies", other, (allies,)), ("enemies", other, (enemies,))]
    return np.dtype([("self", own), *parts, ("walls", "f4", (side, side))])


def scales(scenario: Scenario) -> dict[str, float]:
    """The value of each quantity that an observation shows as 1."""
    kinds = [scenario.unit_types[name] for name in {army.unit for army in scenario.armies}]
    width, height = scenario.terrain.width, scenario.terrain.height
    largest = max(kind.radius for kind in kinds)
    farthest = max(max(kind.sight, kind.reach + kind.radius + largest) for kind in kinds)
    return {
        "x": width,
        "y": height,
        "tile": min(farthest, max(width, height)),
        "speed": max(kind.speed for kind in kinds),
        "hp": max(kind.hp for kind in kinds),
        "wait": max(kind.cooldown for kind in kinds),
        "kind": len(kinds) - 1,
        "team": len(scenario.teams) - 1,
    }


def tiles_of(terrain: Terrain, margin: int) -> NDArray[np.uint8]:
    tiles = np.full(terrain.walkable.shape, WALL, np.uint8)
    tiles[terrain.transparent], tiles[terrain.walkable] = WATER, FLOOR
    return np.pad(tiles, margin, constant_values=WALL)


@kernel
def observe(
    books: Books, units: Records, seen: Ints, observations: Features, masks: Flags, alive: Flags
) -> int:
    """Fill the last three arguments, and bring the books up to date. Returns the agents alive."""
    for number in range(len(books.agents)):
        books.agents[number].alive = False
        for action in range(masks.shape[1]):
            books.masks[number, action] = action == STAND
    for row in range(len(units)):
        _profile(books, units[row], books.profiles[row])
    living = 0
    for row in range(len(units)):
        unit, account = units[row], books.accounts[units[row].id]
        account.hp, account.max_hp, account.side = unit.hp, unit.max_hp, unit.side
        if account.agent != NONE:
            books.agents[account.agent].alive, books.agents[account.agent].speed = True, unit.speed
            _look(books, units, row, seen[row], observations[account.agent])
            living += 1
    for number in range(len(books.agents)):
        alive[number] = books.agents[number].alive
        if not alive[number]:
            observations[number] = 0
        for action in range(masks.shape[1]):
            masks[number, action] = books.masks[number, action]
    return living


@kernel
def write_profiles(books: Books, units: Records, profiles: Features) -> None:
    for row in range(len(units)):
        _profile(books, units[row], profiles[row])


@helper
def _profile(books: Books, unit: Any, out: Features) -> None:
    setup = books.setup
    out[0], out[1] = _clipped(unit.vx * setup.per_speed), _clipped(unit.vy * setup.per_speed)
    out[2], out[3] = unit.hp / unit.max_hp, _clipped(unit.max_hp * setup.per_hp)
    out[4], out[5] = _clipped(unit.reach * setup.per_tile), _clipped(unit.kind * setup.per_kind)
    out[6], out[7] = unit.x * setup.per_x, unit.y * setup.per_y
    out[8] = _clipped(unit.team * setup.per_team)
    out[9], out[10] = _clipped(unit.next_blow * setup.per_wait), unit.fleeing


@helper
def _look(books: Books, units: Records, row: int, seen: Ints, out: Features) -> None:
    unit, number = units[row], books.accounts[units[row].id].agent
    for feature in range(_PROFILE_SIZE):
        out[feature] = books.profiles[row, feature]
    allow_moves(books, unit, books.masks[number])
    for slot in range(len(seen)):
        part = out[_PROFILE_SIZE + slot * _OTHER_SIZE :]
        if seen[slot] == NONE:
            for feature in range(_OTHER_SIZE):
                part[feature] = 0
            continue
        for feature in range(_TRAIT_COUNT):
            part[feature] = books.profiles[seen[slot], feature]
        other, enemy = units[seen[slot]], slot - books.setup.allies
        in_reach = _relate(books, unit, other, part)
        if enemy >= 0:
            books.targets[number, enemy] = other.id
            books.masks[number, ATTACK + enemy] = may_attack(unit, in_reach)
    _copy_walls(books, unit, out[_PROFILE_SIZE + len(seen) * _OTHER_SIZE :])


@helper
def _relate(books: Books, unit: Any, other: Any, out: Features) -> bool:
    """Write how another stands to him. Returns whether that one is in his reach."""
    dx, dy, per_tile = other.x - unit.x, other.y - unit.y, books.setup.per_tile
    in_reach = math.sqrt(dx * dx + dy * dy) - unit.radius - other.radius <= unit.reach + _ROUNDING
    out[6], out[7], out[8] = 1, _clipped(dx * per_tile), _clipped(dy * per_tile)
    out[9], out[10] = in_reach, unit.target == other.id
    return in_reach


@helper
def _copy_walls(books: Books, unit: Any, out: Features) -> None:
    side, shift = 2 * books.setup.wall_radius + 1, books.setup.margin - books.setup.wall_radius
    left, top = int(unit.x) + shift, int(unit.y) + shift
    for y in range(side):
        tiles, line = books.tiles[top + y, left:], out[y * side :]
        for x in range(side):
            line[x] = np.float32(tiles[x]) * np.float32(1 / WALL)


@helper
def _clipped(value: float) -> float:
    return min(max(value, -1.0), 1.0)
