"""What an agent may do, and the orders that his choice stands for."""

import math
from enum import IntEnum
from typing import Any

from fracas.checks import Flags, Floats, Ints
from fracas.env.books import FLOOR, NONE, Books
from fracas.jit import helper, kernel


class Action(IntEnum):
    """`ATTACK + n` attacks the enemy in slot n of the observation."""

    STAND = 0
    EAST = 1
    SOUTHEAST = 2
    SOUTH = 3
    SOUTHWEST = 4
    WEST = 5
    NORTHWEST = 6
    NORTH = 7
    NORTHEAST = 8
    ATTACK = 9


STAND, ATTACK = Action.STAND.value, Action.ATTACK.value
_SLANT = math.sqrt(0.5)
_X = (0.0, 1.0, _SLANT, 0.0, -_SLANT, -1.0, -_SLANT, 0.0, _SLANT)
_Y = (0.0, 0.0, _SLANT, 1.0, _SLANT, 0.0, -_SLANT, -1.0, -_SLANT)
_PROBE = 0.6  # Tiles ahead that must be floor. A wall stops no body farther off than 0.5.


@helper
def allow_moves(books: Books, unit: Any, mask: Flags) -> None:
    if unit.speed > 0 and not unit.fleeing:
        x, y = unit.x + books.setup.margin, unit.y + books.setup.margin
        for move in range(1, ATTACK):
            mask[move] = (
                books.tiles[int(y + _PROBE * _Y[move]), int(x + _PROBE * _X[move])] == FLOOR
            )


@helper
def may_attack(unit: Any, in_reach: bool) -> bool:
    return unit.damage > 0 and not unit.fleeing and (in_reach or unit.speed > 0)


@kernel
def decode(books: Books, actions: Ints, velocities: Floats, targets: Floats) -> int:
    """Write the arguments of `battle.direct`. Returns an agent with no such action, or NONE."""
    for number in range(len(actions)):
        agent = books.agents[number]
        action = actions[number] if agent.alive else STAND
        if not 0 <= action < books.masks.shape[1]:
            return number
        if not books.masks[number, action]:
            action = STAND
        move = action if action < ATTACK else STAND
        velocities[number, 0] = agent.speed * _X[move]
        velocities[number, 1] = agent.speed * _Y[move]
        targets[number] = NONE if action < ATTACK else books.targets[number, action - ATTACK]
    return NONE
