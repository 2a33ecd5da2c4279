import copy
import json
import math
import pickle
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shared_files import shared

from fracas import Terrain, limits

quick = settings(derandomize=True, deadline=None, max_examples=60)

ROWS = ["#~..", "..#."]
MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n@W.G\nS.T.\n"
LAYOUT = {"tile_size": [64, 32], "origin": [96, -8], "isometric": True, "places": {"门": [1, 2]}}


def drawn(terrain):
    symbols = np.where(terrain.walkable, ".", np.where(terrain.transparent, "~", "#"))
    return ["".join(row) for row in symbols]


def relaxed_distances(walkable, start):
    """Try every step from every tile until nothing gets shorter."""
    floor = {(x, y) for y, x in np.argwhere(walkable).tolist()}
    lengths = np.full(walkable.shape, math.inf)
    if start in floor:
        lengths[start[::-1]] = 0
    before = None
    while not np.array_equal(before, lengths):
        before = lengths.copy()
        for (x, y), dx, dy in product(floor, (-1, 0, 1), (-1, 0, 1)):
            if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= floor:
                lengths[y, x] = min(lengths[y, x], lengths[y + dy, x + dx] + math.hypot(dx, dy))
    return lengths


def test_an_open_field():
    terrain = Terrain.open(5, 3)
    assert (terrain.width, terrain.height) == (5, 3)
    assert drawn(terrain) == ["....."] * 3
    assert (terrain.tile_size, terrain.origin, terrain.places) == ((1, 1), (0, 0), {})
    assert repr(terrain) == "<Terrain 5 by 3, 100% walkable>"


def test_grids_are_frozen_copies():
    source = np.asfortranarray([[0.5, 0, 2], [1, 1, 0]])
    terrain = Terrain(source)
    source[:] = 0
    assert drawn(terrain) == [".#.", "..#"]
    for grid in (terrain.walkable, terrain.transparent):
        assert grid.dtype == bool
        assert grid.flags.c_contiguous
        with pytest.raises(ValueError, match="WRITEABLE"):
            grid.flags.writeable = True
    with pytest.raises(AttributeError):
        terrain.walkable = source


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.deepcopy,
        lambda terrain: pickle.loads(pickle.dumps(terrain)),
        lambda old: Terrain(old.walkable, old.transparent, json.loads(json.dumps(old.layout))),
    ],
)
def test_a_duplicate_keeps_everything(duplicate):
    ground = Terrain.from_rows(ROWS)
    terrain = duplicate(Terrain(ground.walkable, ground.transparent, LAYOUT))
    terrain.layout["places"].clear()
    assert (drawn(terrain), terrain.layout, terrain.places) == (ROWS, LAYOUT, {"门": (1, 2)})
    assert not terrain.walkable.flags.writeable


@pytest.mark.parametrize(("isometric", "pixel"), [(False, [288, 24]), (True, [160, 56])])
def test_pixels_and_tiles_convert_both_ways(isometric, pixel):
    terrain = Terrain([[1]], layout=LAYOUT | {"isometric": isometric})
    assert terrain.to_pixels((3, 1)).tolist() == pixel
    assert terrain.to_tiles([pixel, (96, -8)]).tolist() == [[3, 1], [0, 0]]
    assert terrain.to_pixels([]).shape == (0, 2)


