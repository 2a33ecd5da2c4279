"""The short examples, each played for a while."""

import itertools
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


def example(name):
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / name)))


@pytest.fixture
def ten_seconds(monkeypatch):
    """A pygame whose frames take 0.1 s of game time. Its player presses Space, and later quits."""
    pygame, frames = pytest.importorskip("pygame"), itertools.count()
    script = {50: (pygame.KEYDOWN, {"key": pygame.K_SPACE}), 100: (pygame.QUIT,)}

    def flip():
        if event := script.get(next(frames)):
            pygame.event.post(pygame.event.Event(*event))

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pygame.time, "Clock", lambda: SimpleNamespace(tick=lambda _: 100))
    monkeypatch.setattr(pygame.display, "flip", flip)
    yield
    pygame.display.quit()


def test_the_hero_joins_a_battle(ten_seconds):
    battle = example("pygame_hero.py").main()
    assert 0 < len(battle.units) < 76


def test_the_horde_is_refilled_and_gems_are_picked_up(ten_seconds):
    battle, gems = example("horde.py").main()
    assert len(battle.units) > 4900
    assert battle.units.id.max() > 5000
    assert gems > 0


def test_the_roguelikes_gold_lands_on_floor():
    pytest.importorskip("tcod")
    dungeon = example("roguelike.py").Dungeon()
    for _ in range(60):
        dungeon.turn((0, 0))
    assert dungeon.gold.sum() >= 4
    assert dungeon.floor[dungeon.gold > 0].all()
    assert "$" in str(dungeon.draw())


def test_arcade_sprites_follow_the_living(monkeypatch):
    if sys.platform == "linux":
        monkeypatch.setenv("ARCADE_HEADLESS", "True")
    pytest.importorskip("arcade")
    game = example("arcade_tiled.py").Game()
    for _ in range(120):
        game.on_update(0.25)
    game.on_draw()
    assert 0 < len(game.soldiers) == len(game.battle.units) < 72
    game.close()
