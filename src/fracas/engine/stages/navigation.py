"""Each unit works out the step he would take if nobody were in his way.

He plans a few times a second, and in between walks toward the point that he chose.
Others are moving meanwhile, so he reads their positions from the grid.
"""

from typing import Any

from fracas import grid
from fracas.engine.common.arms import can_approach, short_of
from fracas.engine.common.chance import Purpose, luck, next_turn, ticks
from fracas.engine.common.errands import asking_tick, is_held_up, note_work
from fracas.jit import helper
from fracas.paths.lines import can_walk
from fracas.paths.rooms import region_of
from fracas.paths.search import WIDEST_STREET, is_kept, waypoint
from fracas.state.ids import row_of
from fracas.state.records import NEVER, NONE, Order, Unit, Way
from fracas.state.world import SQUADS, World
from fracas.vectors import clamp, dot, length, resized, scaled

_PERIOD = 0.27  # Seconds between plans.
_THERE = 0.01  # Tiles.
_CLOSE_IN = 0.8  # Of his reach: he aims this near, so that the first jostle leaves him in it.
_RESERVE_GAP = 1.0  # Tiles beyond his reach at which a reserve waits, leaving the front some room.
_SHORTCUTS = 3  # Later waypoints that one plan tries to see.
_FLIGHT = 8.0  # Tiles that he runs on after last seeing an enemy.
_IN_STEP = 0.88  # Cosine of the most that he leaves his own bearing to march with his squad.
_BREAK_RANKS = 6.0  # Tiles from his aim.
_BERTH_GAIN, _BERTH_LOSS = 2.0, 0.05  # Tiles for each plan that he makes in a jam, and out of one.
_LANE_CHANGE = 5  # Once in this many plans.
_NOTCH = 0.25  # Tiles that count as having come nearer.
_SETBACK = 3.0  # Tiles. If the walk grows by this much it is a new one, and is measured afresh.
_REGAIN = 15.0  # Seconds: half the wait for a stalemate, in which he must beat his record.
_GIVE_UP = 2.0  # Seconds stuck among his squad, after which where he stands will do.


@helper
def navigate(world: World, first: int, end: int) -> None:
    for row in range(first, end):
        unit, wish = world.units[row], 0j
        if Order.STEER <= unit.order <= Order.STEER_PEACEFULLY:
            wish = _steered_step(world, unit)
        elif unit.speed and not unit.engaged and unit.order != Order.HOLD or unit.fleeing:
            if unit.plan_at <= world.clock.tick:
                _plan(world, unit)
            if Way.STRAIGHT <= unit.way <= Way.WAYPOINTS and unit.step_at <= world.clock.tick:
                wish = _next_step(world, unit)
        world.wishes[row] = wish


@helper
def _steered_step(world: World, unit: Unit) -> complex:
    velocity = unit.aim
    note_work(world, velocity != 0, velocity != 0 and dot(velocity, unit.velocity) > _THERE)
    return resized(velocity, min(length(velocity), unit.speed) / world.clock.tick_rate)


@helper
def _next_step(world: World, unit: Unit) -> complex:
    aim, stride = unit.aim, unit.speed / world.clock.tick_rate
    if unit.target != NONE and unit.way == Way.STRAIGHT:
        body = grid.body_of(world, unit.target_row)
        ahead = body.position + scaled(body.velocity, 1 / world.clock.tick_rate)
        aim = short_of(unit, ahead, body.radius, _CLOSE_IN * unit.reach - _THERE)
    offset = aim - unit.position
    distance = length(offset)
    if distance > stride:
        return scaled(offset, stride / distance)
    unit.plan_at = 0
    return offset


