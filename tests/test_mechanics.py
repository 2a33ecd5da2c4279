"""Ranged units, counters, morale and loot."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from mechanics import ARCHER, DUMMY, RUNNER, SOLDIER, block, distance, divided, field, read

import fracas
from fracas import Battle, State, Terrain, UnitType


def test_an_arrow_takes_its_time_and_can_be_drawn():
    battle = field()
    battle.spawn(replace(ARCHER, projectile_speed=6, cooldown=3), "red", (5, 5))
    battle.spawn(DUMMY, "blue", (11, 5))
    while not len(battle.step().shots):
        assert battle.tick < 100
    assert len(battle.step(15).hits) == 0
    shots = battle.projectiles
    assert shots.position == pytest.approx(np.array([(8, 5)]))
    assert shots.velocity == pytest.approx(np.array([(6, 0)]))
    assert (shots.attacker.tolist(), shots.target.tolist()) == ([0], [1])
    assert battle.step(16).hits["damage"].tolist() == [10]
    assert len(battle.projectiles) == 0


@pytest.mark.parametrize(("fill", "reason"), [("~", "victory"), ("#", "stalemate")])
def test_arrows_cross_water_but_not_walls(fill, reason):
    battle = divided(fill=fill)
    battle.spawn(ARCHER, "red", (3, 10))
    battle.spawn(SOLDIER, "blue", (24, 10))
    result = battle.run()
    assert (result.reason, result.hp_left["red"]) == (reason, 100)


def test_a_wall_raised_in_its_path_stops_an_arrow():
    battle = divided(gap=range(21))
    battle.spawn(replace(ARCHER, speed=0, projectile_speed=3), "red", (16.5, 5.5))
    battle.spawn(DUMMY, "blue", (23.5, 5.5))
    assert len(battle.step(31).shots) > 0
    battle.set_walkable((20, 5), False)
    assert len(battle.step(200).hits) == 0


def test_holding_archers_all_shoot_and_go_on_after_each_kill():
    battle = field()
    archers = battle.spawn(ARCHER, "red", fracas.formation("line", 5, (10, 10)))
    battle.hold(archers)
    battle.spawn(replace(DUMMY, hp=100), "blue", fracas.formation("line", 3, (16, 10)))
    events = battle.step(10 * 30)
    assert len(events.deaths) == 3
    assert min(Counter(events.shots["attacker"])[archer] for archer in archers) >= 4


def test_an_archer_shoots_the_one_in_view_and_not_the_wounded_one_behind_a_wall():
    battle = divided()
    battle.spawn(ARCHER, "red", (18, 10))
    battle.spawn(DUMMY, "blue", [(22, 10), (11, 10)], hp=[1, 1000])
    assert set(battle.step(150).shots["target"]) == {2}


def test_melee_units_who_are_shot_at_across_a_river_take_the_ford():
    battle = divided(gap=(6,), fill="~")
    battle.hold(battle.spawn(ARCHER, "red", (23, 10.5)))
    block(battle, SOLDIER, "blue", 4, (18, 10.5))
    assert battle.run(30).winner == "blue"


def test_archers_use_up_no_slots():
    battle = field(cap=1)
    block(battle, ARCHER, "red", 6, (10, 10))
    block(battle, SOLDIER, "red", 3, (20, 10))
    battle.spawn(DUMMY, "blue", (15, 10))
    battle.step(90)
    assert np.bincount(battle.units.kind[battle.units.target >= 0]).tolist() == [6, 1]


def test_no_arrow_is_wasted_on_the_doomed():
    battle = field()
    block(battle, replace(ARCHER, projectile_speed=2), "red", 20, (10, 10))
    battle.spawn(replace(DUMMY, hp=25), "blue", [(15, 9), (15, 11)])
    events = battle.step(300)
    assert (len(events.shots), len(events.deaths)) == (6, 2)


def test_a_dead_archers_arrow_can_make_a_draw():
    battle = field()
    for team, x in (("red", 5), ("blue", 12)):
        battle.spawn(replace(ARCHER, hp=10, projectile_speed=3), team, (x, 5))
    assert battle.run().reason == "draw"


@pytest.mark.parametrize("projectile_speed", [None, 50])
@pytest.mark.parametrize("spacing", [1.0, 1.25, 2.0])
def test_a_splash_hurts_each_enemy_in_it_once(projectile_speed, spacing):
    battle = field()
    gun = UnitType("gun", speed=0, reach=30, splash=3, projectile_speed=projectile_speed)
    places = fracas.formation("block", 81, (20, 20), spacing=spacing)  # Some on corners of cells.
    ids = battle.spawn(DUMMY, "blue", places)
    battle.spawn(DUMMY, "red", (20.5, 20.5))
    battle.attack(battle.spawn(gun, "red", (2, 20)), ids[40])
    hits = battle.step(60).hits
    first = hits[hits["tick"] == hits["tick"][0]]
    assert sorted(first["target"]) == ids[distance(battle, ids, (20, 20)) <= 3.4].tolist()


def test_a_splash_does_not_pass_a_wall():
    battle = divided()
    battle.spawn(replace(ARCHER, splash=5), "red", (14, 10))
    battle.spawn(DUMMY, "blue", [(19, 10), (19, 12), (21.5, 10)])
    assert set(battle.step(90).hits["target"]) == {1, 2}


@pytest.mark.parametrize("weapon", [SOLDIER, ARCHER])
@pytest.mark.parametrize(
    ("armor", "tags", "damage"),
    [(3, (), 7), (0, "horse", 25), (12, ("horse", "big"), 15), (0, "other", 10)],
)
def test_bonus_is_added_and_armour_taken_off(weapon, armor, tags, damage):
    battle = field()
    battle.spawn(replace(weapon, bonus={"horse": 15, "big": 2}), "red", (5, 5))
    battle.spawn(replace(DUMMY, armor=armor, tags=tags), "blue", (6, 5))
    assert set(battle.step(90).hits["damage"]) == {damage}


def test_the_last_tag_that_fits_works_like_the_first():
    battle = field()
    battle.spawn(replace(DUMMY, tags=[str(tag) for tag in range(63)]), "red", (30, 5))
    battle.spawn(replace(SOLDIER, bonus={"last": 5}), "red", (5, 5))
    battle.spawn(replace(DUMMY, tags="last"), "blue", (6, 5))
    assert set(battle.step(90).hits["damage"]) == {15}
    with pytest.raises(ValueError, match="tags"):
        battle.spawn(replace(DUMMY, tags="one too many"), "blue", (9, 5))


def test_armour_that_no_blow_pierces_is_passed_by_and_ends_in_a_stalemate():
    battle = field()
    battle.spawn(SOLDIER, "red", (5, 5))
    battle.spawn(replace(DUMMY, armor=10), "blue", (6, 5))
    battle.spawn(replace(DUMMY, hp=20), "blue", (25, 9))
    result = battle.run()
    assert (result.reason, result.hp_left["blue"]) == ("stalemate", 1000)


@pytest.mark.parametrize(("prefers", "target"), [((), 1), ("bow", 2), ("absent", 1)])
def test_a_preferred_enemy_in_sight_comes_first(prefers, target):
    battle = field()
    battle.spawn(replace(SOLDIER, prefers=prefers), "red", (5, 5))
    battle.spawn(DUMMY, "blue", (5, 8))
    battle.spawn(replace(DUMMY, tags="bow"), "blue", (14, 5))
    assert set(battle.step(200).hits["target"]) == {target}


def test_an_army_with_poor_morale_is_routed_and_one_without_fights_to_the_last():
    def result(morale):
        battle = field(80, 60)
        block(battle, replace(SOLDIER, damage=30), "red", 60, (30, 30))
        block(battle, replace(SOLDIER, morale=morale), "blue", 50, (45, 30))
        return battle.run(), battle.units

    routed, units = result(2)
    assert routed.winner == "red"
    assert routed.survivors["blue"] > 0
    assert (units.state[units.team == 1] == State.FLEEING).all()
    assert result(None)[0].survivors["blue"] == 0


def test_one_who_sees_friends_fall_flees_and_then_rallies():
    battle = field()
    ids = block(battle, replace(SOLDIER, morale=2), "blue", 4, (20, 20))
    battle.spawn(DUMMY, "blue", (2, 2))
    battle.spawn(replace(DUMMY, hp=1e6), "red", (25, 20))
    battle.damage(ids[1:], 100)
    battle.step(100)
    assert read(battle, "state", 0) == State.FLEEING
    assert distance(battle, 0, (25, 20)) > 8
    assert (battle.step(40 * 30).hits["attacker"] == 0).any()


def test_a_death_behind_a_wall_frightens_nobody():
    battle = divided()
    battle.spawn(replace(RUNNER, morale=1), "blue", [(19, 10), (22, 10), (22, 11)])
    battle.damage(1, 1000)
    battle.step()
    assert [battle.explain(unit)["fear"] > 0 for unit in (0, 2)] == [False, True]


def drops_of(kind, count=2000):
    battle = field(200, 200)
    battle.damage(
        battle.spawn(kind, "red", fracas.formation("block", count, (100, 100), 0, 4)), 100
    )
    drops = battle.step().drops
    return {item: drops["unit"][drops["item"] == index] for index, item in enumerate(battle.items)}


def test_a_fraction_of_an_item_is_a_chance():
    drops = drops_of(UnitType("rich", loot={"coin": 2.5, "gem": 0.05}))
    assert set(np.bincount(drops["coin"])) == {2, 3}
    assert len(drops["coin"]) == pytest.approx(5000, abs=100)
    assert len(drops["gem"]) == pytest.approx(100, abs=40)


def test_a_table_drops_one_of_its_entries_by_weight():
    drops = drops_of(UnitType("rich", loot_tables={"axe": 2, "bow": 1, "nothing": 1, "orb": 0}))
    assert list(drops) == ["axe", "bow", "orb"]
    assert [len(units) for units in drops.values()] == pytest.approx([1000, 500, 0], abs=90)
    assert np.bincount(np.concatenate(list(drops.values()))).max() == 1


def kill(battle, at, **loot):
    battle.damage(battle.spawn(UnitType("rich", loot=loot), "red", at), 100)


def test_loot_stays_in_the_room():
    rows = ["." * 12] * 3 + ["...#######.."] + ["...#.....#.."] * 5 + ["...#######.."]
    battle = Battle(Terrain.from_rows(rows))
    kill(battle, (4.5, 4.5), coin=20)
    assert len(battle.loot) == 20
    assert ((battle.loot.position > 4) & (battle.loot.position < 9)).all()


def test_items_dropped_one_by_one_fill_outward_and_picking_up_frees_their_tiles():
    battle = field()
    for _ in range(2):
        for _ in range(30):
            kill(battle, (20.5, 20.5), coin=1)
        tiles = set(zip(battle.loot.x, battle.loot.y, strict=True))
        assert tiles == set(map(tuple, fracas.Spiral((20, 20)).take(30)))
        assert battle.pick_up((20.5, 20.5), 9) == {"coin": 30}


def test_equal_items_on_a_tile_merge():
    battle = field(loot_radius=0)
    for _ in range(3):
        kill(battle, (5.2, 7.9), coin=2, gem=1)
    loot = battle.loot
    assert sorted(zip(loot.item, loot.count, loot.x, loot.y, strict=True)) == [
        (0, 6, 5, 7),
        (1, 3, 5, 7),
    ]


def test_picking_up_takes_exactly_the_tiles_in_the_circle():
    random, battle = np.random.default_rng(0), field(12, 12, loot_radius=1)
    for _ in range(60):
        kill(battle, random.uniform(0, 12, (3, 2)), coin=3.5, gem=1.5, key=0.5)
        point, radius, loot = random.uniform(-1, 13, 2), random.uniform(0, 3), battle.loot
        inside = np.linalg.norm(loot.position - point, axis=1) <= radius
        expected = Counter(np.array(battle.items)[loot.item[inside]].repeat(loot.count[inside]))
        left = loot.count[~inside].sum()
        assert battle.pick_up(point, radius) == expected
        assert battle.loot.count.sum() == left


def test_a_routed_army_does_not_rally_while_the_victor_goes_on_playing():
    battle = field()
    levy = block(battle, replace(SOLDIER, morale=1), "blue", 4, (20, 20))
    tower = battle.spawn(DUMMY, "red", (25, 20))
    battle.damage(levy[1:], 100)
    assert battle.run().winner == "red"
    for _ in range(60):
        battle.hold(tower)
        battle.step(30)
    assert battle.result.winner == "red"