@pytest.mark.parametrize("rows", [ROWS, iter(ROWS), "#~..\r\n..#.", "\n   #~..\n\n   ..#.\n  "])
def test_rows_as_people_write_them(rows):
    assert drawn(Terrain.from_rows(rows)) == ROWS


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Terrain([1, 0]), "walkable"),
        (lambda: Terrain([]), "walkable"),
        (lambda: Terrain([[1, 0], [1]]), "walkable"),
        (lambda: Terrain(ROWS), "walkable"),
        (lambda: Terrain([[math.nan]]), "walkable"),
        (lambda: Terrain(np.broadcast_to(1.0, (10**6, 10**6))), "walkable.*limit"),
        (lambda: Terrain([[1] * 10**5] * 10**5), "walkable.*limit"),
        (lambda: Terrain([[1]], [[1, 1]]), "transparent"),
        (lambda: Terrain([[1]], layout={"tilesize": (1, 1)}), "layout"),
        (lambda: Terrain([[1]], layout={"tile_size": (0, 1)}), "tile_size"),
        (lambda: Terrain([[1]], layout={"places": {"gate": 3}}), "gate"),
        (lambda: Terrain.open(0, 5), "width"),
        (lambda: Terrain.open(5, limits.MAP_SIDE + 1), "height"),
        (lambda: Terrain.from_rows(""), "rows"),
        (lambda: Terrain.from_rows(None), "rows"),
        (lambda: Terrain.from_rows([[1, 0]]), "rows"),
        (lambda: Terrain.from_rows(["..", "."]), "y=1 has 1"),
        (lambda: Terrain.from_rows(["..", ".墙"]), r"'墙' at \(1, 1\)"),
        (lambda: Terrain.from_rows(["." * 10**5] * 10**5), "limit"),
        (lambda: Terrain.open(2, 2).distances((2, 0)), "start"),
        (lambda: Terrain.open(2, 2).to_tiles((1, 2, 3)), "pixels"),
        (lambda: Terrain.load(None), "path"),
        (lambda: Terrain.load("nowhere.map"), "nowhere.map"),
        (lambda: Terrain.load("cave.png"), r"cave\.png.*\.tmx"),
        (lambda: Terrain.load("cave.map", wall_layers="Walls"), "wall_layers.*Tiled"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cave.map", MOVING_AI),
        ("CAVE.MAP", MOVING_AI.upper()),
        ("山 洞.map", "\ufeff" + MOVING_AI.replace("\n", "\r\n")),
        ("gaps.map", "\n" + MOVING_AI.replace(" ", "\t").replace("\n", " \n\n")),
        ("cave.txt", "\ufeff" + "\r\n".join(ROWS)),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert drawn(Terrain.load(tmp_path / name)) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "starts with"),
        (MOVING_AI.encode("utf-16"), "UTF-8"),
        (MOVING_AI.replace("height 2\n", "").encode(), "no height"),
        (MOVING_AI.replace("2", "two").encode(), "height must be"),
        (MOVING_AI.replace("4", "9" * 5000).encode(), "width must be"),
        (MOVING_AI.replace("4", "5").encode(), "width 5"),
        (MOVING_AI.replace("G", "?").encode(), r"'\?' at \(3, 0\)"),
        (MOVING_AI[:-5].encode(), "height 2, but 1"),
        (MOVING_AI[:-2].encode(), "differ in length"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, message):
    (tmp_path / "bad.map").write_bytes(content)
    with pytest.raises(ValueError, match=rf"bad\.map: .*{message}"):
        Terrain.load(tmp_path / "bad.map")


@quick
@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 12), st.floats(0, 0.5))
def test_distances_equal_the_obvious_search(seed, width, height, walls):
    random = np.random.default_rng(seed)
    walkable = random.random((height, width)) >= walls
    start = tuple(random.integers((width, height)).tolist())
    lengths = Terrain(walkable).distances(start)
    assert lengths.dtype == np.float64
    np.testing.assert_allclose(lengths, relaxed_distances(walkable, start))


@pytest.mark.parametrize(
    ("name", "stride"),
    [("den312d", 1), ("Berlin_0_256", 10), ("16room_000", 40), ("Boston_0_1024", 200)],
)
def test_distances_equal_the_published_lengths(name, stride):
    terrain = Terrain.load(shared(f"maps/movingai/{name}.map"))
    problems = np.loadtxt(shared(f"maps/movingai/{name}.map.scen"), skiprows=1, usecols=range(4, 9))
    for x, y, goal_x, goal_y, length in problems[::-stride]:
        assert terrain.distances((x, y))[int(goal_y), int(goal_x)] == pytest.approx(length, 1e-5)


def test_making_a_terrain_imports_nothing_heavy():
    program = (
        "import sys, fracas; fracas.Terrain.from_rows('.#');"
        "assert not {'numba', 'pydantic', 'fracas.maps.tiled'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
