"""Find ways for those who ask, within a budget for each tick.

The unit who has waited longest leads a search, and all who have the same question share it.
"""

import math

from fracas.engine.common.arms import NOWHERE, can_hurt, firing_post, hurts_all, reaches
from fracas.engine.common.chance import Purpose, luck
from fracas.engine.common.duties import ASKS, list_rows
from fracas.engine.common.errands import asking_tick, is_held_up
from fracas.engine.common.fetching import FOR_WALKING, summon
from fracas.jit import helper
from fracas.paths import search
from fracas.paths.lines import can_see, in_the_open
from fracas.paths.rooms import nearest_in_region, region_of, room_of
from fracas.paths.walls import in_passage, wall_margin
from fracas.state.records import NEVER, NONE, Order, Unit, Way
from fracas.state.world import World
from fracas.vectors import clamp, length

_BUDGET = 100_000  # In looks at a unit: about a millisecond.
_BUDGET_PER_UNIT = 1
_OPENING = 16
_ALLOWANCE, _UNITS_PER_ALLOWANCE = 600, 64  # Ways with bends that are handed out in a tick.
_NEW_WAYPOINT = 2  # Writing one counts as this many of those.
_POST_BUDGET = 100_000  # Tiles tried as places to shoot from, in one search.
# A way to someone who moves is found anew after this share of the walk, within these seconds.
_FRESH_SHARE, _SOONEST, _LATEST = 0.2, 0.2, 4.0
_QUEUE_PACE = 0.5  # Of his speed: the most that one who stands in a queue can expect.
_CHOKED_AFTER = 5.0  # Seconds.
_CHOKE_WIDTH, _DETOUR_PER_FRIEND, _LONGEST_DETOUR = 12.0, 0.1, 400.0  # Tiles.


@helper
def find_ways(world: World) -> None:
    if world.clock.asked_at != world.clock.tick:
        _end_search(world)  # Whoever asked no longer cares.
        return
    count = 0
    askers = list_rows(world, ASKS, 0, world.used.units)
    for index in range(askers):
        row = summon(world, index, 0, askers, FOR_WALKING)
        if world.units[row].ask_at <= world.clock.tick:
            world.queue[count], count = row, count + 1
    budget = _BUDGET + _BUDGET_PER_UNIT * world.used.units
    if world.clock.tick == 1:
        budget *= _OPENING  # So that large armies set out together.
    allowance = _ALLOWANCE + world.used.units // _UNITS_PER_ALLOWANCE
    while count and budget > 0 and allowance > 0:
        if not world.search.running:
            budget -= _start(world, count)
        budget = search.carry_on(world, budget)
        if not (world.search.waiting and world.used.frontier):
            budget -= 4 * count
            count, allowance = _answer(world, count, allowance)


@helper
def _start(world: World, count: int) -> int:
    """Returns what it cost."""
    leader = world.units[_longest_waiting(world, count)]
    world.question[0] = leader
    world.search.running, world.search.region = True, region_of(world, leader.position)
    world.search.toughest = _toughest_enemy(world, leader) if _seeks(leader) else 0.0
    if leader.target != NONE and _is_cut_off(world, world.units[leader.target_row].position):
        world.search.toughest = math.inf
    search.begin(world)
    for index in range(count):
        if _shares_question(world, world.units[world.queue[index]]):
            search.add_asker(world, world.units[world.queue[index]].position)
    cost = 4 * count + _add_goals(world, leader)
    search.launch(world)
    return cost


@helper
def _longest_waiting(world: World, count: int) -> int:
    """Among equals the seed decides, so that no team always sets out first."""
    start = luck(world, count, Purpose.TIE) % count
    best = world.queue[start]
    for index in range(count):
        if world.units[world.queue[index]].ask_at < world.units[best].ask_at:
            best = world.queue[index]
    return int(best)


@helper
def _seeks(unit: Unit) -> bool:
    return unit.target == NONE and unit.order == Order.SEEK


