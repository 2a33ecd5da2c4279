"""The methods of `Battle` that read it."""

import hashlib
import json
import math
from typing import Any

from fracas import queries
from fracas.checks import Floats, Ints, Points
from fracas.columns import Loot, Projectiles, Units
from fracas.commands.selection import Ids
from fracas.result import Result, read_result
from fracas.rules import Rules
from fracas.state import founding
from fracas.state.roster import Roster
from fracas.state.world import World, digest_of
from fracas.terrain import Terrain
from fracas.unit_type import UnitType


class Looking:
    """The part of `Battle` that changes nothing."""

    _world: World
    _roster: Roster
    _terrain: Terrain
    _columns: tuple[Units, Loot, Projectiles]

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
    def result(self) -> Result | None:
        """None while the fight can go on, and after a call that changes the battle."""
        return read_result(self._world, self._roster) if self._world.clock["outcome"] else None

    def checksum(self) -> str:
        """A hex digest of all state."""
        names = json.dumps(self._roster.plain()).encode()
        return hashlib.sha256(digest_of(self._world.state()) + names).hexdigest()[:32]

    def ids(self, team: str | None = None, kind: queries.Kinds | None = None) -> Ints:
        """The sorted ids of the living; or only those of a team, of a kind, or of both.

        `kind` is a unit type or its name, or a list of them.
        """
        return queries.ids(self._world, self._roster, team, kind)

    def within(self, point: Points, radius: float, enemies_of: str | None = None) -> Ints:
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

    def _forget_columns(self, lag: float | None = None) -> None:
        """`lag` is the ticks by which the picture is now behind the battle, if that has changed."""
        for columns in self._columns:
            columns.__dict__.clear()
            if lag is not None:
                columns._lag = lag
