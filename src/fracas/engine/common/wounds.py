"""A hit landing, whether from a blade, an arrow or the game."""

import math

from fracas import grid
from fracas.engine.common.arms import can_hurt, gap_to, harm, leash_allows, reaches
from fracas.jit import helper
from fracas.paths.lines import can_see
from fracas.paths.rooms import region_of
from fracas.state.ids import row_of
from fracas.state.records import NONE, Unit
from fracas.state.world import World
from fracas.vectors import length

_CRUMB = 1e-9  # Of a blow. Ten blows of 0.1 leave less than this of 1, and must kill.
_CUT_OFF = 1e6  # Added to a gap.


@helper
def wound(world: World, victim: Unit, damage: float, attacker: int, tick: int) -> None:
    """Record a hit, and a death if it is the fatal one. The dead act until the tick ends."""
    hit = world.hits[world.used.hits]
    hit.tick, hit.attacker, hit.target, hit.damage = tick, attacker, victim.id, damage
    hit.x, hit.y = victim.position.real, victim.position.imag
    world.used.hits += 1
    if victim.hp <= 0:
        return
    victim.hp -= damage
    if victim.hp <= damage * _CRUMB:
        victim.hp = 0
        death = world.deaths[world.used.deaths]
        death.tick, death.unit, death.killer = tick, victim.id, attacker
        death.team, death.kind, death.x, death.y = victim.team, victim.kind, hit.x, hit.y
        world.used.deaths += 1


@helper
def note_attacker(world: World, victim: Unit, attacker: int) -> None:
    """Of all who have struck him since he last took notice, he will mind the easiest to get at."""
    rival = victim.struck_by
    if rival == NONE or _remoteness(world, victim, attacker) < _remoteness(world, victim, rival):
        victim.struck_by = attacker


@helper
def _remoteness(world: World, victim: Unit, attacker_id: int) -> float:
    """Infinite for one whom he would not turn on anyway."""
    row = row_of(world, attacker_id)
    if row == NONE:
        return math.inf
    attacker = world.units[row]
    if attacker.side == victim.side or not can_hurt(world, victim, attacker):
        return math.inf
    gap = gap_to(victim, attacker.position, attacker.radius)
    if reaches(victim, gap):
        return gap
    if not leash_allows(victim, attacker):
        return math.inf
    joined = region_of(world, victim.position) == region_of(world, attacker.position)
    return gap if joined else gap + _CUT_OFF


@helper
def splash(
    world: World, centre: complex, radius: float, source: tuple[int, int, int, float], spare: int
) -> None:
    """Hit every enemy round a point except the one with the id `spare`, who has had his.

    `source` is the attacker's id, side, kind and damage.
    """
    attacker, side, kind, damage = source
    distance = radius + world.grid.largest
    top, end = grid.strips_near(world, centre, distance)
    for strip in range(top, end):
        first, last = grid.run_near(world, strip, centre, distance)
        for place in range(first, last):
            body = grid.body_at(world, place)
            if body.side != side and length(body.position - centre) <= radius + body.radius:
                victim = world.units[body.row]
                if victim.id != spare and can_see(world, centre, body.position):
                    wound(
                        world, victim, harm(world, kind, damage, victim), attacker, world.clock.tick
                    )
