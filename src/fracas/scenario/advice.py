"""Warnings about what is legal in a scenario, but can hardly be meant."""

import math
from collections.abc import Iterator

import numpy as np

from fracas.checks import Floats
from fracas.scenario.faults import Fault, unknown
from fracas.scenario.keys import dotted
from fracas.scenario.meeting import Field
from fracas.scenario.plan import Army, Plan
from fracas.terrain import Terrain
from fracas.unit_type import UnitType

_WEAPON_KEYS = ("projectile_speed", "splash", "bonus", "prefers")
_OVERLAP = 0.1  # Armies that merely touch may share a tile or two.


def warnings(plan: Plan, terrain: Terrain, places: list[Floats]) -> Iterator[Fault]:
    """`places` holds where the soldiers of each army stand at the start."""
    sides = _sides(plan)
    yield from _about_teams(plan, sides)
    for name in plan.units:
        yield from _about_unit_type(plan, name, sides)
    field = Field(plan, terrain, places)
    for index, army in enumerate(plan.armies):
        for key, message in _about_army(army, plan.units[army.unit], terrain):
            yield Fault(dotted("armies", index, key), message)
        if army.count:
            yield from _about_ways(plan, index, field, sides)
    yield from _about_overlaps(plan, terrain, places)


def _sides(plan: Plan) -> dict[str, str]:
    """For each team, a name that it shares with all its allies."""
    sides = {army.team: army.team for army in plan.armies}
    for alliance in plan.alliances:
        joined = {sides[team] for team in alliance}
        sides = {team: min(joined) if side in joined else side for team, side in sides.items()}
    return sides


def _about_teams(plan: Plan, sides: dict[str, str]) -> Iterator[Fault]:
    if len({sides[army.team] for army in plan.armies if army.count}) < 2:
        yield Fault("armies", "nobody has an enemy, so the battle is over at once")
    for index, alliance in enumerate(plan.alliances):
        if len(set(alliance)) < 2:
            yield Fault(f"alliances.{index}", "does nothing without two different teams")
    spellings: dict[str, str] = {}
    for index, army in enumerate(plan.armies):
        if (first := spellings.setdefault(army.team.casefold().strip(), army.team)) != army.team:
            yield Fault(f"armies.{index}.team", f"{army.team!r} is not the same team as {first!r}")


def _about_unit_type(plan: Plan, name: str, sides: dict[str, str]) -> Iterator[Fault]:
    kind, key = plan.units[name], dotted("units", name)
    our_sides = {sides[army.team] for army in plan.armies if army.unit == name}
    enemies = {army.unit for army in plan.armies if our_sides - {sides[army.team]}}
    if not our_sides:
        yield Fault(key, "no army uses this unit type")
    if not kind.damage:
        for weapon_key in _WEAPON_KEYS:
            if getattr(kind, weapon_key):
                yield Fault(f"{key}.{weapon_key}", "does nothing, since damage is 0")
    elif not kind.accuracy:
        yield Fault(f"{key}.accuracy", "is 0, so he can hurt nobody")
    elif enemies and not any(_pierces(kind, plan.units[enemy]) for enemy in enemies):
        yield Fault(f"{key}.damage", "can hurt nobody, since every enemy's armor stops it all")
    if kind.damage and 0 < kind.cooldown * plan.rules.tick_rate < 0.5:
        yield Fault(f"{key}.cooldown", f"counts as one tick, 1/{plan.rules.tick_rate} of a second")
    for reference in ("bonus", "prefers"):
        for tag in getattr(kind, reference):
            if not any(tag in other.tags for other in plan.units.values()):
                tags = (known for other in plan.units.values() for known in other.tags)
                yield Fault(f"{key}.{reference}", unknown("tag of any unit type", tag, tags))


def _pierces(kind: UnitType, victim: UnitType) -> bool:
    return kind.damage + sum(kind.bonus.get(tag, 0) for tag in set(victim.tags)) > victim.armor


def _about_army(army: Army, kind: UnitType, terrain: Terrain) -> Iterator[tuple[str, str]]:
    if not army.count:
        yield "count" if army.budget is None else "budget", "leaves the army without a soldier"
    if not terrain.walkable[int(army.at[1]), int(army.at[0])]:
        yield "at", "is in a wall or in water, so the army stands on the nearest ground"
    if army.count > 1 and kind.solid and (army.spacing or math.inf) < 2 * kind.radius:
        yield "spacing", f"is less than the {2 * kind.radius:g} that a body is wide"
    if army.to is not None and not kind.speed:
        yield "to", "does nothing, since the unit type's speed is 0"


def _about_ways(plan: Plan, index: int, field: Field, sides: dict[str, str]) -> Iterator[Fault]:
    army = plan.armies[index]
    if army.to is not None and not field.can_walk(index, army.to):
        yield Fault(f"armies.{index}.to", "cannot be walked to, so the army goes as near as it can")
    enemies = [
        number
        for number, other in enumerate(plan.armies)
        if other.count and sides[other.team] != sides[army.team]
    ]
    if enemies and not any(field.may_meet(index, enemy) for enemy in enemies):
        message = "can never meet an enemy: walls, water or orders keep them out of reach"
        yield Fault(f"armies.{index}", message)


def _about_overlaps(plan: Plan, terrain: Terrain, places: list[Floats]) -> Iterator[Fault]:
    owners = np.full(terrain.walkable.shape, -1, np.int32)
    for index, army in enumerate(plan.armies):
        if plan.units[army.unit].solid:
            x, y = places[index].astype(np.int64).T
            if (owners[y, x] >= 0).sum() > _OVERLAP * army.count:
                yield Fault(f"armies.{index}.at", f"puts it on top of armies.{owners[y, x].max()}")
            owners[y, x] = index
