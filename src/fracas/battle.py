"""The facade: it owns a battle's state, keeps its clock, and hands each call to its module."""

import copy
import hashlib
import json
import math
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks, limits, queries, saves
from fracas.checks import Floats, Ints
from fracas.columns import Loot, Projectiles, Units
from fracas.commands import effects, orders, setting, spawning
from fracas.commands.selection import Ids
from fracas.engine import driver
from fracas.events import Events
from fracas.result import Result, read_result
from fracas.rules import Rules
from fracas.saves import Snapshot
from fracas.state import founding
from fracas.state.records import Order
from fracas.state.roster import Roster
from fracas.state.world import World, digest_of
from fracas.terrain import Terrain
from fracas.unit_type import UnitType

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
COMMANDS: set[str] = set()  # The names of the methods that change a battle.


class Recorder(Protocol):
    """What a battle tells a replay."""

    def _note_call(self, battle: "Battle", name: str, arguments: Any, keywords: Any) -> None: ...
    def _ticks_to_checkpoint(self, battle: "Battle") -> int: ...
    def _note_step(self, battle: "Battle") -> None: ...


def _command(
    method: Callable[Concatenate["Battle", Arguments], Returned],
) -> Callable[Concatenate["Battle", Arguments], Returned]:
    """The one path by which a battle is changed: it reopens the result, and tells any replay."""
    COMMANDS.add(method.__name__)

    @wraps(method)
    def command(
        battle: "Battle", /, *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Returned:
        returned = method(battle, *arguments, **keywords)
        if not (isinstance(returned, dict) and not returned):  # Picking up nothing is no change.
            battle._reopen()
            if battle._recorder is not None:
                battle._recorder._note_call(battle, method.__name__, arguments, keywords)
        return returned

    return command


class Battle:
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
        self._recorder: Recorder | None = None
        self.user_data = {}
        self._columns = Units(world), Loot(world), Projectiles(world)

    # Looking at it.

    @property
    def units(self) -> Units:
        """The living units, as read-only columns."""
        return self._columns[0]

    @property
    def loot(self) -> Loot:
        """The piles on the ground, as read-only columns."""
        return self._columns[1]

    @property
    def projectiles(self) -> Projectiles:
        """The shots in the air, as read-only columns."""
        return self._columns[2]

    @property
    def terrain(self) -> Terrain:
        """The map as it is now."""
        return self._terrain

    @property
    def teams(self) -> list[str]:
        """Team names, in order of first use."""
        return list(self._roster.teams)

    @property
    def kinds(self) -> list[UnitType]:
        """Unit types, in order of first use."""
        return list(self._roster.kinds)

    @property
    def items(self) -> list[str]:
        """Item names, in order of first use."""
        return list(self._roster.items)

    @property
    def rules(self) -> Rules:
        """The settings, as they are now."""
        return founding.read_rules(self._world)

    @property
    def tick(self) -> int:
        """Ticks run."""
        return int(self._world.clock["tick"])

    @property
    def tick_rate(self) -> int:
        """Ticks a second."""
        return int(self._world.clock["tick_rate"])

    @property
    def threads(self) -> int | None:
        """Threads that a tick may use, or None to pick by the battle's size. It may be set."""
        return self._threads

    @threads.setter
    def threads(self, count: int | None) -> None:
        self._threads = None if count is None else checks.whole("threads", count, 1, limits.THREADS)

    @property
    def result(self) -> Result | None:
        """None while the fight can go on, and after a call that changes the battle."""
        return read_result(self._world, self._roster) if self._world.clock["outcome"] else None

    def checksum(self) -> str:
        """A hex digest of all state."""
        names = json.dumps(self._roster.plain()).encode()
        return hashlib.sha256(digest_of(self._world.state()) + names).hexdigest()[:32]

    def within(self, point: ArrayLike, radius: float, enemies_of: str | None = None) -> Ints:
        """The sorted ids of the units whose centre is in a circle; or only a team's enemies."""
        return queries.within(self._world, self._roster, point, radius, enemies_of)

    def nearest(
        self, ids: Ids, k: int = 1, allies: bool = False, max_distance: float = math.inf
    ) -> Ints:
        """For each id the ids of its `k` nearest enemies or allies, as (n, k) padded with -1.

        The nearest come first. Distance is from centre to centre, whatever lies between.
        """
        return queries.nearest(self._world, ids, k, allies, max_distance)

    def in_sight(self, allies: int, enemies: int) -> Ints:
        """For each row of `units`, the rows of the nearest allies and then enemies that he sees.

        The shape is (n, allies + enemies). Each part has the nearest first, and is padded with -1.
        """
        return queries.in_sight(self._world, allies, enemies)

    def explain(self, id: int) -> dict[str, Any]:
        """A unit's order, target, attackers and path, in plain data."""
        return queries.explain(self._world, self._roster, id)

    def cells(self) -> Floats:
        """The spatial grid's cells that hold a unit, as (n, 4) left, top, right and bottom."""
        return queries.cells(self._world)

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

    def _reopen(self) -> None:
        driver.reopen(self._world)
        self._forget_columns()

    def _forget_columns(self, lag: float | None = None) -> None:
        """`lag` is the ticks by which the picture is now behind the battle, if that has changed."""
        for columns in self._columns:
            columns.__dict__.clear()
            if lag is not None:
                columns._lag = lag

    # Changing it. Ids of the dead are ignored, and ids that never existed are an error.

    @_command
    def spawn(
        self,
        unit_type: UnitType,
        team: str,
        positions: ArrayLike,
        *,
        hp: ArrayLike | None = None,
        facing: str | float = "east",
        reachable_from: ArrayLike | None = None,
    ) -> Ints:
        """Add units, who seek out the enemy. Returns their ids.

        A position inside a wall moves to the nearest walkable tile. With `reachable_from`, each
        that is blocked, off the map or cut off moves to free ground that can be walked to from it.
        """
        places = spawning.spawning_places(self._world, unit_type, positions, reachable_from)
        return spawning.spawn(self._world, self._roster, unit_type, team, places, hp, facing)

    @_command
    def move(
        self,
        ids: Ids,
        to: ArrayLike,
        formation: str | None = None,
        facing: str | float | None = None,
    ) -> None:
        """Go to a point, or each to his own, ignoring enemies. Then stand and defend oneself.

        A group spreads round the point, or forms up there, by default facing the way it came.
        """
        orders.send(self._world, Order.MOVE, ids, to, formation, facing)

    @_command
    def advance(
        self,
        ids: Ids,
        to: ArrayLike | None = None,
        formation: str | None = None,
        facing: str | float | None = None,
    ) -> None:
        """Go there as for `move`, fighting all in sight. With no place, seek out the enemy."""
        if to is None and formation is None and facing is None:
            orders.seek(self._world, ids)
        else:
            orders.send(self._world, Order.ADVANCE, ids, to, formation, facing)

    @_command
    def attack(self, ids: Ids, target: ArrayLike) -> None:
        """Fight this enemy, or each his own, whatever the cap says. Then seek out the rest."""
        orders.attack(self._world, ids, target)

    @_command
    def hold(self, ids: Ids) -> None:
        """Stand, and fight what comes within reach."""
        orders.hold(self._world, ids)

    @_command
    def guard(self, ids: Ids, leash: float) -> None:
        """Go after enemies no farther than `leash` from here, and then return."""
        orders.guard(self._world, ids, leash)

    @_command
    def steer(self, ids: Ids, velocity: ArrayLike, fight: bool = True) -> None:
        """Drive these units until their next order. Speed, walls and bodies still apply."""
        orders.steer(self._world, ids, velocity, fight)

    @_command
    def direct(self, ids: ArrayLike, velocities: ArrayLike, targets: ArrayLike) -> None:
        """Give each unit his own order in one quick call, as a policy does in every step.

        He is to `attack` his target, or if that is -1 or dead, to `steer` without fighting.
        """
        orders.direct(self._world, ids, velocities, targets)

    @_command
    def damage(self, ids: Ids, amount: ArrayLike, by: int | None = None) -> None:
        """Take health now, ignoring armour. The events come with the next step.

        The unit `by` gets the credit for kills, and is hit back at.
        """
        effects.damage(self._world, ids, amount, by)

    @_command
    def heal(self, ids: Ids, amount: ArrayLike) -> None:
        """Give health, up to the full amount."""
        effects.heal(self._world, ids, amount)

    @_command
    def modify(self, /, ids: Ids, **stats: Any) -> None:
        """Set stats of `UnitType` on these units only. A new `hp` keeps each one's share of it."""
        effects.modify(self._world, ids, stats)

    @_command
    def place(self, ids: Ids, positions: ArrayLike) -> None:
        """Teleport. A position inside a wall moves to the nearest walkable tile."""
        effects.place(self._world, ids, positions)

    @_command
    def push(self, ids: Ids, offset: ArrayLike) -> None:
        """Knock units back at once. Walls stop them."""
        effects.push(self._world, ids, offset)

    @_command
    def remove(self, ids: Ids) -> None:
        """Take units out, with no death and no loot."""
        effects.remove(self._world, ids)

    @_command
    def pick_up(self, point: ArrayLike, radius: float) -> dict[str, int]:
        """Take the loot from each tile whose centre is in a circle. Returns counts by item."""
        return setting.pick_up(self._world, self._roster, point, radius)

    @_command
    def set_walkable(self, tiles: ArrayLike, value: bool, transparent: bool | None = None) -> None:
        """Open or shut tiles (x, y) in this battle. Units and loot in a new wall are moved out.

        By default they are transparent exactly when walkable.
        """
        setting.set_walkable(self._world, tiles, value, transparent)
        self._terrain = founding.read_terrain(self._world, self._terrain.layout)

    @_command
    def set_rules(self, /, **rules: Any) -> None:
        """Change `cap`, `retaliate` or `displace`."""
        setting.set_rules(self._world, rules)

    @_command
    def ally(self, *teams: str) -> None:
        """Put teams on one side, with all the allies that they already have."""
        setting.ally(self._world, self._roster, teams)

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
        world = World(self._world.state(), like=self._world)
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
