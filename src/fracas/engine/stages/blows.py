"""Those who are ready strike or shoot. Nobody falls before all have had their turn."""

from fracas.engine.common.arms import harm, is_doomed
from fracas.engine.common.chance import Purpose, fraction, luck, ticks
from fracas.engine.common.duties import STRIKES, list_rows
from fracas.engine.common.errands import drop_target
from fracas.engine.common.fetching import AGENDA, HEALTH, OUTSIDE, WAY, send_for, summon, upcoming
from fracas.engine.common.wounds import splash, wound
from fracas.jit import helper
from fracas.state.records import Claim, Unit
from fracas.state.world import World
from fracas.vectors import length

_LONGEST_FLIGHT = 3.0  # Times the straight flight. A shot that is outrun falls to the ground.


@helper
def strike(world: World) -> None:
    now, ready = world.clock.tick, list_rows(world, STRIKES, 0, world.used.units)
    for index in range(ready):
        unit = world.units[summon(world, index, 0, ready, OUTSIDE | AGENDA | WAY | HEALTH)]
        send_for(world, world.watching[upcoming(world, index, ready)], OUTSIDE | HEALTH)
        if not unit.engaged:
            continue
        target = world.units[unit.target_row]
        if unit.projectile_speed and is_doomed(target):
            if unit.claim != Claim.ORDERED:
                drop_target(world, unit)
            continue
        unit.blow_at = now + unit.cooldown
        misses = unit.accuracy < 1 and fraction(luck(world, unit.id, Purpose.MISS)) >= unit.accuracy
        damage = 0.0 if misses else harm(world, unit.kind, unit.damage, target)
        if unit.projectile_speed:
            _shoot(world, unit, target, damage, misses)
            continue
        wound(world, target, damage, unit.id, now)
        if unit.splash and not misses:
            source = (unit.id, unit.side, unit.kind, unit.damage)
            splash(world, target.position, unit.splash, source, target.id)


@helper
def _shoot(world: World, unit: Unit, target: Unit, damage: float, misses: bool) -> None:
    shot, event = world.projectiles[world.used.projectiles], world.shots[world.used.shots]
    world.used.projectiles += 1
    world.used.shots += 1
    shot.position = shot.previous = unit.position
    shot.aim, shot.speed, shot.misses = target.position, unit.projectile_speed, misses
    shot.damage, shot.splash, shot.promised = unit.damage, unit.splash, damage
    shot.attacker, shot.target, shot.team, shot.kind = unit.id, target.id, unit.team, unit.kind
    flight = (length(shot.aim - shot.position) + 1) / shot.speed
    shot.spent_at = world.clock.tick + ticks(world, _LONGEST_FLIGHT * flight) + 1
    target.incoming += damage
    event.tick, event.attacker, event.target = world.clock.tick, unit.id, target.id
    event.x, event.y = unit.position.real, unit.position.imag
