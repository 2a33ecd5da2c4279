"""The learning environment as PettingZoo's users meet it."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

pytest.importorskip("pettingzoo")

from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec
from skirmishes import DUEL, army, skirmish

import fracas
from fracas.env import Action, ArrayEnv, parallel_env

ARCHERS = {"hp": 40, "reach": 6, "projectile_speed": 20, "accuracy": 0.8}
WALLED = skirmish(
    army("red", 4, (3, 3)),
    army("blue", 5, (10, 3)),
    ground={"rows": ["......#.......", "......~.......", *["." * 14] * 3, "......#......."]},
    **ARCHERS,
)


def at_random(env, infos, random):
    masks = {agent: infos[agent]["action_mask"] for agent in env.agents}
    return {agent: random.choice(np.flatnonzero(mask)) for agent, mask in masks.items()}


def episode(env, seed):
    random, (observations, infos) = np.random.default_rng(0), env.reset(seed)
    steps = [(observations, infos)]
    while env.agents:
        *outcome, infos = env.step(at_random(env, infos, random))
        steps.append((*outcome, infos, env.state()))
    return steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        (WALLED, {}),
        (WALLED, {"ai_teams": "blue"}),
        (WALLED, {"allies": 0, "enemies": 0, "wall_radius": 0, "max_steps": 5}),
        ("three-on-two", {}),
        (DUEL, {"max_steps": 50}),
        ("river", {"max_steps": 8}),
        ("three-sides", {"max_steps": 8, "ai_teams": ["red"]}),
    ],
)
def test_pettingzoo_accepts_it(scenario, options):
    parallel_api_test(parallel_env(scenario, **options))
    parallel_seed_test(lambda: parallel_env(scenario, **options))


def test_whole_episodes_repeat_and_stay_in_their_spaces():
    env, fresh = parallel_env(WALLED), parallel_env(WALLED)
    first, other = episode(env, 1), episode(env, 2)
    assert sum(any(step[2].values()) for step in first[1:]) > 2  # Well past the first death.
    assert data_equivalence(first, episode(env, 1), exact=True)
    assert data_equivalence(other, episode(fresh, 2), exact=True)
    assert not data_equivalence(first, other)
    for observations, *_, state in first[1:]:
        assert state in env.state_space
        assert all(seen in env.observation_space(agent) for agent, seen in observations.items())


def test_episodes_without_a_seed_differ_but_follow_from_the_last_seed():
    def openings(*seeds):
        env = ArrayEnv(WALLED)
        return [env.reset(seed) and env.battle.checksum() for seed in seeds]

    assert openings(None) == [WALLED.start().checksum()]
    assert openings(7, None, None) == openings(3, None, 7, None, None)[2:]
    assert len({*openings(7, None, None), *openings(8, None)}) == 5


def test_when_a_middle_agent_dies_each_of_the_rest_makes_his_own_move():
    reds = [army("red", 1, (5 + 5 * number, 10)) for number in range(5)]
    env = parallel_env(skirmish(*reds, army("blue", 1, (38, 18), order="hold")), ai_teams="blue")
    env.reset()
    env.arrays.battle.damage(2, 100)
    terminations = env.step(dict.fromkeys(env.agents, Action.STAND))[2]
    assert [agent for agent, over in terminations.items() if over] == ["red_2"]

    moves = {"red_4": Action.NORTH, "red_0": Action.EAST, "red_3": Action.WEST, "red_1": 3}
    observations = env.step(moves)[0]
    for number, (x, y) in {0: (1, 0), 1: (0, 1), 3: (-1, 0), 4: (0, -1)}.items():
        place = (5 + 5 * number + 0.8 * x, 10 + 0.8 * y)
        assert env.arrays.battle.explain(number)["position"] == pytest.approx(place)
        own = env.arrays.unpack(observations[f"red_{number}"])["self"]
        assert (own["x"] * 40, own["y"] * 20) == pytest.approx(place)


def test_focus_fire_beats_random_play():
    armies = army("red", 8, (16, 10)), army("blue", 8, (24, 10))
    env, random = parallel_env(skirmish(*armies, **ARCHERS)), np.random.default_rng(0)

    def focus(observation):
        enemies = env.arrays.unpack(observation)["enemies"]
        if enemies["in_reach"].any():
            return Action.ATTACK + np.argmin(np.where(enemies["in_reach"], enemies["health"], 2))
        return Action.ATTACK if enemies["seen"][0] else random.integers(Action.ATTACK)

    for seed, team in enumerate(["red", "blue"] * 5):
        (observations, infos), lead = env.reset(seed), 0
        while env.agents:
            ours = {agent: focus(observations[agent]) for agent in env.agents if team in agent}
            observations, rewards, _, _, infos = env.step(at_random(env, infos, random) | ours)
            lead += sum(gain if team in agent else -gain for agent, gain in rewards.items())
        assert env.arrays.battle.result.winner == team
        assert lead > 0


def test_the_ai_fights_and_the_episode_ends_with_the_last_agent():
    armies = (
        army("red", 2, (5, 10)),
        army("blue", 4, (9, 10)),
        army("grey", 1, (38, 18), order="hold"),
    )
    env = parallel_env(skirmish(*armies), ai_teams=["blue", "grey"])
    assert env.possible_agents == ["red_0", "red_1"]
    env.reset()
    while env.agents:
        _, _, terminations, truncations, _ = env.step(dict.fromkeys(env.agents, Action.STAND))
    assert all(terminations.values())
    assert not any(truncations.values())
    assert env.arrays.battle.result is None
    assert env.state().reshape(7, -1)[:, 0].tolist() == [0, 0, 1, 1, 1, 1, 1]


def test_standing_still_is_cut_short_by_max_steps_and_not_by_a_stalemate():
    env = parallel_env(WALLED, ticks_per_step=100, max_steps=3)
    env.reset()
    for last in (False, False, True):
        _, _, terminations, truncations, _ = env.step(dict.fromkeys(env.agents, 0))
        assert (set(terminations.values()), set(truncations.values())) == ({False}, {last})
    assert (env.agents, env.arrays.battle.tick) == ([], 300)
    with pytest.raises(RuntimeError, match="over: call reset"):
        env.step({})


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike_and_by_itself(clone):
    env, random = parallel_env(WALLED), np.random.default_rng(0)
    assert data_equivalence(clone(env).reset(5), env.reset(5))
    infos = env.reset()[1]
    for _ in range(10):
        infos = env.step(at_random(env, infos, random))[-1]
    twin = clone(env)
    while env.agents:
        actions = at_random(env, infos, random)
        *_, infos = outcome = env.step(actions)
        assert data_equivalence(outcome, twin.step(actions), exact=True)


def test_it_converts_to_turns():
    env = parallel_to_aec(parallel_env(WALLED))
    env.reset(1)
    for _ in env.agent_iter():
        _, _, terminated, truncated, info = env.last()
        over = terminated or truncated
        env.step(None if over else np.flatnonzero(info["action_mask"])[-1])
    assert env.unwrapped.arrays.battle.tick > 0


def test_it_renders_the_battle():
    env = parallel_env(WALLED, render_mode="rgb_array")
    env.reset()
    before = env.render()
    env.step(dict.fromkeys(env.agents, Action.EAST))
    assert (before.dtype, before.shape) == (np.uint8, (540, 960, 3))
    assert (before != env.render()).any()
    assert parallel_env(WALLED).render() is None


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"ai_teams": "Red"}, r"ai_teams must be among the teams \['red', 'blue'\]"),
        ({"ai_teams": 1}, "ai_teams"),
        ({"ai_teams": ["red", "blue"]}, "no agents"),
        ({"ticks_per_step": 0}, "ticks_per_step"),
        ({"max_steps": 1.5}, "max_steps"),
        ({"allies": -1}, "allies"),
        ({"enemies": 10**9}, "enemies"),
        ({"wall_radius": 33}, "wall_radius"),
        ({"rewards": {"kill": 1}}, "rewards"),
        ({"threads": 0}, "threads"),
        ({"render_mode": "human"}, "render_mode"),
        ({"scenario": "nowhere"}, "nowhere"),
        ({"scenario": "horde", "allies": 1000}, "limit"),
    ],
)
def test_a_bad_option_is_refused(options, fault):
    with pytest.raises(ValueError, match=fault):
        parallel_env(**{"scenario": WALLED} | options)


def test_bad_actions_change_nothing():
    env = parallel_env(WALLED)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step({})
    env.reset()
    good, before = dict.fromkeys(env.agents, Action.EAST), env.arrays.battle.checksum()
    for actions, fault in [
        ({"red_0": 1}, "none for the living agent 'red_1'"),
        (good | {"green_0": 1}, "'green_0', who is no agent"),
        (good | {"blue_4": 14}, "0 to 13, but that of 'blue_4' is 14"),
        (good | {"blue_4": -1}, "blue_4"),
        (good | {"blue_4": 1.5}, "integer"),
        (good | {"blue_4": 2**70}, "integer"),
        ([1] * 9, "dict"),
    ]:
        with pytest.raises(ValueError, match=fault):
            env.step(actions)
    for actions in ([1] * 8, [1.0] * 9, [[1]] * 9, None):
        with pytest.raises(ValueError, match="actions must"):
            env.arrays.step(actions)
    assert env.arrays.battle.checksum() == before


def test_without_the_extra_it_says_what_to_install():
    program = "import sys, fracas; sys.modules['pettingzoo'] = None; fracas.env"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert 'pip install ".[rl]"' in done.stderr
    assert fracas.env.parallel_env is parallel_env
