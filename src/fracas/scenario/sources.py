"""Find a scenario's file and read its TOML."""

import os
import re
import reprlib
import tomllib
from pathlib import Path
from typing import Any

from fracas import limits
from fracas.maps.files import Allowance, Files
from fracas.scenario.faults import Fault, ScenarioError, unknown

Document = dict[str, Any]  # A scenario as TOML gives it, not yet checked.

_BUILTIN = Path(__file__).with_name("builtin")
# tomllib takes time and memory by the square of a key's parts: gigabytes for a file of 40 kB.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{limits.KEY_PARTS}}}", re.MULTILINE)


def builtin_names() -> list[str]:
    """The scenarios that come with fracas."""
    return sorted(file.stem for file in _BUILTIN.glob("*.toml"))


def read_document(source: str | os.PathLike[str]) -> tuple[Path, Document]:
    """The file that a path or a built-in's name stands for, and what it holds."""
    if not isinstance(source, str | os.PathLike):
        raise ValueError(f"scenario must be a path or a name, not {reprlib.repr(source)}")
    try:
        file = _locate(source)
        Allowance(limits.SCENARIO_BYTES, "bytes in a scenario").spend(file.stat().st_size)
        text = Files().read(file)
        if _LONG_KEY.search(text):
            raise ValueError(f"past the limit of {limits.KEY_PARTS} parts in a dotted key")
        return file, tomllib.loads(text)
    except OSError as error:
        message = error.strerror or str(error)
    except tomllib.TOMLDecodeError as error:
        message = f"not valid TOML: {error}"
    except RecursionError:
        message = "lists or tables are nested too deeply"
    except ValueError as error:
        message = str(error)
    raise ScenarioError(os.fspath(source), [Fault("", message)])


def _locate(source: str | os.PathLike[str]) -> Path:
    """A file of the user's wins over a built-in of the same name; a folder does not."""
    file, name = Path(source), os.fspath(source)
    if file.is_file():
        return file
    if name.lower() in builtin_names():
        return _BUILTIN / f"{name.lower()}.toml"
    if file.name == name and not file.suffix and not file.exists():
        nearby = [other.name for other in Path().glob("*.toml")]
        raise ValueError(unknown("file or built-in scenario", name, builtin_names() + nearby))
    return file
