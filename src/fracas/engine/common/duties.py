"""What each unit has to do in this tick, so that a stage reads only the rows that concern it.

A stage lists those rows in `world.queue`. A thread that works on the rows from `first` uses the
queue from `first` too, so threads do not meet in it.
"""

from fracas.jit import helper, windows
from fracas.jit.intrinsics import prefetch, trailing_zeros
from fracas.state.world import World

# Bits of `world.duties`. The first three can last while he dozes.
COASTS, WATCHES, FIGHTS, LOOKS, BIDS, STRIKES, ASKS, MOVES = (1 << bit for bit in range(8))

_SPARSE, _LEAD, _CACHED = 48, 3072, 30_000  # Rows.
AHEAD = 12  # Rows. In a large battle the wait for memory is longer than the work on each.


@helper
def list_rows(world: World, duty: int, first: int, end: int) -> int:
    """Queue those of these rows that have the duty. Returns where their queue ends."""
    last = first
    for start in range(first, end, windows.WIDE):
        chosen = windows.with_bits(world.duties, start, duty) & windows.lowest(end - start)
        last = enqueue(world, last, start, chosen)
    return last


@helper
def enqueue(world: World, last: int, start: int, chosen: int) -> int:
    """Add a set of the rows from `start` to a queue. Returns where it then ends."""
    while chosen:
        world.queue[last], last = start + trailing_zeros(chosen), last + 1
        chosen &= chosen - 1
    return last


@helper
def summon(world: World, index: int, first: int, last: int, lines: int) -> int:
    """The row at an index of a queue that is being gone through. Sends for those that follow."""
    if index == first:
        for ahead in range(first, min(first + AHEAD, last)):
            send_for(world, world.queue[ahead], lines)
    send_for(world, upcoming(world, index + AHEAD, last), lines)
    return int(world.queue[index])


@helper
def read_ahead(world: World, index: int, first: int, last: int) -> None:
    """Where many are at work, fetch all bodies that lie ahead, a few at each index of the queue.

    That is quicker than waiting for each neighbour in turn.
    """
    share = (world.queue[last - 1] - first) // (last - first) + 1
    if share <= _SPARSE and world.used.units > _CACHED:
        start = first + _LEAD + (index - first) * share
        for row in range(start, start + share):
            prefetch(world.bodies, row, 0)
        for row in range(start, start + share, 4):
            prefetch(world.slots, row, 0)
        for row in range(start, start + share, 16):  # Rows and places are nearly in step.
            prefetch(world.sorted_x, row, 0)
            prefetch(world.sorted_y, row, 0)
            prefetch(world.sorted_row, row, 0)
            prefetch(world.sorted_side, row, 0)
            prefetch(world.next_side, row, 0)
            prefetch(world.first_holder, row, 0)


@helper
def upcoming(world: World, index: int, last: int) -> int:
    return int(world.queue[min(index, last - 1)])


@helper
def send_for(world: World, row: int, lines: int) -> None:
    """Start to fetch the first lines of a unit's row. The row may be a stale guess."""
    prefetch(world.bodies, row, 0)
    for line in range(lines):
        prefetch(world.units, row, line)
