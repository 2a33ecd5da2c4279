"""Take out the dead, and tell the living who struck them."""

from fracas.engine.common.dozing import rouse, take_out
from fracas.engine.common.errands import note_upset
from fracas.engine.common.fetching import AGENDA, AHEAD, send_for
from fracas.engine.common.wounds import note_attacker
from fracas.jit import helper
from fracas.state.ids import prefetch_id, row_of
from fracas.state.records import NONE
from fracas.state.world import World


@helper
def bury(world: World) -> None:
    index = world.used.deaths - 1
    while index >= 0 and world.deaths[index].tick == world.clock.tick:
        row, index = row_of(world, world.deaths[index].unit), index - 1
        note_upset(world)
        if row != NONE:  # Those whom the game killed are gone already.
            take_out(world, row)


@helper
def provoke(world: World) -> None:
    index = world.used.hits - 1
    while world.clock.retaliate and index >= 0 and world.hits[index].tick == world.clock.tick:
        hit, index = world.hits[index], index - 1
        prefetch_id(world, world.hits[max(index - 2 * AHEAD, 0)].target)
        send_for(world, row_of(world, world.hits[max(index - AHEAD, 0)].target), AGENDA)
        victim_row = row_of(world, hit.target)
        if victim_row != NONE:
            note_attacker(world, world.units[victim_row], hit.attacker)
            rouse(world, victim_row)
