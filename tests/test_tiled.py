import base64
import gzip
import json
import random
import sys
import zlib
from contextlib import suppress

import numpy as np
import pytest
from shared_files import shared

from fracas import Terrain, limits

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

GIDS = [0, 1, 0x80000002, 0, 0x10000000, 0, 0, 3] + [0] * 4  # Flip bits alone make no tile.
WALLS = [".##.", "...#", "...."]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
TSX = """<tileset tilewidth="10" tileheight="10">
 <tile id="0"><properties><property name="solid" type="bool" value="false"/></properties></tile>
 <tile id="1" type="rock"><properties><property name="solid" value="true"/></properties></tile>
 <tile id="2"><properties><property name="wet" type="bool" value="true"/></properties></tile>
</tileset>"""
TSJ = {
    "tiles": [
        {"id": 0, "properties": [{"name": "solid", "value": False}]},
        {"id": 1, "properties": [{"name": "solid", "value": True}]},
        {"id": 2, "properties": [{"name": "wet", "value": True}]},
    ]
}
OLD_TSJ = {"tileproperties": {"0": {"solid": "false"}, "1": {"solid": "true"}, "2": {"wet": 1}}}


def packed(compression, gids=GIDS):
    return base64.b64encode(PACKERS[compression](np.array(gids, "<u4").tobytes())).decode()


def tmx(body, **header):
    header = {"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10} | header
    attributes = " ".join(f'{key}="{value}"' for key, value in header.items())
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map {attributes}>\n{body}\n</map>'


def xml_layer(name="Walls", gids=GIDS):
    return f'<layer name="{name}"><data encoding="csv">{",".join(map(str, gids))}</data></layer>'


def xml_objects(*objects):
    return f'<objectgroup name="Things">{"".join(objects)}</objectgroup>'


def tmj(*layers, **header):
    size = {"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10}
    return json.dumps(size | {"layers": layers} | header, ensure_ascii=False, indent=1)


def layer(name="Walls", **fields):
    return {"type": "tilelayer", "name": name, "data": GIDS} | fields


def base64_layer(compression, data):
    return layer(encoding="base64", compression=compression, data=data)


def chunk(x, y):
    return {"x": x, "y": y, "width": 2, "height": 1, "data": [1, 0]}


def drawn(terrain):
    symbols = np.where(terrain.walkable, ".", np.where(terrain.transparent, "~", "#"))
    return ["".join(row) for row in symbols]


@pytest.fixture
def load(tmp_path):
    """Save a map's text, beside the tileset rocks.tsx, and load it."""
    (tmp_path / "rocks.tsx").write_text(TSX)

    def load(text, name=None, **marks):
        path = tmp_path / (name or ("field.tmx" if text.startswith("<") else "field.tmj"))
        path.write_bytes(text.encode())
        return Terrain.load(path, **marks)

    return load


@pytest.mark.parametrize(
    ("file", "name", "walls"),
    [
        ("community-rpg/maps/main_map.json", "trees_blocking", 307),
        ("arcade/rotation.json", "Blocking Sprites", 8),
        ("arcade/base_64_zstandard.json", "Blocking Sprites", 3),
        ("rs-tiled/tiled_base64_zstandard.tmx", "Tile Layer 1", 161),
        ("rs-tiled/tiled_base64_zlib_infinite.tmx", "Ground", 273),
        ("rs-tiled/tiled_group_layers.tmx", "tile-3", 9),
        ("pytiled_parser/all_layer_types/map.json", "Tile Layer 1", 48),
        ("pytiled_parser/all_layer_types/map.tmx", "Tile Layer 1", 48),
        ("pytiled_parser/b64/map.tmx", "Tile Layer 1", 48),
        ("pytiled_parser/b64_gzip/map.tmx", "Tile Layer 1", 48),
        ("pytiled_parser/b64_zstd/map.tmx", "Tile Layer 1", 48),
        ("pytiled_parser/infinite_map/map.json", "Tile Layer 1", 48),
        ("pytiled_parser/infinite_map_b64/map.tmx", "Tile Layer 1", 48),
    ],
)
def test_real_maps_give_their_wall_counts(file, name, walls):
    terrain = Terrain.load(shared(f"maps/tiled/{file}"), wall_layers=[name])
    assert (~terrain.walkable).sum() == walls


def every_encoding():
    yield tmx(xml_layer())
    yield tmj(layer(visible=False))
    yield tmj(layer(data=[float(gid) for gid in GIDS]))
    tiles = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS)
    yield tmx(f'<layer name="Walls"><data>{tiles}</data></layer>')
    for compression in PACKERS:
        yield tmj(base64_layer(compression, packed(compression)))
        data = f'<data encoding="base64" compression="{compression}">\n {packed(compression)}\n'
        yield tmx(f'<layer name="Walls" visible="0">{data}</data></layer>')


def test_every_encoding_gives_the_same_walls(load):
    for text in every_encoding():
        assert drawn(load(text, wall_layers="Walls")) == WALLS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("古 战场.TMX", tmx(xml_layer("墙"), orientation="Orthogonal")),
        ("A B.Json", tmj(layer("墙"))),
    ],
    ids=["xml", "json"],
)
def test_files_as_people_save_them(load, name, text):
    assert drawn(load("\ufeff\n" + text.replace("\n", "\r\n\r\n"), name, wall_layers="墙")) == WALLS