@helper
def _plan(world: World, unit: Unit) -> None:
    unit.plan_at, unit.bearing = next_turn(world, unit.id, _PERIOD), 0
    _mind_the_crowd(world, unit)
    enemy = unit.target_row if unit.target != NONE else row_of(world, unit.quarry)
    if unit.fleeing:
        _plan_flight(world, unit, enemy)
    elif unit.target != NONE or (unit.sees_quarry and enemy != NONE):
        unit.arrived = False
        _plan_attack(world, unit, enemy)
    elif unit.order == Order.SEEK and unit.damage > 0:
        _plan_attack(world, unit, enemy)
    elif unit.order != Order.SEEK and not unit.arrived:
        _plan_travel(world, unit)
    else:
        unit.way = Way.UNKNOWN.value
    if Way.STRAIGHT <= unit.way <= Way.WAYPOINTS and length(unit.aim - unit.position) < _THERE:
        unit.way = Way.UNKNOWN.value
    waiting = unit.way == Way.UNKNOWN and unit.ask_at != NEVER and unit.waypoint == NONE
    note_work(world, waiting or Way.STRAIGHT <= unit.way <= Way.WAYPOINTS, False)


@helper
def _mind_the_crowd(world: World, unit: Unit) -> None:
    """In a jam he widens his berth, and now and then tries another lane."""
    jammed = unit.step_at > max(world.clock.tick - ticks(world, _PERIOD), 0)
    if jammed:
        key = luck(world, unit.id, Purpose.LANE)
        if not unit.berth or key % _LANE_CHANGE == 0:
            unit.lane = key >> 24
    unit.berth = clamp(unit.berth + (_BERTH_GAIN if jammed else -_BERTH_LOSS), 0.0, WIDEST_STREET)


@helper
def _plan_flight(world: World, unit: Unit, enemy: int) -> None:
    if unit.sees_quarry and enemy != NONE:
        away = resized(unit.position - grid.body_of(world, enemy).position, 1.0)
        # He keeps much of his course, so that a rout streams off and does not mill about.
        away += scaled(unit.facing, 0.5 if unit.way == Way.STRAIGHT else 0.0)
        unit.aim, unit.way = unit.position + resized(away, _FLIGHT), Way.STRAIGHT.value


@helper
def _plan_attack(world: World, unit: Unit, enemy: int) -> None:
    if enemy != NONE and not _is_rounding(world, unit):
        body = grid.body_of(world, enemy)
        if can_approach(world, unit, body.position, body.radius):
            waits = unit.target == NONE and unit.sees_quarry and not unit.projectile_speed
            gap = unit.reach + _RESERVE_GAP if waits else _CLOSE_IN * unit.reach - 2 * _THERE
            if unit.target != NONE or unit.sees_quarry:
                unit.ask_at = NEVER
            unit.waypoint = NONE
            aim = short_of(unit, body.position, body.radius, gap)
            _head_for(world, unit, aim, length(body.position - aim), Way.STRAIGHT)
            return
    if unit.target == NONE and unit.sees_quarry:
        unit.way, unit.look_at = Way.UNKNOWN.value, 0
    elif _follow_waypoints(world, unit) < 0 and unit.way != Way.HOPELESS:
        soon = world.clock.tick + 1
        unit.ask_at = min(
            unit.ask_at, soon if unit.target != NONE else asking_tick(world, soon, 0.0)
        )


@helper
def _plan_travel(world: World, unit: Unit) -> None:
    post = unit.post
    region = region_of(world, unit.position)
    unit.stranded = region_of(world, post) != region or region_of(world, unit.goal) != region
    if not _is_rounding(world, unit) and can_walk(world, unit.position, post):
        unit.waypoint, unit.ask_at = NONE, NEVER
        left = _head_for(world, unit, post, 0.0, Way.STRAIGHT)
    else:
        left = _follow_waypoints(world, unit)
        at_goal = 0 <= left < 1 + min(unit.spread, _BREAK_RANKS)
        if at_goal and not unit.stranded and unit.goal != unit.post:
            unit.goal, unit.waypoint, left = unit.post, NONE, -1.0  # His post is round a corner.
        if left < 0:
            unit.ask_at = min(unit.ask_at, world.clock.tick + 1)
            return
    stuck = is_held_up(world, unit, _GIVE_UP)
    if left < _THERE or (stuck and left < unit.spread + 4 * unit.radius):
        unit.arrived, unit.way, unit.ask_at = True, Way.UNKNOWN.value, NEVER
        if unit.order == Order.MOVE:
            unit.order, unit.look_at = Order.STAND.value, 0


