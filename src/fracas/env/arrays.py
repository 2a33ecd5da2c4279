"""The environment on plain arrays, with one row for each agent, dead or alive."""

import itertools
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fracas import Battle, Events, Result, Scenario, Terrain, checks, limits
from fracas.checks import Flags, Floats, Ints
from fracas.env import observations
from fracas.env.actions import ATTACK, decode
from fracas.env.books import ACCOUNT, AGENT, NONE, PRICES, Books, Records
from fracas.env.observations import PROFILE, Features, observe
from fracas.env.rewards import Rewards, pay

Source = Scenario | str | os.PathLike[str]

_TINY = 1e-9  # A quantity that is nowhere larger always shows as 0.


class Step(NamedTuple):
    """What `reset` and `step` return. The caller owns the arrays."""

    observations: Features
    """(agents, observation_size), from -1 to 1. Zeros for the dead."""
    masks: Flags
    """(agents, action_count): the actions that he can take."""
    rewards: Floats
    alive: Flags
    terminated: bool
    """The battle is won or drawn, or no agent is left."""
    truncated: bool
    """It is not, but `max_steps` are up."""


class ArrayEnv:
    """A scenario in which each unit is an agent, but for those of the `ai_teams`.

    `scenario` is a Scenario, a path or the name of a built-in one. An agent sees the nearest
    `allies` and `enemies` in his sight, and the tiles up to `wall_radius` from his own.
    """

    def __init__(
        self,
        scenario: Source,
        *,
        ai_teams: str | Iterable[str] = (),
        ticks_per_step: int = 8,
        max_steps: int = 1000,
        allies: int = 4,
        enemies: int = 5,
        wall_radius: int = 2,
        rewards: Rewards | None = None,
        threads: int | None = None,
    ) -> None:
        self.scenario = scenario if isinstance(scenario, Scenario) else Scenario.load(scenario)
        self.ticks_per_step = checks.whole("ticks_per_step", ticks_per_step, 1, limits.TICKS)
        self._max_steps = checks.whole(
            "max_steps", max_steps, 1, limits.TICKS // self.ticks_per_step
        )
        self._allies = checks.whole("allies", allies, 0, limits.OBSERVED_UNITS)
        self._enemies = checks.whole("enemies", enemies, 0, limits.OBSERVED_UNITS)
        wall_radius = checks.whole("wall_radius", wall_radius, 0, limits.OBSERVED_RADIUS)
        self._rewards = Rewards() if rewards is None else rewards
        if not isinstance(self._rewards, Rewards):
            raise ValueError(f"rewards must be a fracas.env.Rewards, not {type(rewards).__name__}")

        self.ids, self.teams, self.agents = _enrol(self.scenario, ai_teams)
        self._team_names = self.scenario.teams
        self.layout = observations.layout(self._allies, self._enemies, wall_radius)
        self.observation_size = self.layout.itemsize // 4
        self.action_count = ATTACK + self._enemies
        self.state_shape = sum(army.count for army in self.scenario.armies), 1 + len(PROFILE)
        if self.state_shape[0] * self.observation_size > limits.OBSERVED_NUMBERS:
            raise ValueError(
                f"observations of {self.observation_size:,} numbers for {self.state_shape[0]:,} "
                f"units pass the limit of {limits.OBSERVED_NUMBERS:,} in all; "
                "lower allies, enemies or wall_radius"
            )
        self._opening = self.scenario.start(threads=threads)  # A copy is quicker than a new start.
        self._books, count = self._open_books(wall_radius), len(self.ids)
        # The arguments of `battle.direct`, already as the floats that it would turn them into.
        self._orders = self.ids.astype(float), np.empty((count, 2)), np.empty(count)
        self._next_episode = self.scenario.seed, 0  # The last seed given, and the resets since.
        self._battle: Battle | None = None
        self._terrain: Terrain | None = None
        self._steps_left = 0

    @property
    def battle(self) -> Battle:
        """This episode's battle. It may be changed between steps."""
        if self._battle is None:
            raise RuntimeError("no episode has begun: call reset first")
        return self._battle

    def reset(self, seed: int | None = None) -> Step:
        """Begin an episode with this seed, or else with one that follows from the last given.

        If none was ever given, the first is the scenario's.
        """
        first, episode = self._next_episode if seed is None else (seed, 0)
        # `copy` takes a seed of any size, so the episode's number can ride above the first seed.
        self._battle = self._opening.copy(int(first) + (episode << 128) if episode else first)
        self._next_episode = first, episode + 1
        self._steps_left = self._max_steps
        seen, masks, alive, _ = self._observe(self._battle)
        return Step(seen, masks, np.zeros(len(alive)), alive, False, False)

    def step(self, actions: ArrayLike) -> Step:
        """Give each agent his action, and run the ticks. A masked action counts as standing."""
        battle = self.battle
        if not self._steps_left:
            raise RuntimeError("the episode is over: call reset first")
        if battle.units.records is not self._observed:  # Any change makes the columns anew.
            self._note_meddling(battle.units.records)
        self._give_orders(battle, actions)
        events = battle.step(self.ticks_per_step)
        result = battle.result
        rewards = self._rewards_for(events, result)
        # Agents who stand still make a stalemate, but are free to move again.
        decided = result is not None and result.reason != "stalemate"
        seen, masks, alive, living = self._observe(battle)
        terminated = decided or not living
        self._steps_left = 0 if terminated else self._steps_left - 1
        return Step(seen, masks, rewards, alive, terminated, not (terminated or self._steps_left))

    def state(self) -> Features:
        """For each unit of the scenario, by id: 1 and his own features, or zeros if he is dead."""
        units, state = self.battle.units.records, np.zeros(self.state_shape, np.float32)
        profiles = np.empty((len(units), len(PROFILE)), np.float32)
        observations.write_profiles(self._books, units, profiles)
        rows = np.flatnonzero(units["id"] < len(state))
        state[units["id"][rows], 0] = 1
        state[units["id"][rows], 1:] = profiles[rows]
        return state

    def unpack(self, observations: ArrayLike) -> Records:
        """One observation or many, with names: `unpack(observations)["enemies"]["health"]`."""
        numbers = np.ascontiguousarray(checks.array("observations", observations), np.float32)
        if numbers.shape[-1] != self.observation_size:
            raise ValueError(
                f"observations must have {self.observation_size} numbers each, "
                f"but has shape {numbers.shape}"
            )
        return numbers.view(self.layout)[..., 0]

    def _open_books(self, wall_radius: int) -> Books:
        books, count = Books(), len(self.ids)
        setup = books.setup
        setup["allies"] = self._allies
        setup["wall_radius"], setup["margin"] = wall_radius, max(wall_radius, 1)
        for name, largest in observations.scales(self.scenario).items():
            setup[f"per_{name}"] = 1 / largest if largest > _TINY else 0
        for name in PRICES.names or ():
            books.prices[name] = getattr(self._rewards, name)
        books.agents = np.zeros(count, AGENT)
        books.masks = np.zeros((count, self.action_count), bool)
        books.targets = np.full((count, self._enemies), NONE)
        _make_room(books, self.state_shape[0])
        books.accounts["agent"][self.ids] = np.arange(count)
        return books

    def _give_orders(self, battle: Battle, actions: ArrayLike) -> None:
        chosen, (ids, velocities, targets) = checks.array("actions", actions), self._orders
        if chosen.shape != ids.shape or chosen.dtype.kind == "f":
            raise ValueError(
                f"actions must be {len(ids)} integers, one for each agent, "
                f"not {chosen.dtype} of shape {chosen.shape}"
            )
        culprit = decode(self._books, checks.for_kernels(chosen, np.int64), velocities, targets)
        if culprit != NONE:
            raise ValueError(
                f"actions must be from 0 to {self.action_count - 1}, "
                f"but that of {self.agents[culprit]!r} is {chosen[culprit]}"
            )
        battle.direct(ids, velocities, targets)

    def _observe(self, battle: Battle) -> tuple[Features, Flags, Flags, int]:
        books, count = self._books, len(self.ids)
        if battle.terrain is not self._terrain:
            self._terrain = battle.terrain
            books.tiles = observations.tiles_of(battle.terrain, int(books.setup["margin"]))
        self._observed: Records = battle.units.records
        seen = np.empty((count, self.observation_size), np.float32)
        masks, alive = np.empty((count, self.action_count), bool), np.empty(count, bool)
        others = battle.in_sight(self._allies, self._enemies)
        return seen, masks, alive, observe(books, self._observed, others, seen, masks, alive)

    def _note_meddling(self, units: Records) -> None:
        """The caller has changed the battle, and may have spawned or healed."""
        _make_room(self._books, int(units["id"].max(initial=0)) + 1)
        accounts, ids = self._books.accounts, units["id"]
        accounts["max_hp"][ids], accounts["side"][ids] = units["max_hp"], units["side"]
        # Health that the caller took is still to be paid for: its hits come with the next step.
        accounts["hp"][ids] = np.maximum(accounts["hp"][ids], units["hp"])

    def _rewards_for(self, events: Events, result: Result | None) -> Floats:
        rewards = np.zeros(len(self.ids))
        if len(events.hits):
            pay(self._books, events.hits, events.deaths, rewards)
        if result is not None and result.winners:
            won = np.array([team in result.winners for team in self._team_names])[self.teams]
            rewards += self._rewards.victory * won * self._books.agents["alive"]
        if self._rewards.sharing:
            self._share(rewards)
        return rewards

    def _share(self, rewards: Floats) -> None:
        alive = self._books.agents["alive"]
        means = np.bincount(self.teams, rewards) / np.maximum(np.bincount(self.teams, alive), 1)
        rewards += self._rewards.sharing * alive * (means[self.teams] - rewards)


