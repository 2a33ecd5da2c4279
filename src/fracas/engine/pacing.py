"""How many threads a battle uses when the caller leaves it open.

Threads pay only on cores that are free. One that the system sets aside in the middle of a batch
holds up the whole tick, so a battle keeps timing itself both ways.
"""

import math

from fracas.jit import crew

_UNITS_PER_THREAD = 1500  # With fewer, waking a thread costs more than it saves.
_MOST_THREADS = 8  # Beyond this the serial stages set the pace.
_SPELL = 16  # Ticks that are timed together.
_SPELLS_PER_TRIAL = 32  # The slower way gets one spell in this many.

FEWEST_SHARED = 2 * _UNITS_PER_THREAD


class Pacer:
    def __init__(self) -> None:
        self._alone = False
        self._cost = {False: 0.0, True: math.inf}  # Seconds for one unit and tick, by `_alone`.
        self._seconds, self._ticks, self._spells = 0.0, 0, 0

    def threads(self, units: int) -> int:
        return 1 if self._alone else min(units // _UNITS_PER_THREAD, crew.cores(), _MOST_THREADS)

    def note(self, seconds: float, ticks: int, units: int) -> None:
        self._seconds, self._ticks = self._seconds + seconds / units, self._ticks + ticks
        if self._ticks >= _SPELL:
            self._cost[self._alone] = self._seconds / self._ticks
            self._seconds, self._ticks, self._spells = 0.0, 0, self._spells + 1
            on_trial = self._spells % _SPELLS_PER_TRIAL == 2
            self._alone = (self._cost[True] < self._cost[False]) != on_trial
