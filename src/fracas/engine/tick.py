"""The order of the stages, and how threads share those that can be shared.

In a shared stage each unit reads the old state and writes only his own row, so the outcome is the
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
from fracas.engine.capacity import has_room
from fracas.engine.common.dozing import mend_scratch
from fracas.engine.common.duties import BIDS, LOOKS, MOVES, list_rows
from fracas.engine.stages.aftermath import bury, provoke
from fracas.engine.stages.blows import strike
from fracas.engine.stages.coasting import coast
from fracas.engine.stages.flight import fly
from fracas.engine.stages.looking import look_round
from fracas.engine.stages.loot import drop_loot
from fracas.engine.stages.morale import sway
from fracas.engine.stages.movement import move
from fracas.engine.stages.navigation import navigate
from fracas.engine.stages.slots import count_slots, grant_bids
from fracas.engine.stages.sorting import sort_is_due, sort_rows
from fracas.engine.stages.squads import muster_squads
from fracas.engine.stages.tracking import track_targets
from fracas.engine.stages.verdict import judge
from fracas.engine.stages.wayfinding import find_ways
from fracas.grid import building
from fracas.jit import helper, kernel
from fracas.jit.crew import peek
from fracas.state.records import Outcome
from fracas.state.world import World

_TRACK, _INDEX, _LOOK, _LOOK_AGAIN, _MOVE = range(5)
_SECOND_LOOKS = 600  # In one tick.
_BATCH, _LOSERS_BATCH = 512, 32  # Units that a thread takes at a time.
_LINGER = 40_000  # Looks at the board: about 0.2 ms.
_BAND, _MOST_BANDS = 1024, 16  # Units in a band of the grid. Each band reads a little of all.


@helper
def _tick(world: World, board: Ints) -> None:
    mend_scratch(world)
    world.clock.tick += 1
    _share(world, board, _TRACK, world.used.units)
    building.measure(world, world.used.units)
    _share(world, board, _INDEX, board[THREADS] * (1 + _bands_each(world, board[THREADS])))
    building.finish(world, world.used.units)
    _share(world, board, _LOOK, world.used.units)
    _auction(world, board)
    fly(world)
    strike(world)
    sway(world)
    find_ways(world)
    muster_squads(world)
    _share(world, board, _MOVE, world.used.units)
    if sort_is_due(world):
        sort_rows(world)
    bury(world)
    provoke(world)
    judge(world)
    world.grid.fresh = False


@helper
def _auction(world: World, board: Ints) -> None:
    """Losers bid again at once, which pairs the closest first. In a crush they wait a tick."""
    losers, spare = list_rows(world, BIDS, 0, world.used.units), _SECOND_LOOKS
    while True:
        losers = grant_bids(world, losers)
        if not 0 < losers <= spare:
            return
        _share(world, board, _LOOK_AGAIN, losers)
        spare -= losers


@helper
def _do_job(world: World, board: Ints, job: int, worker: int) -> None:
    stage, (first, end) = board[STAGE], span_of(board, job)
    if stage == _TRACK:
        track_targets(world, first, end)
    elif stage == _INDEX:
        _index(world, job, board[THREADS])
    elif stage == _LOOK:
        look_round(world, first, list_rows(world, LOOKS, first, end), worker)
    elif stage == _LOOK_AGAIN:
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


@kernel
def run(world: World, board: Ints, worker: int, last_tick: int, stop_if_over: bool) -> bool:
    """Worker 0 runs the ticks, and returns False if a table must grow first. Any other helps it.

    Worker 0 waits only for jobs that another has begun, so a late thread holds nothing up.
    """
    if worker:
        _assist(world, board, worker)
    while not worker:
        if not drop_loot(world):
            return False
        if world.clock.tick >= last_tick or (stop_if_over and world.clock.outcome != Outcome.OPEN):
            break
        if not has_room(world):
            return False
        _tick(world, board)
    return True


@helper
def _assist(world: World, board: Ints, worker: int) -> None:
    """Stay a moment after the last tick, since another step often follows and waking is slow."""
    idle = 0
    while idle < _LINGER:
        _work(world, board, worker)
        idle = idle + 1 if peek(board, CLOSED) else 0
    leave(board, worker)


@helper
def _share(world: World, board: Ints, stage: int, items: int) -> None:
    post(
        board,
        stage,
        items,
        1 if stage == _INDEX else _LOSERS_BATCH if stage == _LOOK_AGAIN else _BATCH,
    )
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
