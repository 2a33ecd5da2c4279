"""Compile the environment's kernels now, by playing one step."""

import fracas
from fracas.env.actions import Action
from fracas.env.arrays import ArrayEnv


def warm_up() -> None:
    """Do what `fracas.warm_up` does, and the same for environments. No later step compiles."""
    fracas.warm_up()
    env = ArrayEnv("three-on-two")
    env.reset()
    env.battle.damage(env.ids, 1)  # Rewards are worked out only in a step with hits.
    env.step([Action.STAND] * len(env.ids))
    env.state()
