"""Mass battles for 2D games: whom each soldier fights, how he gets there, where his loot lands."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fracas.formations import formation as formation
    from fracas.scattering import scatter as scatter
    from fracas.spiral import Spiral as Spiral
    from fracas.terrain import Terrain as Terrain

# Each name is imported on first use, so that a program pays only for what it calls.
_HOMES = {
    "Spiral": "spiral",
    "Terrain": "terrain",
    "formation": "formations",
    "scatter": "scattering",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fracas' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"fracas.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