@helper
def _is_cut_off(world: World, point: complex) -> bool:
    return region_of(world, point) != world.search.region


@helper
def _toughest_enemy(world: World, leader: Unit) -> float:
    """At least the best armour among the enemies that can be walked to.

    Infinite if the way depends on the leader's weapon: he cannot hurt some, or has none to walk to.
    """
    toughest = -1.0
    for row in range(world.used.units):
        if _is_enemy_on_foot(world, leader, row):
            if hurts_all(world, leader):
                return world.clock.best_armor
            if not can_hurt(world, leader, world.units[row]):
                return math.inf
            toughest = max(toughest, world.units[row].armor)
    return toughest if toughest >= 0 else math.inf


@helper
def _is_enemy_on_foot(world: World, leader: Unit, row: int) -> bool:
    """Whether this row holds an enemy who can be walked to."""
    is_enemy = world.spots[row].side != leader.side
    return is_enemy and not _is_cut_off(world, world.bodies[row].position)


@helper
def _shares_question(world: World, unit: Unit) -> bool:
    leader = world.question[0]
    if unit.target != leader.target or _seeks(unit) != _seeks(leader):
        return False
    if _seeks(unit) and unit.side != leader.side:
        return False
    if unit.target == NONE and not _seeks(unit):
        return _same_way(world, unit.goal, leader.goal) and not _is_cut_off(world, unit.position)
    same_weapon = unit.kind == leader.kind and unit.damage == leader.damage
    same_weapon = same_weapon and unit.reach == leader.reach and unit.accuracy == leader.accuracy
    able = unit.damage > world.search.toughest and unit.accuracy > 0
    return (same_weapon or able) and not _is_cut_off(world, unit.position)


@helper
def _same_way(world: World, goal: complex, other: complex) -> bool:
    """One way serves all goals in a room, since within it every straight walk is free."""
    if goal == other:
        return True
    return room_of(world, goal) == room_of(world, other) and not _is_cut_off(world, goal)


@helper
def _add_goals(world: World, leader: Unit) -> int:
    """Returns what it cost."""
    if _seeks(leader):
        return _add_enemies(world, leader)
    region, place, cost = world.search.region, leader.goal, 0
    if leader.target != NONE:
        target = world.units[leader.target_row]
        place = firing_post(world, leader, region, target)
        place = target.position if place == NOWHERE else place
    if _is_cut_off(world, place):
        place = nearest_in_region(world, region, place, wall_margin(leader.radius))
        cost = len(world.rooms)
    search.add_goal(world, place, NONE)
    return cost


@helper
def _add_enemies(world: World, leader: Unit) -> int:
    found, cost = False, 4 * world.used.units
    _add_chokes(world, leader)
    for row in range(world.used.units):
        if _is_enemy_on_foot(world, leader, row):
            if can_hurt(world, leader, world.units[row]):
                search.add_goal(world, world.bodies[row].position, row)
                found = True
    for index in range(world.used.labels):  # From rows to ids, now that few are left.
        if world.labels[index].is_goal:
            world.labels[index].goal = world.units[world.labels[index].goal].id
    return cost if found else cost + _add_firing_posts(world, leader)


@helper
def _add_chokes(world: World, leader: Unit) -> None:
    """Where friends have long been stuck before the enemy between walls, a large army goes round.

    The detour follows the army's size and not the queue's, which would leave and then return.
    """
    detour = 0.0
    for row in range(world.used.units):
        if world.spots[row].side != leader.side:
            continue
        unit, place, detour = (
            world.units[row],
            world.bodies[row].position,
            detour + _DETOUR_PER_FRIEND,
        )
        if in_the_open(world, place, _CHOKE_WIDTH / 2):
            continue
        if world.bodies[row].mass == math.inf and in_passage(world, place):
            search.add_choke(world, place)
            detour = _LONGEST_DETOUR  # A tower plugs it for good.
        if (unit.target != NONE or unit.sees_quarry) and is_held_up(world, unit, _CHOKED_AFTER):
            search.add_choke(world, place)
    world.search.toll = min(detour, _LONGEST_DETOUR)


