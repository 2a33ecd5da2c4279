"""The order of the stages, and how threads share those that can be shared.

In a shared stage each unit reads the old state and writes only his own row, so the outcome is the
same on any number of threads.
"""

from fracas import grid
from fracas.checks import Ints
from fracas.engine.capacity import has_room
from fracas.engine.stages.aftermath import bury, provoke
from fracas.engine.stages.blows import strike
from fracas.engine.stages.flight import fly
from fracas.engine.stages.looking import look_again, look_round
from fracas.engine.stages.loot import drop_loot
from fracas.engine.stages.morale import sway
from fracas.engine.stages.movement import move
from fracas.engine.stages.navigation import navigate
from fracas.engine.stages.slots import count_slots, grant_bids, list_bidders
from fracas.engine.stages.sorting import sort_is_due, sort_rows
from fracas.engine.stages.squads import muster_squads
from fracas.engine.stages.tracking import track_targets
from fracas.engine.stages.verdict import judge
from fracas.engine.stages.wayfinding import find_ways
from fracas.jit import helper, kernel
from fracas.jit.crew import claim, fetch_add, peek
from fracas.state.records import Outcome
from fracas.state.world import World

_TRACK, _INDEX, _LOOK, _MOVE = range(4)
_SECOND_LOOKS = 600  # In one tick.
_BATCH = 256  # Units that a thread takes at a time.

# Counters on the board that the threads share. Batches are numbered on from stage to stage.
_POSTED, _STAGE, _FIRST, CLOSED, _TAKEN, _DONE = 0, 1, 2, 3, 16, 32
BOARD_SIZE = 48


@helper
def _tick(world: World, board: Ints) -> None:
    world.clock.tick += 1
    _share(world, board, _TRACK)
    _share(world, board, _INDEX)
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
    losers, spare = grant_bids(world, list_bidders(world)), _SECOND_LOOKS
    while 0 < losers <= spare:
        look_again(world, losers)
        losers, spare = grant_bids(world, losers), spare - losers


@helper
def _work_on(world: World, stage: int, first: int, end: int, worker: int) -> None:
    if stage == _TRACK:
        track_targets(world, first, end)
    elif stage == _INDEX and first:
        count_slots(world)
    elif stage == _INDEX:
        if not world.grid.fresh:
            grid.build(world, world.used.units)
        world.grid.dozing_allowed = True
    elif stage == _LOOK:
        look_round(world, first, end, worker)
    else:
        navigate(world, first, end)
        move(world, first, end, worker)


@kernel
def run(world: World, board: Ints, worker: int, last_tick: int, stop_if_over: bool) -> bool:
    """Worker 0 runs the ticks, and returns False if a table must grow first. Any other helps it.

    Worker 0 waits only for batches that another has begun, so a late thread holds nothing up.
    """
    while worker and not peek(board, CLOSED):
        _take_batches(world, board, worker)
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
    board[_STAGE], board[_FIRST] = stage, board[_POSTED]
    # Building the grid and counting the slots are two jobs that cannot be cut up.
    fetch_add(board, _POSTED, 2 if stage == _INDEX else (world.used.units + _BATCH - 1) // _BATCH)
    _take_batches(world, board, 0)
    while peek(board, _DONE) < board[_POSTED]:
        pass


@helper
def _take_batches(world: World, board: Ints, worker: int) -> None:
    while True:
        batch = peek(board, _TAKEN)
        if batch >= peek(board, _POSTED):
            return
        if claim(board, _TAKEN, batch):
            first = (batch - board[_FIRST]) * _BATCH
            _work_on(world, board[_STAGE], first, min(first + _BATCH, world.used.units), worker)
            fetch_add(board, _DONE, 1)
