"""What each unit has to do in this tick, so that a stage reads only the rows that concern it.

A stage lists those rows in `world.queue`. A thread that works on the rows from `first` uses the
queue from `first` too, so threads do not meet in it.
"""

from fracas.jit import helper, windows
from fracas.jit.intrinsics import trailing_zeros
from fracas.state.world import World

# Bits of `world.duties`. The first two can last while he dozes.
COASTS, FIGHTS, LOOKS, BIDS, STRIKES, ASKS, MOVES = (1 << bit for bit in range(7))
JOSTLED = 1 << 7  # He must mind his neighbours, even if he wants to stand still.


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
