"""Rules 1 to 4: whom each soldier fights."""

import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mechanics import POST, SOLDIER, TOUGH, block, field, read, wall_with_gaps

from fracas import Battle, State, Terrain, UnitType, assign_targets, formation

SNIPER = replace(TOUGH, speed=0, reach=50)


def targets(battle, ids):
    return read(battle, "target", ids).tolist()


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10_000), st.integers(2, 5))
def test_first_choices_are_the_double_loops_however_the_field_is_turned(seed, teams):
    random = np.random.default_rng(seed)
    places, team = random.uniform(-18, 18, (90, 2)), np.arange(90) % teams
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    apart[team[:, None] == team] = np.inf
    nearest = np.where(apart.min(axis=1) <= SOLDIER.sight, apart.argmin(axis=1), -1)
    for axes, signs in itertools.product(([0, 1], [1, 0]), itertools.product((1, -1), repeat=2)):
        battle = field(60, 60, cap=None)
        for place, number in zip(places[:, axes] * signs + 30.3, team, strict=True):
            battle.spawn(SOLDIER, f"team {number}", place)
        battle.step()
        assert targets(battle, range(90)) == nearest.tolist()


@pytest.mark.parametrize("cap", [1, 2])
@pytest.mark.parametrize("seed", range(5))
def test_free_slots_go_to_the_closest_pairs_first(cap, seed):
    random = np.random.default_rng(seed)
    red, blue = random.uniform(10, 40, (60, 2)), random.uniform(20, 50, (40, 2))
    battle = field(60, 60, cap=cap)
    battle.spawn(POST, "blue", blue)
    ids = battle.spawn(SOLDIER, "red", red)
    battle.step()
    assert targets(battle, ids) == assign_targets(red, blue, cap, SOLDIER.sight).tolist()


@pytest.mark.parametrize("cap", [1, 2, 4])
def test_the_cap_holds_for_each_team_at_every_tick(cap):
    battle, fullest = field(60, 60, cap=cap, retaliate=False), 0
    for team, at in (("red", (15, 30)), ("blue", (40, 20)), ("green", (40, 40))):
        battle.spawn(SOLDIER, team, formation("wedge", 60, at))
    for _ in range(900):
        battle.step()
        units = battle.units
        claims = Counter(
            zip(units.team[units.target >= 0], units.target[units.target >= 0], strict=True)
        )
        fullest = max(fullest, *claims.values(), 0)
    assert fullest == cap


def test_a_type_may_have_its_own_cap():
    battle = field(60, 60)
    ids = block(battle, SOLDIER, "red", 30, (22, 30))
    giant = battle.spawn(replace(POST, radius=3, cap=9), "blue", (30, 30))[0]
    battle.step(300)
    assert targets(battle, ids).count(giant) == 9
    assert (battle.units.state == State.FIGHTING).sum() == 9


@pytest.mark.parametrize("displace", [True, False])
def test_a_clearly_closer_claimant_takes_the_slot_of_one_on_his_way(displace):
    battle = field(60, 60, cap=1, displace=displace)
    post = battle.spawn(POST, "blue", (30, 30))[0]
    far = battle.spawn(SOLDIER, "red", (19, 30))[0]
    battle.step()
    near = battle.spawn(SOLDIER, "red", (33, 30))[0]
    battle.step(2)
    assert targets(battle, [far, near]) == ([-1, post] if displace else [post, -1])


def test_one_within_reach_is_never_displaced():
    battle = field(60, 60, cap=1)
    post = battle.spawn(POST, "blue", (30, 30))[0]
    pikeman = battle.spawn(replace(SOLDIER, reach=4), "red", (26, 30))[0]
    battle.step()
    battle.spawn(SOLDIER, "red", (30.9, 30))
    for _ in range(150):
        battle.step()
        assert battle.explain(post)["attackers"] == [pikeman]


def test_the_seed_decides_an_exact_tie():
    chosen = Counter()
    for seed in range(200):
        battle = field(60, 60, seed=seed)
        battle.spawn(SOLDIER, "red", (30, 30))
        battle.spawn(POST, "blue", [(25, 30), (35, 30), (30, 25), (30, 35)])
        battle.step()
        chosen.update(targets(battle, [0]))
    assert all(30 <= chosen[post] <= 70 for post in (1, 2, 3, 4))


def test_the_struck_turn_by_the_next_tick_unless_they_have_someone_in_reach():
    battle, turns = field(60, 60, cap=1), 0
    battle.spawn(SOLDIER, "red", formation("wedge", 50, (20, 30)))
    battle.spawn(replace(SOLDIER, reach=2), "blue", formation("line", 50, (40, 30), "west"))
    hits = battle.step().hits
    while battle.result is None:
        struck, hits = hits, battle.step().hits
        for victim in set(struck["target"].tolist()):
            attackers = struck["attacker"][struck["target"] == victim]
            told = battle.explain(victim)
            if told["alive"] and (battle.units.rows(attackers) >= 0).all():
                assert told["state"] == "fighting" or told["why"] == "hit back"
                turns += told["why"] == "hit back"
    assert turns > 20


