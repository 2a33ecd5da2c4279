"""Rules 7 and 8: battles are fair, and they end."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mechanics import SOLDIER, block, field, wall_with_gaps

from fracas import Battle, State, Terrain, UnitType, formation

VILLAGER = UnitType("villager", damage=0)
LONGBOW = UnitType("longbow", reach=10, projectile_speed=20)


def duel(kind, seed=0, gap=1.0):
    battle = field(40, 10, seed=seed)
    battle.spawn(kind, "red", (10, 5))
    battle.spawn(kind, "blue", (10 + gap, 5))
    return battle


def test_blows_land_together_so_two_can_kill_each_other():
    result = duel(replace(SOLDIER, cooldown=0)).run()
    assert (result.reason, result.winner, result.survivors) == ("draw", None, {"red": 0, "blue": 0})
    assert result.seconds == pytest.approx(10 / 30)


def test_the_first_blow_waits_less_than_a_cooldown_and_the_rest_come_on_time():
    waits = set()
    for seed in range(100):
        hits = duel(replace(SOLDIER, cooldown=0.34), seed).step(40).hits
        ticks = hits["tick"][hits["attacker"] == 0]
        assert set(np.diff(ticks)) == {10}
        waits.add(ticks[0] - 1)
    assert waits == set(range(10))


def test_misses_follow_accuracy_and_do_no_damage():
    damage = duel(replace(SOLDIER, hp=1e9, cooldown=0, accuracy=0.3)).step(3000).hits["damage"]
    assert set(damage) == {0, 10}
    assert np.mean(damage > 0) == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(
    ("terrain", "kind", "red", "blue"),
    [
        (Terrain.open(61, 30), SOLDIER, (15.5, 15), (45.5, 15)),
        (Terrain.open(30, 61), SOLDIER, (15, 15.5), (15, 45.5)),
        (Terrain.open(61, 61), LONGBOW, (15.5, 15.5), (45.5, 45.5)),
        (Terrain(wall_with_gaps((61, 30), 30, (13, 16))), SOLDIER, (12.5, 22), (48.5, 22)),
    ],
    ids=["west and east", "north and south", "archers at a slant", "through a gate"],
)
def test_mirrored_armies_win_equally_often_whichever_is_spawned_first(terrain, kind, red, blue):
    wins, endings, kind = Counter(), set(), replace(kind, hp=30)
    for seed in range(400):
        battle, order = Battle(terrain, seed=seed), [("red", red), ("blue", blue)][:: (-1) ** seed]
        for team, at in order:
            block(battle, kind, team, 16, at)
        winner = battle.run().winner
        wins.update([winner, "first" if winner == order[0][0] else "second"] if winner else [])
        endings.add(battle.units.position.tobytes())
    assert abs(wins["red"] - wins["blue"]) < 60  # Three standard deviations.
    assert abs(wins["first"] - wins["second"]) < 60
    assert len(endings) > 380


def test_aimed_fire_follows_the_square_law():
    rifleman, left = UnitType("rifleman", hp=10, reach=60, speed=0, accuracy=0.05), []
    for seed in range(30):
        battle = field(60, 60, seed=seed, cap=None)
        battle.spawn(rifleman, "red", formation("line", 100, (20, 30)))
        battle.spawn(rifleman, "blue", formation("line", 60, (40, 30), "west"))
        left.append(battle.run().survivors["red"])
    assert np.mean(left) == pytest.approx((100**2 - 60**2) ** 0.5, abs=2.5)


@pytest.mark.parametrize(("width", "height"), [(10, 10), (40, 40), (100, 60), (64, 64), (200, 200)])
def test_two_at_opposite_corners_of_a_building_meet(width, height):
    walkable = np.ones((height + 8, width + 8), bool)
    walkable[4:-4, 4:-4] = False
    for seed in range(10):
        battle = Battle(Terrain(walkable), seed=seed)
        battle.spawn(SOLDIER, "red", (2.5, 2.5))
        battle.spawn(SOLDIER, "blue", (width + 5.5, height + 5.5))
        result = battle.run()
        assert result.reason in ("victory", "draw")
        assert result.seconds < (width + height) / SOLDIER.speed + 15


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 10_000), st.integers(1, 40), st.sampled_from([0.1, 0.25, 0.35]))
def test_enemies_who_can_walk_to_each_other_fight_it_out(seed, count, walls):
    random = np.random.default_rng(seed)
    terrain = Terrain(random.random((30, 30)) > walls)
    start = random.choice(np.argwhere(terrain.walkable))[::-1]
    floor = np.argwhere(np.isfinite(terrain.distances(start)))[:, ::-1] + 0.5
    battle = Battle(terrain, seed=seed)
    for team in ("red", "blue", "green"):
        battle.spawn(SOLDIER, team, random.choice(floor, min(count, len(floor))))
    assert battle.run().reason in ("victory", "draw")


@pytest.mark.parametrize(
    ("kind", "barrier"),
    [(VILLAGER, "."), (replace(SOLDIER, speed=0), "."), (SOLDIER, "~"), (LONGBOW, "#")],
    ids=["villagers", "towers", "melee across water", "archers across a wall"],
)
def test_when_none_can_hurt_another_the_stalemate_is_prompt(kind, barrier):
    battle = Battle(Terrain.from_rows(["." * 30 + barrier + "." * 30] * 10))
    block(battle, kind, "red", 9, (5, 5))
    block(battle, kind, "blue", 9, (55, 5))
    result = battle.run()
    assert (result.reason, result.winner) == ("stalemate", None)
    assert result.seconds < 2


def test_archers_walk_down_to_a_river_that_they_cannot_cross_and_fight():
    battle = Battle(Terrain.from_rows(["." * 40 + "~~~~" + "." * 40] * 20))
    block(battle, LONGBOW, "red", 9, (5, 4))
    block(battle, LONGBOW, "blue", 9, (79, 16))
    assert battle.run().reason in ("victory", "draw")


@pytest.mark.parametrize("count", [1, 30, 400])
def test_a_friendly_tower_in_the_only_gap_is_a_stalemate(count):
    battle = Battle(Terrain(wall_with_gaps((80, 40), 40, (20, 21))))
    block(battle, SOLDIER, "red", count, (20, 20))
    battle.spawn(replace(VILLAGER, speed=0, radius=0.5), "red", (40.5, 20.5))
    battle.spawn(VILLAGER, "blue", (48, 20))
    result = battle.run()
    assert result.reason == "stalemate"
    assert 30 <= result.seconds < 200


@pytest.mark.parametrize("slow", [{"speed": 0.02}, {"cooldown": 100}])
def test_slowness_is_no_stalemate(slow):
    assert duel(replace(SOLDIER, hp=20, **slow), gap=4).run().reason in ("victory", "draw")


def test_a_timeout_leaves_the_battle_open_and_a_spawn_reopens_a_finished_one():
    battle = duel(SOLDIER)
    assert (battle.run(2).reason, battle.tick, battle.result) == ("timeout", 60, None)
    result = battle.run()
    battle.step(10)
    assert battle.result == result
    battle.spawn(SOLDIER, "green", (30, 5))
    assert battle.result is None
    assert battle.run().winner == "green"


@pytest.mark.parametrize(("tick_rate", "speed"), [(1, 3), (1, 1000), (10, 30), (30, 100)])
def test_two_with_long_strides_do_not_leap_past_each_other_for_ever(tick_rate, speed):
    for distance in range(3, 40):
        battle = Battle(Terrain.open(50, 9), tick_rate=tick_rate)
        battle.spawn(UnitType("sprinter", speed=speed), "red", [(2, 4)])
        battle.spawn(UnitType("sprinter", speed=speed), "blue", [(2.3 + distance, 5)])
        assert battle.run().reason in ("victory", "draw")


@pytest.mark.parametrize("sight", [0, 12])
def test_one_with_no_reach_walks_right_up_to_his_enemy(sight):
    for start in np.random.default_rng(0).uniform(0, 20, (40, 2)):
        battle = Battle(Terrain.open(20, 20))
        battle.spawn(UnitType("biter", reach=0, sight=sight), "red", [start])
        battle.spawn(UnitType("villager", hp=10, damage=0), "blue", [(10, 10)])
        assert battle.run(max_seconds=8).winner == "red"


@pytest.mark.parametrize("radius", [2, 5])
def test_a_giant_comes_round_a_wall_that_he_overhangs(radius):
    rows = ["................", "...#############", "................"]
    battle = Battle(Terrain.from_rows(rows))
    battle.spawn(UnitType("giant", radius=radius), "red", [(15.5, 0.5)])
    battle.spawn(UnitType("post", hp=10, damage=0, speed=0), "blue", [(7.5, 2.5)])
    assert battle.run().winner == "red"


def test_a_hidden_crowd_causes_no_stalemate_while_a_tower_has_someone_in_view():
    battle = Battle(Terrain.from_rows(["." * 30 + "#" + "." * 29] * 60))
    battle.spawn(UnitType("tower", speed=0, reach=25), "red", [(28, 30)])
    villager = UnitType("villager", hp=10, damage=0, radius=0.1)
    battle.spawn(villager, "blue", formation("block", 400, (38, 30), spacing=0.4))
    battle.spawn(villager, "blue", [(4, 30)])
    assert battle.run().survivors["blue"] == 400


def test_a_catapult_goes_down_to_a_wide_lake_to_shoot_at_a_tower():
    battle = Battle(Terrain.from_rows(["." * 60 + "~" * 60 + "." * 10] * 9))
    battle.spawn(UnitType("catapult", reach=70, projectile_speed=30), "red", [(5, 4)])
    battle.spawn(UnitType("tower", speed=0), "blue", [(122, 4)])
    assert battle.run().winner == "red"


@pytest.mark.parametrize("sight", [1, 12])
def test_a_corner_just_short_of_his_enemy_does_not_stop_him(sight):
    battle = Battle(Terrain.from_rows(["....", "....", ".#..", "....", "....", "...."]))
    battle.spawn(UnitType("soldier", sight=sight), "red", [(2, 5)])
    battle.spawn(UnitType("post", hp=10, damage=0, speed=0), "blue", [(2, 2)])
    assert battle.run().winner == "red"


@pytest.mark.parametrize("towers", [3, 9, 25])
def test_a_soldier_goes_round_a_row_of_friendly_towers(towers):
    battle = Battle(Terrain.open(60, 60))
    battle.spawn(SOLDIER, "red", (10, 30.1))
    row = formation("line", towers, (25, 30), spacing=0.8, width=towers)
    battle.spawn(replace(VILLAGER, speed=0), "red", row)
    battle.spawn(VILLAGER, "blue", (35, 30))
    assert battle.run().winner == "red"


def test_a_soldier_takes_the_far_gap_when_a_tower_plugs_the_near_one():
    walkable = np.ones((40, 80), bool)
    walkable[:, 40] = np.isin(np.arange(40), (10, 35))
    battle = Battle(Terrain(walkable))
    battle.spawn(SOLDIER, "red", (20, 8))
    battle.spawn(replace(VILLAGER, speed=0, radius=0.5), "red", (40.5, 10.5))
    battle.spawn(VILLAGER, "blue", (60, 5))
    assert battle.run().winner == "red"


def test_a_winner_is_no_longer_fighting():
    battle = duel(SOLDIER)
    assert battle.run().reason == "victory"
    assert battle.units.state.tolist() == [State.IDLE]
