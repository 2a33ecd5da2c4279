"""The village: walk about, talk and recruit."""

from typing import NamedTuple

import pygame

import fracas

from . import art
from .campaign import HERO, KINDS, TOWNS, US
from .scene import Scene


class Villager(NamedTuple):
    trade: str
    words: str
    price: int = 0
    recruits: int = 0


VILLAGERS = {  # By id, which is also their digit on the map.
    1: Villager("spearman", "Five spearmen. No horse gets past them.", 50, 5),
    2: Villager("archer", "Four archers. Keep them behind the spears.", 60, 4),
    3: Villager("knight", "Two knights, swift and hard to kill.", 60, 2),
    4: Villager("healer", "I can mend you and all who follow you.", 20),
    5: Villager("elder", "Take {town} next. {advice}"),
}
PARADE = 6  # The digit on which the army waits.
EARSHOT = 2.2


class Village(Scene):
    hint = "Arrows or WASD: walk up to someone     E: pay     M: world map"

    def begin(self) -> None:
        self.spawn_hero(self.map.places[HERO])
        for id, villager in VILLAGERS.items():
            kind = fracas.UnitType(villager.trade, speed=0, damage=0)
            self.battle.spawn(kind, "villagers", self.map.places[id])
        self.spawn_army(self.map.places[PARADE], "west")
        self.battle.ally(US, "villagers")

    def speaker(self) -> int | None:
        near = (id for id in VILLAGERS if HERO in self.battle.within(self.map.places[id], EARSHOT))
        return next(near, None)

    def refusal(self, villager: Villager) -> str | None:
        units = self.battle.units
        if villager.trade == "healer" and (units.hp == units.max_hp).all():
            return "Nobody is hurt."
        if self.campaign.gold < villager.price:
            return f"Come back with {villager.price} gold."
        return None

    def press(self, key: int) -> None:
        if key == pygame.K_m:
            self.campaign.enter("world")
        elif key == pygame.K_e and (id := self.speaker()) and not self.refusal(VILLAGERS[id]):
            self.campaign.gold -= VILLAGERS[id].price
            if VILLAGERS[id].recruits:
                self.recruit(id)
            elif VILLAGERS[id].trade == "healer":
                self.heal()

    def recruit(self, id: int) -> None:
        kind, count, army = KINDS[VILLAGERS[id].trade], VILLAGERS[id].recruits, self.campaign.army
        army[kind.name] += [kind.hp] * count
        door = self.map.places[id]
        places = fracas.formation("circle", count, door)
        self.battle.spawn(kind, US, places, reachable_from=door)
        self.battle.move(self.battle.ids(US, army), self.map.places[PARADE], "block", "west")

    def heal(self) -> None:
        self.battle.heal(self.battle.units.id, self.battle.units.max_hp)
        self.campaign.hero_hp = KINDS["hero"].hp
        for name, health in self.campaign.army.items():
            health[:] = [KINDS[name].hp] * len(health)

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(self.ground)
        for id, villager in VILLAGERS.items():
            art.label(screen, villager.trade.title(), self.map.places[id] + (0, 0.8))
        art.battle(screen, self.battle)
        if speaker := self.speaker():
            villager = VILLAGERS[speaker]
            town = next(name for name in TOWNS if name not in self.campaign.taken)
            words = villager.words.format(town=town, advice=TOWNS[town].advice)
            if villager.price:
                words += "\n" + (self.refusal(villager) or f"Press E to pay {villager.price} gold.")
            art.label(screen, words, self.map.places[speaker] - (0, 2.6), 26, art.INK, art.PAPER)
