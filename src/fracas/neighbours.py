"""The few units who are nearest to each of many, nearest first. Equals go by id."""

import math
from typing import Any

import numpy as np

from fracas import grid, limits
from fracas.checks import Floats, Ints
from fracas.engine.common.arms import gap_to, reaches
from fracas.engine.common.bodies import refresh_grid
from fracas.jit import helper, kernel, lanes
from fracas.paths.lines import can_see
from fracas.state.records import NONE
from fracas.state.world import World
from fracas.vectors import length

Search = tuple[int, bool, bool]  # The seeker's row, whether for allies, and whether by sight.
# The best so far, in order: two rows, of distances and of tags. It is kept in lanes, since moving
# them up needs no branch, and a CPU guesses most branches of a sort wrong.
Shortlist = Floats

_DISTANCE, _TAG = 0, 1
_TAG_ROWS = 1 << limits.UNITS.bit_length()  # A tag is id times this plus row: exact in a float.
_ROUNDING = 1e-3  # Keeps those at the very end of his reach within the search.
_FEW = 64  # Units among whom it is quicker to try all than to ask the grid.
_NEARBY = 40.0  # Tiles within which it pays to ask first whether any enemy is about.
_FIRST_GUESS = 3.0  # Tiles within which the nearest are first sought.


def nearest(world: World, rows: Ints, allies: bool, limit: float, found: Ints) -> None:
    """Fill `found` with ids."""
    _nearest(world, rows, allies, limit, found, _room_for(found))


def in_sight(world: World, allies: int, found: Ints) -> None:
    """Fill `found` with rows: so many allies, and then enemies."""
    _in_sight(world, allies, found, _room_for(found))


def _room_for(found: Ints) -> Shortlist:
    return np.empty((2, found.shape[1] + lanes.WIDTH))


@kernel
def _nearest(
    world: World, rows: Ints, allies: bool, limit: float, found: Ints, shortlist: Shortlist
) -> None:
    refresh_grid(world)
    for index in range(len(rows)):
        _seek(world, (rows[index], allies, False), limit, found[index], shortlist)
        for slot in range(found.shape[1]):
            if found[index, slot] != NONE:
                found[index, slot] = world.units[found[index, slot]].id


@kernel
def _in_sight(world: World, allies: int, found: Ints, shortlist: Shortlist) -> None:
    refresh_grid(world)
    for row in range(len(found)):
        unit = world.units[row]
        limit = max(unit.sight, unit.reach + unit.radius + world.grid.largest + _ROUNDING)
        _seek(world, (row, True, True), limit, found[row, :allies], shortlist)
        _seek(world, (row, False, True), limit, found[row, allies:], shortlist)


@helper
def _seek(world: World, search: Search, limit: float, rows: Ints, shortlist: Shortlist) -> None:
    """Fill `rows` with the nearest, and what is left of it with NONE."""
    count = len(rows)
    for slot in range(0, count, lanes.WIDTH):
        distances, tags = _lanes_at(shortlist, slot)
        lanes.store(distances, lanes.spread(math.inf))
        lanes.store(tags, lanes.spread(-1.0))
    if search[0] != NONE and count:
        if world.used.units <= _FEW:
            _gather(world, search, (-1.0, limit), (0, world.used.units), shortlist, count)
        else:
            _gather_rings(world, search, limit, shortlist, count)
    for slot in range(count):
        tag = int(shortlist[_TAG, slot])
        rows[slot] = NONE if tag < 0 else tag % _TAG_ROWS


@helper
def _gather_rings(
    world: World, search: Search, limit: float, shortlist: Shortlist, count: int
) -> None:
    """Look ever farther, until nobody beyond could be among the `count` nearest."""
    row, allies, _ = search
    me, distances = world.bodies[row], shortlist[_DISTANCE, :count]
    worth_asking = not allies and limit <= _NEARBY
    if worth_asking and not grid.has_other_side_near(world, me.position, limit, me.side):
        return
    radius, inner = min(_FIRST_GUESS, limit), -1.0
    while inner < min(limit, distances[-1]):
        top, end = grid.strips_near(world, me.position, radius)
        middle = int(me.position.imag * world.grid.strips_per_tile)
        for turn in range(end - top):
            strip = grid.outward(turn, middle, top, end)
            run = grid.run_in_circle(world, strip, me.position, min(radius, distances[-1]))
            _gather(world, search, (inner, radius), run, shortlist, count)
        inner, radius = radius, min(4 * radius, limit)


@helper
def _gather(
    world: World,
    search: Search,
    ring: tuple[float, float],
    run: tuple[int, int],
    shortlist: Shortlist,
    count: int,
) -> None:
    """Offer the shortlist those of a run of bodies who are in a ring round a unit."""
    (row, allies, only_seen), (inner, outer), (place, last) = search, ring, run
    unit = world.units[row]
    while place < last:
        if (world.sorted_side[place] == unit.side) != allies:
            place = world.next_side[place]
            continue
        body = grid.body_at(world, place)
        place, distance = place + 1, length(body.position - unit.position)
        wanted = inner < distance <= min(outer, shortlist[_DISTANCE, count - 1]) and body.row != row
        if wanted and (not only_seen or _sees(world, unit, body, distance)):
            tag = world.units[body.row].id * _TAG_ROWS + body.row
            _insert(shortlist, count, distance, float(tag))


@helper
def _sees(world: World, unit: Any, body: Any, distance: float) -> bool:
    near = distance <= unit.sight or reaches(unit, gap_to(unit, body.position, body.radius))
    return near and can_see(world, unit.position, body.position)


@helper
def _insert(shortlist: Shortlist, count: int, distance: float, tag: float) -> None:
    for slot in range(0, count, lanes.WIDTH):
        distances, tags = _lanes_at(shortlist, slot)
        old_distances, old_tags = lanes.load(distances), lanes.load(tags)
        as_far = lanes.equal(old_distances, distance) & lanes.below(tag, old_tags)
        worse = lanes.below(distance, old_distances) | as_far
        last = distances[lanes.WIDTH - 1], tags[lanes.WIDTH - 1]
        lanes.store(distances, _slipped_in(distance, old_distances, worse))
        lanes.store(tags, _slipped_in(tag, old_tags, worse))
        if worse:  # The last was pushed out, and goes on to the next lanes.
            distance, tag = last


@helper
def _lanes_at(shortlist: Shortlist, slot: int) -> tuple[Floats, Floats]:
    end = slot + lanes.WIDTH
    return shortlist[_DISTANCE, slot:end], shortlist[_TAG, slot:end]


@helper
def _slipped_in(value: float, old: lanes.Lanes, worse: int) -> lanes.Lanes:
    """The value takes the first of the `worse` lanes, which all move up by one."""
    return lanes.blend(worse << 1, lanes.shifted(old), lanes.blend(worse, value, old))
