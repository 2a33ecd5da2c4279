"""Give each squad on the march one heading, so that it keeps its shape.

Left alone, each soldier makes straight for the same point, and the squad narrows to a file.
"""

from fracas.engine.common.errands import asking_tick
from fracas.engine.common.fetching import AHEAD, OUTSIDE, send_for
from fracas.jit import helper
from fracas.state.world import SQUADS, World
from fracas.vectors import dot, length, resized, scaled

_AGREEMENT = 0.9  # The least length of the mean of its soldiers' own bearings.


@helper
def muster_squads(world: World) -> None:
    if asking_tick(world, world.clock.tick - 1, 0.0) != world.clock.tick - 1:
        return  # Bearings are freshest just after ways were handed out.
    squads = min(world.clock.next_squad, SQUADS)
    for number in range(squads):
        muster = world.musters[number]
        muster.bearing = muster.position = 0j
        muster.squares = muster.count = muster.marchers = 0.0
    for row in range(world.used.units):
        send_for(world, row + 2 * AHEAD, OUTSIDE)
        unit = world.units[row]
        if unit.squad % SQUADS < squads:
            muster = world.musters[unit.squad % SQUADS]
            muster.bearing += unit.bearing
            muster.marchers += unit.bearing != 0
            muster.position += unit.position
            muster.squares += dot(unit.position, unit.position)
            muster.count += 1
    for number in range(squads):
        muster, squad = world.musters[number], world.squads[number]
        squad.centre = scaled(muster.position, 1 / max(muster.count, 1.0))
        variance = muster.squares / max(muster.count, 1.0) - dot(squad.centre, squad.centre)
        together = muster.marchers > 1 and variance < muster.count**2  # At most a loose rank.
        agreed = together and length(muster.bearing) > _AGREEMENT * muster.marchers
        squad.heading = resized(muster.bearing, 1.0) if agreed else 0j
