"""How a unit gets there: by waypoints, in a lane of his own, and in step with his squad."""

import math
from typing import Any

from fracas.engine.common.chance import Purpose, luck, ticks
from fracas.engine.common.errands import asking_tick, note_work
from fracas.jit import helper
from fracas.paths.lines import can_walk
from fracas.paths.search import WIDEST_STREET, is_kept, waypoint
from fracas.state.records import NONE, Unit, Way
from fracas.state.world import SQUADS, World
from fracas.vectors import clamp, dot, length, resized, scaled

PERIOD = 0.27  # Seconds between plans.
_SHORTCUTS = 3  # Later waypoints that one plan tries to see.
_CORNER_RANGE, _HALVINGS = 16.0, 4
_IN_STEP = 0.88  # Cosine of the most that he leaves his own bearing to march with his squad.
BREAK_RANKS = 6.0  # Tiles from his aim.
_BERTH_GAIN, _BERTH_LOSS = 2.0, 0.05  # Tiles for each plan that he makes in a jam, and out of one.
_LANE_CHANGE = 5  # Once in this many plans.
_NOTCH = 0.25  # Tiles that count as having come nearer.
_SETBACK = 3.0  # Tiles. If the walk grows by this much it is a new one, and is measured afresh.
_QUEUE_MEMORY = 3.0  # Seconds since he was last blocked.
_REGAIN = 15.0  # Seconds: half the wait for a stalemate, in which he must beat his record.


@helper
def follow_waypoints(world: World, unit: Unit) -> float:
    """Head for the farthest waypoint in plain view. Returns the walk left, or -1 if he is lost."""
    if not is_kept(world, unit.waypoint):
        unit.waypoint = NONE
        return -1.0
    point, in_view = waypoint(world, unit.waypoint), False
    for _ in range(_SHORTCUTS):
        if not is_kept(world, point.next):
            break
        ahead = waypoint(world, point.next)
        clear = can_walk(world, unit.position, ahead.point)
        if not (clear or _is_between(world, unit, point.point, ahead.point)):
            break
        if is_rounding(world, unit):
            # A fresh way would start from here, and so cut the corner.
            soonest = asking_tick(world, world.clock.tick + ticks(world, 2 * PERIOD), 1.0)
            unit.ask_at = max(unit.ask_at, soonest)
            break
        unit.waypoint = point.next if clear else unit.waypoint
        point, in_view = ahead, True
    aim = _lane(unit, point) if is_rounding(world, unit) else point.point
    if aim == point.point or not can_walk(world, unit.position, aim):
        aim = point.point
        if not (in_view or can_walk(world, unit.position, aim)):
            unit.waypoint = NONE
            return -1.0
    left = head_for(world, unit, aim, point.distance, Way.WAYPOINTS)
    if not unit.berth and length(unit.aim - aim) < _NOTCH and is_kept(world, point.next):
        corner = _last_in_view(world, unit, aim, waypoint(world, point.next).point)
        if length(corner - unit.position) > _NOTCH:  # Or he would stand there for good.
            unit.aim = corner
    return left


@helper
def _is_between(world: World, unit: Unit, start: complex, end: complex) -> bool:
    """Whether he is all but on this leg of a way. It may graze a corner that hides its end."""
    leg = end - start
    share = clamp(dot(unit.position - start, leg) / max(dot(leg, leg), 1e-9), 0.0, 1.0)
    return length(start + scaled(leg, share) - unit.position) < _NOTCH


@helper
def _last_in_view(world: World, unit: Unit, seen: complex, hidden: complex) -> complex:
    """A waypoint may lie some tiles from the corner that it stands for. This finds the corner."""
    hidden = seen + resized(hidden - seen, min(length(hidden - seen), _CORNER_RANGE))
    for _ in range(_HALVINGS):
        middle = scaled(seen + hidden, 0.5)
        seen, hidden = (
            (middle, hidden) if can_walk(world, unit.position, middle) else (seen, middle)
        )
    return seen


@helper
def mind_the_crowd(world: World, unit: Unit) -> None:
    """In a jam he widens his berth, and now and then tries another lane."""
    jammed = unit.step_at > max(world.clock.tick - ticks(world, PERIOD), 0)
    if jammed:
        key = luck(world, unit.id, Purpose.LANE)
        if not unit.berth or key % _LANE_CHANGE == 0:
            unit.lane = key >> 24
    unit.berth = clamp(unit.berth + (_BERTH_GAIN if jammed else -_BERTH_LOSS), 0.0, WIDEST_STREET)


@helper
def _lane(unit: Unit, bend: Any) -> complex:
    """Where he passes a bend. The shortest ways all graze the corner, and an army that took them
    would pass it in single file. So after a jam each keeps to his own lane of the street.
    """
    rightward = unit.lane / 255
    width = min(abs(bend.street), unit.berth)
    offset = width * (rightward if bend.street > 0 else rightward - 1)
    return bend.point + scaled(bend.forward * 1j, offset) if abs(offset) > 0.5 else bend.point


@helper
def is_rounding(world: World, unit: Unit) -> bool:
    """Whether he has yet to come abreast of a bend that he is passing wide."""
    if not (unit.berth and is_kept(world, unit.waypoint)):
        return False
    bend = waypoint(world, unit.waypoint)
    return _lane(unit, bend) != bend.point and dot(bend.point - unit.position, bend.forward) > 1


@helper
def head_for(world: World, unit: Unit, aim: complex, beyond: float, way: Way) -> float:
    """Returns the walk left: to `aim`, and `beyond` it."""
    offset = aim - unit.position
    distance = length(offset)
    unit.aim, unit.way = aim, way.value
    # An archer's aim lies far short of his enemy, and he keeps rank right up to it.
    far_off = distance > _NOTCH and distance + (beyond if way == Way.STRAIGHT else 0) > BREAK_RANKS
    if far_off and unit.target == NONE and not unit.sees_quarry:
        unit.bearing = bearing = scaled(offset, 1 / distance)
        # One who has just set out across open ground falls in as soon as his squad has a heading.
        if unit.nearest == math.inf and way == Way.STRAIGHT:
            unit.plan_at = min(unit.plan_at, asking_tick(world, world.clock.tick, 0.0) + 1)
        heading = world.squads[unit.squad % SQUADS].heading
        if dot(bearing, heading) > _IN_STEP:
            if can_walk(world, unit.position, unit.position + scaled(heading, BREAK_RANKS)):
                unit.aim = unit.position + scaled(heading, distance)
    _measure_headway(world, unit, distance + beyond)
    return distance + beyond


@helper
def _measure_headway(world: World, unit: Unit, left: float) -> None:
    notch = min(_NOTCH, PERIOD * unit.speed / 2)
    if left < unit.nearest - notch:
        unit.nearest, unit.closed_at = left, world.clock.tick
    elif left > unit.nearest + _SETBACK:
        unit.nearest = left
    # Shuffling to the front of a queue that itself goes nowhere is no headway.
    queues = unit.berth > _BERTH_GAIN and unit.step_at > world.clock.tick - ticks(
        world, _QUEUE_MEMORY
    )
    beats_record = left < unit.record - notch and not queues
    if beats_record or (world.clock.in_flux and left > unit.record + _REGAIN * unit.speed):
        unit.record = left
    note_work(world, False, beats_record)
