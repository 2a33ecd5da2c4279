"""Fear: it rises as friends fall nearby and fades with time. Who has too much of it flees."""

from fracas import grid
from fracas.engine.common.arms import is_steered
from fracas.engine.common.chance import next_turn
from fracas.engine.common.dozing import rouse
from fracas.engine.common.errands import drop_target, note_work
from fracas.jit import helper
from fracas.paths.lines import can_see
from fracas.state.records import NONE, Outcome, Unit
from fracas.state.world import World
from fracas.vectors import length

_WITNESS_RANGE = 6.0  # Tiles.
_WITNESSES = 64  # In one strip of the grid; only a pile has more.
_FRIEND_FALLS, _ENEMY_FALLS, _FRIEND_FLEES = 1.0, -0.5, 0.1
_FADE = 0.07  # The share of his fear that he loses in a second: half of it in ten.
_WAVERING = 1.0  # Seconds. The longest he stays once afraid, so that a panic takes time to spread.
_RALLY = 0.5  # Of his morale.


@helper
def sway(world: World) -> None:
    if not world.clock.has_morale:
        return
    index = world.used.deaths - 1
    while index >= 0 and world.deaths[index].tick == world.clock.tick:
        death, index = world.deaths[index], index - 1
        side = world.teams[death.team].side
        _shock(world, complex(death.x, death.y), side, _FRIEND_FALLS, _ENEMY_FALLS)
    # All decide before any passes his panic on, so that the order of the rows does not matter.
    broken = 0
    for row in range(world.used.units):
        unit = world.units[row]
        if unit.fear or unit.fleeing:
            rouse(world, row)
            if _breaks(world, unit):
                world.queue[broken], broken = row, broken + 1
    for index in range(broken):
        unit = world.units[world.queue[index]]
        _shock(world, unit.position, unit.side, _FRIEND_FLEES, 0.0)


@helper
def _shock(world: World, place: complex, side: int, to_friends: float, to_enemies: float) -> None:
    top, end = grid.strips_near(world, place, _WITNESS_RANGE)
    for strip in range(top, end):
        first, last = grid.run_in_circle(world, strip, place, _WITNESS_RANGE)
        for index in range(first, min(last, first + _WITNESSES)):
            body = grid.body_at(world, index)
            witness = world.units[body.row]
            if witness.morale and length(body.position - place) <= _WITNESS_RANGE:
                if can_see(world, body.position, place):
                    witness.fear += to_friends if body.side == side else to_enemies


@helper
def _breaks(world: World, unit: Unit) -> bool:
    """Let his fear fade, and rally him if it has. Returns whether he has just lost his nerve."""
    afraid = 0 < unit.morale <= unit.fear
    wavering = afraid and not unit.fleeing
    fear = min(unit.fear, 2.0 * unit.morale) * (1 - (not wavering) * _FADE / world.clock.tick_rate)
    unit.fear = fear if fear > 1e-3 * unit.morale else 0.0
    can_flee = unit.speed > 0 and not is_steered(unit)
    if unit.fleeing:
        note_work(world, True, False)
        # A routed army stays routed, though the game's calls reopen the result.
        beaten = world.clock.outcome != Outcome.OPEN or world.clock.winner != NONE
        calm = unit.fear <= _RALLY * unit.morale and not beaten
        if calm or not (can_flee and unit.morale):
            unit.fleeing = unit.sees_quarry = unit.arrived = False
            drop_target(world, unit)
    elif afraid and can_flee and next_turn(world, unit.id, _WAVERING) == world.clock.tick + 1:
        unit.fleeing, unit.sees_quarry = True, False
        drop_target(world, unit)
        return True
    return False
