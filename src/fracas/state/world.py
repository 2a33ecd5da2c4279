"""The one declaration of a battle's tables. Growing, copying, saving and hashing follow from it."""

import hashlib
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from fracas import events, grid, limits
from fracas.checks import Ints
from fracas.jit import windows
from fracas.jit.bundle import Bundle, aligned_empty
from fracas.paths import lines, rooms, search
from fracas.scattering import new_scratchpad
from fracas.state import ids, piles, records

Arrays = dict[str, NDArray[Any]]

SQUADS = 128  # Squads whose numbers clash share a heading only if they are marching alike anyway.
CONTACTS = 32  # Bodies that one step takes into account.
# A table that grows gets at least this many rows. A small battle would spend a fifth of its time
# on growing them step by step.
_FEWEST_ROWS, _FEWEST_EVENTS = 32, 512

TABLES = {  # Each has `world.used.<name>` rows in use, and spare ones after them.
    "hits": events.HIT,
    "deaths": events.DEATH,
    "drops": events.DROP,
    "shots": events.SHOT,
    "units": records.UNIT,
    "projectiles": records.PROJECTILE,
    "piles": records.PILE,
    "teams": records.TEAM,
    "kinds": records.KIND,
    "bonuses": records.BONUS,
    "prizes": records.PRIZE,
    "labels": search.LABEL,
    "frontier": search.FRONTIER,
    "waypoints": search.WAYPOINT,
}
FIXED = {  # Name: (dtype, dimensions).
    "clock": (records.CLOCK, 0),
    "search": (records.SEARCH, 0),
    "question": (records.UNIT, 1),  # The one unit for whom the running search was begun.
    "squads": (records.SQUAD, 1),
    "ground": (np.dtype("u1"), 2),
}
_COUNTS = np.dtype([(name, "i8") for name in TABLES])
_PER_UNIT = {  # Scratch, as name: (dtype, rows for each unit).
    **grid.PER_BODY,
    "duties": ("u1", 1),  # See engine/common/duties.py, and dozing.py for the next three.
    "wake_at": ("i4", 1),
    "watching": ("i4", 1),  # The row of each one's target, when he was last attended to.
    "stirred_at": ("i4", 1),
    "coasted_to": ("c16", 1),  # Held back from the body until the tick is over.
    "bids": ("i4", 1),  # The row that each wants as his new target.
    "held": ("i4", 1),  # The row on which each holds a slot.
    "claims": (records.CLAIM, 1),
    "first_holder": ("i4", 1),  # Of a slot on each. The others follow by their claims' `next`.
    "slots": (records.SLOTS, 1),
    "wishes": ("c16", 1),  # The step that each unit would take if nothing were in his way.
    "queue": ("i4", 1),  # Rows that one stage is working through.
}
_DERIVED = {
    "used": (_COUNTS, 0),
    "wanted": (_COUNTS, 0),  # A kernel that lacks rows says so here, and returns.
    "id_table": (records.ID_SLOT, 1),
    "ids_noted": ("i8", 0),
    "scratch": (records.SCRATCH, 0),
    "grid": (grid.GRID, 0),
    "strips": (grid.STRIP, 1),
    "districts": ("i4", 2),
    "walkable": ("?", 2),
    "clearance": ("u1", 2),
    "plains": ("u1", 2),
    "room_at": ("i4", 2),
    "rooms": (rooms.ROOM, 1),
    "doors": ("i4", 1),
    "label_of": ("i4", 1),
    "pile_at": ("i4", 2),  # One more than the first pile on each tile, so 0 on a free one.
    "scatter_pad": ("i4", 2),
    "landings": ("i8", 2),
    "musters": (records.MUSTER, 1),
    "looks": (records.LOOK, 1),  # One for each thread, as in `contacts`.
    "contacts": (records.CONTACT, 2),
    "spare": (records.UNIT, 1),
}
_FIXED_SHAPES = {
    "question": 1,
    "squads": SQUADS,
    "strips": grid.MOST_STRIPS,
    "musters": SQUADS,
    "looks": limits.THREADS,
    "contacts": (limits.THREADS, CONTACTS + 3),
    "landings": (limits.LOOT_ROWS, 2),
    "spare": 1,
}
_SCRATCH = dict.fromkeys((_PER_UNIT.keys() | _FIXED_SHAPES.keys()) - FIXED.keys(), 0)
# Replaced, and never changed.
_SHARED = {"walkable", "plains", "room_at", "rooms", "doors", "ids_noted"}


