"""The walkable ground as rectangles, called rooms, and the doors between them.

Within a room every straight walk is free, and a city has some thirty times fewer rooms than tiles.
A region is a set of rooms between which one can walk.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.jit import helper, kernel
from fracas.paths.lines import WALKABLE
from fracas.vectors import clamp, clamp_to_box, length

Plan = Any  # Anything with the members `room_at`, `rooms` and `doors`.
Room = Any

ROOM = np.dtype(
    [
        ("left", "i2"),
        ("top", "i2"),
        ("right", "i2"),  # One past the last tile, as is `bottom`.
        ("bottom", "i2"),
        ("first_door", "i4"),
        ("end_door", "i4"),
        ("region", "i4"),
    ]
)
_SECTOR = 8  # No room crosses a multiple of this, which keeps rooms small enough to steer by.
_JAMB = 0.5  # How far a walk keeps from the ends of a door.


def survey(ground: NDArray[np.uint8]) -> dict[str, NDArray[Any]]:
    """Cut a map into rooms. `room_at` is -1 on walls, and `doors` lists each room's neighbours."""
    room_at = np.full(ground.shape, -1, np.int32)
    # Memory that is never written costs nothing, so these are sized for the worst map.
    rooms = np.zeros(ground.size, ROOM)
    doors = np.zeros(4 * ground.size, np.int32)
    room_count, door_count = _survey(ground, room_at, rooms, doors)
    return {
        "room_at": room_at,
        "rooms": rooms[:room_count].copy(),
        "doors": doors[:door_count].copy(),
    }


@helper
def room_of(plan: Plan, point: complex) -> int:
    return int(plan.room_at[int(point.imag), int(point.real)])


@helper
def region_of(plan: Plan, point: complex) -> int:
    """The region of a point on the map, or -1 inside a wall."""
    room = room_of(plan, point)
    return plan.rooms[room].region if room >= 0 else -1


@helper
def middle_of(room: Room) -> complex:
    return complex((room.left + room.right) / 2, (room.top + room.bottom) / 2)


@helper
def doorway(room: Room, neighbour: Room, start: complex, end: complex) -> complex:
    """The point of the door between two rooms that is nearest to the line from start to end."""
    left, right = float(max(room.left, neighbour.left)), float(min(room.right, neighbour.right))
    top, bottom = float(max(room.top, neighbour.top)), float(min(room.bottom, neighbour.bottom))
    line = end - start
    if left == right:
        share = clamp((left - start.real) / line.real, 0.0, 1.0) if line.real else 0.0
        return complex(left, clamp(start.imag + share * line.imag, top + _JAMB, bottom - _JAMB))
    share = clamp((top - start.imag) / line.imag, 0.0, 1.0) if line.imag else 0.0
    return complex(clamp(start.real + share * line.real, left + _JAMB, right - _JAMB), top)


@helper
def nearest_in_region(plan: Plan, region: int, point: complex, margin: float) -> complex:
    """The place nearest to a point that keeps `margin` inside a room of the region."""
    best, best_distance, inset = point, math.inf, complex(margin, margin)
    for index in range(len(plan.rooms)):
        room = plan.rooms[index]
        if room.region == region:
            low, high = complex(room.left, room.top), complex(room.right, room.bottom)
            place = clamp_to_box(point, low + inset, high - inset)
            if length(place - point) < best_distance:
                best, best_distance = place, length(place - point)
    return best


@kernel
def _survey(ground: Any, room_at: Any, rooms: Any, doors: Any) -> tuple[int, int]:
    height, width = ground.shape
    count = door_count = 0
    for y in range(height):
        for x in range(width):
            if room_at[y, x] < 0 and ground[y, x] & WALKABLE:
                room = rooms[count]
                room.left, room.top, room.region = x, y, count
                _grow(ground, room_at, room, count)
                count += 1
    for number in range(count):
        rooms[number].first_door = door_count
        door_count = _list_doors(room_at, rooms[number], doors, door_count)
        rooms[number].end_door = door_count
        for door in range(rooms[number].first_door, door_count):
            ours, theirs = _root(rooms, number), _root(rooms, int(doors[door]))
            rooms[max(ours, theirs)].region = min(ours, theirs)
    for number in range(count):
        rooms[number].region = _root(rooms, number)
    return count, door_count


@helper
def _grow(ground: Any, room_at: Any, room: Room, number: int) -> None:
    """Stretch a room from its top left tile: first to the right, then down."""
    height, width = ground.shape
    right, widest = room.left, min((room.left // _SECTOR + 1) * _SECTOR, width)
    while right < widest and room_at[room.top, right] < 0 and ground[room.top, right] & WALKABLE:
        right += 1
    room.right = right
    for y in range(room.top, min((room.top // _SECTOR + 1) * _SECTOR, height)):
        for x in range(room.left, right):
            if not ground[y, x] & WALKABLE:
                return
        for x in range(room.left, right):
            room_at[y, x] = number
        room.bottom = y + 1


@helper
def _list_doors(room_at: Any, room: Room, doors: Any, count: int) -> int:
    height, width = room_at.shape
    for side in range(4):
        level = side < 2
        x = room.left + 0 if level else room.left - 1 if side == 2 else room.right + 0
        y = room.top + 0 if not level else room.top - 1 if side == 0 else room.bottom + 0
        last = -1
        if 0 <= x < width and 0 <= y < height:
            for along in range(room.right - room.left if level else room.bottom - room.top):
                neighbour = room_at[y, x + along] if level else room_at[y + along, x]
                if neighbour >= 0 and neighbour != last:
                    doors[count] = last = neighbour
                    count += 1
    return count


@helper
def _root(rooms: Any, number: int) -> int:
    while rooms[number].region != number:
        rooms[number].region = rooms[rooms[number].region].region
        number = rooms[number].region
    return number
