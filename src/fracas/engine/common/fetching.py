"""Ask for memory before it is needed. In a large battle the wait is longer than the work."""

from fracas.jit import helper
from fracas.jit.intrinsics import CACHE_LINE, prefetch
from fracas.state.records import UNIT
from fracas.state.world import World

# The cache lines of a unit's row, as `records.UNIT` groups them, and his body.
_LINES = UNIT.itemsize // CACHE_LINE
OUTSIDE, AGENDA, WAY, HEALTH = (1 << line for line in range(4))
WHOLE_ROW, BODY_PART = (1 << _LINES) - 1, 1 << _LINES
FOR_TRACKING = OUTSIDE | AGENDA | BODY_PART
FOR_WALKING = FOR_TRACKING | WAY

AHEAD = 12  # Entries of a queue.
_CACHED = 30_000  # Fewer units than this find their neighbours in the cache anyway.
_LEAD = 3072  # Rows: more than lie between a unit's and his neighbours'.
_SPARSE = 48  # With more rows than this to each unit at work, most would be fetched in vain.


@helper
def summon(world: World, index: int, first: int, last: int, parts: int) -> int:
    """The row at an index of a queue that is being gone through. Sends for those that follow."""
    if index == first:
        for ahead in range(first, min(first + AHEAD, last)):
            send_for(world, world.queue[ahead], parts)
    send_for(world, upcoming(world, index, last), parts)
    return int(world.queue[index])


@helper
def upcoming(world: World, index: int, last: int) -> int:
    return int(world.queue[min(index + AHEAD, last - 1)])


@helper
def send_for(world: World, row: int, parts: int) -> None:
    """Fetch parts of a unit. The row may be a stale guess."""
    if parts & BODY_PART:
        prefetch(world.bodies, row, 0)
    for line in range(_LINES):
        if parts >> line & 1:
            prefetch(world.units, row, line)


@helper
def read_ahead(world: World, index: int, first: int, last: int) -> None:
    """Fetch all that lies ahead in the grid, a little at each index of a queue.

    Where many are at work, that is quicker than waiting for each neighbour in turn.
    """
    if world.used.units <= _CACHED:
        return
    share = (world.queue[last - 1] - first) // (last - first) + 1
    start = first + _LEAD + (index - first) * share
    end = start + share if share <= _SPARSE else start
    # Each loop takes a cache line at a step. Places run nearly in step with rows.
    for row in range(start, end):
        prefetch(world.bodies, row, 0)
    for row in range(start, end, 4):
        prefetch(world.slots, row, 0)
    for row in range(start, end, 16):
        prefetch(world.first_holder, row, 0)
        prefetch(world.sorted_x, row, 0)
        prefetch(world.sorted_y, row, 0)
        prefetch(world.sorted_row, row, 0)
        prefetch(world.sorted_side, row, 0)
        prefetch(world.next_side, row, 0)
