"""Give each squad on the march one heading, so that it keeps its shape.

Left alone, each soldier makes straight for the same point, and the squad narrows to a file.
"""

from fracas.engine.common.chance import ticks
from fracas.jit import helper
from fracas.state.world import SQUADS, World
from fracas.vectors import dot, length, resized

_PERIOD = 0.27  # Seconds.
_AGREEMENT = 0.9  # The least length of the mean of its soldiers' own bearings.


@helper
def muster_squads(world: World) -> None:
    if (world.clock.tick - 2) % ticks(world, _PERIOD):  # Tick 2 is the first with bearings.
        return
    for number in range(SQUADS):
        muster = world.musters[number]
        muster.bearing = muster.position = 0j
        muster.squares = muster.count = 0.0
    for row in range(world.used.units):
        unit = world.units[row]
        if unit.bearing:
            muster = world.musters[unit.squad % SQUADS]
            muster.bearing += unit.bearing
            muster.position += unit.position
            muster.squares += dot(unit.position, unit.position)
            muster.count += 1
    for number in range(SQUADS):
        muster = world.musters[number]
        world.squads[number].heading = 0j
        if muster.count > 1 and length(muster.bearing) > _AGREEMENT * muster.count:
            variance = (
                muster.squares - dot(muster.position, muster.position) / muster.count
            ) / muster.count
            if variance < muster.count**2:  # Strung out no more than a loose single rank.
                world.squads[number].heading = resized(muster.bearing, 1.0)