class World(Bundle):
    """The state of one battle, and the scratch that its kernels need."""

    LAYOUT: ClassVar = {
        **{name: (dtype, 1) for name, dtype in TABLES.items()},
        **{name: (dtype, 1) for name, (dtype, _) in _PER_UNIT.items()},
        **FIXED,
        **_DERIVED,
    }
    id_table: NDArray[Any]
    ids_noted: int

    def __init__(self, state: Arrays) -> None:
        """Build a world from copies of its lasting arrays. Those that are left out start empty."""
        super().__init__()
        for name, shape in _FIXED_SHAPES.items():
            setattr(
                self, name, (np.zeros if name in FIXED else np.empty)(shape, self.LAYOUT[name][0])
            )
        for name in FIXED.keys() & state.keys():
            setattr(self, name, _copied(state[name]))
        self.scatter_pad = new_scratchpad(int(self.clock["loot_radius"]))
        self.walkable = self.ground & lines.WALKABLE != 0
        self.districts = np.zeros(
            [-(-side // grid.DISTRICT) for side in self.ground.shape], np.int32
        )
        self.pile_at = np.zeros(self.ground.shape, np.int32)
        self.clearance = np.empty_like(self.ground)
        lines.measure_clearance(self.ground, self.clearance)
        self.plains = lines.measure_plains(self.clearance)
        self.set_rooms(rooms.survey(self.ground))
        self.reserve("units", len(state.get("units", ())) or 1)  # Which also makes the scratch.
        for name in (*events.Events._fields, "projectiles"):  # Or each copy would grow its own.
            self.reserve(name, 1)
        for name in TABLES.keys() & state.keys():
            self.append(name, state[name])
        self.label_of[self.table("labels")["room"]] = np.arange(self.used["labels"])
        if self.used["piles"]:
            self.set_piles(state["piles"])

    def copy(self) -> Self:
        in_use = dict(zip(TABLES, self.used.item(), strict=True))
        twin = self.clone(_SHARED, in_use | _SCRATCH)
        twin.rouse_all()
        return twin

    def rouse_all(self) -> None:
        """Have the next tick work out every row's scratch afresh."""
        self.scratch["valid"] = False

    def state(self) -> Arrays:
        """Views of all that lasts from one tick to the next."""
        fixed = {name: np.asarray(getattr(self, name)) for name in FIXED}
        return fixed | {name: self.table(name) for name in TABLES}

    def table(self, name: str) -> NDArray[Any]:
        """A view of the rows in use."""
        return getattr(self, name)[: self.used[name]]

    def first_rows(self, name: str, count: int) -> NDArray[Any]:
        """A copy of so many rows of a table."""
        if not count:
            return np.empty(0, TABLES[name])
        # On the few rows of a step, several times quicker than `_copied` with its two views.
        return np.frombuffer(bytearray(getattr(self, name)[:count].tobytes()), TABLES[name])

    def rows_of(self, unit_ids: Ints) -> Ints:
        rows = np.empty(len(unit_ids), np.int64)
        ids.find_rows(self, unit_ids, rows)
        return rows

    def append(self, name: str, rows: NDArray[Any]) -> None:
        if not len(rows):
            return
        first = int(self.used[name])
        self.reserve(name, first + len(rows))
        _raw(getattr(self, name))[first : first + len(rows)] = _raw(rows)
        self.used[name] += len(rows)
        if name == "units":
            self.note_ids(first)

    def reserve(self, name: str, rows: int) -> None:
        """Make a table hold at least this many rows."""
        if rows > len(getattr(self, name)):
            least = _FEWEST_EVENTS if name in events.Events._fields else _FEWEST_ROWS
            new = aligned_empty(max(rows + rows // 2, least), TABLES[name])
            if used := self.used[name]:
                _raw(new)[:used] = _raw(self.table(name))
            setattr(self, name, new)
            if name == "units":
                self._fit_scratch()

    def grant_wanted(self) -> None:
        for name, rows in zip(TABLES, self.wanted.item(), strict=True):
            if rows:
                self.reserve(name, rows)

    def set_rooms(self, survey: Arrays) -> None:
        """Take a new survey of the ground, and drop all ways that were found on the old one."""
        for name, array in survey.items():
            setattr(self, name, array)
        self.label_of = np.zeros(len(self.rooms), np.int32)
        self.labels = np.empty(len(self.rooms), search.LABEL)
        self.frontier = np.empty(2 * (len(self.rooms) + len(self.doors)), search.FRONTIER)
        self.waypoints = np.empty(search.ring_size(len(self.rooms)), search.WAYPOINT)
        self.used["labels"] = self.used["frontier"] = self.used["waypoints"] = 0

    def set_piles(self, loot: NDArray[Any]) -> None:
        """Replace the loot on the ground by as many rows, merging those that share a tile."""
        self.pile_at[self.table("piles")["y"], self.table("piles")["x"]] = self.used["piles"] = 0
        piles.add_piles(self, np.array(loot))

    def _fit_scratch(self) -> None:
        rows = len(self.units)
        self.allot({name: each * rows + windows.WIDE for name, (_, each) in _PER_UNIT.items()})
        self.rouse_all()
        self.note_ids(0)

    def note_ids(self, first: int) -> None:
        living = int(self.used["units"])
        noted = int(self.ids_noted) + living - first
        if first == 0 or 2 * noted >= len(self.id_table):
            self.id_table = np.full(2 * (3 * living + 16), -1, np.int32).view(records.ID_SLOT)
            first, noted = 0, living
        self.ids_noted = noted
        ids.note_rows(self, first)


def digest_of(arrays: Arrays) -> bytes:
    digest = hashlib.sha256()
    for name, array in arrays.items():
        digest.update(f"{name}{array.shape}".encode())
        digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.digest()


def _copied(rows: NDArray[Any]) -> NDArray[Any]:
    return _raw(rows).copy().view(rows.dtype)


def _raw(rows: NDArray[Any]) -> NDArray[Any]:
    """Rows as plain bytes, which NumPy copies many times faster than field by field."""
    return rows.view(f"V{rows.itemsize}")
