"""Run ticks from Python: grow tables when they fill, call in threads, and collect the events."""

import numpy as np

from fracas.engine import tick
from fracas.events import Events
from fracas.jit import crew, kernel
from fracas.state.records import Outcome
from fracas.state.world import World

_UNITS_PER_THREAD = 1500  # With fewer, waking a thread costs more than it saves.
_MOST_THREADS = 8  # Beyond this the serial stages set the pace.
_UNIT_TICKS_PER_CALL = 400_000  # Some 20 ms, after which Python gets to see a Ctrl-C.


def run_ticks(world: World, count: int, threads: int | None, stop_if_over: bool = False) -> None:
    units, now = int(world.used["units"]), int(world.clock["tick"])
    if threads is None:
        threads = units // _UNITS_PER_THREAD
        threads = min(threads, crew.cores(), _MOST_THREADS) if threads > 1 else 1
    last = now + count
    while True:
        now = min(now + stretch(units), last)
        board = np.zeros(tick.BOARD_SIZE, np.int64)
        try:
            for worker in range(1, threads):
                crew.start(tick.run, world, board, worker, now, stop_if_over)
            while not tick.run(world, board, 0, now, stop_if_over):
                world.grant_wanted()
        finally:
            board[tick.CLOSED] = 1
        if now == last or (stop_if_over and world.clock["outcome"]):
            return


def stretch(units: int) -> int:
    """How many ticks to run without a break."""
    return 1 + _UNIT_TICKS_PER_CALL // (units + 50)


def take_events(world: World) -> Events:
    return Events(*map(world.first_rows, Events._fields, _clear_events(world)))


# These two run in every step and command, and Python is slow to set the fields of a record.
@kernel
def _clear_events(world: World) -> tuple[int, int, int, int]:
    """Returns the rows that each table of events had."""
    used = world.used
    counts = used.hits, used.deaths, used.drops, used.shots
    used.hits = used.deaths = used.drops = used.shots = world.clock.looted = 0
    return counts


@kernel
def reopen(world: World) -> None:
    """Take back the result, after a change from outside."""
    clock = world.clock
    clock.busy_at = clock.headway_at = clock.upset_at = clock.tick
    clock.outcome, world.grid.fresh = Outcome.OPEN.value, False
