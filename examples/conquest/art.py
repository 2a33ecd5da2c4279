"""All the drawing. Places are in tiles, and the pictures come from sprites.toml."""

import io
import random
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

import fracas

from .campaign import THEM, US

TILE = 28  # Pixels.
FIELD = pygame.Rect(0, 0, 40 * TILE, 22 * TILE)
PANEL = pygame.Rect(FIELD.bottomleft, (FIELD.width, 72))
SCREEN, ARMY_AT = PANEL.bottomright, (36.5, 23.4)
INK, PAPER, GOLD = "#23202b", "#f6ecd2", "#ffd24a"
TEAMS = {US: "#3f8fe0", THEM: "#d9482f", "villagers": "#b08a5a"}
SCENERY = {"T": "tree", "^": "mountain", "H": "house", "#": "wall", "=": "bridge", '"': "wheat"}
SHAPES = tomllib.loads(Path(__file__).with_name("sprites.toml").read_text("utf-8"))
FOOT = (32, 52)  # The pixel of a 64 by 72 sprite on which it stands.


@cache
def sprite(name: str, team: str = US, step: int = 0, left: bool = False) -> pygame.Surface:
    if name in SHAPES["people"]:
        shape = SHAPES["shadow"] + SHAPES[f"legs{step}"] + SHAPES["body"] + SHAPES["people"][name]
    else:
        shape = SHAPES["things"][name]
    size = {"hero": 1.25, "baron": 1.55, "knight": 1.1}.get(name, 1)
    svg = (
        f'<svg width="64" height="72"><g transform="translate{FOOT} scale({size})" stroke="{INK}" '
        f'stroke-linejoin="round">{shape.replace("TEAM", TEAMS[team])}</g></svg>'
    )
    return pygame.transform.flip(pygame.image.load(io.BytesIO(svg.encode()), ".svg"), left, False)


def stamp(screen: pygame.Surface, image: pygame.Surface, at: ArrayLike) -> None:
    screen.blit(image, np.multiply(at, TILE) - FOOT)


def ground(tiles: NDArray[np.str_]) -> pygame.Surface:
    image, luck = pygame.Surface(FIELD.size), random.Random(0)
    image.fill("#74a856")
    roads, water = np.isin(tiles, list(":0123456789")), np.isin(tiles, list("~="))
    roads &= (tiles == ":") | np.roll(tiles == ":", 1, axis=1)  # A digit is like the tile before.
    for where, colour, spread in (
        (roads, "#c4ab7c", 8),
        (water, "#d9cb98", 14),
        (water, "#4b8fc0", 6),
    ):
        for corner in np.argwhere(where.T) * TILE:
            patch = pygame.Rect(corner, (TILE, TILE)).inflate(spread, spread)
            pygame.draw.rect(image, colour, patch, border_radius=spread + 2)
    for (y, x), tile in np.ndenumerate(tiles):
        if tile in SCENERY:
            stray = luck.uniform(-0.15, 0.15) * (tile in "T^")
            stamp(image, sprite(SCENERY[tile]), (x + 0.5 + stray, y + 0.5 + stray))
        elif tile in ".~" and luck.random() < 0.2:
            stamp(image, sprite("grass" if tile == "." else "ripple"), (x + 0.5, y + 0.5))
    return image


def battle(screen: pygame.Surface, battle: fracas.Battle) -> None:
    units, loot, shots = battle.units, battle.loot, battle.projectiles
    kinds, teams, items = battle.kinds, battle.teams, battle.items
    astray = 0.3 * np.sin(loot.position @ [[12.9, 78.2], [37.7, 4.1]])  # Or piles lie in a lattice.
    for item, at in zip(loot.item, loot.position + astray, strict=True):
        stamp(screen, sprite(items[item]), at)
    for row in np.lexsort((units.id, units.draw_position[:, 1])):  # From the back to the front.
        kind, at, facing = kinds[units.kind[row]], units.draw_position[row], units.facing[row]
        walking = units.state[row] in (fracas.State.MOVING, fracas.State.FLEEING)
        step = (battle.tick // 5 + units.id[row]) % 2 if walking else 0
        if units.state[row] == fracas.State.FIGHTING and kind.speed:
            at = at + facing * max(0.25 - units.next_blow[row], 0)  # He leans into the blow.
        stamp(screen, sprite(kind.name, teams[units.team[row]], step, bool(facing[0] < 0)), at)
        if (share := units.hp[row] / units.max_hp[row]) < 1:
            corner = at * TILE + (-9, 4)
            pygame.draw.rect(screen, INK, (corner - 1, (20, 4)))
            pygame.draw.rect(screen, "#b8f090" if share > 0.4 else GOLD, (corner, (18 * share, 2)))
    for at, velocity in zip(shots.draw_position - (0, 0.5), shots.velocity, strict=True):
        pygame.draw.line(screen, PAPER, at * TILE, (at - velocity / 35) * TILE, 2)


@lru_cache(maxsize=64)
def text(words: str, size: int, colour: str) -> pygame.Surface:
    font = pygame.Font(size=size)
    font.align = pygame.FONT_CENTER
    image = font.render(words, True, colour, wraplength=FIELD.width - 60)
    ink = image.get_bounding_rect()  # Centred text is padded out to the whole `wraplength`.
    return image.subsurface(ink.left, 0, ink.width, image.height)


def label(
    screen: pygame.Surface,
    words: str,
    at: ArrayLike,
    size: int = 19,
    colour: str = PAPER,
    backing: str = INK,
) -> None:
    image = text(words, size, colour)
    box = image.get_rect(center=np.multiply(at, TILE)).inflate(size * 0.7, size * 0.35).clamp(FIELD)
    pygame.draw.rect(screen, backing, box, border_radius=7)
    screen.blit(image, image.get_rect(center=box.center))


def notice(screen: pygame.Surface, words: str) -> None:
    label(screen, words, (20, 1.5), 28, INK, PAPER)


def roster(screen: pygame.Surface, counts: Mapping[str, int], team: str, at: ArrayLike) -> None:
    """A row of figures, each with a number."""
    for column, (name, count) in enumerate(counts.items()):
        place = np.add(at, (2.2 * (column - len(counts) / 2) + 0.7, 0))
        stamp(screen, sprite(name, team), place)
        for colour, offset in (INK, (21, -15)), (PAPER, (20, -16)):
            screen.blit(text(str(count), 26, colour), place * TILE + offset)


def panel(screen: pygame.Surface, status: str, hint: str) -> None:
    screen.fill("#3a3547", PANEL)
    screen.blit(text(status, 30, GOLD), PANEL.move(18, 14))
    screen.blit(text(hint, 21, PAPER), PANEL.move(18, 48))


def banner(screen: pygame.Surface, title: str, words: str) -> None:
    screen.fill("#9090a0", special_flags=pygame.BLEND_MULT)
    screen.fill(INK, (0, 170, FIELD.width, 250))
    for image, top in (text(title, 110, GOLD), 200), (text(words, 32, PAPER), 320):
        screen.blit(image, image.get_rect(midtop=(FIELD.centerx, top)))
