import numpy as np
import pytest
from mechanics import ARCHER, DUMMY, RUNNER, SOLDIER, block, distance, divided, field, read

import fracas
from fracas import State, UnitType

TOUGH = UnitType("tough", hp=10_000)


def at_rest(battle, ids):
    before = read(battle, "position", ids)
    battle.step(30)
    return (read(battle, "position", ids) == before).all()


def least_spacing(points):
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    return apart[np.triu_indices(len(points), 1)].min()


@pytest.mark.parametrize("order", ["move", "advance"])
@pytest.mark.parametrize("count", [1, 7, 100])
def test_a_group_arrives_spreads_and_rests(order, count):
    battle = field()
    ids = block(battle, SOLDIER, "red", count, (10, 12))
    getattr(battle, order)(ids, (45, 25))
    battle.step(25 * 30)
    assert distance(battle, ids, (45, 25)).max() < 0.75 * (count - 1) ** 0.5 + 0.05
    assert count == 1 or least_spacing(read(battle, "position", ids)) > 0.7
    assert at_rest(battle, ids)
    assert (battle.units.state == State.IDLE).all()


@pytest.mark.parametrize("shape", ["line", "block", "column", "Wedge", "circle"])
def test_a_group_arrives_in_formation(shape):
    battle = field()
    ids = block(battle, SOLDIER, "red", 18, (10, 20))
    battle.move(ids, (40, 20), shape, facing="south")
    battle.step(25 * 30)
    places = fracas.formation(shape, 18, (40, 20), "south")
    misses = np.linalg.norm(places[:, None] - battle.units.position, axis=2).min(axis=1)
    assert np.median(misses) < 0.1
    assert misses.max() < 1.5


def test_each_may_be_sent_to_his_own_place_though_one_is_dead():
    battle = field()
    ids = battle.spawn(SOLDIER, "red", [(5, 5), (5, 10), (5, 15)])
    battle.remove(ids[1])
    battle.move(ids[::-1], [(20, 30), (20, 20), (20, 5)])
    battle.step(300)
    assert read(battle, "position", ids[::2]) == pytest.approx(
        np.array([(20, 5), (20, 30)]), abs=0.02
    )


@pytest.mark.parametrize("gap", [(1,), (1, 2, 3)])
def test_a_group_goes_round_a_wall_and_through_a_gate(gap):
    battle = divided(gap)
    ids = block(battle, SOLDIER, "red", 30, (10, 15))
    battle.move(ids, (30, 15))
    battle.step(50 * 30)
    assert distance(battle, ids, (30, 15)).max() < 5
    assert at_rest(battle, ids)


def test_nobody_is_caught_on_a_corner():
    random = np.random.default_rng(0)
    for _ in range(60):
        battle = fracas.Battle(fracas.Terrain(random.random((24, 24)) > 0.25))
        battle.spawn(SOLDIER, "red", (12.5, 12.5))
        walks = battle.terrain.distances(battle.units.position[0])
        goal = random.choice(np.argwhere(np.isfinite(walks)))[::-1] + 0.5
        battle.move(0, goal)
        battle.step(40 * 30)
        assert distance(battle, 0, goal) < 0.05


def test_a_group_sent_up_to_a_wall_stays_on_its_side():
    battle = divided(gap=(0,))
    ids = block(battle, SOLDIER, "red", 40, (8, 14))
    battle.move(ids, (19.5, 14))
    battle.step(20 * 30)
    assert (battle.units.position[:, 0] < 20).all()
    assert at_rest(battle, ids)


@pytest.mark.parametrize("count", [1, 12])
@pytest.mark.parametrize(
    ("to", "nearest"), [((30, 10), (19.6, 10)), ((20.5, 4), (19.6, 4)), ((-50, 10), (0.4, 10))]
)
def test_an_unreachable_place_is_approached(count, to, nearest):
    battle = divided()
    ids = block(battle, SOLDIER, "red", count, (8, 16))
    battle.move(ids, to)
    battle.step(15 * 30)
    assert distance(battle, ids, nearest).min() < 0.8
    assert distance(battle, ids, nearest).max() < 4
    assert at_rest(battle, ids)


