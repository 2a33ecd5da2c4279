"""Rules 5 and 6: how soldiers get there, and the room that they take."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mechanics import POST, SOLDIER, TOUGH, block, field, read, wall_with_gaps
from shared_files import shared

from fracas import Battle, Scenario, State, Terrain, UnitType, formation


def places(battle, ids):
    return read(battle, "position", ids)


def piled_share(battle):
    """Units with another's centre closer than half their two radii."""
    position = battle.units.position
    others = battle.nearest(battle.units.id, allies=True), battle.nearest(battle.units.id)
    rows = battle.units.rows(np.hstack(others))
    apart = np.linalg.norm(position[rows] - position[:, None], axis=2)
    return ((apart < SOLDIER.radius) & (rows >= 0)).any(axis=1).mean()


def face_to_face(shape, count, walkable=None):
    battle = field(100, 60) if walkable is None else Battle(Terrain(walkable))
    battle.spawn(SOLDIER, "red", formation(shape, count, (30, 30)))
    battle.spawn(SOLDIER, "blue", formation(shape, count, (70, 30), "west"))
    return battle


@pytest.mark.parametrize(
    ("shape", "count", "walkable"),
    [
        ("wedge", 200, None),
        ("block", 500, None),
        ("block", 200, wall_with_gaps((100, 60), 50, (29, 32))),
    ],
    ids=["wedges", "deep blocks", "gate"],
)
def test_nobody_is_piled_and_nobody_dithers(shape, count, walkable):
    battle, piled, changes, unit_seconds = face_to_face(shape, count, walkable), [], 0, 0
    last = np.full(2 * count, -1)
    while battle.result is None and battle.tick < 1800:
        battle.step()
        units = battle.units
        piled.append(piled_share(battle))
        changes += ((units.rows(last[units.id]) >= 0) & (units.target != last[units.id])).sum()
        last[units.id], unit_seconds = units.target, unit_seconds + len(units) / 30
    assert len(battle.units) < 2 * count - 20
    assert np.mean(piled) <= 0.02
    assert max(piled) <= 0.10
    assert changes / unit_seconds <= 0.5


@pytest.mark.parametrize("holds", [True, False])
def test_a_deep_column_wraps_round_a_square_that_it_outnumbers(holds):
    battle = field(140, 80)
    column = battle.spawn(TOUGH, "red", formation("column", 300, (45, 40)))
    square = battle.spawn(TOUGH, "blue", formation("block", 49, (85, 40), "west"))
    if holds:
        battle.hold(square)
    battle.step(30 * 45)
    offsets = places(battle, column) - places(battle, square).mean(axis=0)
    octants = np.floor(np.arctan2(*offsets.T) / (np.pi / 4))
    assert len(set(octants)) == 8


@pytest.mark.parametrize("degrees", [0, 10, 22.5, 45, 70, 200])
def test_a_march_at_a_slant_is_straight_and_keeps_its_shape(degrees):
    heading = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    start = formation("block", 400, 100 - 65 * heading, degrees)
    battle = field(200, 200)
    ids = battle.spawn(SOLDIER, "red", start)
    battle.spawn(POST, "blue", 100 + 65 * heading)
    battle.step(30 * 25)
    assert np.linalg.norm(places(battle, ids) - start - 75 * heading, axis=1).max() < 1.5


@pytest.mark.parametrize("name", ["den312d", "Berlin_0_256", "16room_000"])
def test_a_lone_soldier_walks_about_the_shortest_way(name):
    terrain, random = Terrain.load(shared(f"maps/movingai/{name}.map")), np.random.default_rng(0)
    for start in random.choice(np.argwhere(terrain.walkable)[:, ::-1], 8):
        walks = terrain.distances(start)
        y, x = random.choice(np.argwhere(np.isfinite(walks)))
        battle = Battle(terrain)
        battle.spawn(SOLDIER, "red", start + 0.5)
        battle.spawn(replace(POST, hp=1), "blue", (x + 0.5, y + 0.5))
        result = battle.run()
        assert result.winner == "red"
        assert result.seconds < 1.08 * walks[y, x] / SOLDIER.speed + 2


def test_the_nearest_enemy_is_the_nearest_by_walking():
    battle = Battle(Terrain(wall_with_gaps((80, 80), 40, (0, 2))))
    battle.spawn(SOLDIER, "red", (37, 60))
    _, afoot = battle.spawn(POST, "blue", [(43, 60), (5, 70)])
    assert battle.step(30 * 14).hits["target"][0] == afoot


def test_a_hundred_queue_at_the_near_bridge_and_not_the_very_distant_one():
    walkable = wall_with_gaps((60, 120), slice(28, 33), (19, 22), (110, 113))
    battle = Battle(Terrain(walkable, transparent=np.ones_like(walkable)))
    ids = block(battle, TOUGH, "red", 100, (15, 20))
    battle.spawn(replace(TOUGH, speed=0), "blue", [(31.5, 19.5), (31.5, 20.5), (31.5, 21.5)])
    battle.spawn(POST, "blue", (50, 20))
    battle.step(30 * 60)
    assert np.linalg.norm(places(battle, ids) - (28, 20), axis=1).max() < 14
    assert (battle.units.state == State.MOVING).mean() < 0.3


