"""The names that a battle's numbers stand for: teams, kinds, items and tags."""

import dataclasses
import math
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fracas import limits
from fracas.jit import helper
from fracas.state import records
from fracas.state.world import World
from fracas.unit_type import NOTHING, UnitType

# The arguments of UnitType that each unit has a copy of, and that can so differ between units.
STATS = (
    *("hp", "damage", "cooldown", "speed", "reach", "radius", "sight", "accuracy", "solid"),
    *("cap", "projectile_speed", "splash", "armor", "morale", "mass"),
)
_AT_BIRTH = {
    **dict.fromkeys(("target", "target_row", "quarry", "struck_by"), records.NONE),
    **dict.fromkeys(("blow_at", "waypoint"), records.NONE),
    **dict.fromkeys(("leash", "nearest", "record"), math.inf),
    "ask_at": records.NEVER,
    "hand": 1,
}


class Roster:
    """Each dict maps a name to its number, in order of first use."""

    def __init__(self) -> None:
        # These dicts are replaced and never changed, so copies of a battle can share them.
        self.teams: dict[str, int] = {}
        self.items: dict[str, int] = {}
        self.tags: dict[str, int] = {}
        self.kinds: dict[UnitType, int] = {}
        self._recruits: dict[int, NDArray[Any]] = {}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        """The inverse of `plain`. Raises ValueError for names that no battle could have had."""
        roster = cls()
        for what, limit in (
            ("teams", limits.TEAMS),
            ("items", limits.ITEMS),
            ("tags", limits.TAGS),
        ):
            if type(plain[what]) is not list or any(type(name) is not str for name in plain[what]):
                raise ValueError(f"{what} must be names")
            setattr(roster, what, _extended(what, {}, plain[what], limit))
        kinds = [UnitType(**kind) for kind in plain["kinds"]]
        roster.kinds = _extended("kinds", {}, kinds, limits.KINDS)
        return roster

    def plain(self) -> dict[str, Any]:
        """All of it, as JSON can hold it."""
        names = {name: list(getattr(self, name)) for name in ("teams", "items", "tags")}
        return names | {"kinds": [dataclasses.asdict(kind) for kind in self.kinds]}

    def team_number(self, name: str, team: Any) -> int:
        if not isinstance(team, str) or team not in self.teams:
            raise ValueError(f"{name} must be one of the teams {list(self.teams)}, not {team!r}")
        return self.teams[team]

    def enlist(self, world: World, kind: UnitType, team: str) -> NDArray[Any]:
        """One blank row for a new unit, whose team and kind are registered if they are new."""
        teams = _extended("team: teams", self.teams, [team], limits.TEAMS)
        if kind not in self.kinds:
            self._add_kind(world, kind)
        if team not in self.teams:
            world.append("teams", np.array([(len(self.teams),)], records.TEAM))
            self.teams = teams
        number = self.kinds[kind]
        if number not in self._recruits:
            row = np.zeros(1, records.UNIT)
            for field, value in (_AT_BIRTH | fields_for(world, kind, STATS)).items():
                row[field] = value
            row["kind"] = number
            self._recruits = self._recruits | {number: row}
        return self._recruits[number]

    def _add_kind(self, world: World, kind: UnitType) -> None:
        items = [
            *kind.loot,
            *(item for table in kind.loot_tables for item in table if item != NOTHING),
        ]
        self.kinds, self.items, self.tags = (
            _extended("unit_type: kinds", self.kinds, [kind], limits.KINDS),
            _extended("unit_type: items", self.items, items, limits.ITEMS),
            _extended(
                "unit_type: tags", self.tags, [*kind.tags, *kind.bonus, *kind.prefers], limits.TAGS
            ),
        )
        bonuses = [(self._bits([tag]), damage) for tag, damage in kind.bonus.items()]
        prizes = self._prizes(kind)
        bonus, prize = world.used["bonuses"], world.used["prizes"]
        spans = (bonus, bonus + len(bonuses), prize, prize + len(prizes))
        world.append("bonuses", np.array(bonuses, records.BONUS))
        world.append("prizes", np.array(prizes, records.PRIZE))
        row = (self._bits(kind.tags), self._bits(kind.prefers), *spans)
        world.append("kinds", np.array([row], records.KIND))

    def _bits(self, tags: Any) -> int:
        bits = sum(1 << self.tags[tag] for tag in set(tags))
        return bits - 2**64 if bits >= 2**63 else bits  # The field is signed.

    def _prizes(self, kind: UnitType) -> list[tuple[float, float, int, int, int]]:
        prizes = [
            (0.0, amount % 1, self.items[item], int(amount), roll)
            for roll, (item, amount) in enumerate(kind.loot.items())
        ]
        for roll, table in enumerate(kind.loot_tables, len(kind.loot)):
            bounds = np.cumsum([0.0, *table.values()])
            bounds /= bounds[-1]
            prizes += [
                (bounds[index], bounds[index + 1], self.items[item], 0, roll)
                for index, item in enumerate(table)
                if item != NOTHING
            ]
        return prizes


def fields_for(world: World, kind: UnitType, stats: Any) -> dict[str, Any]:
    """The fields of a unit's row that stand for these stats."""
    fields = {stat: getattr(kind, stat) or 0 for stat in stats}
    if "hp" in fields:
        fields["max_hp"] = fields.pop("hp")
    if "cooldown" in fields:
        fields["cooldown"] = max(int(kind.cooldown * world.clock["tick_rate"] + 0.5), 1)
    if fields.get("cap"):
        fields["cap"] = cap_number(kind.cap)
    return fields


def cap_number(cap: int | str | None) -> int:
    return min(cap, records.NO_CAP) if isinstance(cap, int) else records.NO_CAP


@helper
def note_mechanics(world: World, unit: records.Unit) -> None:
    """Switch on the work that is left out until someone needs it."""
    world.clock.best_armor = max(world.clock.best_armor, unit.armor)
    world.clock.has_morale |= unit.morale > 0
    world.clock.has_cleavers |= unit.splash > 0 and unit.projectile_speed == 0


def _extended(what: str, known: dict[Any, int], names: list[Any], limit: int) -> dict[Any, int]:
    new = [name for name in dict.fromkeys(names) if name not in known]
    if len(known) + len(new) > limit:
        raise ValueError(f"{what} in one battle are limited to {limit:,}")
    return known | {name: len(known) + index for index, name in enumerate(new)} if new else known
