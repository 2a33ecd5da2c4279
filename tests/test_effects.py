"""Reaching into a battle: its units, its rules and its map."""

import numpy as np
import pytest
from mechanics import DUMMY, RUNNER, SOLDIER, block, distance, divided, field, read, tiles_under

from fracas import Battle, Terrain, UnitType


def test_damage_is_at_once_and_its_events_come_with_the_next_step():
    battle = field()
    mage = battle.spawn(DUMMY, "red", (5, 5))[0]
    ids = battle.spawn(UnitType("knight", armor=50, loot={"coin": 2}), "blue", [(30, 5), (30, 9)])
    battle.damage(ids, [100, 30], by=mage)
    assert battle.units.rows(ids[0]) == -1
    assert read(battle, "hp", ids[1]) == 70
    assert battle.loot.count.sum() == 2
    events = battle.step()
    assert events.hits[["tick", "attacker", "target", "damage"]].tolist() == [
        (1, mage, ids[0], 100),
        (1, mage, ids[1], 30),
    ]
    assert events.deaths[["unit", "killer", "team", "kind"]].tolist() == [(ids[0], mage, 1, 1)]
    assert len(events.drops) == 2
    assert read(battle, "target", ids[1]) == mage
    assert not any(map(len, battle.step()))


def test_an_id_given_twice_counts_once():
    battle = field()
    battle.spawn(SOLDIER, "red", [(5, 5), (9, 9)])
    battle.damage([1, 0, 1], [100, 10, 100])
    assert battle.step().deaths[["unit", "killer"]].tolist() == [(1, -1)]
    battle.remove([0, 0])
    assert len(battle.units) == 0


def test_healing_stops_at_full_health():
    battle = field()
    ids = battle.spawn(SOLDIER, "red", [(5, 5), (9, 9)], hp=[10, 90])
    battle.heal(ids, 25)
    assert read(battle, "hp", ids).tolist() == [35, 100]


def test_modify_changes_these_units_only():
    battle = field()
    ids = battle.spawn(SOLDIER, "red", [(5, 5), (5, 9)], hp=50)
    battle.modify(ids[0], speed=np.float32(1), hp=np.int64(300))
    later = battle.spawn(SOLDIER, "red", (5, 13))
    battle.steer([*ids, *later], (9, 0))
    battle.step(30)
    assert read(battle, "position", [0, 1, 2])[:, 0] == pytest.approx([6, 8, 8])
    assert read(battle, "hp", [0, 1, 2]).tolist() == [150, 50, 100]
    assert battle.kinds == [SOLDIER]


@pytest.mark.parametrize(("stat", "value"), [("damage", 10), ("speed", 3)])
def test_a_stat_can_be_taken_away_and_given_back(stat, value):
    battle = divided(gap=(1,))
    battle.spawn(SOLDIER, "red", (18, 5))
    battle.spawn(DUMMY, "blue", (23, 5))
    battle.step(10)
    battle.modify(0, **{stat: 0})
    assert len(battle.step(300).hits) == 0
    battle.modify(0, **{stat: value})
    assert len(battle.step(300).hits) > 0


def test_a_shorter_cooldown_tells_at_once():
    battle = field()
    battle.spawn(UnitType("slow", cooldown=1000), "red", (5, 5))
    battle.spawn(DUMMY, "blue", (6, 5))
    battle.step()
    battle.modify(0, cooldown=0.1)
    assert len(battle.step(30).hits) == 10


def test_a_splashing_archer_can_be_turned_to_melee():
    battle = field(cap=None)
    bomber = UnitType(
        "bomber", damage=1, cooldown=0, reach=20, sight=20, projectile_speed=9, splash=30
    )
    bombers = block(battle, bomber, "red", 20, (10, 20))
    block(battle, DUMMY, "blue", 50, (16, 20))
    battle.modify(bombers, projectile_speed=None)
    assert len(battle.step(3).hits) == 3 * 20 * 50


def test_place_teleports_and_keeps_out_of_walls():
    battle = divided()
    ids = battle.spawn(SOLDIER, "red", [(5, 5), (5, 9)])
    battle.guard(ids, 2)
    battle.place(ids, [(30, 5), (20.2, 9.5)])
    battle.step(60)
    assert read(battle, "position", ids).tolist() == [[30, 5], [19.5, 9.5]]


@pytest.mark.parametrize(("offset", "x"), [(2, 12), (25, 19.6), (1e300, 19.6), (-99, 0.4)])
def test_knockback_is_stopped_by_walls(offset, x):
    battle = divided()
    unit = battle.spawn(SOLDIER, "red", (10, 5))
    battle.push(unit, (offset, 0))
    assert distance(battle, unit, (x, 5)) < 0.01


