"""The slowest tick on a city of a million tiles, beside one tcod field over it."""

from collections.abc import Callable, Iterator

import numpy as np

from benchmarks import distances
from benchmarks.battles import IMMORTAL, MORTAL, tick_times
from benchmarks.timing import Row
from fracas import Battle, Terrain, formation

WEST, EAST = (40.5, 500.5), (980.5, 500.5)
WAVE = 20


def slowest(
    start: Battle, ticks: int, before: Callable[[Battle], object] = lambda _: None
) -> float:
    """Each tick's best of three identical runs, so that the machine's own hiccups drop out."""
    return np.min([tick_times(start.copy(), ticks, before) for _ in range(3)], axis=0)[1:].max()


def crossing(terrain: Terrain, streets: np.ndarray, units: int) -> Battle:
    battle = Battle(terrain)
    for team, edge in (("red", WEST), ("blue", EAST)):
        at = streets[np.argmin(((streets - edge) ** 2).sum(axis=1))]
        battle.spawn(MORTAL, team, formation("block", units // 2, at), reachable_from=at)
    return battle


def chase(terrain: Terrain, streets: np.ndarray) -> tuple[Battle, Callable[[Battle], None]]:
    battle, random = Battle(terrain), np.random.default_rng(0)
    near = streets[np.argsort(((streets - 512) ** 2).sum(axis=1))[:60_000]]
    hero = battle.spawn(IMMORTAL, "hero", near[0])
    battle.spawn(MORTAL, "horde", random.choice(near, 5000))
    turns, gates = random.normal(size=(100, 2)) * 9, random.choice(near, (100, WAVE))

    def frame(battle: Battle) -> None:
        battle.steer(hero, turns[battle.tick // 60 % 100])
        battle.damage(1 + WAVE * battle.tick + np.arange(WAVE), MORTAL.hp)
        battle.spawn(MORTAL, "horde", gates[battle.tick % 100])

    return battle, frame


def rows() -> Iterator[Row]:
    for field in distances.rows():
        terrain = Terrain.load(distances.BOSTON)
        streets = distances.streets_of(terrain) + 0.5
        peer = ("one tcod field", field.peer_seconds)
        yield Row(
            "20,000 cross Boston and fight",
            slowest(crossing(terrain, streets, 20_000), 7500),
            *peer,
            25,
        )
        yield Row(
            "100 v 100 do the same", slowest(crossing(terrain, streets, 200), 9000), *peer, 60
        )
        battle, frame = chase(terrain, streets)
        yield Row(
            f"5,000 chase a hero, {WAVE} spawns and deaths a tick",
            slowest(battle, 1500, frame),
            *peer,
            40,
        )
