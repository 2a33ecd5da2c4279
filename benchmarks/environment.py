"""Environment steps beside JaxMARL's SMAX and MAgent2's battle_v4, on the CPU.

Every unit is an agent. Observations and rewards are timed, and against SMAX masks and resets too.
Choosing the actions is not, but for one argmax in SMAX's loop. SMAX does the same work whatever
they are. fracas does not, so it is timed with agents who act at random for 100 steps, and with
agents who charge, whose episodes are short and all fighting. The observations differ:

fracas    135 numbers: himself, the 4 nearest allies and 5 nearest enemies in sight, 5 by 5 tiles.
SMAX      Himself and every other unit, with no walls: 270 numbers at 10 v 11, 738 at 27 v 30.
MAgent2   845 numbers: 13 by 13 tiles in 5 channels. Its step is one move on a grid, not 8 ticks.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from importlib.util import find_spec
from typing import Any

import numpy as np

import fracas
from benchmarks.timing import Row

Trial = Callable[[], float]  # Plays on for a while, and returns the seconds that a step took.

EPISODE = 100  # Steps, as in SMAX.
SMAX_BATCHES = (4, 16, 64)  # The quickest counts.
MAGENT_MAP = 160  # It then has 2,048 agents.
MARINE = {  # SMAX's. Its ranges are from centre to centre, and its shots take no time.
    "hp": 45,
    "damage": 9,
    "cooldown": 0.61,
    "speed": 3.15,
    "radius": 0.375,
    "reach": 4.25,
    "sight": 9,
    "projectile_speed": 1000,
}


def two_armies(side: int, unit: Any, *armies: Any) -> fracas.Scenario:
    teams = [
        {"team": team, "unit": "trooper", **army}
        for team, army in zip(("red", "blue"), armies, strict=True)
    ]
    overrides = {"map": {"size": [side, side]}, "units": {"trooper": unit}, "armies": teams}
    return fracas.Scenario.load("hundred", overrides)


def skirmish(red: int, blue: int) -> fracas.Scenario:
    """As SMAX sets it up, with 16 ticks a second."""
    armies = {"count": red, "at": [8, 16]}, {"count": blue, "at": [24, 16]}
    return two_armies(32, MARINE, *armies).with_overrides({"rules.tick_rate": 16})


def crowd() -> fracas.Scenario:
    """As MAgent2 sets it up: two squares with a unit on every other tile, almost touching."""
    armies = ({"count": 1024, "at": [x, 80], "spacing": 2, "width": 32} for x in (45, 115))
    return two_armies(MAGENT_MAP, {}, *armies)


def wander(env: Any, step: Any, random: np.random.Generator) -> Any:
    return (step.masks * random.random(step.masks.shape)).argmax(axis=1)


def charge(env: Any, step: Any, random: np.random.Generator) -> Any:
    action = fracas.env.Action
    ahead = np.where(env.teams == 0, action.EAST, action.WEST)
    return np.where(step.masks[:, action.ATTACK], action.ATTACK, ahead)


def array_trial(scenario: fracas.Scenario, policy: Callable[..., Any]) -> Trial:
    """Ten episodes are played once to choose the actions, and again for each timing."""
    env, random = fracas.env.ArrayEnv(scenario, max_steps=EPISODE), np.random.default_rng(0)
    episodes: list[list[Any]] = [[] for _ in range(10)]
    for seed, actions in enumerate(episodes):
        step = env.reset(seed)
        while not (step.terminated or step.truncated):
            actions.append(policy(env, step, random))
            step = env.step(actions[-1])

    def trial() -> float:
        start = time.perf_counter()
        for seed, actions in enumerate(episodes):
            env.reset(seed)
            for action in actions:
                env.step(action)
        return (time.perf_counter() - start) / sum(map(len, episodes))

    return trial


def smax_trial(name: str, batch: int) -> Trial:
    """Many environments at once, compiled into one loop, as JaxMARL's trainers run them."""
    os.environ["JAX_PLATFORMS"] = "cpu"
    import jax

    with redirect_stdout(sys.stderr):  # It greets.
        from jaxmarl.environments.smax import SMAX, map_name_to_scenario

    env, steps = SMAX(scenario=map_name_to_scenario(name)), 2560 // batch
    keys = jax.random.split(jax.random.key(0), (steps, batch))
    noise = jax.random.uniform(jax.random.key(1), (steps, batch, env.num_ally_actions))

    def step(state: Any, key: Any, noise: Any) -> Any:
        masks = env.get_avail_actions(state).items()
        actions = {agent: (mask * noise[: len(mask)]).argmax() for agent, mask in masks}
        observations, state, rewards, dones, _ = env.step(key, state, actions)
        return state, ({agent: observations[agent] for agent in env.agents}, rewards, dones)

    @jax.jit
    def play(states: Any) -> Any:
        return jax.lax.scan(lambda now, luck: jax.vmap(step)(now, *luck), states, (keys, noise))

    states = jax.vmap(env.reset)(keys[0])[1]

    def trial() -> float:
        nonlocal states
        start = time.perf_counter()
        states = jax.block_until_ready(play(states))[0]
        return (time.perf_counter() - start) / (steps * batch)

    return trial


def pettingzoo_trial(env: Any) -> Trial:
    """The median of an episode's first 30 steps, in which nearly all are alive."""
    random, choices = np.random.default_rng(0), env.action_space(env.possible_agents[0]).n

    def trial() -> float:
        kept, times = [env.reset()], []
        for _ in range(30):
            chosen = random.integers(choices, size=len(env.agents)).tolist()
            actions = dict(zip(env.agents, chosen, strict=True))
            start = time.perf_counter()
            kept[0] = env.step(actions)  # Freed at once, it would cost MAgent2 page faults.
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    return trial


def take_turns(*trials: Trial) -> list[float]:
    """The median of each over three rounds, after one to warm up."""
    rounds = [[trial() for trial in trials] for _ in range(4)]
    return np.median(rounds[1:], axis=0).tolist()


def installed(package: str, work: str) -> bool:
    if find_spec(package) is None:
        print(f"Skipping {work}: it needs `pip install {package}`.", file=sys.stderr)
    return find_spec(package) is not None


def rows() -> Iterator[Row]:
    if not installed("pettingzoo", "the environment"):
        return
    if installed("magent2", "the environment beside MAgent2"):
        from magent2.environments import battle_v4

        envs = fracas.env.parallel_env(crowd()), battle_v4.parallel_env(map_size=MAGENT_MAP)
        ours, theirs = take_turns(*map(pettingzoo_trial, envs))
        yield Row("PettingZoo step, 2,048 agents", ours, "MAgent2 battle_v4", theirs, target=3)
    if installed("jaxmarl", "the environment beside SMAX"):
        for red, blue, target in ((10, 11, 2), (27, 30, 4)):
            peers = [smax_trial(f"{red}m_vs_{blue}m", batch) for batch in SMAX_BATCHES]
            ours = [array_trial(skirmish(red, blue), policy) for policy in (wander, charge)]
            wandering, charging, *theirs = take_turns(*ours, *peers)
            best, batch = min(zip(theirs, SMAX_BATCHES, strict=True))
            for play, seconds in (("at random", wandering), ("charging", charging)):
                work = f"array step, {red} v {blue}, {play}"
                yield Row(work, seconds, f"SMAX, {batch} at once", best, target)
