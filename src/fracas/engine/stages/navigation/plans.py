"""Where a unit is going: after an enemy, to his post, or away."""

from fracas.engine.common.arms import can_approach, short_of
from fracas.engine.common.chance import next_turn, ticks
from fracas.engine.common.errands import (
    asking_tick,
    could_make_do,
    has_way,
    is_held_up,
    note_upset,
    note_work,
)
from fracas.engine.stages.navigation.routes import (
    BREAK_RANKS,
    PERIOD,
    follow_waypoints,
    head_for,
    is_rounding,
    mind_the_crowd,
)
from fracas.jit import helper
from fracas.paths.lines import can_walk, in_the_open
from fracas.paths.rooms import region_of
from fracas.paths.search import bends_ahead
from fracas.state.ids import row_of
from fracas.state.records import NEVER, NONE, Order, Unit, Way
from fracas.state.world import SQUADS, World
from fracas.vectors import cross, length, resized, scaled

THERE = 0.01  # Tiles.
CLOSE_IN = 0.8  # Of his reach: he aims this near, so that the first jostle leaves him in it.
_RESERVE_GAP = 4.25  # Radii beyond his reach. It leaves a lane behind those who fight.
_FLANKING_RANGE, _OPEN_FLANK = 25.0, 4.0  # Tiles: to the enemy, and from him to any wall.
_FLANKING_SLANT = 1.0  # Tiles outward for each tile forward.
_FLIGHT = 8.0  # Tiles that he runs on after last seeing an enemy.
_GIVE_UP = 2.0  # Seconds stuck among his squad, after which where he stands will do.


@helper
def plan(world: World, unit: Unit) -> None:
    if not (unit.speed and (unit.fleeing or not (unit.engaged or unit.order == Order.HOLD))):
        unit.plan_at, unit.way = NEVER, Way.UNKNOWN.value  # Until his next errand.
        return
    # One who stands in a queue, or has far to go, has less to reconsider.
    queues, marches = unit.step_at > world.clock.tick, unit.bearing != 0
    ease = 2 if queues or (marches and not unit.berth) else 1
    ease *= 2 if queues and marches and unit.way == Way.STRAIGHT else 1
    unit.plan_at, unit.bearing = next_turn(world, unit.id, ease * PERIOD), 0
    mind_the_crowd(world, unit)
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
    if has_way(unit) and length(unit.aim - unit.position) < THERE:
        unit.way = Way.UNKNOWN.value
    waiting = unit.way == Way.UNKNOWN and unit.ask_at != NEVER and unit.waypoint == NONE
    note_work(world, waiting or has_way(unit), False)


@helper
def _plan_flight(world: World, unit: Unit, enemy: int) -> None:
    if unit.sees_quarry and enemy != NONE:
        note_upset(world)
        away = resized(unit.position - world.bodies[enemy].position, 1.0)
        # He keeps much of his course, so that a rout streams off and does not mill about.
        away += scaled(unit.facing, 0.5 if unit.way == Way.STRAIGHT else 0.0)
        unit.aim, unit.way = unit.position + resized(away, _FLIGHT), Way.STRAIGHT.value


@helper
def _plan_attack(world: World, unit: Unit, enemy: int) -> None:
    in_a_street = is_rounding(world, unit) or (
        unit.target == NONE and bends_ahead(world, unit.waypoint)
    )
    if enemy != NONE and not in_a_street and _goes_straight(world, unit, enemy):
        return
    if unit.target == NONE and unit.sees_quarry:
        unit.way, unit.look_at = Way.UNKNOWN.value, 0
    elif follow_waypoints(world, unit) < 0 and unit.way != Way.HOPELESS:
        soon = world.clock.tick + 1
        soon = soon if unit.target != NONE else asking_tick(world, soon, 0.0)
        unit.ask_at = min(unit.ask_at, soon)


@helper
def _goes_straight(world: World, unit: Unit, enemy: int) -> bool:
    """Head straight for the enemy in this row, if nothing but bodies is in the way."""
    body = world.bodies[enemy]
    if not can_approach(world, unit, body.position, body.radius):
        return False
    is_reserve = unit.target == NONE and not unit.projectile_speed
    gap = CLOSE_IN * unit.reach - 2 * THERE
    if is_reserve and unit.sees_quarry:
        gap = unit.reach + _RESERVE_GAP * unit.radius
    if unit.target != NONE or unit.sees_quarry:
        unit.ask_at = NEVER
    unit.waypoint, aim = NONE, short_of(unit, body.position, body.radius, gap)
    head_for(world, unit, aim, length(body.position - aim), Way.STRAIGHT)
    if is_reserve and unit.berth:
        _outflank(world, unit, aim - unit.position, enemy)
    return True


@helper
def _outflank(world: World, unit: Unit, approach: complex, enemy: int) -> None:
    """A reserve who has been jammed bears outward, so that the whole crowd fans out."""
    if length(approach) < _FLANKING_RANGE and in_the_open(
        world, world.bodies[enemy].position, _OPEN_FLANK
    ):
        ours = world.squads[unit.squad % SQUADS].centre
        theirs = world.squads[world.units[enemy].squad % SQUADS].centre
        outward = (
            _FLANKING_SLANT if cross(theirs - ours, unit.position - ours) > 0 else -_FLANKING_SLANT
        )
        aim = unit.position + approach * complex(1.0, outward)
        if can_walk(world, unit.position, aim):
            unit.aim = aim


@helper
def _plan_travel(world: World, unit: Unit) -> None:
    if unit.closed_at >= world.clock.tick - ticks(world, 2 * PERIOD):
        note_upset(world)
    post = unit.post
    region = region_of(world, unit.position)
    unit.stranded = region_of(world, post) != region or region_of(world, unit.goal) != region
    if not is_rounding(world, unit) and can_walk(world, unit.position, post):
        unit.waypoint, unit.ask_at = NONE, NEVER
        left = head_for(world, unit, post, 0.0, Way.STRAIGHT)
    else:
        left = follow_waypoints(world, unit)
        at_goal = 0 <= left < 1 + min(unit.spread, BREAK_RANKS)
        if at_goal and not unit.stranded and unit.goal != unit.post:
            unit.goal, unit.waypoint, left = unit.post, NONE, -1.0  # His post is round a corner.
        if left < 0:
            unit.ask_at = min(unit.ask_at, world.clock.tick + 1)
            return
    stuck = is_held_up(world, unit, _GIVE_UP)
    if left < THERE or (stuck and could_make_do(unit, left)):
        unit.arrived, unit.way, unit.ask_at = True, Way.UNKNOWN.value, NEVER
        if unit.order == Order.MOVE:
            unit.order, unit.look_at = Order.STAND.value, 0
