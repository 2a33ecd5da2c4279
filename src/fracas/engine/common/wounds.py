"""A hit landing, whether from a blade, an arrow or the game."""

from fracas import grid
from fracas.engine.common.arms import harm
from fracas.jit import helper
from fracas.paths.lines import can_see
from fracas.state.records import Unit
from fracas.state.world import World
from fracas.vectors import length

_CRUMB = 1e-9  # Of a blow. Ten blows of 0.1 leave less than this of 1, and must kill.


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
            body = world.bodies[place]
            if body.side != side and length(body.position - centre) <= radius + body.radius:
                victim = world.units[body.row]
                if victim.id != spare and can_see(world, centre, body.position):
                    wound(
                        world, victim, harm(world, kind, damage, victim), attacker, world.clock.tick
                    )
