"""Check stored arrays before any kernel sees them, since kernels check no bounds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas import limits
from fracas.paths.lines import FLOOR, WALKABLE
from fracas.paths.search import ring_size
from fracas.state.records import NO_CAP, NONE, Claim, Order, Outcome, Way
from fracas.state.roster import Roster
from fracas.state.world import FIXED, SQUADS, TABLES, Arrays, World

_ON_THE_MAP = {  # Fields that kernels look up on the map.
    "units": ("position", "post", "goal"),
    "question": ("goal",),
    "projectiles": ("position", "previous", "aim"),
    "labels": ("point", "focus"),
    "waypoints": ("point",),
}
_MAY_BE_INFINITE = {"leash", "nearest", "record", "toughest", "low", "distance", "score"}
_LONGEST = 1e9  # Of a vector.


def audit_arrays(arrays: Arrays, roster: Roster) -> None:
    _audit_shapes(arrays, roster)
    height, width = arrays["ground"].shape
    for table, array in arrays.items():
        for field in array.dtype.names or ():
            _require(_is_sound(field, array[field]), f"{table}.{field} holds an impossible value")
    for (table, field), (low, high) in _ranges(arrays, roster).items():
        values = arrays[table][field]
        _require(((low <= values) & (values <= high)).all(), f"{table}.{field} is out of range")
    for table, fields in _ON_THE_MAP.items():
        for x, y in ((arrays[table][field].real, arrays[table][field].imag) for field in fields):
            _require(
                ((x >= 0) & (x < width) & (y >= 0) & (y < height)).all(), f"{table} are off the map"
            )
    units, deaths = arrays["units"], arrays["deaths"]
    ground = arrays["ground"][
        units["position"].imag.astype(int), units["position"].real.astype(int)
    ]
    _require((ground & WALKABLE).all(), "a unit is inside a wall")
    _require(_distinct(units["id"]), "two units share an id")
    _require((units["target"][units["engaged"]] != NONE).all(), "a unit is engaged with nobody")
    cleaves = ((units["splash"] > 0) & (units["projectile_speed"] == 0)).any()
    _require(arrays["clock"]["has_cleavers"] or not cleaves, "a melee splash is not announced")
    _require((units["armor"] <= arrays["clock"]["best_armor"]).all(), "an armour is not announced")
    _require((units["side"] == arrays["teams"]["side"][units["team"]]).all(), "a side is wrong")
    _require((arrays["ground"] <= FLOOR).all(), "a tile is of no known kind")
    _require(arrays["clock"]["looted"] == len(deaths), "loot is still falling")
    items = np.cumsum([0, *arrays["prizes"]["count"]])
    for first, end in arrays["kinds"][["first_prize", "end_prize"]].tolist():
        most = items[end] - items[first] + end - first
        _require(first <= end and most <= limits.LOOT_ROWS, "a kind drops too much")


def audit_ways(world: World) -> None:
    """What can be checked only once the ground has been cut into rooms."""
    rooms, labels = len(world.rooms), world.table("labels")
    written = min(world.search["written"], ring_size(rooms))
    _require(world.used["waypoints"] == written, "waypoints are missing")
    _require(_distinct(labels["room"]) and (labels["room"] < rooms).all(), "a label has no room")
    _require(world.used["frontier"] <= rooms + len(world.doors), "the search is too large")


def _audit_shapes(arrays: Arrays, roster: Roster) -> None:
    layout = FIXED | {name: (dtype, 1) for name, dtype in TABLES.items()}
    _require(arrays.keys() == layout.keys(), "tables are missing")
    for name, (dtype, ndim) in layout.items():
        _require(
            arrays[name].dtype == dtype and arrays[name].ndim == ndim, f"{name} has other fields"
        )
    sides = arrays["ground"].shape
    _require(min(sides) > 0 and max(sides) <= limits.MAP_SIDE, "the map's size is out of range")
    lengths = {
        "squads": SQUADS,
        "question": 1,
        "teams": len(roster.teams),
        "kinds": len(roster.kinds),
    }
    for name, length in lengths.items():
        _require(len(arrays[name]) == length, f"{name} has the wrong length")
    _require(len(arrays["units"]) <= limits.UNITS, "there are too many units")


def _ranges(arrays: Arrays, roster: Roster) -> dict[tuple[str, str], tuple[float, float]]:
    height, width = arrays["ground"].shape
    team, kind, item = ((0, len(names) - 1) for names in (roster.teams, roster.kinds, roster.items))
    distance, tick = (0, limits.DISTANCE), (0, limits.TICKS)
    label = (0, len(arrays["labels"]) - 1)
    tables: dict[str, dict[str, Any]] = {
        "clock": {
            "tick": tick,
            "seed": (0, 2**32),
            "tick_rate": (1, limits.TICK_RATE),
            "cap": (1, NO_CAP),
            "loot_radius": (0, limits.LOOT_RADIUS),
            "loot_batch": (1, limits.POINTS),
            "next_id": (0, limits.UNIT_IDS),
            "next_squad": (0, 2**62),
            "outcome": (0, max(Outcome)),
        },
        "search": {"written": (0, 2**62)},
        "units": {
            **dict.fromkeys(("speed", "reach", "sight", "splash", "projectile_speed"), distance),
            **dict.fromkeys(("team", "side"), team),
            **dict.fromkeys(("hp", "max_hp"), (np.finfo(float).smallest_subnormal, limits.AMOUNT)),
            **dict.fromkeys(("damage", "armor"), (0, limits.AMOUNT)),
            "mass": (1e-6, 1e9),
            "id": (0, int(arrays["clock"]["next_id"]) - 1),
            "kind": kind,
            "radius": (0, limits.RADIUS),
            "cooldown": (1, limits.TICKS),
            "cap": (0, NO_CAP),
            "hand": (-1, 1),
            "scanned": (0, NO_CAP),
            "order": (0, max(Order)),
            "claim": (0, max(Claim)),
            "way": (0, max(Way)),
        },
        "projectiles": {
            "team": team,
            "kind": kind,
            "speed": (1e-3, limits.DISTANCE),
            "splash": distance,
        },
        "deaths": {"team": team, "x": (0, width), "y": (0, height)},
        "piles": {"count": (1, 2**62), "item": item, "x": (0, width - 1), "y": (0, height - 1)},
        "teams": {"side": team},
        "kinds": {
            **dict.fromkeys(("first_bonus", "end_bonus"), (0, len(arrays["bonuses"]))),
            **dict.fromkeys(("first_prize", "end_prize"), (0, len(arrays["prizes"]))),
        },
        "prizes": {"item": item, "count": (0, limits.ITEMS_PER_DEATH)},
        "labels": {
            "room": (0, height * width - 1),
            "bend": (NONE, label[1]),
            "askers": (0, NO_CAP),
        },
        "frontier": {"label": label},
    }
    return {
        (table, field): span for table, fields in tables.items() for field, span in fields.items()
    }


def _is_sound(field: str, values: NDArray[Any]) -> bool:
    if values.dtype.kind == "b":
        return bool((values.view(np.uint8) <= 1).all())
    if field in _MAY_BE_INFINITE:
        return not np.isnan(values).any()
    if values.dtype.kind == "c":  # Their squares must not overflow.
        return bool((np.maximum(abs(values.real), abs(values.imag)) <= _LONGEST).all())
    return bool(np.isfinite(values).all())


def _distinct(values: NDArray[Any]) -> bool:
    return len(np.unique(values)) == len(values)


def _require(condition: Any, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
