"""Now and then sort the rows to match the grid."""

from fracas.engine.common.fetching import WHOLE_ROW, send_for
from fracas.jit import helper
from fracas.state.ids import renumber
from fracas.state.world import World

_PERIOD, _PHASE = 16, 12  # Ticks. It keeps clear of those in which ways are found.
_WORTH_SORTING = 2048  # Fewer rows than this stay in the CPU's cache in any order.
_ASTRAY = 16  # Once one row in this many is that part of the table from its place.
_ROWS_AHEAD = 4  # Along a cycle, by which rows are sent for early.


@helper
def sort_is_due(world: World) -> bool:
    """Neighbours on the map should be neighbours in memory."""
    count, now = world.used.units, world.clock.tick
    if count < _WORTH_SORTING or (now > 1 and now % _PERIOD != _PHASE):
        return False
    astray, far = 0, count // _ASTRAY
    for place in range(count):
        astray += abs(world.sorted_row[place] - place) > far
    return astray > far


@helper
def sort_rows(world: World) -> None:
    """Put the rows in the order of a fresh grid, in place."""
    count = world.used.units
    sources, places = world.sorted_row, world.queue
    for place in range(count):
        places[sources[place]] = place
    for start in range(count):
        if sources[start] != start:
            _rotate(world, start)
        elif places[start] == start:
            _retarget(world, start)
    renumber(world, places)
    world.scratch.valid = False


@helper
def _rotate(world: World, start: int) -> None:
    """Move each row of one cycle of the new order to its place."""
    units, sources = world.units, world.sorted_row
    world.spare[0], row, ahead = units[start], start, start
    for _ in range(_ROWS_AHEAD):
        ahead = sources[ahead]
    while sources[row] != row:
        ahead = sources[ahead]
        send_for(world, ahead, WHOLE_ROW)
        source, sources[row] = sources[row], row
        units[row] = world.spare[0] if source == start else units[source]
        _retarget(world, row)
        row = source


@helper
def _retarget(world: World, row: int) -> None:
    unit = world.units[row]
    if 0 <= unit.target_row < world.used.units:
        unit.target_row = world.queue[unit.target_row]
