"""The methods of `Battle` that change it. Each hands its work to a module of `commands`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from numpy.typing import ArrayLike

from fracas.battle.looking import Looking
from fracas.checks import Ints, Points
from fracas.commands import effects, orders, setting, spawning
from fracas.commands.selection import Ids
from fracas.engine import driver
from fracas.state import founding
from fracas.state.records import Order
from fracas.unit_type import UnitType

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
COMMANDS: set[str] = set()  # The names of the methods that change a battle.


class Recorder(Protocol):
    """What a battle tells a replay."""

    def _note_call(self, battle: Looking, name: str, arguments: Any, keywords: Any) -> None: ...
    def _ticks_to_checkpoint(self, battle: Looking) -> int: ...
    def _note_step(self, battle: Looking) -> None: ...


def _command(
    method: Callable[Concatenate["Changing", Arguments], Returned],
) -> Callable[Concatenate["Changing", Arguments], Returned]:
    """The one path by which a battle is changed: it reopens the result, and tells any replay."""
    COMMANDS.add(method.__name__)

    @wraps(method)
    def command(
        battle: "Changing", /, *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Returned:
        returned = method(battle, *arguments, **keywords)
        if not (isinstance(returned, dict) and not returned):  # Picking up nothing is no change.
            driver.reopen(battle._world)
            battle._forget_columns()
            if battle._recorder is not None:
                battle._recorder._note_call(battle, method.__name__, arguments, keywords)
        return returned

    return command


class Changing(Looking):
    """The part of `Battle` that a replay records.

    Ids of the dead are ignored, and ids that never existed are an error.
    """

    _recorder: Recorder | None

    @_command
    def spawn(
        self,
        unit_type: UnitType,
        team: str,
        positions: Points,
        *,
        hp: ArrayLike | None = None,
        facing: str | float = "east",
        reachable_from: Points | None = None,
    ) -> Ints:
        """Add units, who seek out the enemy. Returns their ids.

        A position inside a wall moves to the nearest walkable tile. With `reachable_from`, each
        that is blocked, off the map or cut off moves to free ground that can be walked to from it.
        """
        places = spawning.spawning_places(self._world, unit_type, positions, reachable_from)
        return spawning.spawn(self._world, self._roster, unit_type, team, places, hp, facing)

    @_command
    def move(
        self,
        ids: Ids,
        to: Points,
        formation: str | None = None,
        facing: str | float | None = None,
    ) -> None:
        """Go to a point, or each to his own, ignoring enemies. Then stand and defend oneself.

        A group spreads round the point, or forms up there, by default facing the way it came.
        """
        orders.send(self._world, Order.MOVE, ids, to, formation, facing)

    @_command
    def advance(
        self,
        ids: Ids,
        to: Points | None = None,
        formation: str | None = None,
        facing: str | float | None = None,
    ) -> None:
        """Go there as for `move`, fighting all in sight. With no place, seek out the enemy."""
        if to is None and formation is None and facing is None:
            orders.seek(self._world, ids)
        else:
            orders.send(self._world, Order.ADVANCE, ids, to, formation, facing)

    @_command
    def attack(self, ids: Ids, target: ArrayLike) -> None:
        """Fight this enemy, or each his own, whatever the cap says. Then seek out the rest."""
        orders.attack(self._world, ids, target)

    @_command
    def hold(self, ids: Ids) -> None:
        """Stand, and fight what comes within reach."""
        orders.hold(self._world, ids)

    @_command
    def guard(self, ids: Ids, leash: float) -> None:
        """Go after enemies no farther than `leash` from here, and then return."""
        orders.guard(self._world, ids, leash)

    @_command
    def steer(self, ids: Ids, velocity: Points, fight: bool = True) -> None:
        """Drive these units until their next order. Speed, walls and bodies still apply."""
        orders.steer(self._world, ids, velocity, fight)

    @_command
    def direct(self, ids: ArrayLike, velocities: Points, targets: ArrayLike) -> None:
        """Give each unit his own order in one quick call, as a policy does in every step.

        He is to `attack` his target, or if that is -1 or dead, to `steer` without fighting.
        """
        orders.direct(self._world, ids, velocities, targets)

    @_command
    def damage(self, ids: Ids, amount: ArrayLike, by: int | None = None) -> None:
        """Take health now, ignoring armour. The events come with the next step.

        The unit `by` gets the credit for kills, and is hit back at.
        """
        effects.damage(self._world, ids, amount, by)

    @_command
    def heal(self, ids: Ids, amount: ArrayLike) -> None:
        """Give health, up to the full amount."""
        effects.heal(self._world, ids, amount)

    @_command
    def modify(self, /, ids: Ids, **stats: Any) -> None:
        """Set stats of `UnitType` on these units only. A new `hp` keeps each one's share of it."""
        effects.modify(self._world, ids, stats)

    @_command
    def place(self, ids: Ids, positions: Points) -> None:
        """Teleport. A position inside a wall moves to the nearest walkable tile."""
        effects.place(self._world, ids, positions)

    @_command
    def push(self, ids: Ids, offset: Points) -> None:
        """Knock units back at once. Walls stop them."""
        effects.push(self._world, ids, offset)

    @_command
    def remove(self, ids: Ids) -> None:
        """Take units out, with no death and no loot."""
        effects.remove(self._world, ids)

    @_command
    def pick_up(self, point: Points, radius: float) -> dict[str, int]:
        """Take the loot from each tile whose centre is in a circle. Returns counts by item."""
        return setting.pick_up(self._world, self._roster, point, radius)

    @_command
    def set_walkable(self, tiles: Points, value: bool, transparent: bool | None = None) -> None:
        """Open or shut tiles (x, y) in this battle. Units and loot in a new wall are moved out.

        By default they are transparent exactly when walkable.
        """
        setting.set_walkable(self._world, tiles, value, transparent)
        self._terrain = founding.read_terrain(self._world, self._terrain.layout)

    @_command
    def set_rules(self, /, **rules: Any) -> None:
        """Change `cap`, `retaliate` or `displace`."""
        setting.set_rules(self._world, rules)

    @_command
    def ally(self, *teams: str) -> None:
        """Put teams on one side, with all the allies that they already have."""
        setting.ally(self._world, self._roster, teams)