def test_two_distant_attackers_do_not_spin_him_round():
    battle = field(60, 60)
    soldier = battle.spawn(replace(TOUGH, sight=0, speed=1), "red", (30, 30))
    battle.spawn(replace(SNIPER, cooldown=0.2), "blue", [(10, 30), (50, 30)])
    battle.step(15)
    first = targets(battle, soldier)
    assert first != [-1]
    for _ in range(300):
        battle.step()
        assert targets(battle, soldier) == first


def test_one_who_can_strike_keeps_his_target_though_another_comes_closer():
    battle = field(60, 60)
    pikeman = battle.spawn(replace(TOUGH, reach=3), "red", (30, 30))
    post = battle.spawn(POST, "blue", (33, 30))[0]
    battle.step()
    battle.spawn(TOUGH, "blue", (29, 30))
    assert set(battle.step(120).hits["attacker"].tolist()) == {0, 2}
    assert targets(battle, pikeman) == [post]


@pytest.mark.parametrize("offset", [11.9, 11.99, 12.0, 12.01])
def test_an_enemy_at_the_edge_of_sight_causes_no_stutter(offset):
    battle = field(60, 60)
    soldier = battle.spawn(SOLDIER, "red", (5, 10))
    battle.spawn(POST, "blue", (30, 10 + offset))
    battle.advance(soldier, (55, 10))
    seen = [(battle.step(), *targets(battle, soldier))[1] for _ in range(600)]
    assert np.count_nonzero(np.diff(seen)) <= 1


def test_a_sees_b_exactly_when_b_sees_a_and_never_through_a_wall():
    for seed in range(3):
        walkable = np.random.default_rng(seed).random((7, 8)) > 0.25
        battle, outcomes = Battle(Terrain(walkable)), set()
        for a, b in itertools.combinations(np.argwhere(walkable)[:, ::-1] + 0.5, 2):
            pair = [battle.spawn(SNIPER, team, at)[0] for team, at in (("a", a), ("b", b))]
            battle.step()
            sees = [target >= 0 for target in targets(battle, pair)]
            battle.remove(pair)
            line = np.linspace(a, b, 841)  # Hits every corner that the line does.
            touched = (
                line[:, None] + [(1e-6, 1e-6), (1e-6, -1e-6), (-1e-6, 1e-6), (-1e-6, -1e-6)]
            ).astype(int)
            assert sees == [walkable[touched[..., 1], touched[..., 0]].all()] * 2
            outcomes.add(sees[0])
        assert outcomes == {True, False}


def test_no_blow_passes_between_two_walls_that_touch_at_a_corner():
    battle = Battle(Terrain.from_rows([".#", "#."]))
    battle.spawn(replace(SOLDIER, reach=2), "red", (0.5, 0.5))
    battle.spawn(replace(SOLDIER, reach=2), "blue", (1.5, 1.5))
    assert not len(battle.step(90).hits)
    assert battle.result.reason == "stalemate"


def test_a_crowd_behind_a_wall_does_not_hide_the_one_in_view():
    battle = Battle(Terrain(wall_with_gaps((60, 60), 31)))
    sniper = battle.spawn(SNIPER, "red", (30.5, 30))
    block(battle, POST, "blue", 200, (40, 30))
    in_view = battle.spawn(POST, "blue", (5, 30))[0]
    battle.step(120)
    assert targets(battle, sniper) == [in_view]


@pytest.mark.parametrize("team", ["red", "blue"])
def test_a_nearer_attacker_whom_he_cannot_fight_does_not_hide_one_whom_he_can(team):
    battle = Battle(Terrain.open(40, 20))
    victim = battle.spawn(UnitType("blind", sight=0), "red", [(10, 10)])
    battle.guard(victim, 30)
    (near,) = battle.spawn(UnitType("rock", speed=0, damage=0, armor=99), team, [(10, 13)])
    (far,) = battle.spawn(UnitType("tower", speed=0, reach=9, cooldown=0), "blue", [(18, 10)])
    for _ in range(2):
        battle.damage(victim, 1, by=near)
        battle.step()
    assert battle.units.target[battle.units.rows(victim)] == far


def test_a_line_that_all_but_follows_the_edge_of_a_column_of_tiles_ends():
    walkable = np.ones((100, 40), bool)
    walkable[72, 23] = False
    battle = Battle(Terrain(walkable))
    battle.spawn(SOLDIER, "red", (20, 84.5))
    battle.spawn(SOLDIER, "blue", (np.nextafter(20, 0), 17.5))
    assert battle.run().reason in ("victory", "draw")
