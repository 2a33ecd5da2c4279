"""Now and then sort the rows to match the grid."""

from fracas.jit import helper
from fracas.state.ids import note_row
from fracas.state.world import World

_PERIOD, _PHASE = 16, 12  # Ticks. It keeps clear of those in which ways are found.
_WORTH_SORTING = 2048  # Fewer rows than this stay in the CPU's cache in any order.
_ASTRAY = 16  # Once one row in this many is that part of the table from its place.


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
    units, count = world.units, world.used.units
    sources, places = world.sorted_row, world.queue
    for place in range(count):
        places[sources[place]] = place
    for row in range(count):
        if 0 <= units[row].target_row < count:
            units[row].target_row = places[units[row].target_row]
    for start in range(count):
        if sources[start] != start:
            world.spare[0], row = units[start], start
            while sources[row] != row:
                source, sources[row] = sources[row], row
                units[row] = world.spare[0] if source == start else units[source]
                note_row(world, row)
                row = source
    world.scratch.valid = False
