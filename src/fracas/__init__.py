"""Mass battles for 2D games: whom each soldier fights, how he gets there, where his loot lands."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fracas.assign import assign_targets as assign_targets
    from fracas.battle import Battle as Battle
    from fracas.events import Events as Events
    from fracas.formations import formation as formation
    from fracas.replay import Replay as Replay
    from fracas.replay import ReplayMismatch as ReplayMismatch
    from fracas.result import Result as Result
    from fracas.rules import Rules as Rules
    from fracas.scattering import scatter as scatter
    from fracas.scenario import Scenario as Scenario
    from fracas.spiral import Spiral as Spiral
    from fracas.state.records import State as State
    from fracas.terrain import Terrain as Terrain
    from fracas.unit_type import UnitType as UnitType
    from fracas.warming import warm_up as warm_up

# Each name is imported on first use, so that a program pays only for what it calls.
_HOMES = {
    "Battle": "battle",
    "Events": "events",
    "Replay": "replay",
    "ReplayMismatch": "replay",
    "Result": "result",
    "Rules": "rules",
    "Scenario": "scenario",
    "Spiral": "spiral",
    "State": "state.records",
    "Terrain": "terrain",
    "UnitType": "unit_type",
    "assign_targets": "assign",
    "formation": "formations",
    "scatter": "scattering",
    "warm_up": "warming",
}
_EXTRAS = ("env", "sweep", "view")  # Subpackages, each of which needs more to be installed.
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _EXTRAS:
        return import_module(f"fracas.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'fracas' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"fracas.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