@pytest.mark.parametrize("order", ["move", "advance"])
@pytest.mark.parametrize("formation", [None, "line"])
def test_an_order_given_in_every_frame_is_like_one_given_once(order, formation):
    once = divided(gap=(2, 3, 4))
    ids = block(once, SOLDIER, "red", 20, (10, 15))
    often = once.copy()
    getattr(once, order)(ids, (30, 10), formation)
    for _ in range(900):
        getattr(often, order)(ids, (30, 10), formation)
        often.step()
    once.step(900)
    assert (often.units.position == once.units.position).all()


def test_a_group_follows_a_moving_point():
    battle = divided(gap=(2, 3, 4))
    ids = block(battle, SOLDIER, "red", 9, (10, 15))
    for tick in range(600):
        battle.move(ids, (30, 5 + tick / 60))
        battle.step()
    assert distance(battle, ids, (30, 15)).max() < 3.5


def test_the_same_order_brings_back_one_who_was_knocked_away():
    battle = field()
    unit = battle.spawn(SOLDIER, "red", (5, 5))
    for _ in range(2):
        battle.move(unit, (10, 5))
        battle.step(90)
        assert distance(battle, unit, (10, 5)) < 0.05
        battle.push(unit, (0, 4))


@pytest.mark.parametrize(
    "order",
    [
        lambda battle: battle.advance(0),
        lambda battle: battle.advance(0, (30, 5)),
        lambda battle: battle.attack(0, 1),
        lambda battle: battle.guard(0, 10),
    ],
)
def test_repeating_an_order_does_not_stop_the_fighting(order):
    battle = field()
    battle.spawn(SOLDIER, "red", (5, 5))
    battle.spawn(DUMMY, "blue", (10, 6))
    for _ in range(300):
        order(battle)
        battle.step()
    assert read(battle, "hp", 1) <= 1000 - 70


@pytest.mark.parametrize(("order", "fights"), [("move", False), ("advance", True)])
def test_move_ignores_enemies_and_advance_fights_them(order, fights):
    battle = field()
    unit = battle.spawn(TOUGH, "red", (5, 5))
    battle.hold(battle.spawn(UnitType("picket", hp=30, reach=2), "blue", (15, 6)))
    getattr(battle, order)(unit, (30, 5))
    assert (battle.step(600).hits["attacker"] == unit).any() == fights
    assert distance(battle, unit, (30, 5)) < 0.05


def test_after_a_move_he_defends_himself_and_returns():
    battle = field()
    unit = battle.spawn(TOUGH, "red", (5, 5))
    battle.move(unit, (8, 5))
    battle.step(60)
    battle.spawn(ARCHER, "blue", (16, 5))
    assert battle.step(900).deaths["killer"].tolist() == [0]
    assert distance(battle, unit, (8, 5)) < 0.05


def test_attack_stays_on_its_target_and_then_seeks_the_rest():
    battle = field()
    ours = battle.spawn(TOUGH, "red", (5, 5))
    near, far = battle.spawn(SOLDIER, "blue", [(6, 5.5), (25, 5)])
    battle.hold(far)
    battle.attack(ours, far)
    events = battle.step(40 * 30)
    assert (events.hits["attacker"] == near).any()
    assert events.deaths["unit"].tolist() == [far, near]


def test_attack_goes_round_walls_and_past_the_cap():
    battle = divided(gap=(1, 2), cap=1)
    ids = block(battle, SOLDIER, "red", 4, (15, 15))
    battle.attack(ids, battle.spawn(DUMMY, "blue", (25, 15)))
    assert set(battle.step(25 * 30).hits["attacker"]) == set(ids)


def test_orders_for_the_dead_and_onto_the_dead_are_ignored():
    battle = field()
    battle.spawn(SOLDIER, "red", [(5, 5), (5, 8)])
    battle.spawn(SOLDIER, "blue", (30, 5))
    battle.hold(0)
    battle.remove([1, 2])
    battle.attack([0, 1], 2)
    for ids in (1, [], {1, 2}):
        battle.move(ids, (9, 9), "line")
        battle.guard(ids, 3)
        battle.steer(ids, (1, 0))
    assert battle.explain(0)["order"] == "hold"


