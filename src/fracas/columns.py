"""A battle's units, loot and projectiles as read-only NumPy columns."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas.checks import Floats, Ints
from fracas.commands.selection import Ids, as_points, rows_of
from fracas.jit import kernel
from fracas.state.ids import row_of
from fracas.state.records import NONE, State
from fracas.state.world import World

Column = NDArray[Any]

_RECORD = np.dtype(
    [(name, "i8") for name in ("id", "team", "side", "kind", "target")]
    + [(name, "f8") for name in ("x", "y", "vx", "vy", "hp", "max_hp")]
    + [(name, "f8") for name in ("radius", "reach", "speed", "damage", "next_blow")]
    + [("fleeing", "?")],
    align=True,
)


class _Bodies(NamedTuple):
    """What nearly every frame reads. In a large army, one pass for all costs little over one."""

    position: Floats
    team: Ints
    radius: Floats


def column(read: Callable[[Any], Column]) -> "cached_property[Column]":
    """`read` makes a new array. It is called at the first use after the battle has changed."""

    def frozen(columns: Any) -> Column:
        values = read(columns)
        values.setflags(write=False)
        return values

    frozen.__doc__ = read.__doc__
    return cached_property(frozen)


def field(name: str, doc: str, dtype: Any = None) -> "cached_property[Column]":
    def read(columns: "Columns") -> Column:
        values = columns._rows[name]
        return as_points(values) if values.dtype.kind == "c" else np.array(values, dtype)

    read.__doc__ = doc
    return column(read)


class Columns:
    """Columns of one length. Their rows are in no set order, which changes with the battle."""

    __slots__ = ("__dict__", "_lag", "_world")  # The dict holds only the columns read so far.
    _TABLE: str

    def __init__(self, world: World) -> None:
        self._world = world
        self._lag = 0.0  # Ticks by which the picture is behind the battle.

    def __len__(self) -> int:
        return int(self._world.used[self._TABLE])

    def __repr__(self) -> str:
        names = [
            name
            for name, value in vars(type(self)).items()
            if isinstance(value, cached_property) and not name.startswith("_")
        ]
        return f"<{type(self).__name__}: {len(self):,} rows of {', '.join(names)}>"

    @property
    def _rows(self) -> Column:
        return self._world.table(self._TABLE)


class Units(Columns):
    """The living units."""

    _TABLE = "units"
    id = field("id", "Counts up from 0 in order of spawning, and is never used again.", np.int64)
    velocity = field("velocity", "(n, 2) tiles a second, over the last tick.")
    facing = field("facing", "(n, 2) unit vectors.")
    side = field("side", "The same number for all who are allied.", np.int64)
    kind = field("kind", "Index into `battle.kinds`.", np.int64)
    hp = field("hp", "Health left.")
    max_hp = field("max_hp", "Full health.")
    reach = field("reach", "From the edge of the body.", np.float64)
    speed = field("speed", "The most tiles a second.", np.float64)

    @cached_property
    def _bodies(self) -> _Bodies:
        count = len(self)
        bodies = _Bodies(np.empty((count, 2)), np.empty(count, np.int64), np.empty(count))
        _fill_bodies(self._world, *bodies)
        return bodies

    @column
    def position(self) -> Column:
        """(n, 2) tiles."""
        return self._bodies.position

    @column
    def team(self) -> Column:
        """Index into `battle.teams`."""
        return self._bodies.team

    @column
    def radius(self) -> Column:
        """Of the body."""
        return self._bodies.radius

    @column
    def target(self) -> Column:
        """The id of a living enemy, or -1."""
        targets = self._rows["target"].astype(np.int64)
        targets[self._world.rows_of(targets) == NONE] = NONE
        return targets

    @column
    def state(self) -> Column:
        """Values of `fracas.State`."""
        return states(self._rows, self.target)

    @column
    def cooldown(self) -> Column:
        """Seconds between his blows."""
        return self._rows["cooldown"] / self._world.clock["tick_rate"]

    @column
    def next_blow(self) -> Column:
        """Seconds until he can next strike. Before he first has a target in reach, his cooldown."""
        rows, clock = self._rows, self._world.clock
        wait = np.where(rows["blow_at"] == NONE, rows["cooldown"], rows["blow_at"] - clock["tick"])
        return np.maximum(wait, 0) / clock["tick_rate"]

    @column
    def draw_position(self) -> Column:
        """(n, 2) positions for the frame that `battle.update` was last called for."""
        positions = np.empty((len(self), 2))
        _fill_draw_positions(self._world, self._lag, positions)
        return positions

    @column
    def records(self) -> Column:
        """Many columns as one structured array, which is quicker than reading each.

        The fields are id, team, side, kind, target, x, y, vx, vy, hp, max_hp, radius, reach, speed,
        damage, next_blow and fleeing.
        """
        records = np.empty(len(self), _RECORD)
        _fill_records(self._world, records)
        return records

    def rows(self, ids: Ids) -> Ints:
        """The row of each id, in the shape of `ids`. It is -1 for the dead, and for -1."""
        return rows_of(self._world, "ids", ids, NONE)[()]


class Loot(Columns):
    """The piles on the ground: one row for each kind of item on a tile."""

    _TABLE = "piles"
    item = field("item", "Index into `battle.items`.", np.int64)
    count = field("count", "Items in the pile.")
    x = field("x", "Of the tile.", np.int64)
    y = field("y", "Of the tile.", np.int64)

    @column
    def position(self) -> Column:
        """(n, 2) centres of the tiles."""
        return np.column_stack((self.x, self.y)) + 0.5


class Projectiles(Columns):
    """The shots in the air."""

    _TABLE = "projectiles"
    position = field("position", "(n, 2) tiles.")
    attacker = field("attacker", "The id of the shooter, who may have died since.", np.int64)
    target = field("target", "The id of the unit that it flies after.", np.int64)
    team = field("team", "The shooter's, as an index into `battle.teams`.", np.int64)
    kind = field("kind", "The shooter's, as an index into `battle.kinds`.", np.int64)

    @column
    def velocity(self) -> Column:
        """(n, 2) tiles a second."""
        ahead = as_points(self._rows["aim"]) - self.position
        return ahead * (self._rows["speed"] / np.maximum(np.hypot(*ahead.T), 1e-9))[:, None]

    @column
    def draw_position(self) -> Column:
        """(n, 2) positions for the frame that `battle.update` was last called for."""
        return self.position + (as_points(self._rows["previous"]) - self.position) * self._lag


def states(units: Column, living_targets: Column) -> Column:
    state = (units["velocity"] != 0) * np.uint8(State.MOVING.value)
    state[units["engaged"] & (living_targets != NONE)] = State.FIGHTING.value
    state[units["fleeing"]] = State.FLEEING.value
    return state


@kernel
def _fill_bodies(world: World, positions: Floats, teams: Ints, radii: Floats) -> None:
    for row in range(len(teams)):
        unit = world.units[row]
        positions[row, 0], positions[row, 1] = unit.position.real, unit.position.imag
        teams[row], radii[row] = unit.team, unit.radius


@kernel
def _fill_draw_positions(world: World, lag: float, positions: Floats) -> None:
    seconds = lag / world.clock.tick_rate
    for row in range(len(positions)):
        unit = world.units[row]
        positions[row, 0] = unit.position.real - unit.velocity.real * seconds
        positions[row, 1] = unit.position.imag - unit.velocity.imag * seconds


@kernel
def _fill_records(world: World, records: Column) -> None:
    for row in range(len(records)):
        unit, record = world.units[row], records[row]
        record.id, record.team, record.side, record.kind = unit.id, unit.team, unit.side, unit.kind
        record.target = NONE if row_of(world, unit.target) == NONE else unit.target
        record.x, record.y = unit.position.real, unit.position.imag
        record.vx, record.vy = unit.velocity.real, unit.velocity.imag
        record.hp, record.max_hp, record.damage = unit.hp, unit.max_hp, unit.damage
        record.radius, record.reach, record.speed = unit.radius, unit.reach, unit.speed
        wait = unit.cooldown if unit.blow_at == NONE else unit.blow_at - world.clock.tick
        record.next_blow, record.fleeing = max(wait, 0) / world.clock.tick_rate, unit.fleeing
