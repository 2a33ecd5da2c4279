"""How many threads a battle uses when the caller leaves it open.

Threads pay only on cores that are free. One that the system sets aside in the middle of a batch
holds up the whole tick, so a battle keeps timing itself both ways.
"""

import math

from fracas.jit import crew

_UNITS_PER_THREAD = 1500  # With fewer, waking a thread costs more than it saves.
_MOST_THREADS = 8  # Beyond this the serial stages set the pace.
_SPELL = 16  # Ticks that are timed together.
_LONGEST_WAIT = 32  # Spells between two trials of the slower way.
_CLEARLY = 1.15  # Threads are dropped only when they are this much slower.

FEWEST_SHARED = 2 * _UNITS_PER_THREAD


class Pacer:
    def __init__(self) -> None:
        self._cost = {False: 0.0, True: math.inf}  # Seconds for one unit and tick, by being alone.
        self._best_alone = False
        self._wait = self._spells_to_trial = 4
        self._seconds, self._ticks = 0.0, 0

    @property
    def _alone(self) -> bool:
        return self._best_alone != (self._spells_to_trial == 0)

    def threads(self, units: int) -> int:
        return 1 if self._alone else min(units // _UNITS_PER_THREAD, crew.cores(), _MOST_THREADS)

    def note(self, seconds: float, ticks: int, units: int) -> None:
        self._seconds, self._ticks = self._seconds + seconds / units, self._ticks + ticks
        if self._ticks >= _SPELL:
            self._cost[self._alone] = self._seconds / self._ticks
            self._seconds, self._ticks = 0.0, 0
            self._choose()

    def _choose(self) -> None:
        """Threads that were dropped are soon tried again, as one hiccup can spoil a spell."""
        best_alone = _CLEARLY * self._cost[True] < self._cost[False]
        if best_alone != self._best_alone:
            self._best_alone = best_alone
            self._wait = self._spells_to_trial = 1 if best_alone else _LONGEST_WAIT
        elif self._spells_to_trial:
            self._spells_to_trial -= 1
        else:
            self._wait = self._spells_to_trial = (
                min(2 * self._wait, _LONGEST_WAIT) if best_alone else _LONGEST_WAIT
            )
