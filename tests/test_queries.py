"""Looking at a battle: queries, columns and drawing between ticks."""

import json

import numpy as np
import pytest
from mechanics import ARCHER, BESTIARY, DUMMY, SOLDIER, divided, everything, field, read

import fracas
from fracas import State


def lattice():
    """Full of equal distances, with several on one spot."""
    battle, places = field(), fracas.formation("block", 49, (20, 20))
    battle.spawn(DUMMY, "red", np.repeat(places[::2], 2, axis=0))
    battle.spawn(DUMMY, "blue", [*places[1::2], (59, 39)])
    return battle


def under_way():
    battle = everything(300)
    battle.step(45)
    return battle


def apart(points, point):
    return np.sqrt(((points - point) ** 2).sum(axis=1))


@pytest.mark.parametrize("make", [lattice, under_way])
def test_within_is_brute_force(make):
    battle, random = make(), np.random.default_rng(0)
    units = battle.units
    for radius in (0, 1, 2.5, 5, 30, np.inf) * 20:
        point = random.integers(-5, 50, 2)
        inside = apart(units.position, point) <= radius
        hostile = units.side != units.side[units.team == 0][0]
        assert battle.within(point, radius).tolist() == sorted(units.id[inside])
        assert battle.within(point, radius, "red").tolist() == sorted(units.id[inside & hostile])


def test_the_first_query_after_a_change_and_the_tenth_are_both_exact():
    battle, centre = everything(300), (25, 20)
    changes = (
        battle.step,
        lambda: battle.push(battle.units.id[::3], (1, -1)),
        lambda: battle.damage(battle.units.id[5], 1e6),
        lambda: battle.step(7),
    )
    for change in changes * 10:
        change()
        inside = sorted(battle.units.id[apart(battle.units.position, centre) <= 15])
        assert 0 < len(inside) < len(battle.units)
        assert [battle.within(centre, 15).tolist() for _ in range(10)] == [inside] * 10


@pytest.mark.parametrize("make", [lattice, under_way])
@pytest.mark.parametrize("allies", [False, True])
@pytest.mark.parametrize(("k", "limit"), [(1, np.inf), (5, 3), (3, 0), (400, np.inf), (0, 9)])
def test_nearest_is_brute_force(make, allies, k, limit):
    battle = make()
    units = battle.units
    for row, found in enumerate(battle.nearest(units.id, k, allies, limit)):
        distances = apart(units.position, units.position[row])
        fit = ((units.side == units.side[row]) == allies) & (distances <= limit)
        fit[row] = False
        expected = [unit for _, unit in sorted(zip(distances[fit], units.id[fit], strict=True))]
        assert found.tolist() == (expected + [-1] * k)[:k]


@pytest.mark.parametrize("team", [None, "red", "blue"])
@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (None, [kind.name for kind in BESTIARY]),
        ("horse", ["horse"]),
        (BESTIARY[2], ["bow"]),
        ({"giant", BESTIARY[0]}, ["giant", "spear"]),
        (SOLDIER, []),
        ([], []),
    ],
)
def test_ids_are_those_whom_explain_gives_that_team_and_kind(team, kind, names):
    battle = under_way()
    told = map(battle.explain, sorted(battle.units.id))
    expected = [one["id"] for one in told if team in (None, one["team"]) and one["kind"] in names]
    assert battle.ids(team, kind).tolist() == expected


