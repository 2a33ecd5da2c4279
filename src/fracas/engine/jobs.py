"""The stages that threads share, cut into jobs.

In these each unit reads the old state, and no job reads what another writes. So the outcome is the
same on any number of threads.
"""

from fracas.checks import Ints
from fracas.engine.board import (
    CLOSED,
    NO_JOB,
    STAGE,
    THREADS,
    leave,
    post,
    report,
    span_of,
    take_job,
    wait_for_all,
)
from fracas.engine.common.duties import LOOKS, MOVES, list_rows
from fracas.engine.stages.coasting import coast
from fracas.engine.stages.looking import look_round
from fracas.engine.stages.movement import move
from fracas.engine.stages.navigation import navigate
from fracas.engine.stages.slots import count_slots
from fracas.engine.stages.tracking import track_targets
from fracas.grid import building
from fracas.jit import helper
from fracas.jit.crew import peek
from fracas.state.world import World

TRACK, INDEX, LOOK, LOOK_AGAIN, MOVE = range(5)
_BATCH = 512  # Rows in a job.
_SMALL_BATCH = 32  # Where every one of them has work to do.
_BAND, _MOST_BANDS = 1024, 16  # Units in a band of the grid. Each band reads a little of all.
_LINGER = 100_000  # Looks at a share while the board is closed: about 0.3 ms in all.


@helper
def share_rows(world: World, board: Ints, stage: int) -> None:
    _share(world, board, stage, world.used.units, _BATCH)


@helper
def share_second_looks(world: World, board: Ints, queued: int) -> None:
    _share(world, board, LOOK_AGAIN, queued, _SMALL_BATCH)


@helper
def share_indexing(world: World, board: Ints) -> None:
    """Build the grid, and count who holds a slot on whom."""
    building.measure(world, world.used.units)
    _share(world, board, INDEX, board[THREADS] * (1 + _bands_each(world, board[THREADS])), 1)
    building.finish(world, world.used.units)


@helper
def assist(world: World, board: Ints, worker: int) -> None:
    """Stay on between steps, since another often follows at once and waking is slow."""
    patience = _LINGER
    while patience > 0:
        _work(world, board, worker)
        patience -= board[THREADS] * peek(board, CLOSED)
    leave(board, worker)


@helper
def _share(world: World, board: Ints, stage: int, items: int, batch: int) -> None:
    post(board, stage, items, batch)
    _work(world, board, 0)
    wait_for_all(board)


@helper
def _work(world: World, board: Ints, worker: int) -> None:
    done = 0
    while True:
        job = take_job(board, worker)
        if job == NO_JOB:
            break
        _do_job(world, board, job, worker)
        done += 1
    report(board, done)


@helper
def _do_job(world: World, board: Ints, job: int, worker: int) -> None:
    stage, (first, end) = board[STAGE], span_of(board, job)
    if stage == TRACK:
        track_targets(world, first, end)
    elif stage == INDEX:
        _index(world, job, board[THREADS])
    elif stage == LOOK:
        look_round(world, first, list_rows(world, LOOKS, first, end), worker)
    elif stage == LOOK_AGAIN:
        look_round(world, first, end, worker)
    else:
        coast(world, first, end)
        last = list_rows(world, MOVES, first, end)
        navigate(world, first, last)
        move(world, first, last, worker)


@helper
def _index(world: World, job: int, threads: int) -> None:
    """Each thread's share is one part of the slots, and then some bands of the grid."""
    bands = _bands_each(world, threads)
    share, turn = divmod(job, 1 + bands)
    if not turn:
        count_slots(world, share, threads)
    elif not world.grid.fresh:
        building.sort_band(world, world.used.units, share * bands + turn - 1, threads * bands)


@helper
def _bands_each(world: World, threads: int) -> int:
    return max(min(world.used.units // _BAND, _MOST_BANDS) // threads, 1)
