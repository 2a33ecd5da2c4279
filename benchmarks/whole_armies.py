"""Each public call on every unit of a battle, at one size and at ten times that size."""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.battles import MORTAL, mixed
from benchmarks.timing import Row, median_seconds
from fracas import Battle, formation, scatter

SMALL, LARGE = 10_000, 100_000


def calls(folder: Path) -> dict[str, Callable[[Battle, np.ndarray], object]]:
    return {
        "spawn and fit": lambda battle, ids: battle.spawn(
            MORTAL, "new", formation("block", len(ids) // 100, (0, 0)), reachable_from=(9, 9)
        ),
        "move": lambda battle, ids: battle.move(ids, (9, 9)),
        "guard": lambda battle, ids: battle.guard(ids, 5),
        "steer": lambda battle, ids: battle.steer(ids, (1, 0)),
        "damage, fatal, with loot": lambda battle, ids: battle.damage(ids, MORTAL.hp),
        "modify": lambda battle, ids: battle.modify(ids, speed=1),
        "push": lambda battle, ids: battle.push(ids, (2, 0)),
        "remove": lambda battle, ids: battle.remove(ids),
        "nearest four": lambda battle, ids: battle.nearest(ids, 4),
        "within": lambda battle, _: battle.within((9, 9), 1000),
        "set_walkable": lambda battle, _: battle.set_walkable([(9, 9), (9, 10)], False),
        "checksum": lambda battle, _: battle.checksum(),
        "copy": lambda battle, _: battle.copy(),
        "pickle and back": lambda battle, _: pickle.loads(pickle.dumps(battle)),
        "save": lambda battle, _: battle.save(folder / "battle"),
        "load": lambda battle, _: battle.load(folder / "battle"),
        "scatter": lambda battle, ids: scatter(
            battle.terrain.walkable, (9, 9), len(ids), None, 10, 999
        ),
    }


def rows() -> Iterator[Row]:
    battles = [mixed(units, (MORTAL,), walls=0.05) for units in (SMALL, LARGE)]
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for battle in battles:
            battle.step(64)
            for name, call in calls(Path(folder)).items():
                seconds = median_seconds(call, lambda _, b=battle: (b.copy(), b.units.id), 3)
                times.setdefault(name, []).append(seconds)
    for name, (small, large) in times.items():
        yield Row(f"{name}, {LARGE:,}", large, f"{SMALL:,}", small, 1 / 20)