def test_a_large_army_goes_round_a_street_that_is_choked():
    battle = Battle(Terrain(wall_with_gaps((100, 80), slice(48, 53), (29, 32), (60, 70))))
    ids = block(battle, TOUGH, "red", 1000, (25, 25))
    battle.spawn(replace(TOUGH, speed=0), "blue", [(50.5, 29.5), (50.5, 30.5), (50.5, 31.5)])
    battle.spawn(POST, "blue", (70, 30))
    battle.step(30 * 60)
    assert (places(battle, ids)[:, 0] > 53).sum() > 200


def test_an_army_takes_a_corner_many_abreast():
    walkable = np.ones((100, 120), bool)
    walkable[40:, 55:65] = False
    battle = Battle(Terrain(walkable))
    ids = battle.spawn(SOLDIER, "red", formation("block", 1000, (30, 70), "north"))
    battle.spawn(POST, "blue", (100, 95))
    battle.step(30 * 50)
    assert (places(battle, ids)[:, 0] > 65).sum() > 500  # In single file, 120 would be past.


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.sampled_from([3, 30, 300]), st.sampled_from([0.1, 0.4, 1.5]))
def test_no_crowd_pushes_anybody_into_or_through_a_wall(seed, speed, radius):
    random = np.random.default_rng(seed)
    walkable = random.random((20, 20)) > 0.3
    battle, kind = Battle(Terrain(walkable)), replace(TOUGH, speed=speed, radius=radius)
    ids = np.concatenate(
        [battle.spawn(kind, team, random.uniform(0, 20, (150, 2))) for team in "ab"]
    )
    start = places(battle, ids)
    joined = np.array([np.isfinite(battle.terrain.distances(place)) for place in start])
    for _ in range(60):
        battle.step()
        x, y = places(battle, ids).astype(int).T
        assert joined[np.arange(len(ids)), y, x].all()


def test_a_wide_body_squeezes_through_a_one_tile_gap():
    battle = Battle(Terrain(wall_with_gaps((40, 40), 20, (5, 6))))
    battle.spawn(replace(SOLDIER, radius=2), "red", (10, 30))
    battle.spawn(replace(POST, hp=1), "blue", (30, 30))
    assert battle.run().winner == "red"


def test_a_pile_on_one_spot_spreads_and_comes_to_rest():
    battle = field(60, 60)
    battle.spawn(SOLDIER, "red", np.full((300, 2), 30))
    battle.step(60)
    assert piled_share(battle) <= 0.02
    battle.step(600)
    assert not battle.units.velocity.any()


def test_no_crowd_pushes_a_tower():
    battle = face_to_face("block", 200)
    tower = battle.spawn(replace(TOUGH, speed=0), "red", (49.5, 30.5))
    battle.step(600)
    assert places(battle, tower).tolist() == [[49.5, 30.5]]


def test_the_cave_is_fought_to_the_end_with_all_loot_on_the_floor():
    battle, drops = Scenario.load(shared("scenarios/cave.toml")).start(), []
    result = battle.run(on_events=lambda events: drops.append(events.drops))
    drops = np.concatenate(drops)
    assert result.reason == "victory"
    assert len(drops) == 5 * (200 - len(battle.units))
    assert battle.terrain.walkable[drops["y"], drops["x"]].all()


@pytest.mark.parametrize("speed", [0.3, 3])
def test_a_small_scout_gets_through_any_rubble(speed):
    for seed in range(150):
        walkable = np.random.default_rng(seed).random((24, 24)) > 0.25
        walkable[0, 0] = walkable[-1, -1] = True
        battle = Battle(Terrain(walkable))
        battle.spawn(UnitType("scout", speed=speed, radius=0.1), "red", [(0.5, 0.5)])
        battle.spawn(UnitType("post", hp=10, damage=0, speed=0), "blue", [(23.5, 23.5)])
        joined = np.isfinite(battle.terrain.distances((0, 0))[-1, -1])
        assert battle.run().reason == ("victory" if joined else "stalemate")


@pytest.mark.parametrize(("speed", "tick_rate"), [(20, 30), (20, 10), (3, 1)])
def test_one_with_long_strides_does_not_pace_to_and_fro_before_a_corner(speed, tick_rate):
    for seed in range(300):
        random = np.random.default_rng(seed)
        terrain = Terrain(random.random((24, 24)) > 0.25)
        start, end = random.choice(np.argwhere(terrain.walkable)[:, ::-1], 2)
        if np.isfinite(terrain.distances(start)[end[1], end[0]]):
            battle = Battle(terrain, tick_rate=tick_rate)
            battle.move(battle.spawn(UnitType("rider", speed=speed), "red", [start]), end)
            battle.step(120 * tick_rate)
            assert np.linalg.norm(battle.units.position[0] - end) < 1
