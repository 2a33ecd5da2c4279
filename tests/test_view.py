"""Pictures, films and the window."""

import os
import subprocess
import sys

import numpy as np
import pytest

import fracas
from fracas.cli import main

view = pytest.importorskip("fracas.view", reason='needs the extra "view"')
av, pygame = pytest.importorskip("av"), pytest.importorskip("pygame")
Window = view.window.Window


@pytest.fixture
def battle():
    battle = fracas.Battle(fracas.Terrain.open(32, 18))
    soldier = fracas.UnitType("soldier", hp=30, loot={"coin": 3})
    battle.spawn(soldier, "red", [(10, 7), (10, 9), (10, 11)])
    battle.spawn(soldier, "blue", [(20, 9)])
    return battle


@pytest.fixture
def open_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    yield lambda source: Window(source, (640, 360))
    pygame.display.quit()


def send(window, kind, **fields):
    pygame.event.post(pygame.event.Event(kind, fields))
    window.run_frame(0)


def press(window, *keys):
    for key in keys:
        send(window, pygame.KEYDOWN, key=ord(key))


def click(window, start, end=None, button=1):
    for kind, tile in ((pygame.MOUSEBUTTONDOWN, start), (pygame.MOUSEBUTTONUP, end or start)):
        pixel = window.viewer.renderer.camera.to_pixels(tile)
        send(window, kind, pos=(pixel.real, pixel.imag), button=button)


def decoded(path):
    with av.open(str(path)) as file:
        return [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]


@pytest.mark.parametrize("scale", [2, 8, 40])
def test_each_unit_is_drawn_where_he_is_in_his_teams_colour(battle, scale):
    pixels = np.asarray(view.picture(battle, (32 * scale, 18 * scale), area="map", score=False))
    assert (pixels.shape, pixels.dtype) == ((18 * scale, 32 * scale, 3), np.uint8)
    warmth = pixels[..., 0].astype(int) - pixels[..., 2]
    for team, mask in enumerate((warmth > 80, warmth < -80)):
        centre = (np.argwhere(mask).mean(axis=0)[::-1] + 0.5) / scale
        assert centre == pytest.approx(
            battle.units.position[battle.units.team == team].mean(0), abs=0.3
        )


@pytest.mark.parametrize("overlay", ["targets", "grid", "paths", "spiral"])
def test_an_overlay_shows_and_changes_nothing(battle, overlay):
    battle.damage(0, 30)
    events = battle.step(20)
    before = battle.checksum()
    plain, marked = (view.picture(battle, events=events, overlays=o) for o in ((), [overlay]))
    assert not np.array_equal(plain, marked)
    assert battle.checksum() == before


def test_every_unit_is_in_a_cell(battle):
    cells, at = battle.cells(), battle.units.position[:, None]
    assert ((cells[:, :2] <= at) & (at <= cells[:, 2:])).all(axis=2).any(axis=1).all()


def test_an_empty_battle_saves_as_it_looks(tmp_path):
    picture = view.picture(
        fracas.Battle(fracas.Terrain.from_rows(["#~."])), overlays=["grid", "targets"]
    )
    picture.save(tmp_path / "a.PNG")
    assert np.array_equal(decoded(tmp_path / "a.PNG")[0], picture)


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_a_film_lasts_as_long_as_its_battle_and_a_second(battle, tmp_path, name):
    view.render(battle, tmp_path / name, (320, 180), fps=10, speed=1)
    assert battle.tick == 0
    frames = decoded(tmp_path / name)
    assert len(frames) == pytest.approx(10 * (battle.run().seconds + 1), abs=1.5)
    assert not np.array_equal(frames[0], frames[-1])


@pytest.mark.parametrize(
    "bad",
    [{"size": (0, 9)}, {"size": (33, 33)}, {"area": (4, 4, 1, 1)}, {"overlays": "x"}, {"fps": 0}],
)
def test_a_refused_film_leaves_the_old_file(battle, tmp_path, bad):
    (tmp_path / "a.mp4").write_text("old")
    with pytest.raises(ValueError, match=next(iter(bad))):
        view.render(battle, tmp_path / "a.mp4", **bad)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_save_and_a_replay_render_the_same_moment(battle, tmp_path):
    replay = fracas.Replay(battle)
    battle.save(tmp_path / "save")
    battle.step(60)
    replay.save(tmp_path / "replay")
    for name in ("save", "replay"):
        with pytest.raises(SystemExit, match="0"):
            main(["render", str(tmp_path / name), "--at", "1", "-o", str(tmp_path / f"{name}.png")])
    assert (tmp_path / "save.png").read_bytes() == (tmp_path / "replay.png").read_bytes()


def test_time_keys_and_rules_that_outlast_a_restart(battle, open_window):
    window = open_window(battle)
    press(window, ".")
    window.viewer.advance(0.01)
    press(window, " ", "n", "n")
    window.run_frame(0.1)
    assert (window.viewer.speed, window.viewer.battle.tick) == (2, 3)
    press(window, *"cbtgplhr")
    rules = window.viewer.battle.rules
    assert (window.viewer.battle.tick, rules.cap, rules.retaliate) == (0, 3, False)
    assert window.viewer.renderer.overlays == {"targets", "grid", "paths", "spiral"}


def test_the_mouse_selects_orders_and_inspects(battle, open_window):
    window = open_window(battle)
    shown = window.viewer.battle
    click(window, 9 + 8j, 21 + 12j)
    assert sorted(window.viewer.selected) == [1, 2]
    click(window, 14 + 9j, button=3)
    assert [shown.explain(unit)["order"] for unit in range(3)] == ["advance", "move", "move"]
    click(window, 20 + 9j, button=3)
    press(window, "n")
    click(window, 20 + 9j)
    assert {"#1", "#2"} <= set(dict(window.viewer.card())["on him"].split())


def test_a_replay_takes_no_orders(battle, open_window):
    replay = fracas.Replay(battle, every=1)
    battle.step(3)
    window = open_window(replay)
    click(window, 10 + 9j)
    click(window, 14 + 9j, button=3)
    press(window, *"csnnnnn")
    assert window.viewer.battle.checksum() == battle.checksum()


@pytest.mark.parametrize(
    ("setup", "advice"), [("pass", "fracas render"), ("sys.modules['av'] = None", '".[view]"')]
)
def test_play_says_what_to_do_without_a_display_or_the_extra(setup, advice):
    code = f"import sys; {setup}; from fracas.cli import main; main(['play', 'hundred'])"
    env = os.environ | {"SDL_VIDEODRIVER": "absent"}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.returncode == 2
    assert advice in done.stderr
