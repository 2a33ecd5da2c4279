"""The world map: click a town, and fracas finds the way there."""

import math
from collections import Counter

import numpy as np
import pygame

import fracas

from . import art
from .campaign import HERO, THEM, TOWNS, US
from .maps import Point
from .scene import Scene

OUTSKIRTS = 1.8  # Tiles from a town at which a click or the hero counts as there.


class World(Scene):
    hint = "Click a red town to attack it, or a blue one to recruit and heal there"

    @property
    def towns(self) -> dict[str, Point]:
        return dict(zip(TOWNS, self.map.places, strict=True))

    def begin(self) -> None:
        self.spawn_hero(self.towns[self.campaign.town] + (1.5, 0))

    def click(self, tile: Point) -> None:
        for name, place in self.towns.items():
            if math.dist(tile, place) < OUTSKIRTS:
                self.campaign.town, self.campaign.stage = name, "marching"
                self.battle.move(HERO, place)

    def update(self, way: Point, dt: float) -> fracas.Events:
        campaign, events = self.campaign, self.battle.update(dt)
        if campaign.stage and len(self.battle.within(self.towns[campaign.town], OUTSKIRTS)):
            campaign.enter("village" if campaign.town in campaign.taken else "battlefield")
        return events

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(self.ground)
        for name, place in self.towns.items():
            ours, garrison = name in self.campaign.taken, Counter[str]()
            art.stamp(screen, art.sprite("town", US if ours else THEM), place)
            art.label(screen, name, np.add(place, (0, 0.9)), 24)
            for kind, count in [] if ours else TOWNS[name].garrison:
                garrison[kind] += count
            art.roster(screen, garrison, THEM, np.add(place, (0, 3)))
        art.battle(screen, self.battle)
