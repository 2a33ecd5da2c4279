"""The values of a varied key, to and from the text that `--vary` and `--set` take."""

import json
import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from fracas import limits
from fracas.scenario import parse_value

_NUMBER = r"\s*([-+]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.(?!\.){_NUMBER}(?::{_NUMBER})?")
_PUNCTUATION = re.compile(r""""(?:\\.|[^"\\])*"|(?<!\w)'[^']*'|[][{},]""")
_STEPS = 10  # In a range of decimals that names no step.


def spell(value: Any) -> str:
    """One line that `--set` reads as this value. Equal values are spelled alike."""
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    is_word = isinstance(value, str) and value.isprintable() and parse_value(value) == value
    return "none" if value is None else value if is_word and value else _toml(value)


def _toml(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, int | float):
        return repr(value).removesuffix(".0")
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_toml, value))}]"
    if isinstance(value, Mapping):
        return f"{{{','.join(f'{_toml(key)}={_toml(item)}' for key, item in value.items())}}}"
    raise ValueError(f"a scenario cannot hold the value {reprlib.repr(value)}")


def spell_all(key: str, values: str | Iterable[Any]) -> tuple[str, ...]:
    """Spell a key's values, which are any iterable or text such as "5,10..30:10"."""
    if isinstance(values, str):
        values = (value for item in _items(values) for value in _expand(key, item))
    if not isinstance(values, Iterable) or isinstance(values, Mapping):
        raise ValueError(f"{key} needs a list of values, not {reprlib.repr(values)}")
    spelled = tuple(map(spell, islice(values, limits.SWEEP_POINTS + 1)))
    if not 0 < len(spelled) <= limits.SWEEP_POINTS:
        raise ValueError(f"{key} needs from 1 to {limits.SWEEP_POINTS:,} values")
    return spelled


def ends_of(key: str, text: str) -> tuple[float, float]:
    """The numbers of LOW..HIGH."""
    match = _RANGE.fullmatch(text)
    if not match or match[3]:
        raise ValueError(f"{key} needs LOW..HIGH, such as 10..100, not {reprlib.repr(text)}")
    return float(match[1]), float(match[2])


def _items(text: str) -> Iterator[str]:
    """Split at the commas that are outside brackets and quotes."""
    start = depth = 0
    for mark in _PUNCTUATION.finditer(text):
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        if mark[0] == "," and not depth:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _expand(key: str, item: str) -> Iterable[Any]:
    match = _RANGE.fullmatch(item)
    if not match:
        if not item.strip() or re.match(rf"{_NUMBER}\.\.", item):
            raise ValueError(
                f"{key}: {reprlib.repr(item)} is neither a value nor a range like 10..50:5"
            )
        return [parse_value(item)]
    low, high = Fraction(match[1]), Fraction(match[2])  # Exact, so that 0.1..0.3:0.1 ends on 0.3.
    is_whole = "." not in match[1] + match[2] and low.denominator == high.denominator == 1
    step = Fraction(match[3] or (1 if is_whole else (high - low) / _STEPS))
    if high < low or step <= 0:
        raise ValueError(f"{key}: the range {item.strip()} must rise, by a step above 0")
    steps = (low + index * step for index in range((high - low) // step + 1))
    return (int(value) if value.denominator == 1 else float(value) for value in steps)
