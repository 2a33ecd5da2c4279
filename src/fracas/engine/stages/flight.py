"""Shots fly after their targets, and land, or end at a wall."""

from typing import Any

from fracas.engine.common.arms import harm
from fracas.engine.common.errands import note_work
from fracas.engine.common.wounds import splash, wound
from fracas.jit import helper
from fracas.paths.lines import TRANSPARENT, can_see
from fracas.state.ids import row_of
from fracas.state.records import NONE
from fracas.state.world import World
from fracas.vectors import length, resized

Shot = Any


@helper
def fly(world: World) -> None:
    kept = 0
    for index in range(world.used.projectiles):
        shot = world.projectiles[index]
        row = row_of(world, shot.target)
        if row != NONE:
            shot.aim = world.units[row].position
        if _stays_aloft(world, shot, row):
            world.projectiles[kept] = shot
            kept += 1
        elif row != NONE:
            world.units[row].incoming -= shot.promised
    note_work(world, world.used.projectiles > 0, world.used.projectiles > 0)
    world.used.projectiles = kept


@helper
def _stays_aloft(world: World, shot: Shot, row: int) -> bool:
    offset, stride = shot.aim - shot.position, shot.speed / world.clock.tick_rate
    arrives = length(offset) <= stride
    end = shot.aim if arrives else shot.position + resized(offset, stride)
    shot.previous, shot.position = shot.position, end
    if not can_see(world, shot.previous, end):
        return False
    if arrives:
        _land(world, shot, row)
        return False
    in_the_clear = world.ground[int(end.imag), int(end.real)] != 0
    if not world.ground[int(end.imag), int(end.real)] & TRANSPARENT:
        # Tall grass hides what is behind it, but shots do go into and out of it.
        in_the_clear = in_the_clear and can_see(world, shot.previous, shot.aim)
    return in_the_clear and world.clock.tick < shot.spent_at


@helper
def _land(world: World, shot: Shot, row: int) -> None:
    side = world.teams[shot.team].side
    if row != NONE and world.units[row].side != side:
        victim = world.units[row]
        damage = 0.0 if shot.misses else harm(world, shot.kind, shot.damage, victim)
        wound(world, victim, damage, shot.attacker, world.clock.tick)
    if shot.splash and not shot.misses:
        source = (shot.attacker, int(side), shot.kind, shot.damage)
        splash(world, shot.aim, shot.splash, source, shot.target)