def test_removal_leaves_no_death_and_no_loot_and_ids_are_not_used_again():
    battle = field()
    battle.remove(battle.spawn(UnitType("rich", loot={"coin": 3}), "red", [(5, 5), (9, 9)]))
    assert not any(map(len, battle.step()))
    assert len(battle.loot) == 0
    assert battle.spawn(SOLDIER, "red", (5, 5)).tolist() == [2]


def test_spawn_options():
    battle = divided()
    battle.spawn(SOLDIER, "red", (20.7, 5.5), facing="north")
    assert battle.units.position.tolist() == [[21.5, 5.5]]
    assert battle.units.facing.tolist() == [[0, -1]]
    ids = battle.spawn(SOLDIER, "red", [(30, 5), (-4, 5), (20.5, 5), (9, 9)], reachable_from=(5, 5))
    places = read(battle, "position", ids)
    assert ((places >= 0) & (places < 20)).all()
    assert len(np.unique(places, axis=0)) == 4
    assert battle.spawn(SOLDIER, "blue", []).shape == (0,)
    assert battle.teams == ["red", "blue"]


def test_a_change_reopens_the_result():
    battle = field()
    battle.spawn(SOLDIER, "red", (5, 5))
    assert battle.run().winner == "red"
    assert battle.pick_up((5, 5), 3) == {}
    assert battle.result is not None
    battle.spawn(UnitType("hero", hp=500), "blue", (9, 5))
    assert battle.result is None
    assert battle.run().winner == "blue"


def test_lowering_the_cap_tells_in_the_next_tick():
    battle = field(cap=None)
    block(battle, SOLDIER, "red", 5, (5, 5))
    dummy = battle.spawn(DUMMY, "blue", (9, 5))[0]
    battle.step(60)
    assert len(battle.explain(dummy)["attackers"]) == 5
    battle.set_rules(cap=1, retaliate=False)
    battle.step()
    assert len(battle.explain(dummy)["attackers"]) == 1
    assert (battle.rules.cap, battle.rules.retaliate, battle.rules.displace) == (1, False, True)


def test_allies_stop_fighting_and_win_together():
    battle = field()
    for team, x in (("red", 5), ("green", 6), ("blue", 7)):
        battle.spawn(UnitType("tough", hp=500), team, (x, 5))
    battle.spawn(SOLDIER, "grey", (50, 30))
    assert len(battle.step(40).hits) > 0
    battle.ally("red", "green")
    battle.ally("blue", "green")
    assert (read(battle, "target", [0, 1, 2]) == -1).all()
    assert len(battle.step(60).hits) == 0
    assert battle.within((0, 0), 99, enemies_of="blue").tolist() == [3]
    result = battle.run()
    assert (result.winner, result.winners) == ("red", ("red", "green", "blue"))


def test_opening_a_gate_ends_a_stalemate_in_this_battle_only():
    battle = divided()
    terrain = battle.terrain
    block(battle, SOLDIER, "red", 9, (10, 10))
    block(battle, SOLDIER, "blue", 3, (30, 10))
    twin = battle.copy()
    assert battle.run().reason == "stalemate"
    battle.set_walkable([(20, 2), (20, 3)], True)
    assert battle.terrain.walkable[2, 20]
    assert not terrain.walkable[2, 20]
    assert battle.run().winner == "red"
    assert twin.run().reason == "stalemate"


@pytest.mark.parametrize("count", [1, 8])
def test_a_march_follows_the_gates(count):
    battle = divided(gap=(10,))
    ids = block(battle, RUNNER, "red", count, (10, 10))
    battle.move(ids, (30, 10))
    battle.step(30)
    battle.set_walkable((20, 10), False)
    battle.step(300)
    assert (battle.units.position[:, 0] < 20).all()
    battle.set_walkable((20, 1), True)
    battle.step(900)
    assert distance(battle, ids, (30, 10)).max() < 3


def test_a_new_wall_holds_neither_units_nor_loot():
    battle = field()
    ids = block(battle, UnitType("rich", loot={"coin": 4, "gem": 1}), "red", 25, (10, 10))
    battle.damage(ids[::2], 100)
    battle.set_walkable(np.argwhere(np.ones((6, 6))) + 7, False)
    assert tiles_under(battle.terrain.walkable, battle.units.position).all()
    assert tiles_under(battle.terrain.walkable, battle.loot.position).all()
    assert battle.pick_up((10, 10), 99) == {"coin": 52, "gem": 13}


def test_a_changed_map_behaves_like_one_that_began_so():
    changed, wall = field(200, 200), [(100, y) for y in range(60, 140)]
    changed.set_walkable(wall, False)
    born = Battle(Terrain(changed.terrain.walkable))
    for battle in (changed, born):
        block(battle, SOLDIER, "red", 9, (30, 100))
        block(battle, SOLDIER, "blue", 8, (170, 100))
        assert battle.run().reason == "victory"
    assert changed.checksum() == born.checksum()
