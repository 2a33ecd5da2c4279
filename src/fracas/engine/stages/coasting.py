"""Marchers out of the enemy's sight repeat their last step, which needs no more than their bodies.

On every second tick one who is on course checks that the way is still clear. Any other takes a
full step then.
"""

from fracas import grid
from fracas.engine.common.dozing import rouse, rouse_watchers
from fracas.engine.common.duties import COASTS, JOSTLED, MOVES, list_rows
from fracas.engine.common.fetching import BODY_PART, OUTSIDE, summon
from fracas.engine.common.steps import OVERLAP_LET_BE, is_on_the_beat, look_ahead
from fracas.grid import Body
from fracas.jit import helper, windows
from fracas.jit.intrinsics import trailing_zeros
from fracas.paths.walls import far_from_walls, wall_margin
from fracas.state.world import World
from fracas.vectors import dot, length, scaled

_PILE = 64  # Bodies near him in one strip.


@helper
def coast(world: World, first: int, end: int) -> None:
    last, seconds = list_rows(world, COASTS, first, end), 1 / world.clock.tick_rate
    for index in range(first, last):
        row = summon(world, index, first, last, OUTSIDE | BODY_PART)
        me = world.bodies[row]
        step = scaled(me.velocity, seconds)
        if _is_clear(world, me, length(step), seconds):
            world.units[row].position = world.coasted_to[row] = me.position + step
            rouse_watchers(world, row)
        else:
            world.duties[row] ^= COASTS | MOVES | JOSTLED
            rouse(world, row)


@helper
def _is_clear(world: World, me: Body, stride: float, seconds: float) -> bool:
    if not far_from_walls(world, me.position, stride + wall_margin(me.radius)):
        return False
    minds_others = me.mass > 0 and is_on_the_beat(world, me.position)
    return not (minds_others and _meets_anyone(world, me, stride, 2 * seconds))


@helper
def _meets_anyone(world: World, me: Body, stride: float, seconds: float) -> bool:
    """Within the next two steps, if all keep their course."""
    distance = me.radius + grid.largest_near(world, me) + look_ahead(stride, 2)
    top, end = grid.strips_near(world, me.position, distance)
    for strip in range(top, end):
        start, last = grid.run_near(world, strip, me.position, distance)
        if last - start > _PILE:
            return True
        while start < last:
            near = grid.others_near(world, start, last, me, distance)
            while near:
                if _will_meet(me, grid.body_at(world, start + trailing_zeros(near)), seconds):
                    return True
                near &= near - 1
            start += windows.NARROW
    return False


@helper
def _will_meet(me: Body, other: Body, seconds: float) -> bool:
    now = other.position - me.position
    later = now + scaled(other.velocity - me.velocity, seconds)
    touch = (me.radius + other.radius) * (1 - OVERLAP_LET_BE)
    return other.mass > 0 and min(dot(now, now), dot(later, later)) < touch * touch
