"""The game of conquest, played through its input events."""

import errno
import os
import sys
from copy import deepcopy

import numpy as np
import pytest
from mechanics import read

import fracas

pygame = pytest.importorskip("pygame")

from examples.conquest import __main__, art  # noqa: E402
from examples.conquest.campaign import TOWNS, Campaign  # noqa: E402
from examples.conquest.game import Game  # noqa: E402
from examples.conquest.village import VILLAGERS  # noqa: E402

FRAME = 0.1
ARROWS = (pygame.K_LEFT, pygame.K_RIGHT), (pygame.K_UP, pygame.K_DOWN)


class Player:
    """He looks at the game as he likes, and touches only the keyboard and the mouse."""

    def __init__(self, save_file):
        self.game, self.screen, self.frames = Game(save_file), pygame.Surface(art.SCREEN), 0

    def frame(self, *inputs):
        self.game.update(inputs, FRAME)
        self.frames += 1
        if self.frames % 10 == 0:
            self.game.draw(self.screen)

    def press(self, key):
        self.frame(pygame.Event(pygame.KEYDOWN, key=key), pygame.Event(pygame.KEYUP, key=key))
        self.game.draw(self.screen)

    def click(self, tile):
        self.frame(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=np.multiply(tile, art.TILE), button=1))

    def until(self, done, act=None):
        for _ in range(3000):
            if done():
                return
            (act or self.frame)()
        pytest.fail(f"stuck in {self.game.campaign}")

    def step_toward(self, place):
        offset = place - self.game.scene.hero
        keys = [pair[int(d > 0)] for pair, d in zip(ARROWS, offset, strict=True) if abs(d) > 0.4]
        self.frame(*(pygame.Event(pygame.KEYDOWN, key=key) for key in keys))
        self.game.update([pygame.Event(pygame.KEYUP, key=key) for key in keys], 0)

    def buy(self, trade):
        [id] = (id for id, villager in VILLAGERS.items() if villager.trade == trade)
        scene = self.game.scene
        self.until(lambda: scene.speaker() == id, lambda: self.step_toward(scene.map.places[id]))
        self.press(pygame.K_e)

    def march_to(self, town):
        self.press(pygame.K_m)
        self.click(self.game.scene.towns[town])
        self.until(lambda: self.game.campaign.mode != "world")

    def charge(self):
        self.press(pygame.K_c)
        self.until(lambda: self.game.campaign.stage in ("won", "lost"))

    def gather(self):
        scene = self.game.scene
        for _ in range(150):
            if len(piles := scene.battle.loot.position):
                self.step_toward(min(piles, key=lambda pile: np.hypot(*pile - scene.hero)))

    def state(self):
        return deepcopy(self.game.campaign), self.game.scene.battle.checksum()


@pytest.fixture
def player(tmp_path):
    pygame.font.init()
    player = Player(tmp_path / "my 游戏.save")
    player.press(pygame.K_RETURN)
    return player


def soldiers(campaign):
    return sum(map(len, campaign.army.values()))


def test_a_careful_player_takes_every_town(player):
    campaign = player.game.campaign
    for town in list(TOWNS)[1:]:
        player.march_to(campaign.town)
        player.buy("healer")
        while campaign.gold >= 50:
            few_archers = 2 * len(campaign.army["archer"]) < len(campaign.army["spearman"])
            player.buy("archer" if few_archers and campaign.gold >= 60 else "spearman")
        before, gold = soldiers(campaign), campaign.gold
        player.march_to(town)
        player.charge()
        assert campaign.stage == "won"
        survivors = player.game.scene.battle.ids("blue", campaign.army)
        assert soldiers(campaign) == len(survivors) <= before
        player.gather()
        assert campaign.gold > gold
    player.press(pygame.K_m)
    assert player.game.ending == "Every town is yours"


def test_a_rash_player_loses_and_starts_again(player):
    player.press(pygame.K_F5)
    saved = player.game.save_file.read_bytes()
    player.march_to("Ravenkeep")
    player.until(lambda: player.game.campaign.stage, lambda: player.step_toward((30, 11)))
    player.charge()
    assert player.game.ending == "Your army is gone"
    player.press(pygame.K_F5)
    assert player.game.save_file.read_bytes() == saved
    player.press(pygame.K_RETURN)
    assert player.game.campaign == Campaign()


def test_the_army_can_win_for_a_fallen_hero(player):
    campaign = player.game.campaign
    campaign.hero_hp, campaign.army["knight"] = 1, [200] * 20
    player.march_to("Millbrook")
    player.until(lambda: not campaign.hero_hp, lambda: player.step_toward((30, 11)))
    player.press(pygame.K_SPACE)
    player.charge()
    player.march_to("Millbrook")
    assert (campaign.mode, campaign.hero_hp) == ("village", 100)


