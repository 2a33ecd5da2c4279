"""See that the tables have room for a whole tick before it starts, as kernels cannot grow them."""

from fracas import grid
from fracas.engine.common.bodies import refresh_grid
from fracas.jit import helper
from fracas.state.ids import row_of
from fracas.state.records import NONE
from fracas.state.world import World
from fracas.vectors import length


@helper
def has_room(world: World) -> bool:
    """If not, `world.wanted` says how many rows each table needs."""
    used, wanted = world.used, world.wanted
    wanted.hits = used.hits + used.units + used.projectiles + _most_splashed(world)
    wanted.deaths, wanted.shots = used.deaths + used.units, used.shots + used.units
    wanted.projectiles = used.projectiles + used.units
    return (
        wanted.hits <= len(world.hits)
        and wanted.deaths <= len(world.deaths)
        and wanted.shots <= len(world.shots)
        and wanted.projectiles <= len(world.projectiles)
    )


@helper
def _most_splashed(world: World) -> int:
    total = 0
    for index in range(world.used.projectiles):
        shot = world.projectiles[index]
        if shot.splash:
            row = row_of(world, shot.target)
            aim = shot.aim if row == NONE else world.units[row].position
            if length(aim - shot.position) <= shot.speed / world.clock.tick_rate:
                total += _bodies_near(world, aim, shot.splash, 1)
    for row in range(world.used.units if world.clock.has_cleavers else 0):
        unit = world.units[row]
        if unit.splash and not unit.projectile_speed and unit.blow_at <= world.clock.tick + 1:
            span = unit.splash + unit.reach + unit.radius + 1
            total += _bodies_near(world, unit.position, span, 2)
    return total


@helper
def _bodies_near(world: World, centre: complex, distance: float, radii: int) -> int:
    refresh_grid(world)
    total, distance = 0, distance + radii * world.grid.largest
    top, end = grid.strips_near(world, centre, distance)
    for strip in range(top, end):
        first, last = grid.run_near(world, strip, centre, distance)
        total += last - first
    return total
