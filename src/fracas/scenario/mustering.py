"""Put a plan's armies on the field."""

from fracas import formations
from fracas.battle import Battle
from fracas.checks import Ints
from fracas.scenario.faults import Fault
from fracas.scenario.plan import Army, Plan
from fracas.unit_type import UnitType


def muster(plan: Plan, battle: Battle, faults: list[Fault]) -> list[Ints]:
    """Spawn and order every army, and return the ids of each. Notes those that cannot be."""
    armies = []
    for index, army in enumerate(plan.armies):
        try:
            armies.append(_deploy(battle, army, plan.units[army.unit]))
        except ValueError as error:
            argument, _, reason = str(error).partition(": ")  # It names an argument of `spawn`.
            size = "count" if army.budget is None else "budget"
            key = {"positions": size, "unit_type": "unit", "team": "team"}.get(argument, "at")
            faults.append(Fault(f"armies.{index}.{key}", reason or argument))
    if not faults:
        for teams in plan.alliances:
            battle.ally(*teams)
    return armies


def _deploy(battle: Battle, army: Army, kind: UnitType) -> Ints:
    spacing = army.spacing or formations.SPACING * kind.radius
    places = formations.formation(
        army.formation, army.count, army.at, army.facing, spacing, width=army.width
    )
    ids = battle.spawn(
        kind, army.team, places, hp=army.hp, facing=army.facing, reachable_from=army.at
    )
    if army.order == "hold":
        battle.hold(ids)
    elif army.leash is not None:
        battle.guard(ids, army.leash)
    elif army.to is not None:
        send = battle.move if army.order == "move" else battle.advance
        send(ids, army.to, army.formation)
    return ids
