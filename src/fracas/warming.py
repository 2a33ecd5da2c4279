"""Compile every kernel now, by making each kind of call once."""

import numpy as np

from fracas.assign import assign_targets
from fracas.battle import Battle
from fracas.scattering import scatter
from fracas.terrain import Terrain
from fracas.unit_type import UnitType


def warm_up() -> None:
    """Compile or load the core now, say behind a loading screen. No later call to it compiles.

    `fracas.view` and `fracas.env` each have a `warm_up` that does this and their own part too.
    """
    terrain = Terrain.from_rows(["....#...", "........", "........"])
    terrain.distances((0, 0))
    scatter(terrain.walkable, (0, 0), 2000)
    for cap in (None, 1):
        assign_targets(np.eye(2), np.eye(2), cap)

    battle, soldier = Battle(terrain), UnitType("soldier", loot={"coin": 1})
    red = battle.spawn(soldier, "red", [(0.5, 0.5), (-1, 1)], reachable_from=(1, 1))
    blue = battle.spawn(soldier, "blue", [(4.5, 0.5), (7.5, 2.5)])
    battle.steer(red, (1, 0))
    battle.attack(red, blue[0])
    battle.direct(red, np.eye(2), blue)
    battle.move(red, (5.5, 0.5))
    battle.step()
    battle.hold(red)
    battle.explain(red[0])
    battle.within((0, 0), 1)
    battle.nearest(red)
    battle.cells()
    battle.in_sight(1, len(battle.units.records))
    battle.place(battle.units.id, battle.units.draw_position)
    battle.place(battle.units.id, battle.units.position)
    battle.modify(red, speed=1)
    battle.push(red, (1, 0))
    battle.damage(blue[0], soldier.hp)
    battle.set_walkable((4, 0), True)
    battle.pick_up((0, 0), 1)
    battle.remove(red[0])
    battle.ally("red", "blue")
