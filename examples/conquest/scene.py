"""What the three modes share. Each is a fracas battle, even where nobody fights."""

from abc import ABC, abstractmethod

import pygame

import fracas

from . import art, maps
from .campaign import HERO, KINDS, US, Campaign
from .maps import Point


class Scene(ABC):
    hint: str  # The controls.

    def __init__(self, campaign: Campaign, saved: fracas.Battle | None = None) -> None:
        self.campaign = campaign
        self.map = maps.load(self.map_name())
        self.ground = art.ground(self.map.tiles)
        self.battle = saved or fracas.Battle(self.map.terrain)
        if not saved:
            self.begin()

    def map_name(self) -> str:
        return self.campaign.mode

    @abstractmethod
    def begin(self) -> None:
        """Spawn everyone."""

    def press(self, key: int) -> None:  # noqa: B027
        """A key went down."""

    def click(self, tile: Point) -> None:  # noqa: B027
        """The mouse was clicked on the map."""

    def update(self, way: Point, dt: float) -> fracas.Events:
        self.battle.steer(HERO, way * KINDS["hero"].speed)
        return self.battle.update(dt)

    @abstractmethod
    def draw(self, screen: pygame.Surface) -> None:
        """Paint the map and all who are on it."""

    @property
    def hero(self) -> Point | None:
        """Where he stands, unless he has fallen."""
        row = self.battle.units.rows(HERO)
        return self.battle.units.position[row] if row >= 0 else None

    def spawn_hero(self, at: Point) -> None:
        self.battle.spawn(KINDS["hero"], US, at, hp=self.campaign.hero_hp)

    def spawn_army(self, front: Point, facing: str) -> None:
        """One block, with the knights in front and the archers behind."""
        army = self.campaign.army
        places = fracas.formation("block", sum(map(len, army.values())), front, facing, 1.1)
        for name, health in army.items():
            own, places = places[: len(health)], places[len(health) :]
            self.battle.hold(
                self.battle.spawn(
                    KINDS[name], US, own, hp=health, facing=facing, reachable_from=front
                )
            )
