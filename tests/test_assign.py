import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from fracas.jit import crew


def all_pairs(attackers, targets, cap=None, max_distance=math.inf):
    """The definition: go through every pair, from the closest to the farthest."""
    offsets = np.reshape(attackers, (-1, 1, 2)) - np.reshape(targets, (1, -1, 2))
    squares = (offsets.astype(float) ** 2).sum(axis=2)
    chosen, room = [-1] * len(attackers), [math.inf if cap is None else cap] * len(targets)
    for pair in np.argsort(squares, axis=None, kind="stable").tolist():
        attacker, target = divmod(pair, len(targets))
        free = chosen[attacker] == -1 and room[target]
        if free and math.sqrt(squares[attacker, target]) <= max_distance:
            chosen[attacker] = target
            room[target] -= 1
    return chosen


def ring(random, count):
    angles = random.uniform(0, math.tau, count)
    return 50 * np.column_stack((np.cos(angles), np.sin(angles)))


SHAPES = {
    "field": lambda random, count: random.uniform(0, 30, (count, 2)),
    "far field": lambda random, count: random.uniform(200, 230, (count, 2)),
    "lattice": lambda random, count: random.integers(0, 12, (count, 2)),
    "line": lambda random, count: random.integers(0, 99, (count, 1)) * (1, 0),
    "pile": lambda random, count: np.ones((count, 2)),
    "squads": lambda random, count: random.normal(random.integers(0, 3, (count, 2)) * 40),
    "outliers": lambda random, count: random.normal(size=(count, 2)) ** 21,
    "ring": ring,
}
quick = settings(derandomize=True, deadline=None, max_examples=200)
caps = st.sampled_from([None, 0, 1, 2, 3, 20])
max_distances = st.sampled_from([math.inf, math.inf, 0, 1, 5, math.sqrt(13), 250])
coordinates = st.integers(-4, 4).map(float) | st.floats(-1e6, 1e6, width=32)
point_lists = st.lists(st.tuples(coordinates, coordinates), max_size=30)
armies = st.builds(
    lambda shape, seed, count: SHAPES[shape](np.random.default_rng(seed), count),
    st.sampled_from(list(SHAPES)),
    st.integers(0, 999),
    st.integers(1, 150),
)


@quick
@given(point_lists | armies, point_lists | armies, caps, max_distances)
def test_it_equals_going_through_all_pairs(attackers, targets, cap, max_distance):
    chosen = fracas.assign_targets(attackers, targets, cap, max_distance)
    assert chosen.dtype == np.int64
    assert chosen.tolist() == all_pairs(attackers, targets, cap, max_distance)


@pytest.mark.parametrize("cap", [None, 1, 2])
@pytest.mark.parametrize("shape", SHAPES)
def test_larger_armies_equal_it_too(shape, cap):
    random = np.random.default_rng(0)
    attackers, targets = SHAPES[shape](random, 500), SHAPES[shape](random, 460)
    chosen = fracas.assign_targets(attackers, targets, cap)
    assert chosen.tolist() == all_pairs(attackers, targets, cap)


def test_threads_change_nothing(monkeypatch):
    random = np.random.default_rng(0)
    attackers, targets = random.integers(0, 60, (9001, 2)), random.integers(0, 60, (100, 2))
    expected = ((attackers[:, None] - targets) ** 2).sum(axis=2).argmin(axis=1)
    for cores in 1, 2, 4:
        monkeypatch.setattr(crew, "cores", lambda cores=cores: cores)
        with ThreadPoolExecutor(2) as callers:
            for chosen in callers.map(fracas.assign_targets, [attackers] * 2, [targets] * 2):
                np.testing.assert_array_equal(chosen, expected)


def test_two_great_piles_pair_off_in_order():
    count = 50_000  # Too many for all pairs.
    attackers, targets = np.zeros((count, 2)), np.ones((count, 2))
    assert not fracas.assign_targets(attackers, targets).any()
    chosen = fracas.assign_targets(attackers, targets, cap=2)
    np.testing.assert_array_equal(chosen, np.arange(count) // 2)


def test_a_chain_may_hold_everybody():
    places = np.column_stack((np.sqrt(np.arange(201)), np.zeros(201)))  # Ever closer together.
    attackers, targets = places[::2], places[1::2]
    assert fracas.assign_targets(attackers, targets, 1).tolist() == all_pairs(attackers, targets, 1)


@pytest.mark.parametrize("origin", [0, 1e6, 2.0**52])
@pytest.mark.parametrize("offset", [(0, 0), (3, 4), (20, 20), (-7, 30)])
def test_ties_survive_at_any_slant_and_far_from_the_origin(origin, offset):
    attackers, targets = np.random.default_rng(0).integers(0, 6, (2, 300, 2)) + origin
    targets += offset
    assert fracas.assign_targets(attackers, targets, 2).tolist() == all_pairs(attackers, targets, 2)


@pytest.mark.parametrize("cap", [None, 1])
def test_max_distance_is_inclusive(cap):
    attackers, targets, distance = [(0, 0), (99, 0)], [(2, 3)], math.sqrt(13)
    assert fracas.assign_targets(attackers, targets, cap, distance).tolist() == [0, -1]
    short = math.nextafter(distance, 0)
    assert fracas.assign_targets(attackers, targets, cap, short).tolist() == [-1, -1]


@pytest.mark.parametrize("scale", [2.0**-1070, 2.0**-600, 2.0**-300, 2.0**490])
@pytest.mark.parametrize("cap", [None, 2])
def test_scale_changes_nothing(scale, cap):
    attackers, targets = np.random.default_rng(0).integers(-20, 20, (2, 60, 2))
    chosen = fracas.assign_targets(attackers * scale, targets * scale, cap, 5 * scale)
    assert chosen.tolist() == all_pairs(attackers, targets, cap, 5)


def test_an_enormous_cap_or_distance_is_no_limit():
    assert fracas.assign_targets([(0, 0), (1, 0)], [(2, 0)], 10**400, 10**400).tolist() == [0, 0]


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.float64, ">f8"])
def test_any_array_goes_in_and_is_left_alone(dtype):
    points = np.random.default_rng(0).integers(0, 200, (2, 80)).astype(dtype).T
    points.flags.writeable = False
    attackers, targets = points[::2], points[::-3]
    expected = all_pairs(attackers.tolist(), targets.tolist(), 2)
    assert fracas.assign_targets(attackers, targets, 2).tolist() == expected


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("attackers", [(0, math.nan)]),
        ("attackers", [(0, 0, 0)]),
        ("attackers", [(0, -1e200)]),
        ("attackers", None),
        ("targets", [(math.inf, 0)]),
        ("targets", [(0, 0), (1,)]),
        ("targets", [(1e200, 0)]),
        ("cap", -1),
        ("cap", 1.5),
        ("cap", True),
        ("cap", "2"),
        ("max_distance", -1),
        ("max_distance", math.nan),
        ("max_distance", None),
    ],
)
def test_a_bad_value_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        fracas.assign_targets(**{"attackers": [(0, 0)], "targets": [(1, 1)], name: value})
