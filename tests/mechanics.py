"""Unit types and a battle that between them use every mechanic, and ways to look at a battle."""

import numpy as np

import fracas
from fracas import Battle, Terrain, UnitType

SOLDIER = UnitType("soldier")
TOUGH = UnitType("soldier", hp=1e6)
POST = UnitType("post", hp=1e6, speed=0, damage=0)
DUMMY = UnitType("dummy", hp=1000, damage=0, speed=0)
RUNNER = UnitType("runner", hp=1000, damage=0)
ARCHER = UnitType("archer", reach=8, projectile_speed=15)

BESTIARY = (
    UnitType("spear", hp=30, accuracy=0.8, bonus={"horse": 15}, morale=2, loot={"coin": 1.5}),
    UnitType("horse", hp=50, speed=6, radius=0.6, mass=4, tags="horse", prefers="bow", armor=2),
    UnitType(
        "bow",
        hp=20,
        reach=7,
        projectile_speed=12,
        tags="bow",
        morale=1,
        loot_tables={"gem": 1, "coin": 2, "nothing": 1},
    ),
    UnitType("catapult", hp=30, speed=0, reach=10, projectile_speed=6, splash=1.5, cooldown=2),
    UnitType("giant", hp=150, radius=1.2, mass=20, splash=1, cap=5, loot={"gem": 12}),
    UnitType("ghost", hp=10, damage=3, cooldown=0.2, speed=9, radius=0.2, solid=False),
)


def field(width=60, height=40, **rules):
    return Battle(Terrain.open(width, height), **rules)


def divided(gap=(), fill="#", **rules):
    """40 by 21 tiles, cut in two at x = 20 except in the rows of `gap`."""
    rows = ["." * 20 + ("." if y in gap else fill) + "." * 19 for y in range(21)]
    return Battle(Terrain.from_rows(rows), **rules)


def wall_with_gaps(size, x, *gaps):
    walkable = np.ones(size[::-1], bool)
    walkable[:, x] = False
    for top, bottom in gaps:
        walkable[top:bottom, x] = True
    return walkable


def everything(count=120, seed=0, threads=None):
    """Three teams, two of them allied, among walls and ponds, with orders of every kind."""
    random = np.random.default_rng(seed)
    side = int(2.2 * count**0.5) + 8
    tiles = random.choice(3, (side, side), p=(0.86, 0.1, 0.04))
    battle = Battle(Terrain(tiles == 0, tiles != 1), seed=seed, threads=threads)
    for team in ("red", "green", "blue"):
        for kind in BESTIARY:
            battle.spawn(kind, team, random.uniform(0, side, (count // 18, 2)))
    battle.ally("red", "green")
    ids = battle.units.id
    battle.move(ids[0::11], (2, 2), "line")
    battle.advance(ids[1::11], (side - 2, 2))
    battle.guard(ids[2::11], 4)
    battle.hold(ids[3::11])
    battle.steer(ids[4::11], (1, -1))
    battle.attack(ids[:3], ids[-1])
    return battle


def meddle(battle):
    """Reach into a battle in ways that depend only on its state."""
    ids = np.sort(battle.units.id)
    battle.damage(ids[::13], 25, by=ids[-1])
    battle.heal(ids[::5], 3)
    battle.push(ids[::7], (0.7, -0.4))
    battle.modify(ids[::9], speed=2, armor=1)
    battle.set_walkable([(5, 5), (6, 5)], not battle.terrain.walkable[5, 5])
    battle.pick_up((10, 10), 5)
    battle.spawn(BESTIARY[2], "blue", [(3, 3), (4, 3)])
    battle.move(ids[1::17], (9, 9), "wedge", "north")


def block(battle, kind, team, count, at):
    return battle.spawn(kind, team, fracas.formation("block", count, at))


def read(battle, column, ids):
    rows = battle.units.rows(ids)
    assert (rows >= 0).all(), "one of them is dead"
    return getattr(battle.units, column)[rows]


def distance(battle, ids, point):
    return np.linalg.norm(read(battle, "position", ids) - point, axis=-1)


def tiles_under(grid, points):
    x, y = np.asarray(points).astype(int).reshape(-1, 2).T
    return grid[y, x]


def in_mid_search(side, kind=SOLDIER):
    """Two pairs at the far corners of a field of rubble, with the search for a way unfinished."""
    battle = Battle(Terrain(np.random.default_rng(0).random((side, side)) > 0.25))
    battle.step()  # The first tick would finish any search.
    for team, at in (("red", 2), ("blue", side - 2)):
        battle.spawn(kind, team, [(at, at)] * 2, reachable_from=(side // 2, side // 2))
    while not battle._world.search["running"]:
        battle.step()
        assert battle.tick < 30
    return battle
