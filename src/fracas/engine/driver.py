"""Run ticks from Python: grow tables when they fill, call in threads, and collect the events."""

import os
from time import perf_counter
from weakref import WeakKeyDictionary

from fracas import grid
from fracas.checks import Ints
from fracas.engine import tick
from fracas.engine.board import CLOSED, call_in, new_board
from fracas.engine.pacing import FEWEST_SHARED, Pacer
from fracas.events import Events
from fracas.jit import crew, kernel
from fracas.state.records import Outcome
from fracas.state.world import World

_UNIT_TICKS_PER_CALL = 400_000  # Some 10 ms, after which Python gets to see a Ctrl-C.
_pacers: WeakKeyDictionary[World, Pacer] = WeakKeyDictionary()
_boards: WeakKeyDictionary[World, dict[tuple[int, int], Ints]] = WeakKeyDictionary()


def run_ticks(world: World, count: int, threads: int | None, stop_if_over: bool = False) -> None:
    units, now = int(world.used["units"]), int(world.clock["tick"])
    last = now + count
    while True:
        ticks = min(stretch(units), last - now)
        now += ticks
        if threads is None and units >= FEWEST_SHARED:
            pacer, start = _pacers.setdefault(world, Pacer()), perf_counter()
            _run_until(world, now, pacer.threads(units), stop_if_over)
            pacer.note(perf_counter() - start, ticks, units)
        else:
            _run_until(world, now, threads or 1, stop_if_over)
        if now == last or (stop_if_over and world.clock["outcome"]):
            return


def _run_until(world: World, last_tick: int, threads: int, stop_if_over: bool) -> None:
    board = _board_for(world, threads)
    try:
        for worker in call_in(board) if threads > 1 else ():
            crew.start(tick.run, world, board, worker, last_tick, stop_if_over)
        while not tick.run(world, board, 0, last_tick, stop_if_over):
            world.grant_wanted()
    except BaseException:
        _boards.pop(world, None)  # It may wait for a worker who was never started.
        raise
    finally:
        board[CLOSED] = 1


def _board_for(world: World, threads: int) -> Ints:
    """Shared boards are kept, as workers linger at them. A forked child has none of those."""
    if threads == 1:
        return new_board(1)
    boards, key = _boards.setdefault(world, {}), (threads, os.getpid())
    if key not in boards:
        boards[key] = new_board(threads)
    return boards[key]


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
    clock.outcome = Outcome.OPEN.value
    grid.outdate(world)
