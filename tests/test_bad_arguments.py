"""A bad value raises a ValueError that names the argument, and changes nothing."""

import numpy as np
import pytest
from mechanics import SOLDIER, divided

from fracas import Battle, Replay, Terrain, UnitType

NAN, INF = float("nan"), float("inf")
NOT_NUMBERS = [NAN, "1", object(), 1j, True, {"a": 1}]
IDS = [
    *NOT_NUMBERS,
    None,
    3,
    -1,
    [0, 3],
    0.5,
    INF,
    2**32,
    2**70,
    np.uint64(2**63),
    [[0], [0, 1]],
    {0, "a"},
]
FLAT_IDS = [*IDS, [[0, 1]]]
POINT = [*NOT_NUMBERS, 1, (1,), (1, 2, 3), (NAN, 1), (1, INF), ("1", "2"), [(1, 1)] * 3]
ON_MAP = [(-0.1, 1), (40, 1), (1, 21), (1e300, 1)]
SIZE = [*NOT_NUMBERS, None, -1, -(10**400), [1, 2, 3]]
COUNT = [*SIZE, 1.5, INF, 10**400]
FLAG = ["no", 2, [True]]
FACING = ["up", NAN, INF, (1, 0), np.ones(2), ""]
NEW = UnitType("new", loot={"new": 1})

# Each method's arguments, as (a good value, bad ones).
TRAVEL = {
    "ids": ([0, 1], FLAT_IDS),
    "to": ((5, 5), [*POINT, None]),
    "formation": ("line", ["blob", "", 3, np.ones(2)]),
    "facing": (0, FACING),
}
CALLS = {
    "step": {"n": (1, COUNT)},
    "update": {"dt": (0.1, [*SIZE, INF]), "max_dt": (1, SIZE)},
    "run": {"max_seconds": (1, SIZE), "on_events": (None, [1])},
    "spawn": {
        "unit_type": (NEW, [None, "soldier", UnitType]),
        "team": ("new", [None, "", 1, ["red"], "x" * 201]),
        "positions": ([(1, 1), (2, 2)], [*POINT[:-1], *ON_MAP, None]),
        "hp": (1, [*NOT_NUMBERS, 0, -1, 101, [1, 2, 3]]),
        "facing": (0, [*FACING, None]),
        "reachable_from": (None, POINT + ON_MAP),
    },
    "move": TRAVEL,
    "advance": TRAVEL,
    "attack": {"ids": ([0, 1], FLAT_IDS), "target": (2, [*IDS, 0, [2, 0], [2, 2, 2], []])},
    "hold": {"ids": (0, FLAT_IDS)},
    "guard": {"ids": (0, FLAT_IDS), "leash": (1, SIZE)},
    "steer": {"ids": ([0, 1], FLAT_IDS), "velocity": ((1, 0), POINT), "fight": (True, FLAG)},
    "damage": {
        "ids": ([0, 1], FLAT_IDS),
        "amount": (1, [*SIZE, INF]),
        "by": (2, [3, -2, "0", [0, 1]]),
    },
    "heal": {"ids": ([0, 1], FLAT_IDS), "amount": (1, [*SIZE, INF])},
    "modify": {
        "ids": (0, FLAT_IDS),
        "hp": (5, [*SIZE, 0]),
        "speed": (1, [*SIZE, INF]),
        "solid": (True, FLAG),
        "cap": (1, [0, 1.5, True, "all"]),
    },
    "place": {"ids": ([0, 1], FLAT_IDS), "positions": ((1, 1), POINT + ON_MAP)},
    "push": {"ids": ([0, 1], FLAT_IDS), "offset": ((1, 1), POINT)},
    "remove": {"ids": (0, FLAT_IDS)},
    "pick_up": {"point": ((1, 1), POINT), "radius": (1, SIZE)},
    "set_walkable": {
        "tiles": ((1, 1), [*POINT[:-1], *ON_MAP, np.argwhere(np.ones((40, 21)))]),
        "value": (False, [*FLAG, None]),
        "transparent": (True, FLAG),
    },
    "set_rules": {
        "cap": (1, [0, 1.5, "all"]),
        "retaliate": (False, FLAG),
        "displace": (False, FLAG),
    },
    "within": {
        "point": ((1, 1), POINT),
        "radius": (1, SIZE),
        "enemies_of": ("red", ["pink", 0, []]),
    },
    "nearest": {
        "ids": (0, IDS),
        "k": (1, COUNT),
        "allies": (True, FLAG),
        "max_distance": (1, SIZE),
    },
    "explain": {"id": (0, [*IDS, [0, 1], []])},
    "save": {"path": ("battle", [None, 1])},
}