@pytest.mark.parametrize("bad", [{"team": "rde"}, {"kind": "dumy"}, {"kind": 0}, {"kind": [None]}])
def test_ids_refuses_a_name_that_the_battle_does_not_know(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must be"):
        lattice().ids(**bad)


def test_queries_see_changes_at_once_and_cope_with_nobody():
    battle = field()
    assert battle.within((5, 5), np.inf).shape == (0,)
    assert battle.nearest([], 2).shape == (0, 2)
    assert battle.ids(kind=SOLDIER).shape == (0,)
    battle.spawn(SOLDIER, "red", (5, 5))
    battle.spawn(SOLDIER, "blue", [(9, 5), (20, 5)])
    assert battle.nearest(0).tolist() == [[1]]
    battle.place(2, (6, 5))
    assert battle.nearest(0).tolist() == [[2]]
    battle.remove(2)
    assert battle.nearest([2, 0], 2).tolist() == [[-1, -1], [1, -1]]
    assert battle.units.rows([[2, -1]]).tolist() == [[-1, -1]]
    assert battle.explain(2) == {"id": 2, "alive": False}


def test_explain_agrees_with_the_columns_and_is_plain_data():
    battle = under_way()
    units = battle.units
    for row, unit in enumerate(units.id):
        told = json.loads(json.dumps(battle.explain(unit)))
        assert told["target"] == units.target[row]
        assert told["attackers"] == sorted(units.id[units.target == unit])
        assert told["position"] == units.position[row].tolist()
        assert State[told["state"].upper()] == units.state[row]
        assert told["team"] == battle.teams[units.team[row]]


def test_explain_shows_the_path_through_a_gate():
    battle = divided(gap=(2,))
    battle.move(battle.spawn(SOLDIER, "red", (10, 15)), (30, 15))
    battle.step(5)
    told = battle.explain(0)
    assert (told["order"], told["post"], told["path"][-1]) == ("move", (30, 15), (30, 15))
    assert any(20 <= x <= 21 and 2 <= y <= 3 for x, y in told["path"])


def test_columns_are_read_only_and_events_are_the_callers():
    battle = under_way()
    for columns in (battle.units, battle.loot, battle.projectiles):
        for name in set(dir(columns)) - {"rows"}:
            if not name.startswith("_"):
                values = getattr(columns, name)
                assert len(values) == len(columns) > 0
                assert not values.flags.writeable
    hits = battle.step(10).hits
    kept = hits.copy()
    battle.step(10)
    assert (hits == kept).all()


def test_next_blow_counts_down_to_the_blow():
    battle = field()
    battle.spawn(SOLDIER, "red", (5, 5))
    battle.spawn(DUMMY, "blue", (6, 5))
    battle.step()
    for _ in range(100):
        due = read(battle, "next_blow", 0) < 1.5 / 30
        assert len(battle.step().hits) == due


@pytest.mark.parametrize("rate", [7, 30, 60, 144])
def test_motion_is_even_at_any_frame_rate(rate):
    battle = field()
    battle.steer(battle.spawn(SOLDIER, "red", (5, 5)), (3, 0))
    drawn = []
    for _ in range(2 * rate):
        battle.update(1 / rate)
        drawn.append(battle.units.draw_position[0, 0])
    assert battle.tick == 60
    assert np.diff(drawn[rate // 15 :]) == pytest.approx(3 / rate, abs=1e-5)
    battle.step()
    assert (battle.units.draw_position == battle.units.position).all()


def test_an_arrow_is_drawn_between_its_last_two_places():
    battle = field()
    battle.spawn(ARCHER, "red", (5, 5))
    battle.spawn(DUMMY, "blue", (13, 5))
    while not len(battle.projectiles):
        battle.step()
    battle.update(1.5 / 30)
    assert battle.projectiles.draw_position == pytest.approx(np.array([(5.25, 5)]))


def test_a_long_frame_is_not_made_up_for():
    battle = field()
    battle.update(60)
    assert battle.tick == 7
    battle.update(1 / 30)
    assert battle.tick == 8


def test_records_hold_the_columns():
    battle = under_way()
    units, records = battle.units, battle.units.records
    for name in (
        "id",
        "team",
        "side",
        "kind",
        "target",
        "hp",
        "max_hp",
        "radius",
        "reach",
        "speed",
    ):
        assert np.array_equal(records[name], getattr(units, name))
    assert np.array_equal(records["next_blow"], units.next_blow)
    assert np.array_equal(np.c_[records["x"], records["y"]], units.position)
    assert np.array_equal(np.c_[records["vx"], records["vy"]], units.velocity)
    assert np.array_equal(records["fleeing"], units.state == State.FLEEING)
    assert records["damage"].tolist() == [battle.kinds[kind].damage for kind in units.kind]
    assert not records.flags.writeable


@pytest.mark.parametrize("count", [1, 25, 200])
@pytest.mark.parametrize(("allies", "enemies"), [(3, 5), (0, 1), (250, 0)])
def test_in_sight_is_brute_force(count, allies, enemies):
    """A wall splits the map from top to bottom, and a stream hides nothing."""
    battle = fracas.Battle(
        fracas.Terrain.from_rows(["." * 10 + "~" + "." * 19 + "#" + "." * 9] * 20)
    )
    random = np.random.default_rng(count)
    kinds = [fracas.UnitType("mole", sight=1, reach=6), fracas.UnitType("hawk", sight=15, radius=2)]
    for place in random.uniform(0, (40, 20), (count, 2)):
        battle.spawn(kinds[random.integers(2)], "rgb"[random.integers(3)], place)
    units = battle.units
    for row, found in enumerate(battle.in_sight(allies, enemies)):
        kind, distances = battle.kinds[units.kind[row]], apart(units.position, units.position[row])
        near = (distances <= kind.sight) | (distances - kind.radius - units.radius <= kind.reach)
        seen = near & ((units.position[:, 0] < 30) == (units.position[row, 0] < 30))
        order = [other for other in np.argsort(distances) if seen[other] and other != row]
        friends = [other for other in order if units.side[other] == units.side[row]]
        foes = [other for other in order if other not in friends]
        assert found[:allies].tolist() == (friends + [-1] * allies)[:allies]
        assert found[allies:].tolist() == (foes + [-1] * enemies)[:enemies]
