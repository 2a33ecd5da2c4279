"""One search for the ways from many askers to the nearest of many goals.

It is A* over rooms, run from the goals, with Theta*'s rule that a way bends only where a wall
hides its last bend. It stops when its budget is spent and carries on in the next tick. What it
finds is written out as chains of waypoints into a ring that all units share, so no memory is kept
per goal, team or group.
"""

import math
from typing import Any

import numpy as np

from fracas.jit import helper
from fracas.paths.lines import can_walk
from fracas.paths.rooms import doorway, middle_of, room_of
from fracas.vectors import clamp_to_box, cross, length, resized

Finder = Any  # A map and its rooms, with `search`, `labels`, `label_of`, `frontier`, `waypoints`.

LABEL = np.dtype(  # The best way known from one room.
    [
        ("point", "c16"),  # Where the way leaves the room, or the goal if that is in the room.
        ("focus", "c16"),  # The place in the room for which the way is best.
        ("distance", "f8"),  # From `point` to the goal.
        ("score", "f8"),  # From `focus` to the goal.
        ("waypoint", "i8"),  # Once written out.
        ("room", "i4"),
        ("bend", "i4"),  # The label at whose point the way next turns; -1 at the goal.
        ("goal", "i4"),  # The caller's name for it.
        ("askers", "i4"),
        ("settled", "?"),
        ("is_goal", "?"),
        ("choked", "?"),  # A way through this room costs `toll` more, however many such it crosses.
        ("tolled", "?"),
    ]
)
FRONTIER = np.dtype([("estimate", "f8"), ("label", "i8")])
WAYPOINT = np.dtype(
    [
        ("point", "c16"),
        ("distance", "f8"),
        ("next", "i8"),
        ("forward", "c8"),  # Halfway between the directions in which the way comes and goes.
        ("street", "f8"),  # The free width outside the bend: positive to the right of the way.
    ]
)
SEARCH_FIELDS = [
    ("low", "c16"),  # The box round all askers.
    ("high", "c16"),
    ("toll", "f8"),
    ("waiting", "i8"),  # Rooms with askers and no way yet.
    ("written", "i8"),  # Waypoints, ever. The ring holds the latest.
]
WIDEST_STREET = 20.0  # Tiles.
ROOM_COST = 32  # Settling a room takes about as long as looking at this many units.


def ring_size(rooms: int) -> int:
    """A power of two with room for the waypoints of several whole searches."""
    return 1 << (2 * rooms + 4096).bit_length()


@helper
def begin(finder: Finder) -> None:
    finder.used.labels = finder.used.frontier = finder.search.waiting = 0
    finder.search.low, finder.search.high = complex(math.inf, math.inf), 0j


@helper
def add_asker(finder: Finder, point: complex) -> None:
    search = finder.search
    label = finder.labels[_label(finder, room_of(finder, point))]
    search.waiting += label.askers == 0
    label.askers += 1
    label.focus += (point - label.focus) * (1 / label.askers)
    search.low = clamp_to_box(search.low, 0j, point)
    search.high = clamp_to_box(search.high, point, complex(math.inf, math.inf))


@helper
def add_choke(finder: Finder, point: complex) -> None:
    finder.labels[_label(finder, room_of(finder, point))].choked = True


@helper
def add_goal(finder: Finder, point: complex, name: int) -> None:
    """Add the goals last. Of those in one room, the nearest to them counts."""
    label = finder.labels[_label(finder, room_of(finder, point))]
    if not label.is_goal or _goal_rank(finder, label, point) < _goal_rank(
        finder, label, label.point
    ):
        label.point, label.goal, label.is_goal, label.tolled = point, name, True, label.choked
        label.distance = finder.search.toll * label.choked
        label.score = label.distance + length(point - label.focus)


@helper
def launch(finder: Finder) -> None:
    for index in range(finder.used.labels):
        if finder.labels[index].is_goal:
            _push(finder, index)


@helper
def carry_on(finder: Finder, budget: int) -> int:
    """Search until every asker has a way. Returns the budget left, which is positive if so."""
    while budget > 0 and finder.search.waiting and finder.used.frontier:
        index = _pop(finder)
        label = finder.labels[index]
        if not label.settled:
            label.settled = True
            finder.search.waiting -= label.askers > 0
            room = finder.rooms[label.room]
            for door in range(room.first_door, room.end_door):
                _offer_way(finder, index, _label(finder, finder.doors[door]))
            budget -= ROOM_COST
    return budget


@helper
def find_label(finder: Finder, room: int) -> int:
    """The room's label in this search, or -1. `label_of` is never cleared, so it is checked."""
    index = finder.label_of[room]
    return index if index < finder.used.labels and finder.labels[index].room == room else -1


