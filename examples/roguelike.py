"""A tcod roguelike that keeps its own entities, and borrows only `assign_targets` and `scatter`.

Arrows move you, any other key waits a turn, and walking into an orc strikes it.
"""

from dataclasses import dataclass

import numpy as np
import tcod

import fracas

WIDTH, HEIGHT = 40, 20
KEY = tcod.event.KeySym
STEPS = {KEY.LEFT: (-1, 0), KEY.RIGHT: (1, 0), KEY.UP: (0, -1), KEY.DOWN: (0, 1)}


@dataclass(eq=False)
class Actor:
    glyph: str
    at: tuple[int, int]
    hp: int


class Dungeon:
    def __init__(self):
        # Indexed [x, y], as in tcod's tutorial. fracas takes [y, x], so it is handed `.T`.
        self.floor, self.gold = np.zeros((WIDTH, HEIGHT), bool), np.zeros((WIDTH, HEIGHT), int)
        self.floor[1:18, 1:-1] = self.floor[21:-1, 1:-1] = self.floor[18:21, 8:12] = True
        self.rng, self.player, self.purse = np.random.default_rng(0), Actor("@", (4, 10), 30), 0
        self.party = [self.player] + [Actor("d", (7, y), 9) for y in range(6, 15, 2)]
        self.orcs = [Actor("o", (x, y), 3) for x in (30, 33) for y in range(4, 17, 3)]

    def turn(self, step):
        if self.player.hp > 0:
            self.bump(self.player, tuple(np.add(self.player.at, step).tolist()), self.orcs)
            self.purse, self.gold[self.player.at] = self.purse + self.gold[self.player.at], 0
        for side, enemies in ((self.party, self.orcs), (self.orcs, self.party)):
            fighters, targets = [one for one in side if one is not self.player], list(enemies)
            chosen = fracas.assign_targets([a.at for a in fighters], [t.at for t in targets], cap=2)
            for fighter, index in zip(fighters, chosen, strict=True):
                if index >= 0:
                    self.approach(fighter, targets[index], enemies)

    def approach(self, actor, target, enemies):
        cost = self.floor.astype(np.int8)
        for other in self.party + self.orcs:
            cost[other.at] = 5  # Worth walking round.
        for tile in tcod.path.AStar(cost).get_path(*actor.at, *target.at)[:1]:
            self.bump(actor, tile, enemies)

    def bump(self, actor, tile, enemies):
        there = next((other for other in self.party + self.orcs if other.at == tile), None)
        if there is None and self.floor[tile]:
            actor.at = tile
        elif there in enemies:
            there.hp -= 1
            if not there.hp:
                enemies.remove(there)
                x, y = fracas.scatter(self.floor.T, tile, 4, self.gold.T, seed=self.rng).T
                np.add.at(self.gold, (x, y), 1)

    def draw(self):
        console = tcod.console.Console(WIDTH, HEIGHT, order="F")
        console.ch[:] = np.select([self.gold > 0, self.floor], [ord("$"), ord(".")], ord("#"))
        console.fg[:] = np.where(self.gold[..., None], (255, 215, 0), (110, 110, 110))
        for side, colour in ((self.party, (86, 180, 233)), (self.orcs, (232, 96, 44))):
            for actor in side:
                console.print(*actor.at, actor.glyph, fg=colour)
        console.print(1, 0, f" health {self.player.hp}, gold {self.purse} ")
        return console


def main():
    dungeon = Dungeon()
    with tcod.context.new(columns=WIDTH, rows=HEIGHT, title="Orcs") as context:
        while True:
            context.present(dungeon.draw())
            for event in tcod.event.wait():
                if isinstance(event, tcod.event.Quit):
                    return
                if isinstance(event, tcod.event.KeyDown):
                    dungeon.turn(STEPS.get(event.sym, (0, 0)))


if __name__ == "__main__":
    main()