@pytest.mark.parametrize(
    ("names", "row"),
    [
        ("*_blocking", "#.#."),
        (["a_blocking", "c [old]"], "#..#"),
        ("Town", "..##"),
        ("Town/Keep/b_*", "..#."),
    ],
)
def test_layers_answer_to_names_globs_and_groups(load, names, row):
    a, ground, b, c = map(
        xml_layer, ["a_blocking", "a_nonblocking", "b_blocking", "c [old]"], np.eye(4, dtype=int)
    )
    text = tmx(f'{a}{ground}<group name="Town"><group name="Keep">{b}</group>{c}</group>', height=1)
    assert drawn(load(text, wall_layers=names)) == [row]


@pytest.mark.parametrize(
    "tileset", [{"source": "rocks.tsx"}, {"source": "图 块\\rocks.tsj"}, TSJ, OLD_TSJ]
)
def test_properties_come_from_any_kind_of_tileset(load, tmp_path, tileset):
    (tmp_path / "图 块").mkdir()
    (tmp_path / "图 块" / "rocks.tsj").write_text(json.dumps(TSJ))
    gids = [2, 11, 0x40000000 + 12, 13]
    text = tmj(layer(data=gids), height=1, tilesets=[{"firstgid": 1}, {"firstgid": 11} | tileset])
    assert drawn(load(text, wall_property="solid", water_property="wet")) == ["..#~"]


def test_a_tileset_ends_where_the_next_begins(load):
    tilesets = [{"firstgid": 1} | TSJ, {"firstgid": 2} | TSJ]
    text = tmj(layer(data=[1, 2, 3, 4]), height=1, tilesets=tilesets)
    assert drawn(load(text, wall_property="solid")) == ["..#."]


def test_all_marks_add_up_and_wall_wins_over_water(load):
    body = '<tileset firstgid="1" source="rocks.tsx"/>' + xml_layer("Lake")
    body += xml_layer("Fence", [0] * 11 + [1]) + xml_objects('<object width="9" height="9"/>')
    marks = {"wall_layers": "Fence", "wall_property": "solid", "wall_objects": "Things"}
    assert drawn(load(tmx(body), water_layers="Lake", **marks)) == ["#~#.", "...~", "...#"]


