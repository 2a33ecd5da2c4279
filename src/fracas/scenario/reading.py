"""Turn a document into a checked plan and its terrain, or find all that is wrong with it."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from fracas.scenario.faults import Fault, noting
from fracas.scenario.keys import KeyPath
from fracas.scenario.plan import GROUNDS, Map, Plan, Surroundings
from fracas.scenario.sources import Document
from fracas.scenario.wording import faults_in
from fracas.terrain import Terrain
from fracas.unit_type import UnitType

Model = TypeVar("Model")


def read_terrain(document: Document, folder: Path, faults: list[Fault]) -> Terrain | None:
    """The terrain, or None and more `faults`. A map's file is looked for in `folder`."""
    if "map" not in document or not (table := _checked(Map, document["map"], ("map",), faults)):
        return None
    given = {key: value for key, value in vars(table).items() if value not in (None, ())}
    grounds = [key for key in GROUNDS if key in given]
    marks = {key: names for key, names in given.items() if key not in GROUNDS}
    if len(grounds) != 1:
        faults.append(Fault("map", f"needs exactly one of {', '.join(GROUNDS)}"))
        return None
    with noting(faults, f"map.{grounds[0]}"):
        if table.file is not None:
            # Written on Windows, it should still load elsewhere.
            return Terrain.load(folder / table.file.replace("\\", "/"), **marks)
        faults += (Fault(f"map.{key}", "applies only to a Tiled `file`") for key in marks)
        return Terrain.open(*table.size) if table.size else Terrain.from_rows(given["rows"])
    return None


def read_plan(document: Document, terrain: Terrain | None, faults: list[Fault]) -> Plan | None:
    """The plan, or None and more `faults`."""
    kinds: dict[str, UnitType | None] = {}
    if isinstance(units := document.get("units"), dict):
        tables = {name: _named(name, table) for name, table in units.items()}
        kinds = {str(name): _checked(UnitType, table, (), []) for name, table in tables.items()}
        # A faulty type stays a table, so that the plan reports it in its turn.
        document = document | {"units": {name: kinds[str(name)] or tables[name] for name in tables}}
    return _checked(Plan, document, (), faults, Surroundings(terrain, kinds, _teams(document)))


def _named(name: str, table: Any) -> Any:
    return {"name": name} | table if isinstance(table, dict) else table


def _teams(document: Document) -> list[str]:
    armies = document["armies"] if isinstance(document.get("armies"), list) else []
    return [str(army["team"]) for army in armies if isinstance(army, dict) and "team" in army]


def _checked(
    model: type[Model],
    table: Any,
    path: KeyPath,
    faults: list[Fault],
    around: Surroundings | None = None,
) -> Model | None:
    try:
        return _adapter(model).validate_python(table, context=around)  # type: ignore[arg-type]
    except ValidationError as error:
        faults += faults_in(error, path)
        return None


_adapter = cache(TypeAdapter)
