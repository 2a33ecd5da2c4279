from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas import Spiral

quick = settings(derandomize=True, deadline=None, max_examples=60)


def walked(centre=(0, 0), direction=(1, 0), clockwise=True):
    """The spiral as first described: 1 step, turn, 1 step, turn, 2, turn, 2, turn, 3…"""
    (x, y), (dx, dy) = centre, direction
    yield x, y
    for leg in count(2):
        for _ in range(leg // 2):
            x, y = x + dx, y + dy
            yield x, y
        dx, dy = (-dy, dx) if clockwise else (dy, -dx)


def test_the_first_tiles():
    spiral = Spiral((0, 0))
    assert spiral.take(10).T.tolist() == [
        [0, 1, 1, 0, -1, -1, -1, 0, 1, 2],
        [0, 0, 1, 1, 1, 0, -1, -1, -1, -1],
    ]
    assert next(spiral) == (2, 0)
    assert spiral.take(90)[-1].tolist() == [-5, 5]


@quick
@given(
    centre=st.tuples(st.integers(-(10**9), 10**9), st.integers(-50, 50)),
    direction=st.sampled_from([(1, 0), (0, 1), (-1, 0), (0, -1)]),
    clockwise=st.booleans(),
    requests=st.lists(st.tuples(st.booleans(), st.integers(0, 150)), max_size=6),
)
def test_any_mix_of_take_and_next_follows_the_walk(centre, direction, clockwise, requests):
    spiral, tiles = Spiral(centre, direction, clockwise), []
    for at_once, amount in requests:
        tiles += map(tuple, spiral.take(amount).tolist()) if at_once else islice(spiral, amount)
    assert tiles == list(islice(walked(centre, direction, clockwise), len(tiles)))
    assert len(tiles) == sum(amount for _, amount in requests)


def test_a_long_spiral_fills_its_square_step_by_step():
    tiles = Spiral().take(501**2)
    covered = np.zeros((501, 501), bool)
    covered[tiles[:, 1] + 250, tiles[:, 0] + 250] = True
    assert covered.all()
    assert (np.abs(np.diff(tiles, axis=0)).sum(axis=1) == 1).all()


def test_taking_nothing_gives_an_empty_set():
    assert Spiral().take(0).shape == (0, 2)


def test_a_point_stands_for_the_tile_that_holds_it():
    assert next(Spiral(np.array([2.7, -0.5], np.float32))) == (2, -1)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("centre", (np.nan, 0)),
        ("centre", (1e300, 0)),
        ("centre", (1, 2, 3)),
        ("direction", (1, 1)),
        ("direction", (0, 0)),
        ("clockwise", "no"),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        Spiral(**{name: value})


@pytest.mark.parametrize("amount", [-1, 1.5, 10**12, -(10**400), None])
def test_a_bad_count_takes_nothing(amount):
    spiral = Spiral()
    with pytest.raises(ValueError, match="count"):
        spiral.take(amount)
    assert next(spiral) == (0, 0)