@helper
def _follow_waypoints(world: World, unit: Unit) -> float:
    """Head for the farthest waypoint in plain view. Returns the walk left, or -1 if he is lost."""
    if not is_kept(world, unit.waypoint):
        unit.waypoint = NONE
        return -1.0
    point, in_view = waypoint(world, unit.waypoint), False
    for _ in range(_SHORTCUTS):
        if not is_kept(world, point.next):
            break
        reached = length(point.point - unit.position) < _NOTCH
        if not (reached or can_walk(world, unit.position, waypoint(world, point.next).point)):
            break
        if _is_rounding(world, unit):
            # A fresh way would start from here, and so cut the corner.
            soonest = asking_tick(world, world.clock.tick + ticks(world, 2 * _PERIOD), 1.0)
            unit.ask_at = max(unit.ask_at, soonest)
            break
        unit.waypoint, point, in_view = point.next, waypoint(world, point.next), True
    aim = _lane(world, unit, point)
    if aim == point.point or not can_walk(world, unit.position, aim):
        aim = point.point
        if not (in_view or can_walk(world, unit.position, aim)):
            unit.waypoint = NONE
            return -1.0
    return _head_for(world, unit, aim, point.distance, Way.WAYPOINTS)


@helper
def _lane(world: World, unit: Unit, bend: Any) -> complex:
    """Where he passes a bend. The shortest ways all graze the corner, and an army that took them
    would pass it in single file. So after a jam each keeps to his own lane of the street.
    """
    rightward = unit.lane / 255
    width = min(abs(bend.street), unit.berth)
    offset = width * (rightward if bend.street > 0 else rightward - 1)
    return bend.point + scaled(bend.forward * 1j, offset) if abs(offset) > 0.5 else bend.point


@helper
def _is_rounding(world: World, unit: Unit) -> bool:
    """Whether he has yet to come abreast of a bend that he is passing wide."""
    if not (unit.berth and is_kept(world, unit.waypoint)):
        return False
    bend = waypoint(world, unit.waypoint)
    return (
        _lane(world, unit, bend) != bend.point and dot(bend.point - unit.position, bend.forward) > 1
    )


@helper
def _head_for(world: World, unit: Unit, aim: complex, beyond: float, way: Way) -> float:
    """Returns the walk left: to `aim`, and `beyond` it."""
    offset = aim - unit.position
    distance = length(offset)
    unit.aim, unit.way = aim, way.value
    if distance > _BREAK_RANKS and unit.target == NONE and not unit.sees_quarry:
        unit.bearing = bearing = scaled(offset, 1 / distance)
        heading = world.squads[unit.squad % SQUADS].heading
        if dot(bearing, heading) > _IN_STEP:
            if can_walk(world, unit.position, unit.position + scaled(heading, _BREAK_RANKS)):
                unit.aim = unit.position + scaled(heading, distance)
    _measure_headway(world, unit, distance + beyond)
    return distance + beyond


@helper
def _measure_headway(world: World, unit: Unit, left: float) -> None:
    notch = min(_NOTCH, _PERIOD * unit.speed / 2)
    if left < unit.nearest - notch:
        unit.nearest, unit.closed_at = left, world.clock.tick
    elif left > unit.nearest + _SETBACK:
        unit.nearest = left
    beats_record = left < unit.record - notch
    if beats_record or left > unit.record + _REGAIN * unit.speed:
        unit.record = left
    note_work(world, False, beats_record)
