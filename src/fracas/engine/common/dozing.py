"""Most soldiers of a large battle stand in a queue or wait for their next blow. Those doze: their
rows are not even read until something is due, and their body and intent stay as they were.

Dozing never changes the outcome, since attending to a dozer would change nothing. So whoever
changes a unit whose intent had nothing due must rouse him.
"""

from fracas.jit import helper
from fracas.state.records import NONE
from fracas.state.world import World


@helper
def is_awake(world: World, row: int) -> bool:
    doze, now = world.dozes[row], world.clock.tick
    if doze.until <= now or not world.grid.dozing_allowed:
        return True
    return doze.watching != NONE and world.dozes[doze.watching].stirred_at >= now - 1


@helper
def rouse(world: World, row: int) -> None:
    world.dozes[row].until = 0


@helper
def rouse_watchers(world: World, row: int) -> None:
    """The unit in this row has moved, or is no longer in it."""
    world.dozes[row].stirred_at = world.clock.tick