@pytest.fixture
def battle():
    battle = divided()
    battle.spawn(SOLDIER, "red", [(3, 3), (3, 6)])
    battle.spawn(SOLDIER, "blue", (9, 3))
    battle.step(5)
    return battle


def assert_refused(battle, name, call, *arguments, **keywords):
    before = battle.checksum()
    with pytest.raises(ValueError, match=rf"\b{name}\b"):
        call(*arguments, **keywords)
    assert battle.checksum() == before


@pytest.mark.parametrize(
    ("method", "name"), [(method, name) for method in CALLS for name in CALLS[method]]
)
def test_each_argument_of_each_call(battle, method, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    good = {argument: value for argument, (value, _) in CALLS[method].items()}
    getattr(battle.copy(), method)(**good)
    replay = Replay(battle)
    for bad in CALLS[method][name][1]:
        print(repr(bad))
        assert_refused(battle, name, getattr(battle, method), **good | {name: bad})
    assert replay.verify() is None


def test_names_that_are_not_known(battle):
    assert_refused(battle, "teams", battle.ally, "red", "blue", "pink")
    assert_refused(battle, "loot", battle.modify, 0, speed=1, loot={})
    assert_refused(battle, "tick_rate", battle.set_rules, cap=1, tick_rate=60)
    assert_refused(battle, "ids", battle.units.rows, [3])


def test_an_army_that_cannot_fit(battle):
    places = np.full((500, 2), 30.0)
    assert_refused(battle, "positions", battle.spawn, NEW, "new", places, reachable_from=(1, 1))


def test_a_formation_needs_one_point(battle):
    assert_refused(battle, "formation", battle.move, [0, 1], [(1, 1), (2, 2)], "line")


def test_a_replay(battle):
    assert_refused(battle, "every", Replay, battle, every=0)
    assert_refused(battle, "battle", Replay, None)
    Replay(battle)
    assert_refused(battle, "battle", Replay, battle)


@pytest.mark.parametrize(
    ("name", "values"),
    {
        "terrain": [None, np.ones((2, 2))],
        "seed": [-1, 1.5, "1", None, True],
        "cap": [0, -1, 1.5, True, "all"],
        "retaliate": FLAG,
        "displace": FLAG,
        "tick_rate": [0, *COUNT],
        "threads": [0, 1.5, "2", 1000],
        "loot_radius": COUNT,
        "loot_batch": [0, *COUNT],
    }.items(),
)
def test_a_new_battle(name, values):
    for bad in values:
        with pytest.raises(ValueError, match=name):
            Battle(**{"terrain": Terrain.open(2, 2), name: bad})


@pytest.mark.parametrize(
    ("name", "values"),
    {
        **dict.fromkeys(("damage", "cooldown", "speed", "reach", "sight"), (*SIZE, INF)),
        **dict.fromkeys(("hp", "radius", "mass"), (*SIZE, INF, 0)),
        **dict.fromkeys(("morale", "cost", "projectile_speed"), (0, -1, NAN, "1")),
        **dict.fromkeys(("loot", "bonus", "loot_tables"), ({"a": -1}, {1: 1}, {"a": NAN}, "a")),
        **dict.fromkeys(("tags", "prefers"), (1, [1], [""])),
        "accuracy": [1.1, -0.1],
        "armour": [1],
    }.items(),
)
def test_a_unit_type(name, values):
    for bad in values:
        with pytest.raises(ValueError, match=name):
            UnitType("bad", **{name: bad})


def test_positional_arguments_of_a_unit_type_are_named_too():
    with pytest.raises(ValueError, match=r"(?m)^name$"):
        UnitType("")
    with pytest.raises(ValueError, match=r"(?m)^damage$"):
        UnitType("bad", 1, -1)


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.float32, np.float64, ">i8"])
def test_any_numeric_array_will_do(battle, dtype):
    def awkward(values):
        array = np.asfortranarray(np.array(values, dtype)[::-1])[::-1]
        array.flags.writeable = False
        return array

    twin = battle.copy()
    for each, convert in ((battle, awkward), (twin, list)):
        each.spawn(SOLDIER, "red", convert([(1, 2), (3, 4)]), hp=convert([5, 6]))
        each.push(convert([1, 0]), convert([(1, 2), (3, 4)]))
        each.move(convert([3, 4]), convert((9, 9)))
        each.damage(convert([0, 2]), convert([1, 2]))
    assert battle.checksum() == twin.checksum()