def _enrol(scenario: Scenario, ai_teams: Any) -> tuple[Ints, Ints, list[str]]:
    """The unit id, team number and name of each agent."""
    names = scenario.teams
    many = isinstance(ai_teams, Iterable) and not isinstance(ai_teams, str)
    left_to_ai = list(ai_teams) if many else [ai_teams]
    for team in left_to_ai:
        if team not in names:
            raise ValueError(f"ai_teams must be among the teams {names}, but has {team!r}")
    numbers, armies = {name: number for number, name in enumerate(names)}, scenario.armies
    teams = np.repeat([numbers[army.team] for army in armies], [army.count for army in armies])
    ids = np.flatnonzero(~np.isin(teams, [numbers[team] for team in left_to_ai]))
    if not len(ids):
        raise ValueError("there are no agents: the scenario has no units outside of ai_teams")
    ranks = [itertools.count() for _ in names]
    agents = [f"{names[team]}_{next(ranks[team])}" for team in teams[ids].tolist()]
    teams = teams[ids]
    ids.flags.writeable = teams.flags.writeable = False
    return ids, teams, agents


def _make_room(books: Books, ids: int) -> None:
    """See that there is an account for each of so many ids, and a profile."""
    if ids > len(books.accounts):
        new = np.zeros(max(ids - len(books.accounts), len(books.accounts)), ACCOUNT)
        new["agent"] = NONE
        books.accounts = np.concatenate([books.accounts, new])
        books.profiles = np.empty((len(books.accounts), len(PROFILE)), np.float32)
