"""From a unit's id to its row, in constant time and in memory that follows the living.

It is a hash table with linear probing. The dead keep their slots until it is next rebuilt.
"""

from typing import Any

from fracas.checks import Ints
from fracas.jit import helper, kernel
from fracas.jit.intrinsics import prefetch
from fracas.state.records import NONE

_GOLDEN = 0x9E3779B1  # Spreads consecutive ids evenly.


@helper
def _home(world: Any, unit_id: int) -> int:
    return (((unit_id * _GOLDEN) & 0xFFFFFFFF) * len(world.id_table)) >> 32


@helper
def prefetch_id(world: Any, unit_id: int) -> None:
    prefetch(world.id_table, _home(world, unit_id), 0)


@helper
def _slot(world: Any, unit_id: int) -> Any:
    index, size = _home(world, unit_id), len(world.id_table)
    while world.id_table[index].id != unit_id and world.id_table[index].id != NONE:
        index = index + 1 if index + 1 < size else 0
    return world.id_table[index]


@helper
def row_of(world: Any, unit_id: int) -> int:
    """NONE for the dead, and for NONE."""
    return int(_slot(world, unit_id).row) if unit_id >= 0 else NONE


@helper
def note_row(world: Any, row: int) -> None:
    slot = _slot(world, world.units[row].id)
    slot.id, slot.row = world.units[row].id, row


@helper
def renumber(world: Any, new_rows: Any) -> None:
    """After the rows have changed places. One pass is quicker than a search for each id."""
    for index in range(len(world.id_table)):
        slot = world.id_table[index]
        slot.row = NONE if slot.row == NONE else new_rows[max(slot.row, 0)]


@helper
def remove_row(world: Any, row: int) -> None:
    """Take a unit out. The last row fills the gap."""
    _slot(world, world.units[row].id).row = NONE
    world.used.units -= 1
    if row < world.used.units:
        world.units[row] = world.units[world.used.units]
        note_row(world, row)


@kernel
def note_rows(world: Any, first: int) -> None:
    for row in range(first, world.used.units):
        note_row(world, row)


@kernel
def find_rows(world: Any, ids: Ints, rows: Ints) -> None:
    for index in range(len(ids)):
        rows[index] = row_of(world, ids[index])
