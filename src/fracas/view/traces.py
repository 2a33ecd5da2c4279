"""What events leave to be seen, which the battle itself forgets: corpses, blows and a drop."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas import Battle, Events
from fracas.view.camera import Points

SPARK_SECONDS = 0.2
_CORPSES = 30_000  # Beyond these the oldest vanish, so that memory stays flat.
_DROP_SECONDS = 2.0  # One drop is shown for long enough to be read.


def places(events: NDArray[Any]) -> Points:
    return events["x"] + 1j * events["y"]


class Traces:
    def __init__(self) -> None:
        self.hits, self.deaths, self.drop, _ = Events.none()
        self.dropped_at = 0j  # Where he fell whose items are in `drop`.

    def note(self, battle: Battle, events: Events, near: complex) -> None:
        """Take in what has just happened. Of several drops, the one nearest a point is kept."""
        recent = battle.tick - SPARK_SECONDS * battle.tick_rate
        hits = np.concatenate((self.hits, events.hits))
        self.hits = hits[(hits["tick"] > recent) & (hits["damage"] > 0)]
        if not len(events.deaths):
            return
        self.deaths = _joined(self.deaths, events.deaths)[-_CORPSES:]
        if (self.drop["tick"] <= battle.tick - _DROP_SECONDS * battle.tick_rate).all():
            looted = events.deaths[np.isin(events.deaths["unit"], events.drops["unit"])]
            if len(looted):
                fallen = looted[abs(places(looted) - near).argmin()]
                self.drop = events.drops[events.drops["unit"] == fallen["unit"]]
                self.dropped_at = complex(fallen["x"], fallen["y"])


def _joined(old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
    """As raw bytes, which NumPy copies many times faster than it does records."""
    return np.concatenate((old.view(np.uint8), new.copy().view(np.uint8))).view(old.dtype)
