"""Dotted keys, and the overrides that they address."""

import csv
import json
import reprlib
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from fracas.scenario.faults import Fault, noting, unknown
from fracas.scenario.plan import GROUNDS, TABLES
from fracas.scenario.sources import Document

KeyPath = tuple[str | int, ...]

# Overriding one of these takes the others out of its table.
_ALTERNATIVES = ({"count", "budget"}, set(GROUNDS))
_DEEPEST = 5  # The parts of units.NAME.loot_tables.0.ITEM


def parse_value(text: str) -> Any:
    """What follows the `=` of `--set`: a TOML value, or else the text itself."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    with suppress(ValueError, RecursionError):
        # The comma makes a failure of anything that would run on, such as a comment.
        [value, _] = tomllib.loads(f"values = [{text}, 0]")["values"]
        return value
    return text


def dotted(*path: str | int) -> str:
    """The key for a path. As in TOML, an awkward name goes in double quotes."""
    return ".".join(
        part if part.isprintable() and "." not in part else json.dumps(part, ensure_ascii=False)
        for part in map(str, path)
    )


def fields_at(path: KeyPath) -> dict[str, Any]:
    """The keys that the table at this path may have. Empty where the user makes them up."""
    model = TABLES.get(tuple(str(part) if not depth else "*" for depth, part in enumerate(path)))
    return model.__pydantic_fields__ if model else {}


def tidied(value: Any, path: KeyPath = ()) -> Any:
    """A copy in plain lists and dicts, with the format's own keys in lower case."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if len(path) > _DEEPEST:  # It is about to be refused, and might be endless.
        return value
    if isinstance(value, list | tuple):
        return [tidied(item, (*path, index)) for index, item in enumerate(value)]
    if isinstance(value, Mapping):
        # Where a key is there in both spellings, the odd one stays and is reported.
        table = {}
        for given, item in value.items():
            key = _spelled(given, path)
            key = given if key in value or key in table else key
            table[key] = tidied(item, (*path, key))
        return table
    return value


def overridden(document: Document, overrides: Mapping[str, Any], faults: list[Fault]) -> Document:
    """A new document, which shares with the old one whatever is unchanged."""
    if not isinstance(overrides, Mapping) or not all(isinstance(key, str) for key in overrides):
        raise ValueError(f"overrides must map dotted keys to values, not {reprlib.repr(overrides)}")
    for key, value in overrides.items():
        with noting(faults, key):
            document = _with_value(document, (), _split(key), value)
    return document


def _split(key: str) -> list[str]:
    """Its parts. As in TOML, a name in double quotes may hold a dot."""
    parts = next(csv.reader([key], delimiter=".")) if key.isprintable() and len(key) < 1000 else []
    if not parts or not all(parts):
        raise ValueError("should be a dotted key, such as armies.0.count")
    return parts


def _spelled(key: Any, path: KeyPath) -> Any:
    return key.lower() if isinstance(key, str) and key.lower() in fields_at(path) else key


def _with_value(holder: Any, path: KeyPath, rest: list[str], value: Any) -> Any:
    if not rest:
        return tidied(value, path)
    key, *rest = rest
    if isinstance(holder, list):
        if not key.isdecimal() or int(key) >= len(holder):
            raise ValueError(f"{dotted(*path)} has {len(holder)} entries, numbered from 0")
        changed = list(holder)
        changed[int(key)] = _with_value(holder[int(key)], (*path, int(key)), rest, value)
        return changed
    if not isinstance(holder, dict):
        raise ValueError(f"{dotted(*path)} is a single value, with no keys within it")
    key, fields = _spelled(key, path), fields_at(path)
    if fields and key not in fields:
        raise ValueError(unknown("key", key, fields))
    if path == ("units",) and rest and key not in holder:  # A typo would change nothing, unseen.
        raise ValueError(unknown("unit type", key, map(str, holder)))
    if key in fields and not rest and _unsets(key, fields[key].default, value):
        return {other: item for other, item in holder.items() if other != key}
    rivals = next((keys - {key} for keys in _ALTERNATIVES if key in keys and fields), ())
    kept = {other: item for other, item in holder.items() if other not in rivals}
    return kept | {key: _with_value(holder.get(key, {}), (*path, key), rest, value)}


def _unsets(key: str, default: Any, value: Any) -> bool:
    """TOML has no null, so "none" takes out an optional key. To a cap it means more than that."""
    is_none = value is None or (isinstance(value, str) and value.lower() == "none" and key != "cap")
    return default is None and is_none
