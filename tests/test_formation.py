import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas import formation

SHAPES = ["line", "block", "column", "wedge", "circle"]
quick = settings(derandomize=True, deadline=None, max_examples=100)


def rank_sizes(places):
    """Soldiers in each rank of a formation that faces east, front to back."""
    return np.unique(places[:, 0].round(6), return_counts=True)[1][::-1].tolist()


@quick
@given(st.sampled_from(SHAPES), st.integers(1, 300), st.floats(-720, 720), st.floats(0.1, 5))
def test_places_are_centred_spaced_and_front_rank_first(shape, count, degrees, spacing):
    places = formation(shape, count, (40, -7), degrees, spacing)
    assert places.shape == (count, 2)
    assert places.mean(axis=0) == pytest.approx((40, -7))
    gaps = np.linalg.norm(places[:, None] - places, axis=2)[np.triu_indices(count, 1)]
    assert (gaps >= spacing - 1e-9).all()
    ahead = places @ (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    assert (np.diff(ahead) <= 1e-9).all()


@pytest.mark.parametrize("shape", SHAPES)
def test_every_count_gets_as_many_distinct_places(shape):
    for count in [*range(130), 20_001]:
        places = formation(shape, count)
        assert places.shape == np.unique(places, axis=0).shape == (count, 2)


def test_shapes_look_like_their_names():
    assert rank_sizes(formation("line", 12)) == [12]
    assert rank_sizes(formation("line", 200)) == [40] * 5
    assert rank_sizes(formation("column", 200)) == [5] * 40
    assert rank_sizes(formation("block", 100)) == [10] * 10
    assert rank_sizes(formation("wedge", 10)) == [1, 2, 3, 4]
    assert np.hypot(*formation("circle", 1000).T).max() < math.sqrt(1000 / math.pi) + 1


def test_width_sets_the_ranks_and_a_short_last_rank_is_centred():
    places = formation("block", 11, width=4)
    assert rank_sizes(places) == [4, 4, 3]
    assert places[-3:, 1].tolist() == [-1, 0, 1]


@pytest.mark.parametrize(
    ("word", "degrees", "tip"),
    [("east", 0, (1, 0)), ("South", 90, (0, 1)), ("west", 180, (-1, 0)), ("north", -90, (0, -1))],
)
def test_degrees_run_clockwise_from_east(word, degrees, tip):
    places = formation("wedge", 10, facing=word)
    assert np.array_equal(places, formation("wedge", 10, facing=degrees))
    assert tuple(np.sign(places[0])) == tip


@pytest.mark.parametrize("word", ["northeast", "north-east", "North East"])
def test_compass_words_as_people_spell_them(word):
    assert np.array_equal(formation("line", 5, facing=word), formation("line", 5, facing=315))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("shape", "square"),
        ("shape", None),
        ("count", -1),
        ("count", 2.5),
        ("count", 10**9),
        ("at", (0, math.inf)),
        ("facing", "up"),
        ("facing", math.nan),
        ("spacing", 0),
        ("spacing", -1),
        ("width", 0),
        ("width", 3),  # A wedge has none.
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        formation(**{"shape": "wedge", "count": 10, name: value})
