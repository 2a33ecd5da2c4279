"""Any scenario as an environment for multi-agent learning. It needs the extra `rl`."""

from importlib.util import find_spec

if not (find_spec("pettingzoo") and find_spec("gymnasium")):
    raise ModuleNotFoundError(
        'the environment needs the extra "rl": in the fracas folder, run pip install ".[rl]"'
    )

from fracas.env.actions import Action
from fracas.env.arrays import ArrayEnv, Step
from fracas.env.parallel import ParallelEnv, parallel_env
from fracas.env.rewards import Rewards
from fracas.env.warming import warm_up

__all__ = ["Action", "ArrayEnv", "ParallelEnv", "Rewards", "Step", "parallel_env", "warm_up"]
