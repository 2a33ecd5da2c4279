"""The facade: a checked scenario, from which any number of battles can be started."""

import dataclasses
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fracas.checks import Ints
from fracas.rules import Rules
from fracas.scenario.faults import Fault, ScenarioError
from fracas.scenario.keys import overridden, tidied
from fracas.scenario.plan import Army
from fracas.scenario.reading import read_plan, read_terrain
from fracas.scenario.sources import Document, read_document
from fracas.terrain import Terrain
from fracas.unit_type import UnitType

if TYPE_CHECKING:
    from fracas.battle import Battle


class Scenario:
    """A map, rules, unit types and armies. Get one from `Scenario.load`.

    It never changes, and holds its terrain, so a pickled one needs none of its files. Bad input
    raises `ScenarioError`, a ValueError that names the file and each faulty key.
    """

    def __init__(
        self,
        source: str,
        folder: Path,
        document: Document,
        overrides: Mapping[str, Any],
        terrain: Terrain | None = None,
    ) -> None:
        faults: list[Fault] = []
        changed = overridden(document, overrides, faults)
        if terrain is None or changed.get("map") is not document["map"]:
            terrain = read_terrain(changed, folder, faults)
        plan = read_plan(changed, terrain, faults)
        if faults or plan is None or terrain is None:
            raise ScenarioError(source, dict.fromkeys(faults))  # The map's are found twice.
        self._source, self._folder, self._document = source, folder, changed
        self._plan, self._terrain = plan, terrain

    @classmethod
    def load(
        cls, source: str | os.PathLike[str], overrides: Mapping[str, Any] | None = None
    ) -> Self:
        """Read a TOML file, or a built-in scenario by its name.

        `overrides` maps dotted keys, such as "armies.0.count", to values.
        """
        file, document = read_document(source)
        overrides = {} if overrides is None else overrides
        return cls(os.fspath(source), file.parent.absolute(), tidied(document), overrides)

    def with_overrides(self, overrides: Mapping[str, Any]) -> Self:
        """A checked variant. No file is read, unless a key of `map` is among the overrides."""
        return type(self)(self._source, self._folder, self._document, overrides, self._terrain)

    def start(self, seed: int | None = None, threads: int | None = None) -> "Battle":
        """A new battle, with the file's seed unless one is given."""
        return self._muster(self.seed if seed is None else seed, threads)[0]

    def warnings(self) -> list[Fault]:
        """What is legal but senseless, such as armies that can never meet.

        It sets the battle up, and so raises as `start` does.
        """
        from fracas.scenario.advice import warnings

        battle, armies = self._muster(self.seed, None)
        places = [battle.units.position[battle.units.rows(ids)] for ids in armies]
        return list(warnings(self._plan, self._terrain, places))

    def _muster(self, seed: int, threads: int | None) -> tuple["Battle", list[Ints]]:
        from fracas.battle import Battle  # Numba is slow to import, and loading needs none of it.
        from fracas.scenario.mustering import muster

        battle = Battle(self._terrain, seed, threads=threads, **vars(self.rules))
        faults: list[Fault] = []
        armies = muster(self._plan, battle, faults)
        if faults:
            raise ScenarioError(self._source, faults)
        return battle, armies

    @property
    def source(self) -> str:
        """The path or name that it was loaded by."""
        return self._source

    @property
    def name(self) -> str:
        """The file's name without its suffix."""
        return Path(self._source).stem

    @property
    def description(self) -> str:
        return self._plan.description

    @property
    def seed(self) -> int:
        return self._plan.seed

    @property
    def terrain(self) -> Terrain:
        return self._terrain

    @property
    def rules(self) -> Rules:
        return self._plan.rules

    @property
    def teams(self) -> list[str]:
        """Team names, in the order of `battle.teams`."""
        return list(dict.fromkeys(army.team for army in self._plan.armies))

    @property
    def alliances(self) -> list[tuple[str, ...]]:
        return list(self._plan.alliances)

    @property
    def unit_types(self) -> dict[str, UnitType]:
        """By name, also those that no army uses."""
        return dict(self._plan.units)

    @property
    def armies(self) -> list[Army]:
        """In order of spawning, with each `count` worked out and each named place a point."""
        return list(self._plan.armies)

    @property
    def fingerprint(self) -> str:
        """A hex digest of the content, terrain and seed included.

        It does not depend on where the files lie, on comments and description, or on whether a
        value came from the file, an override or a default.
        """
        plan, terrain = dataclasses.asdict(self._plan), self._terrain
        plan |= {
            "description": None,
            "map": [terrain.width, terrain.height, terrain.layout],
            "rules": plan["rules"] | {"cap": self.rules.cap or "none"},
            "units": sorted(plan["units"].items()),
        }
        tiles = np.packbits([terrain.walkable, terrain.transparent]).tobytes()
        return hashlib.sha256(json.dumps(plan).encode() + tiles).hexdigest()[:32]

    def __repr__(self) -> str:
        return f"<Scenario {self._source!r}: {len(self._plan.armies)} armies of {self.teams}>"
