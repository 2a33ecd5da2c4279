"""A battle's start, the calls made to it, and checksums by which to tell if it plays back true."""

import dataclasses
import json
from collections.abc import Iterator, Mapping, Set
from typing import Any, Self

import numpy as np

from fracas import checks, limits, saves
from fracas.battle import Battle
from fracas.battle.changing import COMMANDS
from fracas.battle.looking import Looking
from fracas.events import Events
from fracas.saves import Snapshot
from fracas.unit_type import UnitType


class ReplayMismatch(ValueError):
    """A replay did not play back as recorded. `tick` is the first checked one that differs."""

    def __init__(self, tick: int) -> None:
        super().__init__(tick)
        self.tick = tick

    def __str__(self) -> str:
        return (
            f"the replay differs from its recording at tick {self.tick}; "
            "only the release of fracas that recorded it is sure to play it back"
        )


class Replay:
    """Records a battle from now on, with a checksum after `every` ticks, until `stop`."""

    def __init__(self, battle: Battle, every: int = 30) -> None:
        self._every = checks.whole("every", every, 1, limits.TICKS)
        if not isinstance(battle, Battle) or battle._recorder is not None:
            raise ValueError("battle must be a fracas.Battle that is not being recorded already")
        self._start = battle.copy()
        self._live: Battle | None = battle
        self._calls: dict[int, list[str]] = {}  # By the tick after which they came, as JSON.
        self._checksums: dict[int, str] = {}
        self._end = battle.tick, ""
        battle._recorder = self

    @property
    def ticks(self) -> range:
        """The ticks that playing it back runs."""
        return range(self._start.tick + 1, (self._live.tick if self._live else self._end[0]) + 1)

    def stop(self) -> None:
        """Record no further."""
        if self._live is not None:
            self._end = self._ending()
            self._live._recorder = None
            self._live = None

    def play(self) -> Iterator[tuple[Battle, Events]]:
        """Yield a fresh battle as it began, and again after each tick, with that tick's events.

        Raises ReplayMismatch at the first checksum that differs.
        """
        battle, (last_tick, last_checksum) = self._start.copy(), self._ending()
        events = Events.none()
        while True:
            for call in self._calls.get(battle.tick, ()):
                name, arguments, keywords = json.loads(call, object_hook=_revive)
                try:
                    getattr(battle, name)(*arguments, **keywords)
                except (ValueError, TypeError) as error:
                    raise ReplayMismatch(battle.tick) from error
            over = battle.tick >= last_tick
            if over and battle.checksum() != last_checksum:
                raise ReplayMismatch(battle.tick)
            yield battle, events
            if over:
                return
            events = battle.step()
            if battle.tick in self._checksums and battle.checksum() != self._checksums[battle.tick]:
                raise ReplayMismatch(battle.tick)

    def verify(self) -> int | None:
        """Play it through. Returns the first checked tick that differs, or None if none does."""
        try:
            for _ in self.play():
                pass
        except ReplayMismatch as mismatch:
            return mismatch.tick
        return None

    def save(self, path: saves.PathName) -> None:
        """Write all that is recorded so far. If that fails, any old file is left as it was."""
        start = self._start._snapshot()
        record = {"calls": self._calls, "checksums": self._checksums, "end": self._ending()}
        saves.write(path, "replay", Snapshot(start.arrays, start.notes | record))

    @classmethod
    def load(cls, path: saves.PathName) -> Self:
        """Read a replay."""
        replay = object.__new__(cls)
        with saves.reading(path, "replay") as snapshot:
            notes = snapshot.notes
            replay._start, replay._live = Battle._restore(snapshot), None
            replay._calls = {int(tick): list(calls) for tick, calls in notes["calls"].items()}
            replay._checksums = {int(tick): value for tick, value in notes["checksums"].items()}
            replay._end = checks.whole("end", notes["end"][0], 0, limits.TICKS), notes["end"][1]
            for calls in replay._calls.values():
                for name, _, _ in (json.loads(call, object_hook=_revive) for call in calls):
                    if name not in COMMANDS:
                        raise ValueError(f"{name!r} is not a command")
        return replay

    def _ending(self) -> tuple[int, str]:
        return self._end if self._live is None else (self._live.tick, self._live.checksum())

    # What the battle tells it.

    def _note_call(self, battle: Looking, name: str, arguments: Any, keywords: Any) -> None:
        call = json.dumps([name, arguments, keywords], default=_plain)
        self._calls.setdefault(battle.tick, []).append(call)

    def _ticks_to_checkpoint(self, battle: Looking) -> int:
        return self._every - battle.tick % self._every

    def _note_step(self, battle: Looking) -> None:
        if battle.tick % self._every == 0:
            self._checksums[battle.tick] = battle.checksum()


def _plain(value: Any) -> Any:
    if isinstance(value, UnitType):
        return {"UnitType": [dataclasses.asdict(value)]}
    if isinstance(value, Set):
        return list(value)
    array = np.asarray(value)
    return array.astype(np.float64).tolist() if array.dtype.kind in "fO" else array.tolist()


def _revive(value: Mapping[str, Any]) -> Any:
    # An item may be named "UnitType" too, but its value is never a list.
    return UnitType(**value["UnitType"][0]) if isinstance(value.get("UnitType"), list) else value
