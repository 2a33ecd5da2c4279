"""Every reader, through the command line, on files as people name and save them."""

import json
from pathlib import Path

import pytest

from fracas import Replay, Scenario

SCENARIO = """
[MAP]
File = '地 图\\{map}'
{marks}

[units.'兵']

[[Armies]]
team = "红 队"
unit = "兵"
Count = 3
at = [1, 1]

[[Armies]]
team = "蓝"
unit = "兵"
count = 1
at = [5, 1]
facing = "WEST"
"""
ROWS, TILES = "...#..\n......\n......\n", [0, 0, 0, 1] + [0] * 14
SIZES = {"orientation": "orthogonal", "width": 6, "height": 3, "tilewidth": 8, "tileheight": 8}
MAPS = {
    "山 洞.TXT": ROWS,
    "山 洞.Map": "Type Octile\nHEIGHT 3\nWidth 6\nMAP\n" + ROWS.replace("#", "t"),
    "山 洞.TMJ": json.dumps(
        SIZES | {"layers": [SIZES | {"type": "tilelayer", "name": "墙", "data": TILES}]},
        ensure_ascii=False,
        indent=1,
    ),
    "山 洞.TMX": f"""<?xml version="1.0" encoding="UTF-8"?>
<map {" ".join(f'{key}="{value}"' for key, value in SIZES.items())}>
<layer name="墙"><data encoding="csv">{str(TILES)[1:-1]}</data></layer>
</map>""",
}


def save_as_on_windows(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return str(path)


def scenario_on(folder, name="山 洞.TXT"):
    save_as_on_windows(folder / "我的 游戏" / "地 图" / name, MAPS[name])
    text = SCENARIO.format(map=name, marks="wall_layers = '墙'" if ".TM" in name else "")
    return save_as_on_windows(folder / "我的 游戏" / "大 战.TOML", text)


def test_a_scenario_fights_the_same_on_each_kind_of_map(cli, tmp_path):
    (outcome,) = {cli("run", scenario_on(tmp_path, name), "--json")[:2] for name in MAPS}
    assert (outcome[0], json.loads(outcome[1])["winner"]) == (0, "红 队")


@pytest.mark.parametrize("what", ["save", "replay"])
def test_a_save_or_a_replay_is_rendered(cli, tmp_path, what):
    battle = Scenario.load(scenario_on(tmp_path)).start()
    kept = {"save": battle, "replay": Replay(battle)}[what]
    battle.step(5)
    kept.save(source := tmp_path / "存 档.SAVE")
    for name, start in (("图 片.PNG", b"\x89PNG"), ("电 影.GIF", b"GIF")):
        assert cli("render", str(source), "-o", str(tmp_path / name), "--size", "64X64")[0] == 0
        assert (tmp_path / name).read_bytes().startswith(start)


def test_a_sweep_carries_on_from_files_that_were_saved_again(cli, tmp_path):
    out = tmp_path / "结 果"
    command = "sweep", scenario_on(tmp_path), "--vary", "units.兵.hp=10,20", "--out", str(out)
    command += "--runs", "3", "--workers", "1"
    status, whole, _ = cli(*command)
    assert (status, "红 队" in whole) == (0, True)
    design, runs = Path(out, "sweep.json"), Path(out, "runs.csv")
    save_as_on_windows(design, design.read_text(encoding="utf-8"))
    header, *rows = runs.read_text(encoding="utf-8").splitlines(keepends=True)
    save_as_on_windows(runs, header.upper() + "".join(rows[:2]).upper())
    assert cli(*command)[:2] == (0, whole)
