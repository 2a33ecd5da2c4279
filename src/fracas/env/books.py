"""What the compiled parts of an environment know, and keep from one step to the next."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from fracas.jit.bundle import Bundle

Records = NDArray[Any]  # A structured array, such as `battle.units.records`.
NONE = -1
FLOOR, WATER, WALL = 0, 1, 2

ACCOUNT = np.dtype([("hp", "f8"), ("max_hp", "f8"), ("side", "i8"), ("agent", "i8")])
AGENT = np.dtype([("speed", "f8"), ("alive", "i8")])
SETUP = np.dtype(
    [(name, "i8") for name in ("allies", "wall_radius", "margin")]
    # The factors that bring each feature to at most 1.
    + [(f"per_{name}", "f8") for name in ("x", "y", "tile", "speed", "hp", "wait", "kind", "team")]
)
PRICES = np.dtype([(name, "f8") for name in ("damage", "wound", "kill", "death")])


class Books(Bundle):
    """All but `setup`, `prices` and `tiles` is as of the last observation."""

    LAYOUT: ClassVar = {
        "setup": (SETUP, 0),
        "prices": (PRICES, 0),
        "tiles": ("u1", 2),  # The map, with a `margin` of wall round it.
        "accounts": (ACCOUNT, 1),  # By unit id.
        "agents": (AGENT, 1),
        "masks": ("?", 2),
        "targets": ("i8", 2),  # The ids of the enemies that each agent was shown.
        "profiles": ("f4", 2),  # Each unit's own features, by row of `battle.units`.
    }

    def __reduce__(self) -> tuple[Any, ...]:
        # A plain copy would keep the addresses of the original's arrays.
        return Books, (), {name: np.array(getattr(self, name)) for name in self.LAYOUT}

    def __setstate__(self, members: dict[str, Any]) -> None:
        for name, array in members.items():
            setattr(self, name, array)
