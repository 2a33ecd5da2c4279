"""Make a world from a terrain and rules or from stored arrays, and read those back out of it."""

import dataclasses
import numbers
from typing import Any

import numpy as np

from fracas.dice import KEYS, mix
from fracas.paths.lines import TRANSPARENT, WALKABLE
from fracas.rules import Rules
from fracas.state.audit import audit_arrays, audit_ways
from fracas.state.records import CLOCK, NO_CAP
from fracas.state.roster import Roster, cap_number
from fracas.state.upgrades import upgraded
from fracas.state.world import Arrays, World
from fracas.terrain import Terrain


def new_world(terrain: Terrain, seed: int, rules: Rules) -> World:
    if not isinstance(terrain, Terrain):
        raise ValueError(f"terrain must be a fracas.Terrain, not {type(terrain).__name__}")
    clock = np.zeros((), CLOCK)
    for name, value in vars(rules).items():
        clock[name] = cap_number(value) if name == "cap" else value
    clock["seed"] = key_for(seed)
    ground = terrain.walkable * np.uint8(WALKABLE) | terrain.transparent * np.uint8(TRANSPARENT)
    return World({"clock": clock, "ground": ground})


def key_for(seed: int) -> int:
    """A seed of any size, folded into the key from which all luck follows."""
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral) or int(seed) < 0:
        raise ValueError(f"seed must be a whole number of at least 0, not {seed!r}")
    key, seed = mix(0, int(seed) % KEYS), int(seed) // KEYS
    while seed:
        key, seed = mix(key, seed % KEYS), seed // KEYS
    return key


def restored_world(arrays: Arrays, roster: Roster) -> World:
    """Raises ValueError for arrays that no battle could have left."""
    arrays = upgraded(arrays)
    audit_arrays(arrays, roster)
    world = World(arrays)
    audit_ways(world)
    return world


def read_rules(world: World) -> Rules:
    rules = {field.name: world.clock[field.name].item() for field in dataclasses.fields(Rules)}
    if rules["cap"] == NO_CAP:
        rules["cap"] = None
    return Rules(**rules)


def read_terrain(world: World, layout: Any) -> Terrain:
    return Terrain(world.ground & WALKABLE, world.ground & TRANSPARENT, layout)