def test_an_infinite_map_starts_at_its_first_chunk(load):
    camp = {"type": "objectgroup", "objects": [{"name": "camp", "x": 5, "y": 5, "point": True}]}
    chunks = layer(data=None, chunks=[chunk(-2, -1), chunk(0, 0)])
    terrain = load(tmj(chunks, camp, infinite=True), wall_layers="Walls")
    assert drawn(terrain) == ["#...", "..#."]
    assert (terrain.origin, terrain.tile_size) == ((-20, -10), (10, 10))
    assert terrain.places == {"camp": (2.5, 1.5)}
    assert terrain.to_pixels(terrain.places["camp"]).tolist() == [5, 5]


@pytest.mark.parametrize(
    ("attributes", "shape", "rows"),
    [
        ('x="6" y="4" width="20" height="10"', "", ".##. .... ...."),
        ('x="5" y="5" width="20" height="10"', "", "##.. .... ...."),
        ('x="-99" y="20" width="999" height="99"', "", ".... .... ####"),
        ('x="99" y="-50" width="10" height="10"', "", ".... .... ...."),
        ('x="20" width="30" height="10" rotation="90"', "", ".#.. .#.. .#.."),
        ('width="40" height="30"', "<ellipse/>", ".##. #### .##."),
        ('x="10" width="30" height="10" rotation="90"', "<ellipse/>", "#... #... #..."),
        ("", '<polygon points="0,0 31,0 0,31"/>', "###. ##.. #..."),
        ("", '<polygon points="0,0 10,0 10,20 30,20 30,0 40,0 40,30 0,30"/>', "#..# #..# ####"),
        ("", '<polyline points="0,0 31,0 0,31"/>', ".... .... ...."),
        ('x="5" y="5"', "<point/>", ".... .... ...."),
        ('gid="1" x="10" y="30" width="10" height="20"', "", ".... .#.. .#.."),
    ],
)
def test_an_object_covers_the_tiles_whose_centres_it_contains(load, attributes, shape, rows):
    objects = xml_objects(f'<object class="wall" {attributes}>{shape}</object>')
    text = tmx('<tileset firstgid="1" source="rocks.tsx"/>' + objects)
    assert drawn(load(text, wall_objects="wall")) == rows.split()


@pytest.mark.parametrize("marks", [{"wall_objects": "rock"}, {"wall_property": "solid"}])
def test_objects_inherit_from_their_templates_tiles_and_groups(load, tmp_path, marks):
    (tmp_path / "rock.tx").write_text(
        '<template><tileset firstgid="7" source="rocks.tsx"/><object name="a" gid="8"/></template>'
    )
    objects = xml_objects(
        '<object template="rock.tx" y="10"/>',
        '<object template="rock.tx" name="b" y="30" width="20"/>',
    )
    terrain = load(tmx(f'<group offsetx="10">{objects}</group>'), **marks)
    assert drawn(terrain) == [".#..", "....", ".##."]
    assert terrain.places == {"a": (1.5, 0.5), "b": (2, 2.5)}


def test_an_isometric_map(load):
    objects = xml_objects(
        '<object name="hut" type="wall" x="32" y="0" width="64" height="32"/>',
        '<object name="tree" type="wall" gid="1" x="128" y="96" width="64" height="128"/>',
    )
    body = '<tileset firstgid="1" source="rocks.tsx"/>' + objects
    text = tmx(body, orientation="isometric", tilewidth=64, tileheight=32)
    terrain = load(text, wall_objects="wall")
    assert drawn(terrain) == [".##.", "....", "...#"]
    assert terrain.places == {"hut": (2, 0.5), "tree": (3.5, 2.5)}
    corners = terrain.to_pixels([(0, 0), (4, 0), (4, 3), (0, 3)])
    assert corners.tolist() == [[96, 0], [224, 64], [128, 112], [0, 48]]


@pytest.mark.parametrize(
    "marks",
    [{}, {"wall_layers": ["Walls", "wals"]}, {"water_property": "deep"}, {"wall_objects": "hut"}],
)
def test_the_error_lists_what_the_map_offers(load, marks):
    body = '<tileset source="rocks.tsx"/>' + xml_layer() + xml_objects('<object type="fence"/>')
    with pytest.raises(ValueError, match=r"layers: 'Walls'.*property: 'solid', 'wet'.*'fence'"):
        load(tmx(body), **marks)


