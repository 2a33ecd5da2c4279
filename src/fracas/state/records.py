"""The fields of a battle's state. A field added here is grown, copied, saved and hashed."""

from enum import IntEnum
from typing import Any

import numpy as np

from fracas.jit.intrinsics import CACHE_LINE
from fracas.paths.search import SEARCH_FIELDS

Unit = Any  # One row of UNIT.
NONE = -1
NO_CAP = NEVER = 2**31 - 1


class State(IntEnum):
    """What a unit is seen to be doing."""

    IDLE = 0
    MOVING = 1
    FIGHTING = 2
    FLEEING = 3


class Order(IntEnum):
    """What a unit has been told. Those up to GUARD pick any enemy in sight."""

    SEEK = 0  # Advance on the nearest enemy, wherever he is.
    ADVANCE = 1
    GUARD = 2
    STAND = 3  # A finished move: fight what comes within reach, and go after whoever strikes.
    HOLD = 4
    STEER = 5
    STEER_PEACEFULLY = 6
    MOVE = 7
    ATTACK = 8


class Claim(IntEnum):
    """Why a unit has its target. Only a chosen one counts toward the cap."""

    CHOSEN = 0
    HIT_BACK = 1
    ORDERED = 2


class Way(IntEnum):
    """What a unit knows about getting where it wants to be."""

    UNKNOWN = 0
    STRAIGHT = 1
    WAYPOINTS = 2
    HOPELESS = 3


class Errand(IntEnum):
    """What a body is about. Friends on different errands squeeze past each other."""

    MELEE = 0
    WAITING = 1  # For a melee slot.
    SHOOTING = 2
    STANDING = 3
    LOOSE = 4  # Steered or fleeing.
    TRAVEL = 5  # Plus the squad's number.


class Outcome(IntEnum):
    OPEN = 0
    VICTORY = 1
    DRAW = 2
    STALEMATE = 3


def _in_cache_lines(*groups: list[tuple[str, str]]) -> np.dtype[Any]:
    """A record in which each group of fields fills one line of the CPU's cache."""
    fields: list[Any] = []
    for number, group in enumerate(groups):
        spare = CACHE_LINE - np.dtype(group).itemsize
        fields += [*group, (f"unused_{number}", "u1", spare)] if spare else group
    return np.dtype(fields)