def test_a_holder_stands_and_fights_whoever_is_in_reach():
    battle = field()
    holder = battle.spawn(TOUGH, "red", (10, 10))
    battle.hold(holder)
    first = battle.spawn(RUNNER, "blue", (11, 10))[0]
    assert set(battle.step(60).hits["target"]) == {first}
    second = battle.spawn(TOUGH, "blue", (9, 10))[0]
    battle.move(first, (30, 10))
    battle.step(45)
    assert read(battle, "target", holder) == second
    assert distance(battle, holder, (10, 10)) < 0.01


@pytest.mark.parametrize("repeated", [False, True])
def test_guards_are_not_led_away_by_an_archer(repeated):
    battle = field()
    posts = fracas.formation("line", 6, (10, 20))
    guards = battle.spawn(TOUGH, "red", posts)
    archer = battle.spawn(UnitType("bait", hp=1e6, reach=8, projectile_speed=15), "blue", (15, 20))
    battle.guard(guards, 5)
    battle.hold(archer)
    farthest = 0
    for tick in range(900):
        if repeated:
            battle.guard(guards, 5)
        if tick == 35:
            battle.steer(archer, (2.5, 0))
        battle.step()
        farthest = max(farthest, distance(battle, guards, posts).max())
    assert 2 < farthest < 6.5
    assert distance(battle, guards, posts).max() < 1


def test_steering_obeys_speed_and_walls_and_lasts_until_the_next_order():
    battle = divided()
    hero = battle.spawn(SOLDIER, "red", (5, 5))
    battle.steer(hero, (1, 0))
    battle.step(30)
    assert distance(battle, hero, (6, 5)) < 1e-4
    battle.steer(hero, (1e300, 0))
    battle.step(30)
    assert distance(battle, hero, (9, 5)) < 1e-4
    battle.step(300)
    assert distance(battle, hero, (19.6, 5)) < 0.01
    battle.move(hero, (15, 5))
    battle.step(90)
    assert distance(battle, hero, (15, 5)) < 0.02


@pytest.mark.parametrize("fight", [False, True])
def test_a_steered_unit_fights_only_if_allowed_and_never_chases(fight):
    battle = field()
    hero = battle.spawn(SOLDIER, "red", (5, 5))
    battle.spawn(DUMMY, "blue", [(6, 5), (8, 5)])
    battle.steer(hero, (0, 0), fight=fight)
    assert set(battle.step(90).hits["target"]) == ({1} if fight else set())
    assert distance(battle, hero, (5, 5)) == 0


def test_the_keys_of_a_dict_pair_with_its_values():
    battle = field()
    battle.spawn(SOLDIER, "red", [(5, 5), (5, 10), (5, 15)])
    battle.damage(1, 100)
    moves = {2: (1, 0), 1: (0, 0), 0: (0, -2)}
    battle.steer(moves.keys(), list(moves.values()))
    battle.step()
    assert read(battle, "velocity", [2, 0]) == pytest.approx(np.array([(1, 0), (0, -2)]))


def test_a_heavy_unit_shoves_through_a_line_that_stops_a_light_one():
    def progress(mass):
        battle = field(30, 5)
        line = [(x, 0.5 + 0.8 * rank) for rank in range(6) for x in (10, 10.8)]
        battle.hold(battle.spawn(RUNNER, "blue", line))
        hero = battle.spawn(UnitType("hero", damage=0, mass=mass), "red", (5, 2.5))
        battle.steer(hero, (3, 0))
        battle.step(240)
        return read(battle, "position", hero[0])[0]

    assert progress(1) < 10
    assert progress(10) > 15


def test_thousands_sent_to_their_own_places_beyond_a_wall_set_out_at_once_and_arrive():
    walkable = np.ones((120, 200), bool)
    walkable[30:90, 100] = False
    battle = fracas.Battle(fracas.Terrain(walkable))
    starts = fracas.formation("block", 2000, (50, 60), spacing=1.5)
    ids, places = battle.spawn(SOLDIER, "red", starts), starts + np.array((100, 0))
    battle.move(ids, places)
    battle.step(60)
    assert (distance(battle, ids, starts) > 0.5).mean() > 0.95
    battle.step(3600)
    assert np.median(distance(battle, ids, places)) < 1