@helper
def write_out(finder: Finder, first: int) -> int:
    """The first waypoint of a settled label's way. Ways that join share their waypoints."""
    search, index, before = finder.search, first, -1
    while index >= 0:
        label = finder.labels[index]
        joins = label.waypoint >= 0
        if not joins:
            label.waypoint, search.written = search.written, search.written + 1
            finder.used.waypoints = min(search.written, len(finder.waypoints))
            point = waypoint(finder, label.waypoint)
            point.point, point.distance, point.next = label.point, label.distance, -1
            point.forward = point.street = 0
        if before >= 0:
            waypoint(finder, before).next = label.waypoint
            if label.bend >= 0 and not waypoint(finder, label.waypoint).forward:
                came, goes = waypoint(finder, before).point, finder.labels[label.bend].point
                _measure_street(finder, waypoint(finder, label.waypoint), came, goes)
        index, before = -1 if joins else label.bend, label.waypoint
    return finder.labels[first].waypoint


@helper
def _measure_street(finder: Finder, bend: Any, came: complex, goes: complex) -> None:
    coming, going = resized(bend.point - came, 1.0), resized(goes - bend.point, 1.0)
    bend.forward = forward = resized(coming + going, 1.0)
    width = -WIDEST_STREET if cross(coming, going) > 0 else WIDEST_STREET
    while abs(width) > 1 and not can_walk(finder, bend.point, bend.point + forward * 1j * width):
        width *= 0.75
    bend.street = width if abs(width) > 1 else 0.0


@helper
def waypoint(finder: Finder, number: int) -> Any:
    return finder.waypoints[number & (len(finder.waypoints) - 1)]


@helper
def is_kept(finder: Finder, number: int) -> bool:
    """Whether this is a waypoint, and one that the ring has not yet written over."""
    return max(finder.search.written - len(finder.waypoints), 0) <= number < finder.search.written


@helper
def bends_ahead(finder: Finder, number: int) -> bool:
    """Whether there is any waypoint between this one and the goal."""
    if not (is_kept(finder, number) and is_kept(finder, waypoint(finder, number).next)):
        return False
    return waypoint(finder, waypoint(finder, number).next).next >= 0


@helper
def _label(finder: Finder, room: int) -> int:
    index = find_label(finder, room)
    if index < 0:
        index = finder.used.labels
        finder.label_of[room], finder.used.labels = index, index + 1
        label = finder.labels[index]
        label.point = label.focus = middle_of(finder.rooms[room])
        label.distance = label.score = math.inf
        label.waypoint = label.bend = label.goal = -1
        label.room, label.askers = room, 0
        label.settled = label.is_goal = label.choked = label.tolled = False
    return index


@helper
def _to_askers(finder: Finder, point: complex) -> float:
    return length(clamp_to_box(point, finder.search.low, finder.search.high) - point)


@helper
def _goal_rank(finder: Finder, label: Any, point: complex) -> float:
    return length(point - label.focus) * 1e-3 + (0.0 if label.askers else _to_askers(finder, point))


@helper
def _offer_way(finder: Finder, through: int, index: int) -> None:
    """Let a room's way lead through a settled neighbour, if that is shorter."""
    label, neighbour = finder.labels[index], finder.labels[through]
    if label.settled or label.is_goal:
        return
    tolled = label.choked or neighbour.tolled
    # First straight for the neighbour's next bend; failing that, by the neighbour's own point.
    bend = neighbour.bend if neighbour.bend >= 0 else through
    while True:
        ahead = finder.labels[bend]
        door = doorway(
            finder.rooms[neighbour.room], finder.rooms[label.room], ahead.point, label.focus
        )
        distance = ahead.distance + length(door - ahead.point)
        distance += finder.search.toll * (tolled and not ahead.tolled)
        score = distance + length(label.focus - door)
        if score >= label.score - 1e-6:
            return
        if bend == through or can_walk(finder, door, ahead.point):
            break
        bend = through
    label.point, label.distance, label.score = door, distance, score
    label.bend, label.goal, label.tolled = bend, neighbour.goal, tolled
    _push(finder, index)


@helper
def _push(finder: Finder, index: int) -> None:
    label, heap = finder.labels[index], finder.frontier
    estimate = label.score if label.askers else label.distance + _to_askers(finder, label.point)
    hole = finder.used.frontier
    finder.used.frontier += 1
    while hole and heap[(hole - 1) >> 1].estimate > estimate:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole].estimate, heap[hole].label = estimate, index


@helper
def _pop(finder: Finder) -> int:
    heap = finder.frontier
    finder.used.frontier -= 1
    best, last, hole = heap[0].label, finder.used.frontier, 0
    while 2 * hole + 1 < last:
        child = 2 * hole + 1
        child += heap[child + 1].estimate < heap[child].estimate
        if heap[child].estimate >= heap[last].estimate:
            break
        heap[hole] = heap[child]
        hole = child
    heap[hole] = heap[last]
    return best
