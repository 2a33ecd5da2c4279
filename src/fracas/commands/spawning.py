"""New units."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fracas import checks, limits
from fracas.checks import Floats, Ints
from fracas.commands.placing import fit, out_of_walls, region_round
from fracas.commands.posts import Vectors
from fracas.commands.selection import Selection, as_vectors
from fracas.engine.common.dozing import disturb
from fracas.formations import direction
from fracas.jit import kernel
from fracas.state.roster import Roster, note_mechanics
from fracas.state.world import World
from fracas.unit_type import UnitType

_SQUAD_NUMBERS = 30_000  # Then they are used again; a squad's number plus its errand is 16 bits.


def spawn(
    world: World,
    roster: Roster,
    unit_type: UnitType,
    team: str,
    places: Floats,
    hp: ArrayLike | None,
    facing: str | float,
) -> Ints:
    """Add units at places that `spawning_places` gave."""
    count, first_id = len(places), int(world.clock["next_id"])
    if world.used["units"] + count > limits.UNITS or first_id + count > limits.UNIT_IDS:
        raise ValueError(
            f"positions: a battle holds at most {limits.UNITS:,} units at once"
            f" and {limits.UNIT_IDS:,} in all"
        )
    if not isinstance(team, str) or not 0 < len(team) <= limits.NAME:
        raise ValueError(f"team must be a name of 1 to {limits.NAME} characters, not {team!r:.250}")
    ids = np.arange(first_id, first_id + count)
    health = np.full(count, unit_type.hp)
    if hp is not None:
        health = Selection(ids, slice(None), count).amounts("hp", hp)
        if ((health <= 0) | (health > unit_type.hp)).any():
            raise ValueError(f"hp must be above 0 and at most the unit type's {unit_type.hp:g}")
    heading = complex(*direction(facing))

    recruit, first = roster.enlist(world, unit_type, str(team)), int(world.used["units"])
    world.reserve("units", first + count)
    _muster(
        world, recruit, (roster.teams[team], new_squad(world), heading), as_vectors(places), health
    )
    world.note_ids(first)
    return ids


@kernel
def _muster(
    world: World, recruit: Any, banner: tuple[int, int, complex], places: Vectors, health: Floats
) -> None:
    """Add copies of a blank row. `banner` is their team, squad and facing."""
    clock = world.clock
    for index in range(len(places)):
        world.units[world.used.units] = recruit[0]
        unit = world.units[world.used.units]
        unit.team, unit.squad, unit.facing = banner
        unit.id, unit.position, unit.hp = clock.next_id, places[index], health[index]
        unit.side, unit.closed_at = world.teams[unit.team].side, clock.tick
        if unit.speed and unit.damage and not clock.tick:
            unit.ask_at = 0  # So that the first tick already sees him march.
        note_mechanics(world, unit)
        disturb(world, world.used.units)
        clock.next_id, world.used.units = clock.next_id + 1, world.used.units + 1


def spawning_places(
    world: World, unit_type: UnitType, positions: ArrayLike, reachable_from: ArrayLike | None
) -> Floats:
    if not isinstance(unit_type, UnitType):
        raise ValueError(f"unit_type must be a fracas.UnitType, not {unit_type!r:.250}")
    shape = world.ground.shape
    if reachable_from is None:
        return out_of_walls(
            "positions", world.walkable, checks.on_map("positions", positions, shape)
        )
    places = checks.points("positions", positions)
    start = checks.on_map("reachable_from", checks.point("reachable_from", reachable_from), shape)
    x, y = out_of_walls("reachable_from", world.walkable, start)[0]
    places, homeless = fit(places, region_round(world, x, y), unit_type.radius, world)
    if homeless:
        raise ValueError(
            f"positions: only {len(places) - homeless:,} of {len(places):,} units fit on the ground"
            f" that can be walked to from ({x:g}, {y:g})"
        )
    return places


def new_squad(world: World) -> int:
    number = int(world.clock["next_squad"])
    world.clock["next_squad"] = number + 1
    return number % _SQUAD_NUMBERS
