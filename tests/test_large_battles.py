"""The short cuts that large battles take must not show in their outcome."""

import os
import signal
import threading
from dataclasses import replace

import numpy as np
import pytest
from mechanics import ARCHER, DUMMY, RUNNER, SOLDIER, TOUGH, block, field, read

from fracas import Battle, Terrain, formation


def armies(threads=1):
    """Marchers, queues and fighters, and enough of them for their rows to be sorted."""
    battle = field(130, 70, threads=threads)
    block(battle, replace(SOLDIER, hp=20, morale=4), "red", 1100, (35, 35))
    block(battle, replace(SOLDIER, hp=20, speed=4), "blue", 900, (80, 33))
    block(battle, ARCHER, "blue", 200, (110, 40))
    return battle


def orders(battle, some, random):
    point = random.uniform(1, 69, 2)
    enemies = battle.nearest(some, 1)[:, 0]
    return {
        "spawn": lambda: battle.spawn(SOLDIER, "red", point),
        "move": lambda: battle.move(some, point),
        "hold": lambda: battle.hold(some),
        "steer": lambda: battle.steer(some, (2, 1)),
        "attack": lambda: battle.attack(some, enemies),
        "direct": lambda: battle.direct(some, np.ones((len(some), 2)), np.full(len(some), -1)),
        "damage": lambda: battle.damage(some, 15, by=enemies[0]),
        "modify": lambda: battle.modify(enemies, radius=0.3, cap=1),
        "place": lambda: battle.place(enemies[:1], point),
        "push": lambda: battle.push(enemies, (1, 1)),
        "remove": lambda: battle.remove(enemies),
        "set_walkable": lambda: battle.set_walkable(point, False),
        "set_rules": lambda: battle.set_rules(cap=int(random.integers(1, 4))),
    }


@pytest.mark.parametrize("threads", [1, 3])
def test_a_battle_goes_on_like_a_fresh_copy_of_it_whatever_the_game_does(threads):
    """A copy knows nothing of who was dozing."""
    battle, twin = armies(threads), armies()
    for tick in range(330):
        twin = twin.copy()
        for each in (battle, twin):
            random = np.random.default_rng(tick)
            calls = list(orders(each, random.choice(each.units.id, 4), random).values())
            if tick % 3 == 0:
                calls[tick // 3 % len(calls)]()
            each.step(1 + tick % 2)
        assert twin.checksum() == battle.checksum(), tick
    assert len(battle.units) < 2000


def test_marchers_stop_short_of_one_who_appears_in_their_way():
    battle = field(200, 30)
    marchers = block(battle, RUNNER, "red", 25, (10, 15))
    battle.move(marchers, read(battle, "position", marchers) + np.array((180, 0)))
    battle.step(61)
    ahead = read(battle, "position", marchers)[:, 0].max() + 1.2
    towers = battle.spawn(DUMMY, "red", [(ahead, y) for y in np.arange(10, 20, 0.8)])
    for _ in range(60):
        battle.step()
        offsets = read(battle, "position", marchers)[:, None] - read(battle, "position", towers)
        assert np.linalg.norm(offsets, axis=2).min() > 0.75


def test_an_army_that_sees_far_finds_targets_under_the_cap():
    battle = field(200, 60)
    for team, x in (("red", 30), ("blue", 170)):
        block(battle, replace(TOUGH, sight=500), team, 900, (x, 30))
    battle.step(600)
    targets = battle.units.target
    assert (targets >= 0).mean() > 0.2
    assert np.bincount(targets[targets >= 0]).max() == 2


@pytest.mark.parametrize("radius", [0.01, 0.25, 0.4, 0.6, 3])
def test_queries_are_exact_in_the_far_corner_of_the_largest_map(radius, largest_map):
    battle, random = largest_map.copy(), np.random.default_rng(0)
    places = np.nextafter(4096, 0) - np.abs(random.normal(0, 30, (300, 2))).round(1)
    ids = battle.spawn(replace(DUMMY, radius=radius), "red", [*places, (0, 0)])[:-1]
    for centre, other in zip(places[:40], places[40:], strict=False):
        distances = np.sqrt(((places - centre) ** 2).sum(axis=1))
        reach = np.sqrt(((other - centre) ** 2).sum())  # One lies on the very rim.
        assert battle.within(centre, reach).tolist() == ids[distances <= reach].tolist()


@pytest.fixture(scope="module")
def largest_map():
    return field(4096, 4096)


def test_one_tile_in_a_wide_plain_stops_a_long_shot():
    battle, random = field(1200, 900), np.random.default_rng(0)
    sniper = replace(TOUGH, speed=0, reach=2000)
    for a, b in random.uniform(0, (1200, 900), (20, 2, 2)):
        tile = a + random.uniform(0.2, 0.8) * (b - a)
        for is_open in (False, True):
            battle.set_walkable(tile, is_open)
            pair = [battle.spawn(sniper, team, at)[0] for team, at in (("a", a), ("b", b))]
            battle.step()
            assert (read(battle, "target", pair) >= 0).tolist() == [is_open] * 2
            battle.remove(pair)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send a process its own Ctrl-C")
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_long_run_and_leaves_the_battle_whole(threads):
    battle = Battle(Terrain.open(130, 70), threads=threads)
    for team, x in (("red", 40), ("blue", 90)):
        battle.spawn(replace(TOUGH, hp=1e12), team, formation("block", 1000, (x, 35)))
    battle.step()
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        battle.run(1e6)
    twin = battle.copy()
    battle.step(10)
    twin.step(10)
    assert battle.checksum() == twin.checksum()