@helper
def _add_firing_posts(world: World, leader: Unit) -> int:
    """No enemy can be walked to, so make for wherever one could be struck from."""
    count, found, cost = world.used.units, False, len(world.rooms)
    nearest, nearest_distance = NONE, math.inf
    start = luck(
        world, leader.id, Purpose.TIE
    )  # Another search gets to those this has no time for.
    for turn in range(count):
        row = (start + turn) % count
        enemy = world.units[row]
        if enemy.side == leader.side or not can_hurt(world, leader, enemy):
            continue
        if length(enemy.position - leader.position) < nearest_distance:
            nearest, nearest_distance = row, length(enemy.position - leader.position)
        span = leader.reach + leader.radius + enemy.radius
        if cost < len(world.rooms) + _POST_BUDGET and not in_the_open(world, enemy.position, span):
            cost += int((2 * span + 1) ** 2)
            post = firing_post(world, leader, world.search.region, enemy)
            if post != NOWHERE:
                search.add_goal(world, post, enemy.id)
                found = True
    if not found and nearest != NONE:
        _add_shore(world, leader, world.units[nearest])
    return cost


@helper
def _add_shore(world: World, leader: Unit, enemy: Unit) -> None:
    """Go down to the water if, should the enemy come down too, he could be struck across it."""
    ours, theirs = world.search.region, region_of(world, enemy.position)
    shore = nearest_in_region(world, ours, enemy.position, wall_margin(leader.radius))
    far_shore = enemy.position
    if enemy.speed:
        far_shore = nearest_in_region(world, theirs, shore, wall_margin(enemy.radius))
    gap = length(far_shore - shore) - leader.radius - enemy.radius
    if reaches(leader, gap) and can_see(world, shore, far_shore):
        search.add_goal(world, shore, enemy.id)


@helper
def _answer(world: World, count: int, allowance: int) -> tuple[int, int]:
    """Hand out the ways that were found. Returns the askers left, and the allowance.

    Finding his place on a way that bends costs a unit several lines, so only so many get one in a
    tick. The search ends once all have theirs.
    """
    left, now = 0, world.clock.tick
    for index in range(count):
        row = world.queue[index]
        unit = world.units[row]
        if allowance > 0 and _shares_question(world, unit):
            label = search.find_label(world, room_of(world, unit.position))
            if label != NONE and world.labels[label].settled:
                written = world.search.written
                _give_way(world, unit, label)
                if search.bends_ahead(world, unit.waypoint):
                    allowance -= 1 + _NEW_WAYPOINT * (world.search.written - written)
            elif not world.used.frontier and world.search.waiting:
                unit.way, unit.waypoint, unit.quarry = Way.HOPELESS.value, NONE, NONE
                unit.ask_at = asking_tick(world, now + 1, 3 * _SOONEST)
        if unit.ask_at <= now:
            world.queue[left], left = row, left + 1
    if allowance > 0 or not left:
        _end_search(world)
    return left, allowance


@helper
def _end_search(world: World) -> None:
    world.search.running, world.used.labels, world.used.frontier = False, 0, 0


@helper
def _give_way(world: World, unit: Unit, index: int) -> None:
    label = world.labels[index]
    unit.waypoint, unit.plan_at, unit.ask_at = search.write_out(world, index), 0, NEVER
    if _seeks(unit):
        unit.quarry = label.goal
    if _seeks(unit) or unit.target != NONE:
        pace = unit.speed * (_QUEUE_PACE if unit.step_at > world.clock.tick else 1.0)
        seconds = clamp(_FRESH_SHARE * label.score / pace, _SOONEST, _LATEST)
        unit.ask_at = asking_tick(world, world.clock.tick + 1, seconds)
