"""What the agents of the learning environment see, may do, and are paid."""

import numpy as np
import pytest

pytest.importorskip("pettingzoo")

from skirmishes import army, skirmish

import fracas
from fracas.env import Action, ArrayEnv, Rewards

STAND, ATTACK = Action.STAND, Action.ATTACK
NOTHING = dict.fromkeys(("damage", "wound", "kill", "death", "victory"), 0)


def duel(*others, rewards=None, **stats):
    """Two in reach of each other. With a cooldown of a step, each can strike once in it."""
    armies = army("red", 1, (5, 5)), army("blue", 1, (6, 5)), *others
    env = ArrayEnv(skirmish(*armies, cooldown=8 / 30, **stats), rewards=rewards)
    env.reset()
    return env


def test_observations_and_state_describe_the_battle():
    scenario = fracas.Scenario.load("river")
    env, random = ArrayEnv(scenario, ai_teams="blue", wall_radius=3), np.random.default_rng(0)
    step = env.reset()
    while step.alive.all() or not env.unpack(step.observations)["enemies"]["is_target"].any():
        step = env.step((step.masks * random.random(step.masks.shape)).argmax(axis=1))
    battle, units, terrain = env.battle, env.battle.units, scenario.terrain
    kinds, state, sights = battle.kinds, env.state(), battle.in_sight(4, 5)
    tiles = np.where(terrain.walkable, 0, np.where(terrain.transparent, 0.5, 1))
    tiles = np.pad(tiles, 3, constant_values=1)
    far = max(max(kind.sight, kind.reach + kind.radius + units.radius.max()) for kind in kinds)
    traits = np.column_stack(
        [
            units.velocity / max(kind.speed for kind in kinds),
            units.hp / units.max_hp,
            units.max_hp / max(kind.hp for kind in kinds),
            units.reach / far,
            units.kind / (len(kinds) - 1),
        ]
    ).clip(-1, 1)
    waits = (units.next_blow / max(kind.cooldown for kind in kinds)).clip(max=1)
    places = units.position / (terrain.width, terrain.height)
    own = np.column_stack([traits, places, units.team, waits, units.state == fracas.State.FLEEING])

    assert state[units.id, 1:] == pytest.approx(own, abs=1e-6)
    assert np.flatnonzero(state[:, 0]).tolist() == sorted(units.id)
    assert np.array_equal(step.alive, units.rows(env.ids) >= 0)
    assert not step.observations[~step.alive].any()
    assert (step.masks[~step.alive] == (np.arange(env.action_count) == STAND)).all()
    for row, seen in zip(
        units.rows(env.ids[step.alive]), step.observations[step.alive], strict=True
    ):
        expected = [own[row]]
        for other in sights[row]:
            offset = units.position[other] - units.position[row]
            gap = np.hypot(*offset) - units.radius[row] - units.radius[other]
            flags = gap <= units.reach[row] + 1e-6, units.target[row] == units.id[other]
            expected.append(np.r_[traits[other], 1, offset / far, flags] * (other >= 0))
        x, y = units.position[row].astype(int)
        expected.append(tiles[y : y + 7, x : x + 7].ravel())
        assert seen == pytest.approx(np.concatenate(expected), abs=1e-6)


def test_walls_hide_and_block_and_water_only_blocks_also_after_a_change():
    armies = army("red", 1, (1.5, 1.5)), army("blue", 1, (3.5, 1.5))
    ground = {"rows": ["..#..", "~.#..", "..#.."]}
    env = ArrayEnv(skirmish(*armies, ground=ground, reach=4), wall_radius=1)
    step = env.reset()
    assert env.unpack(step.observations[0])["walls"].tolist() == [[0, 0, 1], [0.5, 0, 1], [0, 0, 1]]
    barred = [Action.EAST, Action.WEST, *range(ATTACK, env.action_count)]
    assert np.flatnonzero(~step.masks[0]).tolist() == barred

    env.battle.set_walkable((2, 1), False, transparent=True)
    step = env.step([Action.EAST, ATTACK])  # Both are masked.
    assert env.battle.units.position.tolist() == [[1.5, 1.5], [3.5, 1.5]]
    assert env.unpack(step.observations)["walls"][0, 1].tolist() == [0.5, 0, 0.5]
    assert step.masks[:, ATTACK].all()
    assert env.unpack(env.reset().observations)["walls"][0, 1, 2] == 1


