"""What happened during a step."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_PLACE = [("x", "f8"), ("y", "f8")]
HIT = np.dtype([("tick", "i8"), ("attacker", "i4"), ("target", "i4"), ("damage", "f8"), *_PLACE])
DEATH = np.dtype(
    [("tick", "i8"), ("unit", "i4"), ("killer", "i4"), ("team", "i4"), ("kind", "i4"), *_PLACE]
)
DROP = np.dtype([("tick", "i8"), ("unit", "i4"), ("item", "i4"), ("x", "i4"), ("y", "i4")])
SHOT = np.dtype([("tick", "i8"), ("attacker", "i4"), ("target", "i4"), *_PLACE])


class Events(NamedTuple):
    """Structured arrays that the caller owns. `tick` is `battle.tick` as that tick ended."""

    hits: NDArray[Any]
    """tick, attacker, target, damage, and the target's x, y. A miss has damage 0."""
    deaths: NDArray[Any]
    """tick, unit, killer, team, kind, x, y."""
    drops: NDArray[Any]
    """tick, unit, item, and the tile x, y. One row an item."""
    shots: NDArray[Any]
    """tick, attacker, target, and the x, y from which a projectile was loosed."""

    @classmethod
    def none(cls) -> "Events":
        """No events at all."""
        return cls(*(np.empty(0, dtype) for dtype in (HIT, DEATH, DROP, SHOT)))
