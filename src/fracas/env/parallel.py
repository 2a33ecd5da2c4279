"""The PettingZoo face of the environment: dicts by agent, over the arrays."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import compress
from operator import index
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from numpy.typing import NDArray

from fracas.env.arrays import ArrayEnv, Source, Step
from fracas.env.observations import Features

Observations = dict[str, Features]
Infos = dict[str, dict[str, Any]]


def parallel_env(
    scenario: Source, *, render_mode: str | None = None, **options: Any
) -> "ParallelEnv":
    """A PettingZoo environment over a Scenario, a path or the name of a built-in scenario.

    `render_mode` is None or "rgb_array". The `options` are those of `ArrayEnv`, such as `ai_teams`.
    """
    return ParallelEnv(ArrayEnv(scenario, **options), render_mode)


class ParallelEnv(pettingzoo.ParallelEnv):  # type: ignore[misc]
    """What `parallel_env` returns. Each agent's info holds his "action_mask"."""

    def __init__(self, arrays: ArrayEnv, render_mode: str | None = None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f'render_mode must be None or "rgb_array", not {render_mode!r}')
        if render_mode:
            import fracas.view  # noqa: F401  # A missing extra is better found now than mid-run.
        self.arrays, self.render_mode = arrays, render_mode
        self.metadata = {
            "name": "fracas_v0",
            "render_modes": ["rgb_array"],
            "render_fps": arrays.scenario.rules.tick_rate / arrays.ticks_per_step,
            "is_parallelizable": True,
        }
        self.possible_agents = list(arrays.agents)
        self.agents: list[str] = []
        self._known = frozenset(arrays.agents)
        self._rows = np.arange(0)  # Of `agents`, in the arrays.
        # False for each of `agents`. Copying a dict is far quicker than growing one key by key.
        self._roll: dict[str, Any] = {}

    @cached_property
    def observation_spaces(self) -> dict[str, spaces.Box]:
        space = spaces.Box(-1, 1, (self.arrays.observation_size,), np.float32)
        return dict.fromkeys(self.possible_agents, space)

    @cached_property
    def action_spaces(self) -> dict[str, spaces.Space[Any]]:
        # One each, so that each can have its own seed.
        return {agent: spaces.Discrete(self.arrays.action_count) for agent in self.possible_agents}

    @cached_property
    def state_space(self) -> spaces.Box:
        return spaces.Box(-1, 1, (int(np.prod(self.arrays.state_shape)),), np.float32)

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Begin an episode. There are no `options`."""
        step = self.arrays.reset(seed)
        self.agents, self._rows = list(self.arrays.agents), np.arange(len(step.alive))
        self._roll = dict.fromkeys(self.agents, False)
        return self._views(step)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Each living agent needs an action. Those of the dead are ignored."""
        agents, rows = self.agents, self._rows
        step = self.arrays.step(self._as_array(actions))
        observations, infos = self._views(step)
        rewards = self._by_agent(step.rewards[rows].tolist())
        terminations, truncations = self._for_all(step.terminated), self._for_all(step.truncated)
        alive = step.alive[rows]
        if np.count_nonzero(alive) < len(alive):
            for agent in compress(agents, (~alive).tolist()):
                terminations[agent], truncations[agent] = True, False
                del self._roll[agent]
            self.agents, self._rows = list(compress(agents, alive.tolist())), rows[alive]
        if step.terminated or step.truncated:
            self.agents, self._rows = [], rows[:0]
        return observations, rewards, terminations, truncations, infos

    def state(self) -> Features:
        """The rows of `ArrayEnv.state`, end to end."""
        return self.arrays.state().ravel()

    def render(self) -> NDArray[np.uint8] | None:
        """The whole map as (height, width, 3) bytes, or None if there is no `render_mode`."""
        if self.render_mode is None:
            return None
        from fracas.view import picture

        return np.asarray(picture(self.arrays.battle, area="map"))

    def _as_array(self, actions: Mapping[str, Any]) -> NDArray[Any]:
        if not isinstance(actions, Mapping):
            raise ValueError(f"actions must be a dict by agent, not a {type(actions).__name__}")
        if len(actions) > len(self.agents) and not self._known.issuperset(actions):
            stranger = next(agent for agent in actions if agent not in self._known)
            raise ValueError(f"actions has {stranger!r}, who is no agent")
        try:
            chosen = np.fromiter(map(index, map(actions.__getitem__, self.agents)), np.int64)
        except KeyError as error:
            raise ValueError(f"actions has none for the living agent {error}") from None
        except (TypeError, OverflowError) as error:
            raise ValueError(f"actions must be one small integer for each agent: {error}") from None
        everyone = np.zeros(len(self._known), np.int64)
        everyone[self._rows] = chosen
        return everyone

    def _views(self, step: Step) -> tuple[Observations, Infos]:
        seen, masks = step.observations, step.masks.view(np.int8)  # Gymnasium samples with int8.
        if len(self._rows) < len(seen):
            seen, masks = seen.take(self._rows, 0), masks.take(self._rows, 0)
        return self._by_agent(seen), self._by_agent([{"action_mask": mask} for mask in masks])

    def _by_agent(self, values: Iterable[Any]) -> dict[str, Any]:
        by_agent = self._roll.copy()
        by_agent.update(zip(self.agents, values, strict=True))
        return by_agent

    def _for_all(self, flag: bool) -> dict[str, bool]:
        return dict.fromkeys(self.agents, True) if flag else self._roll.copy()
