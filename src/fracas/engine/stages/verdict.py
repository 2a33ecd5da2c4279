"""Decide whether the battle is over."""

from fracas.engine.common.chance import ticks
from fracas.jit import helper
from fracas.state.records import NONE, Outcome
from fracas.state.world import World

_IDLE = 1.0  # Seconds in which nobody has had anything to do: time for all to look and ask.
_FRUITLESS = 30.0  # Seconds in which nobody has been hurt or made headway.
_AFTERMATH = 10.0  # Seconds after an upset in which all find their new ways.
_SEVERAL = -2


@helper
def judge(world: World) -> None:
    clock, side = world.clock, _last_side_standing(world)
    idle = clock.tick - clock.busy_at > ticks(world, _IDLE) + 2
    if side != _SEVERAL:
        outcome = Outcome.DRAW if side == NONE else Outcome.VICTORY
    elif idle or clock.tick - clock.headway_at >= ticks(world, _FRUITLESS):
        outcome = Outcome.STALEMATE
    else:
        outcome = Outcome.OPEN
    if clock.outcome != outcome.value:
        clock.outcome, clock.decided_at = outcome.value, clock.tick
    clock.in_flux = clock.tick - clock.upset_at < ticks(world, _AFTERMATH)
    clock.winner = max(side, NONE)


@helper
def _last_side_standing(world: World) -> int:
    """The only side with anyone who is not fleeing, or NONE, or _SEVERAL."""
    side, count = NONE, world.used.units
    for turn in range(count):
        # From both ends at once, where two sides are soonest found.
        unit = world.units[count - 1 - turn // 2 if turn & 1 else turn // 2]
        if unit.side != side and not unit.fleeing:
            if side != NONE:
                return _SEVERAL
            side = unit.side
    for index in range(world.used.projectiles):  # A dead man's arrow may yet make it a draw.
        if side != NONE and world.teams[world.projectiles[index].team].side != side:
            return _SEVERAL
    return side
