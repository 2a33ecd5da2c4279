"""Take out the dead, and tell the living who struck them."""

from fracas.engine.common.arms import gap_to, reaches
from fracas.engine.common.dozing import rouse, rouse_watchers
from fracas.engine.common.errands import note_upset
from fracas.jit import helper
from fracas.paths.rooms import region_of
from fracas.state.ids import remove_row, row_of
from fracas.state.records import NONE, Unit
from fracas.state.world import World

_CUT_OFF = 1e6  # Added to a gap.


@helper
def bury(world: World) -> None:
    index = world.used.deaths - 1
    while index >= 0 and world.deaths[index].tick == world.clock.tick:
        row, index = row_of(world, world.deaths[index].unit), index - 1
        note_upset(world)
        if row != NONE:  # Those whom the game killed are gone already.
            remove_row(world, row)
            rouse(world, row)
            rouse_watchers(world, row)
            rouse_watchers(world, world.used.units)


@helper
def provoke(world: World) -> None:
    """Of all who struck a unit in this tick and live, he will mind the easiest to get at."""
    index = world.used.hits - 1
    while world.clock.retaliate and index >= 0 and world.hits[index].tick == world.clock.tick:
        hit, index = world.hits[index], index - 1
        victim_row, attacker_row = row_of(world, hit.target), row_of(world, hit.attacker)
        if victim_row == NONE or attacker_row == NONE:
            continue
        victim, attacker = world.units[victim_row], world.units[attacker_row]
        if victim.struck_by != NONE:
            rival = world.units[row_of(world, victim.struck_by)]
            if _remoteness(world, victim, rival) <= _remoteness(world, victim, attacker):
                continue
        victim.struck_by = attacker.id
        rouse(world, victim_row)


@helper
def _remoteness(world: World, victim: Unit, attacker: Unit) -> float:
    gap = gap_to(victim, attacker.position, attacker.radius)
    joined = region_of(world, victim.position) == region_of(world, attacker.position)
    return gap if joined or reaches(victim, gap) else gap + _CUT_OFF
