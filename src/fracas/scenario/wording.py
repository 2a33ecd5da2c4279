"""Put pydantic's errors in the words of someone who is editing a TOML file."""

import reprlib

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from fracas.scenario.faults import Fault, unknown
from fracas.scenario.keys import KeyPath, dotted, fields_at

_EXPECTED = {
    "bool_type": "true or false",
    "dataclass_type": "a table",
    "dict_type": "a table",
    "finite_number": "a finite number",
    "float_type": "a number",
    "greater_than": "above {gt:,.12g}",
    "greater_than_equal": "at least {ge:,.12g}",
    "int_type": "a whole number",
    "less_than_equal": "at most {le:,.12g}",
    "list_type": "a list",
    "string_too_short": "at least one character long",
    "string_type": "text in quotes",
    "tuple_type": "a list",
}


def faults_in(error: ValidationError, within: KeyPath = ()) -> list[Fault]:
    return [_fault(details, (*within, *details["loc"])) for details in error.errors()]


def _fault(details: ErrorDetails, path: KeyPath) -> Fault:
    kind, given = details["type"], details["input"]
    if kind == "unexpected_keyword_argument":
        message = _stray(str(path[-1]), path[:-1])
    elif kind == "missing":
        message = "is required"
    elif kind in _EXPECTED:
        expected = _EXPECTED[kind].format_map(details.get("ctx", {}))
        message = f"should be {expected}, not {_as_in_toml(given)}"
        if path == ("armies",):
            message += "; begin each army with [[armies]]"
    else:
        message = details["msg"].removeprefix("Value error, ")
    return Fault(dotted(*(part for part in path if part != "[key]")), message)


def _stray(key: str, table: KeyPath) -> str:
    if key.lower() in fields_at(table):
        return f"repeats the key {key.lower()!r}"
    if table and key in fields_at(()):  # In TOML, a key belongs to the last heading above it.
        return "belongs at the top of the file, above the first [table]"
    if key in fields_at(("rules",)):
        return "belongs under [rules]"
    return unknown("key", key, fields_at(table))


def _as_in_toml(value: object) -> str:
    if isinstance(value, dict):
        return "a table"
    return str(value).lower() if isinstance(value, bool) else reprlib.repr(value)
