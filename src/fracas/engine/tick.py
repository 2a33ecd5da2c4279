"""The order of the stages, and how threads share those that can be shared.

In a shared stage each unit reads the old state and writes only his own row, so the outcome is the
same on any number of threads.
"""

from fracas.checks import Ints
from fracas.engine.board import CLOSED, NO_JOB, STAGE, THREADS, post, report, take_job, wait_for_all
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

_TRACK, _INDEX, _LOOK, _MOVE = range(4)
_SECOND_LOOKS = 600  # In one tick.
_BATCH = 512  # Units that a thread takes at a time.
_BAND, _MOST_BANDS = 1024, 16  # Units in a band of the grid. Each band reads a little of all.


@helper
def _tick(world: World, board: Ints) -> None:
    mend_scratch(world)
    world.clock.tick += 1
    _share(world, board, _TRACK)
    building.measure(world, world.used.units)
    _share(world, board, _INDEX)
    building.finish(world, world.used.units)
    _share(world, board, _LOOK)
    _auction(world)
    fly(world)
    strike(world)
    sway(world)
    find_ways(world)
    muster_squads(world)
    _share(world, board, _MOVE)
    if sort_is_due(world):
        sort_rows(world)
    bury(world)
    provoke(world)
    judge(world)
    world.grid.fresh = False


@helper
def _auction(world: World) -> None:
    """Losers bid again at once, which pairs the closest first. In a crush they wait a tick."""
    losers, spare = list_rows(world, BIDS, 0, world.used.units), _SECOND_LOOKS
    while True:
        losers = grant_bids(world, losers)
        if not 0 < losers <= spare:
            return
        look_round(world, 0, losers, 0)
        spare -= losers


@helper
def _do_job(world: World, board: Ints, job: int, worker: int) -> None:
    stage, first = board[STAGE], job * _BATCH
    end = min(first + _BATCH, world.used.units)
    if stage == _TRACK:
        track_targets(world, first, end)
    elif stage == _INDEX:
        _index(world, job, board[THREADS])
    elif stage == _LOOK:
        look_round(world, first, list_rows(world, LOOKS, first, end), worker)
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
    while worker and not peek(board, CLOSED):
        _work(world, board, worker)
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
def _share(world: World, board: Ints, stage: int) -> None:
    threads, batches = board[THREADS], (world.used.units + _BATCH - 1) // _BATCH
    post(board, stage, threads * (1 + _bands_each(world, threads)) if stage == _INDEX else batches)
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
