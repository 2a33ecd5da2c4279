"""What a game would use in place of fracas, timed on one tick's work."""

import math
from functools import cache

import numpy as np

from benchmarks.timing import median_seconds
from fracas import Battle


def assembled_seconds(battle: Battle) -> float:
    """pykdtree built and queried for both teams, plus one pymunk step, on the same positions."""
    import pymunk
    from pykdtree.kdtree import KDTree

    units, space = battle.units, pymunk.Space()
    space.iterations = 3
    space.use_spatial_hash(1.0, 10 * len(units))
    for position, velocity in zip(units.position.tolist(), units.velocity.tolist(), strict=True):
        body = pymunk.Body(1, math.inf)
        body.position, body.velocity = position, velocity
        space.add(body, pymunk.Circle(body, 0.4))

    def jostled(seed: int) -> tuple[np.ndarray, np.ndarray]:
        places = units.position + np.random.default_rng(seed).uniform(-0.01, 0.01, (len(units), 2))
        return places[units.team == 0], places[units.team == 1]

    def tick(red: np.ndarray, blue: np.ndarray) -> None:
        KDTree(blue).query(red)
        KDTree(red).query(blue)
        space.step(1 / 30)

    return median_seconds(tick, jostled)


def double_loop_seconds(battle: Battle) -> float:
    """Plain Python that only finds each soldier's nearest enemy."""
    red, blue = (battle.units.position[battle.units.team == team].tolist() for team in (0, 1))

    def tick() -> None:
        for ours, theirs in ((red, blue), (blue, red)):
            for x, y in ours:
                least, _nearest = math.inf, None
                for index, (enemy_x, enemy_y) in enumerate(theirs):
                    distance = (enemy_x - x) ** 2 + (enemy_y - y) ** 2
                    if distance < least:
                        least, _nearest = distance, index

    return median_seconds(tick)


@cache
def magent_seconds(units: int) -> float:
    """MAgent2's C++ step of its battle, with random actions and no observations."""
    import magent2
    from magent2.environments.battle.battle import get_config

    world = magent2.GridWorld(get_config(2 * math.isqrt(units), False, 0, -0.005, -0.1, -0.1, 0.2))
    world.reset()
    groups = world.get_handles()
    for group in groups:
        world.add_agents(group, method="random", n=units // 2)

    def actions(seed: int) -> tuple[np.ndarray, ...]:
        choose, count = np.random.default_rng(seed).integers, world.get_action_space(groups[0])[0]
        return tuple(choose(count, size=world.get_num(group), dtype=np.int32) for group in groups)

    def tick(*chosen: np.ndarray) -> None:
        for group, action in zip(groups, chosen, strict=True):
            world.set_action(group, action)
        world.step()
        world.clear_dead()

    return median_seconds(tick, actions)
