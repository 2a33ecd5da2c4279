"""The order of the stages."""

from fracas import grid
from fracas.checks import Ints
from fracas.engine.capacity import has_room
from fracas.engine.common.dozing import mend_scratch
from fracas.engine.common.duties import BIDS, list_rows
from fracas.engine.jobs import (
    LOOK,
    MOVE,
    TRACK,
    assist,
    share_indexing,
    share_rows,
    share_second_looks,
)
from fracas.engine.stages.aftermath import bury, provoke
from fracas.engine.stages.blows import strike
from fracas.engine.stages.flight import fly
from fracas.engine.stages.loot import drop_loot
from fracas.engine.stages.morale import sway
from fracas.engine.stages.slots import grant_bids
from fracas.engine.stages.sorting import sort_is_due, sort_rows
from fracas.engine.stages.squads import muster_squads
from fracas.engine.stages.verdict import judge
from fracas.engine.stages.wayfinding import find_ways
from fracas.jit import helper, kernel
from fracas.state.records import Outcome
from fracas.state.world import World

_SECOND_LOOKS = 600  # In one tick.


@helper
def _tick(world: World, board: Ints) -> None:
    mend_scratch(world)
    world.clock.tick += 1
    share_rows(world, board, TRACK)
    share_indexing(world, board)
    share_rows(world, board, LOOK)
    _auction(world, board)
    fly(world)
    strike(world)
    sway(world)
    find_ways(world)
    muster_squads(world)
    share_rows(world, board, MOVE)  # Coasting, navigation and movement.
    if sort_is_due(world):
        sort_rows(world)
    bury(world)
    provoke(world)
    judge(world)
    grid.outdate(world)


@helper
def _auction(world: World, board: Ints) -> None:
    """Losers bid again at once, which pairs the closest first. In a crush they wait a tick."""
    losers, spare = list_rows(world, BIDS, 0, world.used.units), _SECOND_LOOKS
    while True:
        losers = grant_bids(world, losers)
        if not 0 < losers <= spare:
            return
        share_second_looks(world, board, losers)
        spare -= losers


@kernel
def run(world: World, board: Ints, worker: int, last_tick: int, stop_if_over: bool) -> bool:
    """Worker 0 runs the ticks, and returns False if a table must grow first. Any other helps it.

    Worker 0 waits only for jobs that another has begun, so a late thread holds nothing up.
    """
    if worker:
        assist(world, board, worker)
    while not worker:
        if not drop_loot(world):
            return False
        if world.clock.tick >= last_tick or (stop_if_over and world.clock.outcome != Outcome.OPEN):
            break
        if not has_room(world):
            return False
        _tick(world, board)
    return True
