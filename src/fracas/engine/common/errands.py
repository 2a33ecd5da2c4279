"""Taking up and dropping a target, which every stage does the same way."""

import math

from fracas.engine.common.arms import can_hurt, gap_to, reaches
from fracas.engine.common.chance import Purpose, luck, ticks
from fracas.engine.common.duties import STRIKES
from fracas.jit import helper
from fracas.paths.lines import can_see
from fracas.state.records import NEVER, NONE, Claim, Order, Unit, Way
from fracas.state.world import World
from fracas.vectors import resized

_ASKING_PERIOD = 0.27  # Seconds, at the least.


@helper
def begin_errand(world: World, unit: Unit) -> None:
    """Forget the old way, and plan a new one in this tick."""
    unit.way, unit.waypoint, unit.ask_at, unit.bearing = Way.UNKNOWN.value, NONE, NEVER, 0
    unit.nearest, unit.closed_at, unit.plan_at = math.inf, world.clock.tick, 0
    unit.step_at, unit.coasting = min(unit.step_at, world.clock.tick), False


@helper
def has_way(unit: Unit) -> bool:
    return Way.STRAIGHT <= unit.way <= Way.WAYPOINTS


@helper
def is_held_up(world: World, unit: Unit, seconds: float) -> bool:
    """Whether he has come no nearer to where he wants to be for that long."""
    return world.clock.tick >= held_up_at(world, unit, seconds)


@helper
def held_up_at(world: World, unit: Unit, seconds: float) -> int:
    return unit.closed_at + int(seconds * world.clock.tick_rate) + 2


@helper
def could_make_do(unit: Unit, left: float) -> bool:
    """Whether, with this walk left to his post, he stands among his squad."""
    return left < unit.spread + 4 * unit.radius


@helper
def asking_tick(world: World, earliest: int, seconds: float) -> int:
    """The first tick from `earliest` on for those who ask the way about this often.

    Periods double and all start at tick 1, so that many ask at once and one search serves them.
    """
    period = ticks(world, _ASKING_PERIOD)
    while 2 * period <= 1.1 * seconds * world.clock.tick_rate:
        period *= 2
    return earliest + (1 - earliest) % period


@helper
def set_target(world: World, unit: Unit, target_row: int, claim: Claim) -> None:
    unit.target, unit.target_row, unit.claim = world.units[target_row].id, target_row, claim.value
    unit.quarry, unit.sees_quarry, unit.scanned = NONE, False, 0
    begin_errand(world, unit)


@helper
def drop_target(world: World, unit: Unit) -> None:
    unit.target, unit.claim, unit.engaged, unit.look_at = NONE, Claim.CHOSEN.value, False, 0
    if unit.order == Order.ATTACK:
        unit.order = Order.SEEK.value
    begin_errand(world, unit)


@helper
def face_target(world: World, row: int) -> None:
    """Measure the gap to his target, and see whether he can strike, and will in this tick."""
    unit, now = world.units[row], world.clock.tick
    target = world.units[unit.target_row]
    unit.gap = gap = gap_to(unit, target.position, target.radius)
    engaged = reaches(unit, gap) and can_see(world, unit.position, target.position)
    if engaged != unit.engaged:
        begin_errand(world, unit)
    unit.engaged = engaged
    if engaged:
        if target.position != unit.position:
            unit.facing = resized(target.position - unit.position, 1.0)
        if unit.blow_at == NONE:
            unit.blow_at = now + luck(world, unit.id, Purpose.FIRST_BLOW) % unit.cooldown
    keep_fighting(world, row)


@helper
def keep_fighting(world: World, row: int) -> None:
    unit, now = world.units[row], world.clock.tick
    world.duties[row] |= STRIKES * (unit.engaged & (unit.blow_at <= now))
    if world.clock.headway_at < now and unit.engaged:
        note_fighting(world, unit)


@helper
def note_fighting(world: World, unit: Unit) -> None:
    hurts = can_hurt(world, unit, world.units[unit.target_row])
    note_work(world, hurts, hurts)


@helper
def note_work(world: World, busy: bool, headway: bool) -> None:
    """Put off a stalemate. Threads may race here, as all write the same value."""
    clock = world.clock
    if (busy or headway) and clock.busy_at < clock.tick:
        clock.busy_at = clock.tick
    if headway and clock.headway_at < clock.tick:
        clock.headway_at = clock.tick


@helper
def note_upset(world: World) -> None:
    """Someone has died or gone elsewhere, so others may fairly have farther to walk than before."""
    if world.clock.upset_at < world.clock.tick:
        world.clock.upset_at = world.clock.tick