def test_towers_and_villagers_are_offered_only_what_they_can_do():
    armies = army("red", 1, (5, 5), "tower"), army("red", 1, (5, 8), "villager")
    masks = (
        ArrayEnv(skirmish(*armies, army("blue", 1, (8, 5)), army("blue", 1, (12, 5)))).reset().masks
    )
    assert np.flatnonzero(masks[0]).tolist() == [STAND, ATTACK]
    assert np.flatnonzero(masks[1]).tolist() == list(range(ATTACK))
    assert np.flatnonzero(masks[2]).tolist() == list(range(ATTACK + 2))


def test_an_attack_goes_to_the_enemy_in_that_slot():
    env = duel(army("blue", 1, (5, 9)))
    step = env.step([ATTACK + 1, STAND, STAND])
    assert env.battle.explain(0)["target"] == 2
    assert env.unpack(step.observations[0])["enemies"]["is_target"].tolist() == [0, 1, 0, 0, 0]


def test_an_enemy_who_heals_while_nobody_attacks_brings_no_reward():
    env = duel()
    assert env.step([ATTACK, STAND]).rewards.tolist() == [0.1, -0.025]
    env.battle.heal(1, 10)
    for _ in range(3):
        assert env.step([STAND, STAND]).rewards.tolist() == [0, 0]
    assert env.battle.units.hp.tolist() == [100, 100]


@pytest.mark.parametrize(
    ("name", "totals"),
    [
        ("damage", [1, 0]),
        ("wound", [0, 1]),
        ("kill", [1, 0]),
        ("death", [0, 1]),
        ("victory", [1, 0]),
    ],
)
def test_each_price_is_paid_once_and_overkill_never(name, totals):
    env = duel(rewards=Rewards(**NOTHING | {name: 1}), damage=70)
    first, last = env.step([ATTACK, STAND]), env.step([ATTACK, STAND])
    assert first.rewards + last.rewards == pytest.approx(totals)
    assert (first.terminated, last.terminated, last.truncated) == (False, True, False)


def test_a_draw_is_no_victory():
    env = duel(rewards=Rewards(**NOTHING | {"victory": 1}))
    env.battle.damage([0, 1], 100)
    step = env.step([STAND, STAND])
    assert (step.terminated, step.rewards.tolist()) == (True, [0, 0])


def test_sharing_blends_in_the_mean_of_the_living_of_the_team():
    env = duel(army("red", 2, (20, 15)), rewards=Rewards(wound=0, sharing=0.5))
    env.battle.remove(3)
    assert env.step([STAND] * 4).alive.tolist() == [True, True, True, False]
    assert env.step([ATTACK, STAND, STAND, -1]).rewards == pytest.approx([0.075, 0, 0.025, 0])


def test_spells_count_against_enemies_only():
    env = duel(army("red", 1, (20, 15)))
    env.battle.damage([1, 2], 60, by=0)
    assert env.step([STAND] * 3).rewards == pytest.approx([0.6, -0.15, -0.15])


def test_units_spawned_later_are_seen_and_paid_for_but_are_no_agents():
    env = duel()
    env.battle.remove(env.battle.spawn(fracas.UnitType("ghost"), "grey", [(30, 5)] * 50))
    env.battle.spawn(fracas.UnitType("giant", hp=1000, damage=0, speed=0), "grey", (5, 5.9))
    step = env.step([STAND, STAND])
    assert env.unpack(step.observations[0])["enemies"]["seen"].sum() == 2
    assert np.abs(step.observations).max() <= 1
    assert env.step([ATTACK, STAND]).rewards == pytest.approx([0.01, 0])
    assert env.state().shape == env.state_shape == (2, 12)


@pytest.mark.parametrize("prices", [{"kill": np.nan}, {"death": "1"}, {"sharing": 2}])
def test_a_bad_price_is_refused(prices):
    with pytest.raises(ValueError, match=next(iter(prices))):
        Rewards(**prices)