def nested(depth):
    return tmx("<group>" * depth + xml_layer() + "</group>" * depth)


def test_old_doctypes_and_the_deepest_nesting_are_fine(load):
    text = nested(limits.MAP_NESTING).replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map')
    assert drawn(load(text, wall_layers="Walls")) == WALLS


FAULTS = {
    "hexagonal maps are not supported": tmx("", orientation="hexagonal"),
    "staggered maps are not supported": tmj(orientation="staggered"),
    "not well-formed XML": tmx(xml_layer())[:-9],
    "not valid JSON": tmj(layer())[:-9],
    "not a Tiled map": '{"type": "tileset"}',
    "expected a Tiled <map>": TSX,
    "layers is missing": "{}",
    "tilewidth is '0'": tmx("", tilewidth=0),
    "object 'hut': x is 'nan'": tmx(xml_objects('<object name="hut" x="nan"/>')),
    r"tileset .*lost\.tsx": tmx('<tileset source="lost.tsx"/>'),
    r"template .*lost\.tx": tmx(xml_objects('<object template="lost.tx"/>')),
    "gid 5 is in no tileset": tmx(xml_objects('<object gid="5"/>')),
    "layer 'Walls': the data holds 11 tiles": tmx(xml_layer(gids=GIDS[1:])),
    "whole numbers with commas": tmx(xml_layer(gids=["x"] * 12)),
    "list of whole numbers": tmj(layer(data=[None] * 12)),
    "data is missing": tmj(layer(data=None)),
    "not valid base64": tmj(base64_layer("", "no!")),
    "compression must be": tmj(base64_layer("lzma", packed(""))),
    "zstd data is damaged": tmj(base64_layer("zstd", packed("zlib"))),
    "gzip data is cut short": tmj(base64_layer("gzip", packed("gzip")[:-8])),
    "holds more tiles": tmj(base64_layer("zstd", packed("zstd", [0] * 10**5))),
    "XML entities": '<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><map>&b;</map>',
    "100,000 by 3 tiles": tmx(xml_layer(), width=10**5),
    "1,000,002 by 1 tiles": tmj(layer(chunks=[chunk(0, 0), chunk(10**6, 0)])),
    "limit .* unpacked": tmj(layer(width=10**5, height=10**5)),
    "limit .* nesting": nested(limits.MAP_NESTING + 1),
    "levels of nesting": nested(10**4),
    "limit .* objects": tmx(xml_objects("<object/>" * limits.MAP_OBJECTS)),
    "limit .* XML tags": tmx("<a/>" * limits.MAP_NODES),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_bad_file_is_named_with_its_fault(load, message):
    with pytest.raises(ValueError, match=rf"field\.tm[xj]: .*{message}"):
        load(FAULTS[message], wall_layers="Walls")


@pytest.mark.parametrize(("limit", "value"), [("MAP_FILE_BYTES", 400), ("MAP_OUTLINE_WORK", 10)])
def test_limits_cover_tilesets_and_outlines(load, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    text = tmx('<tileset source="rocks.tsx"/>' + xml_objects('<object width="40" height="30"/>'))
    with pytest.raises(ValueError, match=f"limit of {value} "):
        load(text, wall_objects="Things")


@pytest.mark.filterwarnings("error")
def test_a_damaged_file_loads_or_raises_value_error(load):
    dice = random.Random(0)
    scraps = ["", "-", "0", "9" * 12, "1e999", '"', "null", "[]", "<", ",", ".", "\0", "墙"]
    for text in every_encoding():
        for _ in range(60):
            start = dice.randrange(1, len(text))
            damaged = text[:start] + dice.choice(scraps) + text[start + dice.choice([0, 1, 3]) :]
            with suppress(ValueError):
                load(damaged, wall_layers="*")
