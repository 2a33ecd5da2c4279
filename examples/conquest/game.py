"""Hands input to the mode in play, changes modes, and saves and loads."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pygame

import fracas

from . import art
from .battlefield import Battlefield
from .campaign import TOWNS, US, Campaign
from .scene import Scene
from .village import Village
from .world import World

MODES: dict[str, type[Scene]] = {"village": Village, "world": World, "battlefield": Battlefield}
WAYS = {
    (pygame.K_LEFT, pygame.K_a): (-1, 0),
    (pygame.K_RIGHT, pygame.K_d): (1, 0),
    (pygame.K_UP, pygame.K_w): (0, -1),
    (pygame.K_DOWN, pygame.K_s): (0, 1),
}
CLICKS = pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT  # The wheel counts as buttons too.
SAVE_KEY = "conquest 1"  # Count it up when `Campaign` changes.
KEYS = "Enter: play      Esc: pause      F5: save      F9: load"
MESSAGE_SECONDS = 6


class Game:
    def __init__(self, save_file: Path) -> None:
        self.save_file = save_file
        self.scene: Scene = Village(Campaign())
        self.paused = True
        self.held: set[int] = set()
        self.events = fracas.Events.none()
        self.say("")

    @property
    def campaign(self) -> Campaign:
        return self.scene.campaign

    @property
    def ending(self) -> str | None:
        if len(self.campaign.taken) == len(TOWNS):
            return "Every town is yours"
        return "Your army is gone" if self.campaign.stage == "lost" else None

    def say(self, message: str) -> None:
        self.message, self.message_seconds = message, float(MESSAGE_SECONDS)

    def update(self, inputs: Iterable[pygame.Event], dt: float) -> None:
        for event in inputs:
            if event.type == pygame.KEYDOWN:
                self.held.add(event.key)
                self.press(event.key)
            elif event.type == pygame.KEYUP:
                self.held.discard(event.key)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button in CLICKS and self.playing:
                self.scene.click(np.divide(event.pos, art.TILE))
            self.change_mode()
        if self.playing:
            ways = (way for keys, way in WAYS.items() if self.held.intersection(keys))
            self.events = self.scene.update(sum(map(np.array, ways), np.zeros(2)), dt)
            self.change_mode()
        self.message_seconds -= dt

    @property
    def playing(self) -> bool:
        return not (self.paused or self.ending)

    @property
    def at_title(self) -> bool:
        return self.paused and self.campaign == Campaign()

    def change_mode(self) -> None:
        mode = MODES[self.campaign.mode]
        if not isinstance(self.scene, mode):
            self.scene = mode(self.campaign)

    def press(self, key: int) -> None:
        if key == pygame.K_F5:
            self.save()
        elif key == pygame.K_F9:
            self.load()
        elif key == pygame.K_RETURN:
            self.paused = False
            if self.ending:
                self.scene = Village(Campaign())
        elif key == pygame.K_ESCAPE:
            self.paused = not self.paused
        elif self.playing:
            self.scene.press(key)

    def save(self) -> None:
        """The campaign rides in the battle's file, which fracas writes whole or not at all."""
        if self.ending or self.at_title:
            return self.say("There is nothing to save.")  # It would only replace a real game.
        self.scene.battle.user_data = {SAVE_KEY: asdict(self.campaign)}
        try:
            self.scene.battle.save(self.save_file)
        except OSError as error:
            return self.say(f"Not saved. {self.save_file}: {error.strerror}")
        self.say(f"Saved to {self.save_file}")

    def load(self) -> None:
        try:
            battle = fracas.Battle.load(self.save_file)
        except ValueError as error:
            return self.say(f"Not loaded. {error}")
        if SAVE_KEY not in battle.user_data:
            return self.say(f"Not loaded. {self.save_file} is not a save of this game.")
        campaign = Campaign(**battle.user_data[SAVE_KEY])
        self.scene, self.paused = MODES[campaign.mode](campaign, battle), True
        self.say("Loaded.")

    def draw(self, screen: pygame.Surface) -> None:
        campaign = self.campaign
        self.scene.draw(screen)
        for hit in self.events.hits if self.playing else ():
            art.stamp(screen, art.sprite("spark"), (hit["x"], hit["y"]))
        where = "The realm" if campaign.mode == "world" else campaign.town
        art.panel(
            screen,
            f"{where}      Gold {campaign.gold}      Health {np.ceil(campaign.hero_hp):.0f}"
            f"      Towns {len(campaign.taken)} of {len(TOWNS)}",
            self.scene.hint,
        )
        army = {name: len(health) for name, health in campaign.army.items()}
        art.roster(screen, army, US, art.ARMY_AT)
        if self.ending:
            art.banner(screen, self.ending, "Enter: new game      F9: load")
        elif self.at_title:
            goal = "Raise an army and take every town from the baron."
            art.banner(screen, "Conquest", f"{goal}\n\n{KEYS}")
        elif self.paused:
            art.label(screen, f"Paused\n{KEYS}", (20, 20), 28)
        if self.message and self.message_seconds > 0:
            art.notice(screen, self.message)
