"""The facade: it owns a battle's state, keeps its clock, and saves and copies it."""

import copy
import math
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from fracas import checks, limits, saves
from fracas.battle.changing import Changing
from fracas.columns import Loot, Projectiles, Units
from fracas.engine import driver
from fracas.events import Events
from fracas.result import Result, read_result
from fracas.rules import Rules
from fracas.saves import Snapshot
from fracas.state import founding
from fracas.state.roster import Roster
from fracas.state.world import World
from fracas.terrain import Terrain


class Battle(Changing):
    """Any number of teams, fighting on one terrain.

    `cap` is the most melee attackers of one team on one target, or None. With `retaliate` a unit
    that is struck turns on its attacker, and with `displace` a clearly closer claimant takes over
    a slot. `threads` never changes the outcome; None picks what is fastest.
    """

    user_data: dict[str, Any]
    """The game's own state, as JSON can hold it. It is saved and copied, and affects nothing."""

    def __init__(
        self,
        terrain: Terrain,
        seed: int = 0,
        cap: int | None = 2,
        retaliate: bool = True,
        displace: bool = True,
        tick_rate: int = 30,
        threads: int | None = None,
        loot_radius: int = 8,
        loot_batch: int = 10,
    ) -> None:
        self.threads = threads
        rules = Rules(
            cap=cap,
            retaliate=retaliate,
            displace=displace,
            tick_rate=tick_rate,
            loot_radius=loot_radius,
            loot_batch=loot_batch,
        )
        self._adopt(founding.new_world(terrain, seed, rules), Roster(), terrain, 0.0)

    def _adopt(self, world: World, roster: Roster, terrain: Terrain, owed: float) -> None:
        self._world, self._roster, self._terrain = world, roster, terrain
        self._owed = owed  # The part of a tick that `update` has been given and not yet run.
        self._recorder = None
        self.user_data = {}
        self._columns = Units(world), Loot(world), Projectiles(world)

    @property
    def threads(self) -> int | None:
        """Threads that a tick may use, or None to pick by the battle's size. It may be set."""
        return self._threads

    @threads.setter
    def threads(self, count: int | None) -> None:
        self._threads = None if count is None else checks.whole("threads", count, 1, limits.THREADS)

    def __repr__(self) -> str:
        return f"<Battle at tick {self.tick:,}: {len(self.units):,} units of {self.teams}>"

    # Running it.

    def step(self, n: int = 1) -> Events:
        """Run `n` ticks, and return the events of all. Stepping is allowed after the result too."""
        n = checks.whole("n", n, 0, limits.TICKS - self.tick)
        if self._recorder is None:
            return self._advance(n, False)
        last, parts = self.tick + n, [self._advance(n, False)]
        while self.tick < last:
            parts.append(self._advance(last - self.tick, False))
        return Events(*map(np.concatenate, zip(*parts, strict=True)))

    def update(self, dt: float, max_dt: float = 0.25) -> Events:
        """Run the ticks that a frame of `dt` seconds calls for, and set `draw_position` for it.

        Time beyond `max_dt` is dropped, so that one long frame does not cause ever longer ones.
        """
        seconds = min(checks.number("dt", dt, 0, limits.AMOUNT), checks.number("max_dt", max_dt, 0))
        owed = self._owed + seconds * self.tick_rate
        ticks = int(owed + 1e-9)  # Two frames of 1/60 s are a tick, however they round.
        events = self.step(ticks)
        self._owed = max(owed - ticks, 0.0)
        self._forget_columns(lag=1 - self._owed)
        return events

    def run(
        self, max_seconds: float = 3600, on_events: Callable[[Events], object] | None = None
    ) -> Result:
        """Fight until there is a result, or for `max_seconds` more, which is a "timeout".

        `on_events` gets the events of each stretch of ticks, many times a second.
        """
        if on_events is not None and not callable(on_events):
            raise ValueError(f"on_events must be a function, not {type(on_events).__name__}")
        seconds = min(checks.number("max_seconds", max_seconds, 0), limits.TICKS)
        last = min(self.tick + math.ceil(seconds * self.tick_rate - 1e-9), limits.TICKS)
        while self.tick < last and not self._world.clock["outcome"]:
            events = self._advance(min(last - self.tick, driver.stretch(len(self.units))), True)
            if on_events is not None:
                on_events(events)
        return read_result(self._world, self._roster)

    def _advance(self, ticks: int, stop_if_over: bool) -> Events:
        """Run that many ticks, or as far as a replay's next checkpoint."""
        self._forget_columns(lag=0.0)
        if self._recorder is not None:
            ticks = min(ticks, self._recorder._ticks_to_checkpoint(self))
        if not ticks:
            return Events.none()
        driver.run_ticks(self._world, ticks, self._threads, stop_if_over)
        events = driver.take_events(self._world)
        if self._recorder is not None:
            self._recorder._note_step(self)
        return events

    # Keeping it.

    def save(self, path: saves.PathName) -> None:
        """Write the battle to a file. If that fails, any old file is left as it was."""
        saves.write(path, "save", self._snapshot())

    @classmethod
    def load(cls, path: saves.PathName) -> Self:
        """Read a save. The battle goes on exactly as the original would."""
        with saves.reading(path, "save") as snapshot:
            return cls._restore(snapshot)

    def copy(self, seed: int | None = None) -> Self:
        """An independent battle that goes on exactly as this one would, or with a new `seed`."""
        twin = object.__new__(type(self))
        twin._threads = self._threads
        world = self._world.copy()
        if seed is not None:
            world.clock["seed"] = founding.key_for(seed)
        twin._adopt(world, copy.copy(self._roster), self._terrain, self._owed)
        twin.user_data = copy.deepcopy(self.user_data)
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._restore, (self._snapshot(), self._threads)

    def _snapshot(self) -> Snapshot:
        notes = {"roster": self._roster.plain(), "layout": self._terrain.layout, "owed": self._owed}
        return Snapshot(self._world.state(), notes | {"user_data": copy.deepcopy(self.user_data)})

    @classmethod
    def _restore(cls, snapshot: Snapshot, threads: int | None = None) -> Self:
        battle, roster = object.__new__(cls), Roster.from_plain(snapshot.notes["roster"])
        battle.threads, world = threads, founding.restored_world(snapshot.arrays, roster)
        terrain = founding.read_terrain(world, snapshot.notes["layout"])
        battle._adopt(world, roster, terrain, checks.number("owed", snapshot.notes["owed"], 0, 1))
        battle.user_data = copy.deepcopy(snapshot.notes["user_data"])
        return battle
