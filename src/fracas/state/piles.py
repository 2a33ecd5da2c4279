"""Loot on the ground: a row for each kind of item on a tile, and for each tile a chain of rows."""

import math
from typing import Any

from fracas.checks import Ints
from fracas.jit import helper, kernel
from fracas.state.records import NONE
from fracas.vectors import clamp, length


@helper
def add_items(world: Any, x: int, y: int, item: int, count: int) -> None:
    """Each chain is kept in order of item, so that the rows alone determine it."""
    before, index = NONE, world.pile_at[y, x] - 1
    while index != NONE and world.piles[index].item < item:
        before, index = index, world.piles[index].next
    if index != NONE and world.piles[index].item == item:
        world.piles[index].count += count
        return
    pile = world.piles[world.used.piles]
    pile.x, pile.y, pile.item, pile.count, pile.next = x, y, item, count, index
    if before == NONE:
        world.pile_at[y, x] = world.used.piles + 1
    else:
        world.piles[before].next = world.used.piles
    world.used.piles += 1


@kernel
def add_piles(world: Any, piles: Any) -> None:
    for pile in piles:
        add_items(world, pile.x, pile.y, pile.item, pile.count)


@kernel
def take_within(world: Any, centre: complex, radius: float, counts: Ints) -> None:
    """Clear every tile whose centre is in the circle, and add its items to `counts`."""
    height, width = world.pile_at.shape
    left, right = _span(centre.real, radius, width)
    top, bottom = _span(centre.imag, radius, height)
    for y in range(top, bottom):
        for x in range(left, right):
            while world.pile_at[y, x] and length(complex(x + 0.5, y + 0.5) - centre) <= radius:
                index = world.pile_at[y, x] - 1
                pile = world.piles[index]
                counts[pile.item] += pile.count
                world.pile_at[y, x] = pile.next + 1
                _fill_gap(world, index)


@helper
def _span(centre: float, radius: float, size: int) -> tuple[int, int]:
    low, high = clamp(centre - radius, 0.0, float(size)), clamp(centre + radius, 0.0, float(size))
    return int(low), math.ceil(high)


@helper
def _fill_gap(world: Any, gap: int) -> None:
    """Move the last row into one that no chain holds any more."""
    world.used.piles = last = world.used.piles - 1
    if gap == last:
        return
    world.piles[gap] = moved = world.piles[last]
    index = world.pile_at[moved.y, moved.x] - 1
    if index == last:
        world.pile_at[moved.y, moved.x] = gap + 1
        return
    while world.piles[index].next != last:
        index = world.piles[index].next
    world.piles[index].next = gap
