from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas import Spiral, Terrain, scatter

quick = settings(derandomize=True, deadline=None, max_examples=80)


def tiles_of(array):
    return [tuple(tile) for tile in array.tolist()]


def flood(ground, start):
    """The tiles of a set that can be walked to from `start`. Diagonals add none: no cut corners."""
    reached, edge = {start}, [start]
    for x, y in edge:
        for tile in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if tile in ground and tile not in reached:
                reached.add(tile)
                edge.append(tile)
    return reached


def usable_after_each_batch(walkable, origin, batch, max_radius):
    """Flood all that the spiral has covered, from scratch, after every batch."""
    floor = set(tiles_of(np.argwhere(walkable)[:, ::-1]))
    spiral = tiles_of(Spiral(origin).take((2 * max_radius + 1) ** 2))
    for first in range(0, len(spiral), batch):
        yield flood(floor.intersection(spiral[: first + batch]), origin)


def check_against_the_rule(seed, side, walls, count, batch, max_radius):
    random = np.random.default_rng(seed)
    walkable, occupied = random.random((side, side + 3)) >= walls, random.random((side, side + 3))
    occupied = occupied < random.choice([0, 0.3, 1])
    origin = x, y = tuple(random.integers(side, size=2).tolist())
    walkable[y, x] = True
    items = tiles_of(scatter(walkable, origin, count, occupied, batch, max_radius, seed))
    assert len(items) == count

    for usable in usable_after_each_batch(walkable, origin, batch, max_radius):
        free = {(x, y) for x, y in usable if not occupied[y, x]}
        if len(free) >= count:
            assert len(set(items)) == count
            assert set(items) <= free
            return
        assert free <= set(items)
    stacked = Counter(items) - Counter(free)
    assert set(stacked) <= usable
    assert stacked[origin] == max(stacked.values())


@quick
@given(
    seed=st.integers(0, 10**6),
    side=st.integers(1, 14),
    walls=st.sampled_from([0, 0.2, 0.4]),
    count=st.integers(0, 60),
    batch=st.integers(1, 30),
    max_radius=st.integers(0, 8),
)
def test_small_drops_follow_the_rule(seed, side, walls, count, batch, max_radius):
    check_against_the_rule(seed, side, walls, count, batch, max_radius)


@settings(quick, max_examples=30)
@given(
    seed=st.integers(0, 10**6),
    side=st.sampled_from([9, 30, 60]),
    walls=st.sampled_from([0, 0.2, 0.35]),
    count=st.sampled_from([150, 280, 700, 1001, 3000]),
    batch=st.sampled_from([37, 100, 300, 5000]),
    max_radius=st.sampled_from([3, 12, 20, 35]),
)
def test_large_drops_follow_the_rule(seed, side, walls, count, batch, max_radius):
    check_against_the_rule(seed, side, walls, count, batch, max_radius)


@pytest.mark.parametrize(("count", "max_radius"), [(20, 8), (20, 40), (2000, 8), (2000, 40)])
def test_items_in_the_corner_of_a_room_stay_in_the_room(count, max_radius):
    walkable = np.ones((40, 40), bool)
    walkable[10:18, 10:18] = False
    walkable[11:17, 11:17] = True
    items = scatter(walkable, (11, 11), count, max_radius=max_radius, seed=1)
    assert ((items >= 11) & (items < 17)).all()
    assert len(set(tiles_of(items))) == min(count, 36)


@pytest.mark.parametrize(("count", "max_radius"), [(5, 2), (5, 40), (2000, 2), (2000, 40)])
def test_a_drop_inside_a_wall_scatters_from_the_nearest_open_ground(count, max_radius):
    walkable = np.ones((50, 80), bool)
    walkable[:, 10:40] = False
    from_wall = scatter(walkable, (27.5, 20.5), count, max_radius=max_radius, seed=3)
    from_ground = scatter(walkable, (40, 20), count, max_radius=max_radius, seed=3)
    assert np.array_equal(from_wall, from_ground)


@pytest.mark.parametrize(("count", "max_radius"), [(30, 8), (400, 40)])
def test_items_dropped_one_by_one_fill_outward(count, max_radius):
    walkable, occupied = np.ones((90, 90), bool), np.zeros((90, 90), bool)
    spiral = tiles_of(Spiral((45, 45)).take(count))
    for dropped in range(count):
        [(x, y)] = tiles_of(scatter(walkable, (45, 45), 1, occupied, 10, max_radius, dropped))
        assert not occupied[y, x]
        assert spiral.index((x, y)) // 10 == dropped // 10
        occupied[y, x] = True


def test_a_boundless_radius_costs_nothing_in_a_closed_room():
    walkable = np.ones((4096, 4096), bool)
    walkable[5, :6] = walkable[:6, 5] = False
    assert scatter(walkable, (1, 1), 100, max_radius=10**9).max() == 4


def test_nothing_slips_between_walls_that_touch_at_a_corner():
    walkable = Terrain.from_rows([".#.", "#..", "..."]).walkable
    assert set(tiles_of(scatter(walkable, (0, 0), 5))) == {(0, 0)}


def test_a_skipped_tile_is_offered_again_once_it_can_be_reached():
    walkable = Terrain.from_rows([".#.", ".#.", "..."]).walkable
    items = tiles_of(scatter(walkable, (0, 0), 7, batch=1))
    assert len(set(items)) == 7


def test_the_surplus_stacks_on_the_nearest_tiles():
    piles = Counter(tiles_of(scatter(np.ones((9, 9)), (4, 4), 25 + 9, max_radius=2)))
    assert {tile for tile, size in piles.items() if size == 2} == set(
        tiles_of(Spiral((4, 4)).take(9))
    )


def test_the_seed_decides_and_every_tile_of_a_batch_is_as_likely():
    walkable = np.ones((9, 9), bool)
    assert np.array_equal(*(scatter(walkable, (4, 4), 15, seed=7) for _ in range(2)))
    random = np.random.default_rng(0)
    landed = Counter(tiles_of(scatter(walkable, (4, 4), 1, seed=random))[0] for _ in range(1000))
    assert set(landed) == set(tiles_of(Spiral((4, 4)).take(10)))
    assert 65 < min(landed.values()) <= max(landed.values()) < 135


@pytest.mark.parametrize("count", [12, 1200])
@pytest.mark.parametrize("origin", [(4, 4), (2, 3)])
@pytest.mark.parametrize(
    "recast",
    [np.asfortranarray, np.ndarray.tolist, lambda grid: grid * 0.5, lambda g: Terrain(g).walkable],
)
def test_any_array_like_will_do_and_none_is_changed(recast, origin, count):
    walkable, occupied = np.ones((9, 12), bool), np.eye(9, 12, dtype=bool)
    walkable[3, 2] = False
    expected = scatter(walkable, origin, count, occupied, seed=0)
    assert np.array_equal(occupied, np.eye(9, 12))
    assert np.array_equal(
        scatter(recast(walkable), origin, count, recast(occupied), seed=0), expected
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("walkable", [1, 1]),
        ("walkable", np.zeros((4, 4))),
        ("origin", (4, 0)),
        ("origin", (-0.5, 0)),
        ("count", -1),
        ("count", 10**12),
        ("occupied", np.zeros((4, 5))),
        ("batch", 0),
        ("max_radius", -1),
        ("seed", "lucky"),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        scatter(**{"walkable": np.ones((4, 4)), "origin": (1, 1), "count": 3, name: value})