def test_he_can_withdraw_until_the_first_blow(player):
    player.march_to("Ravenkeep")
    player.march_to("Millbrook")
    player.press(pygame.K_c)
    player.until(lambda: player.game.campaign.stage)
    player.press(pygame.K_m)
    campaign = player.game.campaign
    assert (campaign.mode, campaign.town, campaign.taken) == ("battlefield", "Millbrook", ["Ashby"])


def test_gold_buys_what_it_can_and_no_more(player):
    for trade in ("elder", "healer", "knight", "knight", "spearman", "spearman"):
        player.buy(trade)
    campaign = player.game.campaign
    assert (campaign.gold, soldiers(campaign)) == (180 - 60 - 60 - 50, 4 + 2 + 2 + 5)


def test_only_the_chosen_company_takes_an_order(player):
    player.buy("archer")
    player.march_to("Millbrook")
    scene = player.game.scene

    def centre(name):
        return read(scene.battle, "position", scene.battle.ids("blue", name)).mean(0)

    post = centre("spearman")
    player.press(pygame.K_3)
    player.click((4, 17))
    player.until(lambda: np.hypot(*centre("archer") - (4, 17)) < 1)
    assert centre("spearman") == pytest.approx(post, abs=0.5)


def test_the_sweep_hurts_and_then_needs_a_rest(player):
    player.march_to("Millbrook")
    scene = player.game.scene
    player.until(
        lambda: len(scene.battle.within(scene.hero, 2, enemies_of="blue")) > 1,
        lambda: player.step_toward((30, 11)),
    )
    struck = []
    for _ in range(2):
        player.press(pygame.K_SPACE)
        struck.append((player.game.events.hits["attacker"] == 0).sum())
    assert struck[0] > 1 >= struck[1]


@pytest.mark.parametrize("mode", ["village", "world", "battlefield"])
def test_a_saved_game_goes_on_exactly(player, mode):
    player.buy("archer")
    if mode == "world":
        player.press(pygame.K_m)
        player.click(player.game.scene.towns["Millbrook"])
    elif mode == "battlefield":
        player.march_to("Millbrook")
        player.press(pygame.K_c)
        player.until(lambda: len(player.game.scene.battle.projectiles))
    player.press(pygame.K_ESCAPE)
    player.press(pygame.K_F5)

    later = Player(player.game.save_file)
    later.press(pygame.K_F5)  # A slip on the title screen.
    later.press(pygame.K_F9)
    assert later.game.campaign.mode == mode
    at_save = later.state()
    for each in (player, later):
        each.press(pygame.K_RETURN)
        for _ in range(60):
            each.frame()
    assert player.state() == later.state() != at_save


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "no such file"),
        (lambda file: file.write_bytes(file.read_bytes()[:-100]), "damaged"),
        (lambda file: fracas.Battle(fracas.Terrain.open(5, 5)).save(file), "not a save of this"),
    ],
)
def test_a_bad_save_is_named_and_the_game_goes_on(player, spoil, cause):
    player.press(pygame.K_F5)
    spoil(player.game.save_file)
    player.buy("knight")
    player.press(pygame.K_ESCAPE)
    before = player.state()
    player.press(pygame.K_F9)
    assert cause in player.game.message
    assert player.game.save_file.name in player.game.message
    assert player.state() == before


def test_a_failed_save_loses_nothing(player, monkeypatch):
    def disk_is_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = player.game.save_file
    player.press(pygame.K_F5)
    player.buy("knight")
    player.press(pygame.K_ESCAPE)
    before = file.read_bytes(), player.state()
    monkeypatch.setattr(os, "fsync", disk_is_full)
    player.press(pygame.K_F5)
    assert player.game.message == f"Not saved. {file}: No space left on device"
    assert (file.read_bytes(), player.state()) == before
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.filterwarnings("ignore:no fast renderer")
def test_the_window_takes_keys_and_closes(tmp_path, monkeypatch):
    keys = [pygame.Event(pygame.KEYDOWN, key=key) for key in (pygame.K_RETURN, pygame.K_F5)]
    script = iter([*keys, pygame.Event(pygame.QUIT)])
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(sys, "argv", ["conquest", str(tmp_path / "slot")])
    monkeypatch.setattr(pygame.display, "flip", lambda: pygame.event.post(next(script)))
    __main__.main()
    pygame.display.quit()
    assert fracas.Battle.load(tmp_path / "slot").user_data
