"""Layouts that could make a tick quadratic, each at one size and at ten times that size."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.battles import IMMORTAL, MORTAL, blocks, mixed, tick_times
from benchmarks.timing import Row
from fracas import Battle, Terrain, formation

SMALL, LARGE, TICKS = 2_000, 20_000, 90


def everyone_on_one_spot(units: int, solid: bool = True) -> Battle:
    battle = Battle(Terrain.open(300, 300))
    for team in ("red", "blue"):
        battle.spawn(replace(IMMORTAL, solid=solid), team, np.full((units // 2, 2), 150.0))
    return battle


def ghosts_on_one_spot(units: int) -> Battle:
    return everyone_on_one_spot(units, solid=False)


def far_corners_of_a_huge_map(units: int, terrain: Terrain | None = None) -> Battle:
    terrain = terrain or Terrain.open(4096, 4096)
    battle = Battle(terrain)
    for team, at in (("red", (1.5, 1.5)), ("blue", (terrain.width - 1.5, terrain.height - 1.5))):
        battle.spawn(IMMORTAL, team, formation("block", units // 2, at), reachable_from=at)
    return battle


def a_maze(units: int) -> Battle:
    """Each cell opens to the north or to the west, which joins them all with no loop."""
    walkable = np.zeros((513, 513), bool)
    y, x = np.mgrid[1:513:2, 1:513:2]
    north = (np.random.default_rng(0).random(x.shape) < 0.5) & (y > 1) | (x == 1)
    walkable[y, x] = walkable[y - north, x - ~north] = True
    return far_corners_of_a_huge_map(units, Terrain(walkable))


def sixteen_teams(units: int) -> Battle:
    return mixed(units, teams=16)


def a_giant_among_dwarfs(units: int) -> Battle:
    battle = mixed(units)
    battle.spawn(
        replace(IMMORTAL, radius=10, mass=100, cap=50), "giant", (battle.terrain.width / 2,) * 2
    )
    return battle


def long_sight(units: int) -> Battle:
    return blocks(units, (replace(IMMORTAL, sight=500),))


def a_hundred_groups_under_orders(units: int) -> Battle:
    random = np.random.default_rng(0)
    battle = Battle(Terrain(np.kron(random.random((64, 64)) > 0.2, np.ones((8, 8)))))
    for at, to in random.uniform(math.isqrt(units // 100), 490, (100, 2, 2)):
        battle.move(battle.spawn(IMMORTAL, "red", formation("block", units // 100, at)), to)
    return battle


def half_die_in_one_tick(units: int) -> Battle:
    battle = mixed(units, (replace(MORTAL, cooldown=0),))
    battle.modify(battle.units.id[battle.units.team == 0], damage=100, splash=2)
    return battle


LAYOUTS = (
    *(everyone_on_one_spot, ghosts_on_one_spot, far_corners_of_a_huge_map, a_maze, sixteen_teams),
    *(a_giant_among_dwarfs, long_sight, a_hundred_groups_under_orders, half_die_in_one_tick),
)


def rows() -> Iterator[Row]:
    for layout in LAYOUTS:
        small, large = (
            tick_times(layout(units), TICKS, lambda _: None) for units in (SMALL, LARGE)
        )
        name = f"{layout.__name__.replace('_', ' ')} (slowest tick {large.max() * 1e3:.0f} ms)"
        yield Row(f"{LARGE:,}: {name}", large.mean(), f"{SMALL:,}", small.mean(), 1 / 20)
