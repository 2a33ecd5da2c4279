"""Most soldiers of a large battle march straight on, stand in a queue or wait for their next blow.
Those doze: their rows are not read until something is due, and their body, claim and duties stay.

Dozing never changes the outcome, since attending to a dozer would change nothing. So whoever
changes a unit that had nothing due must rouse him.
"""

from fracas import grid
from fracas.engine.common.duties import enqueue
from fracas.jit import helper, windows
from fracas.state.ids import remove_row
from fracas.state.records import NONE
from fracas.state.world import World


@helper
def list_awake(world: World, first: int, end: int, tick: int) -> int:
    """Queue those of these rows that do not doze in a tick. Returns where their queue ends."""
    last = first
    for start in range(first, end, windows.WIDE):
        chosen = windows.at_most(world.wake_at, start, tick) & windows.lowest(end - start)
        last = enqueue(world, last, start, chosen)
    return last


@helper
def rouse(world: World, row: int) -> None:
    world.wake_at[row] = 0


@helper
def rouse_watchers(world: World, row: int) -> None:
    """The unit in this row has moved or changed."""
    world.stirred_at[row] = world.clock.tick


@helper
def disturb(world: World, row: int) -> None:
    """Nothing that was known about this row holds any longer."""
    world.wake_at[row], world.duties[row], world.watching[row] = 0, 0, NONE
    rouse_watchers(world, row)


@helper
def take_out(world: World, row: int) -> None:
    remove_row(world, row)
    disturb(world, row)
    disturb(world, world.used.units)


@helper
def mend_scratch(world: World) -> None:
    """Wake everyone, if what was known about the rows has been lost."""
    if not world.scratch.valid:
        for row in range(world.used.units):
            disturb(world, row)
        world.scratch.valid = True
        grid.outdate(world)
