"""The battlefield: keys and clicks become orders, and fracas does the fighting."""

import numpy as np
import pygame
from numpy.typing import NDArray

import fracas

from . import art
from .campaign import HERO, KINDS, THEM, TOWNS, US
from .maps import Point
from .scene import Scene

COMPANIES = {
    pygame.K_1: ("spearman", "archer", "knight"),
    pygame.K_2: ("spearman",),
    pygame.K_3: ("archer",),
    pygame.K_4: ("knight",),
}
SWEEP_RADIUS, SWEEP_DAMAGE, SWEEP_SECONDS = 2.5, 25, 4
GRASP, COIN_GOLD, POTION_HP = 1.6, 5, 100


class Battlefield(Scene):
    """Its stages are "" until the first blow, then "fighting", and "won" or "lost"."""

    hint = (
        "Arrows or WASD: walk     Space: sweep     1: all, 2: spearmen, 3: archers, 4: knights"
        "     Click: send them     C: charge     H: hold"
    )
    chosen: tuple[str, ...] = COMPANIES[pygame.K_1]

    @property
    def troops(self) -> NDArray[np.int64]:
        """Those who take the player's orders."""
        return self.battle.ids(US, self.chosen)

    def map_name(self) -> str:
        return self.campaign.town.lower()

    def begin(self) -> None:
        camp, *posts = self.map.places
        self.spawn_hero(np.add(camp, (2, 0)))
        self.spawn_army(camp - (4, 0), "east")
        for (name, count), post in zip(TOWNS[self.campaign.town].garrison, posts, strict=True):
            places = fracas.formation("line", count, post, "west", 1.2, width=10)
            ids = self.battle.spawn(KINDS[name], THEM, places, facing="west", reachable_from=post)
            self.battle.guard(ids, leash=6)

    def press(self, key: int) -> None:
        self.chosen = COMPANIES.get(key, self.chosen)
        if key == pygame.K_c:
            self.battle.advance(self.troops)
        elif key == pygame.K_h:
            self.battle.hold(self.troops)
        elif key == pygame.K_SPACE:
            self.sweep()
        elif key == pygame.K_m and self.campaign.stage == "won":
            self.take_town()
        elif key == pygame.K_m and not self.campaign.stage:
            self.campaign.enter("world")

    def click(self, tile: Point) -> None:
        self.battle.advance(self.troops, tile, "block", "east")

    def sweep(self) -> None:
        battle = self.battle
        if self.hero is not None and battle.tick >= self.campaign.sweep_at:
            self.campaign.sweep_at = battle.tick + SWEEP_SECONDS * battle.tick_rate
            near = battle.within(self.hero, SWEEP_RADIUS, enemies_of=US)
            battle.damage(near, SWEEP_DAMAGE, by=HERO)
            near = np.intersect1d(near, battle.units.id[battle.units.speed > 0])  # Not towers.
            battle.push(near, battle.units.position[battle.units.rows(near)] - self.hero)

    def update(self, way: Point, dt: float) -> fracas.Events:
        battle, campaign, events = self.battle, self.campaign, super().update(way, dt)
        result = battle.result  # Read it now: the next order clears it.
        if not campaign.stage and len(events.hits):
            campaign.stage = "fighting"
            battle.advance(battle.ids(THEM))
        if campaign.stage == "fighting" and result and result.reason != "stalemate":
            campaign.stage = "won" if result.winner == US else "lost"
        if self.hero is not None:
            found = battle.pick_up(self.hero, GRASP)
            campaign.gold += COIN_GOLD * found.get("coin", 0)
            battle.heal(HERO, POTION_HP * found.get("potion", 0))
        self.call_roll()
        for death in events.deaths:
            grave = art.sprite("grave", battle.teams[death["team"]])
            art.stamp(self.ground, grave, (death["x"], death["y"]))
        return events

    def call_roll(self) -> None:
        units = self.battle.units
        self.campaign.hero_hp = float(units.hp[units.id == HERO].sum())
        for name in self.campaign.army:
            self.campaign.army[name] = units.hp[units.rows(self.battle.ids(US, name))].tolist()

    def take_town(self) -> None:
        campaign = self.campaign
        campaign.taken.append(campaign.town)
        campaign.gold += TOWNS[campaign.town].tribute
        campaign.hero_hp = max(campaign.hero_hp, POTION_HP)  # If he fell, his men bring him round.
        campaign.enter("world")

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(self.ground)
        units, campaign = self.battle.units, self.campaign
        for place in units.draw_position[units.rows(self.troops)]:
            art.stamp(screen, art.sprite("chosen"), place)
        if self.hero is not None:
            wait = (campaign.sweep_at - self.battle.tick) / self.battle.tick_rate
            if wait <= 0:
                art.stamp(screen, art.sprite("ready"), units.draw_position[units.rows(HERO)])
            elif wait > SWEEP_SECONDS - 0.2:
                pygame.draw.circle(
                    screen, "white", self.hero * art.TILE, SWEEP_RADIUS * art.TILE, 4
                )
        art.battle(screen, self.battle)
        if campaign.stage == "won":
            art.notice(
                screen, f"{campaign.town} yields! Gather the loot, then press M to march on."
            )
        elif not campaign.stage:
            art.notice(screen, "Draw up your army. Until the first blow, M withdraws.")
        elif campaign.stage == "fighting" and self.hero is None:
            art.notice(screen, "You are down, but your army fights on. C makes it charge.")