# Records have no hidden padding, whose bytes would get into the checksum.
# A name ending in _at is a tick.
UNIT = _in_cache_lines(
    [  # What others read about him.
        ("position", "c16"),
        ("velocity", "c8"),
        ("bearing", "c8"),  # The direction in which he would march alone; 0 when not marching.
        ("radius", "f4"),
        ("id", "i4"),
        ("cap", "i4"),  # 0 for the battle's.
        ("target", "i4"),
        ("target_row", "i4"),  # A guess that spares looking the id up.
        ("gap", "f4"),  # To the target, edge to edge.
        ("team", "i2"),
        ("side", "i2"),  # Allied teams share one.
        ("squad", "i2"),  # Those spawned or ordered together.
        ("settled", "?"),  # He did not stir in the last tick, and overlapped nobody.
        ("engaged", "?"),  # He can strike his target now.
    ],
    [  # What tells whether he has anything to do.
        ("facing", "c8"),
        ("mass", "f4"),
        ("speed", "f4"),
        ("reach", "f4"),
        ("projectile_speed", "f4"),  # 0 in melee.
        ("struck_by", "i4"),
        ("blow_at", "i4"),  # NONE until he first has a target in reach.
        ("look_at", "i4"),
        ("plan_at", "i4"),
        ("ask_at", "i4"),  # When he next wants a way found.
        ("step_at", "i4"),  # When he may next step, after finding his way blocked.
        ("closed_at", "i4"),  # When `nearest` last fell.
        ("berth", "f4"),  # How wide of corners he goes. It grows while he is in a jam.
        ("solid", "?"),
        ("order", "u1"),
        ("claim", "u1"),
        ("way", "u1"),
        ("nudged", "?"),  # A neighbour has since pressed on him.
        ("coasting", "?"),  # His next step may be the same as his last.
        ("fleeing", "?"),
        ("sees_quarry", "?"),
    ],
    [  # Looking round and finding his way.
        ("aim", "c8"),  # The point that he walks toward, or the velocity at which he is steered.
        ("waypoint", "i8"),
        ("damage", "f8"),
        ("accuracy", "f4"),
        ("sight", "f4"),
        ("scanned", "i4"),  # Bodies that his unfinished look has already covered.
        ("quarry", "i4"),  # The enemy he makes for while he has no target.
        ("leash", "f4"),
        ("nearest", "f4"),  # The least walk that was ever left on this errand.
        ("record", "f4"),  # The same across errands, to tell a stalemate.
        ("turned_at", "i4"),  # When `hand` last changed.
        ("kind", "i2"),
        ("hand", "i1"),  # The side on which he is going round something: 1 right, -1 left.
        ("lane", "u1"),  # Across a street, from its left edge to its right.
        ("arrived", "?"),
        ("stranded", "?"),  # He came as near to his goal as the map allowed.
    ],
    [  # Blows, and his place.
        ("hp", "f8"),
        ("max_hp", "f8"),
        ("armor", "f8"),
        ("incoming", "f8"),  # Damage on its way to him through the air.
        ("cooldown", "i4"),  # Ticks.
        ("splash", "f4"),
        ("morale", "f4"),  # 0 if he never flees.
        ("fear", "f4"),
        ("post", "c8"),  # His own place under his order.
        ("goal", "c8"),  # The place to which his whole squad asks the way.
    ],
    [  # His group's order.
        ("spread", "f4"),  # How far his squad will stand from its goal.
        ("order_key", "u4"),  # Tells when he is sent to the same place again; 0 if he was not sent.
    ],
)
PROJECTILE = np.dtype(
    [
        ("position", "c16"),
        ("previous", "c16"),
        ("aim", "c16"),  # Where its target was last seen alive.
        ("damage", "f8"),
        ("promised", "f8"),  # Its share of the target's `incoming`.
        ("speed", "f4"),
        ("splash", "f4"),
        ("attacker", "i4"),
        ("target", "i4"),
        ("spent_at", "i8"),
        ("team", "i2"),
        ("kind", "i2"),
        ("misses", "?"),
    ]
)
PILE = np.dtype([("count", "i8"), ("x", "i4"), ("y", "i4"), ("item", "i4"), ("next", "i4")])
TEAM = np.dtype([("side", "i2")])
KIND = np.dtype(
    [
        ("tags", "i8"),  # One bit a tag, as in `prefers`.
        ("prefers", "i8"),
        ("first_bonus", "i4"),
        ("end_bonus", "i4"),
        ("first_prize", "i4"),
        ("end_prize", "i4"),
    ]
)
BONUS = np.dtype([("tag", "i8"), ("damage", "f8")])
# A death drops `count` of the item, and one more if its roll falls from `low` up to `high`.
# The entries of a loot table share one roll.
PRIZE = np.dtype([("low", "f8"), ("high", "f8"), ("item", "i4"), ("count", "i4"), ("roll", "i4")])
SQUAD = np.dtype([("heading", "c16"), ("centre", "c16")])  # No heading unless it marches as one.
SEARCH = np.dtype(
    [
        *SEARCH_FIELDS,
        ("toughest", "f8"),  # The best armour among the goals; infinite if they suit one weapon.
        ("region", "i8"),
        ("running", "?"),
    ]
)
CLOCK = np.dtype(
    [
        ("tick", "i8"),
        ("seed", "i8"),
        ("tick_rate", "i8"),
        ("cap", "i8"),
        ("loot_radius", "i8"),
        ("loot_batch", "i8"),
        ("next_id", "i8"),
        ("next_squad", "i8"),
        ("looted", "i8"),  # Death events whose loot has landed.
        ("busy_at", "i8"),  # When anyone last had something to do.
        ("headway_at", "i8"),  # When anyone last fought or came nearer.
        ("upset_at", "i8"),
        ("asked_at", "i8"),  # When anyone last wanted a way.
        ("decided_at", "i8"),
        ("outcome", "i8"),
        ("winner", "i8"),  # A side.
        ("best_armor", "f8"),  # That anyone has ever had.
        ("in_flux", "?"),  # There has lately been an upset.
        ("retaliate", "?"),
        ("displace", "?"),
        ("has_morale", "?"),
        ("has_cleavers", "?"),  # Melee units with splash.
    ]
)

# The rest is scratch, worked out afresh from the above.
ID_SLOT = np.dtype([("id", "i4"), ("row", "i4")])
SCRATCH = np.dtype([("valid", "?")])  # The scratch of each row is as the last tick left it.
SLOTS = np.dtype(  # The places round one unit that melee attackers hold, if anyone holds one.
    [
        ("weakest", "f8"),  # No holder's rank is worse.
        ("free", "i4"),  # Less than 0 only if the holders are of several teams.
        ("team", "i4"),  # Of the holders; NONE if they are of several.
    ]
)
CLAIM = np.dtype(  # One melee attacker's claim on a slot.
    [
        ("rank", "f8"),  # Lower is stronger.
        ("next", "i4"),  # The row of another who holds a slot on the same unit.
        ("cap", "i4"),  # That unit's.
        ("team", "i4"),
    ]
)
LOOK = np.dtype(  # One unit's look round for enemies.
    [
        ("range", "f8"),  # Centre to centre. It shrinks as better enemies turn up.
        ("slack", "f8"),  # How much a gap can be less than that.
        ("score", "f8"),  # Of the best target so far; lower is better.
        ("nearest_gap", "f8"),
        ("best", "i8"),
        ("nearest", "i8"),
        ("skip", "i8"),
        ("covered", "i8"),
        ("effort", "i8"),
        ("prefers", "i8"),
        ("reach_only", "i8"),
        ("brief", "i8"),
        ("apart", "i8", 12),  # Keeps the looks of two threads out of one cache line.
    ]
)
MUSTER = np.dtype(
    [
        ("bearing", "c16"),
        ("position", "c16"),
        ("squares", "f8"),
        ("count", "f8"),
        ("marchers", "f8"),
    ]
)
CONTACT = np.dtype([("normal", "c16"), ("room", "f8"), ("body", "i8")])  # NONE for a wall.
