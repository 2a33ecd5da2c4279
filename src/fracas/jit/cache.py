"""A disk cache that notices edits to everything a kernel calls, and never stops a battle.

Numba's own watches only the kernel's file, so an upgrade could run stale code.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import config
from numba.core import caching
from numba.core.runtime import rtsys

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (fracas[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


class _FrozenLocator(caching.UserWideCacheLocator):  # type: ignore[misc]
    """Names folders after the executable, as a frozen game's modules have no lasting place."""

    def __init__(self, function: Callable[..., Any], _: str) -> None:
        super().__init__(function, str(Path(sys.executable, function.__module__, "kernels")))


class _FrozenStorage(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_FrozenLocator,)


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Numba writes the index before the code, so a fresh index may lead to old code."""

    def save(self, key: object, code: object) -> None:
        with suppress(OSError):  # Such as a full disk.
            super().save(key, (self._source_stamp, key, code))

    def load(self, key: object) -> object:
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            stamp, saved_key, code = super().load(key)
            if (stamp, saved_key) == (self._source_stamp, key):
                return code
        return None

    def _load_index(self) -> object:
        with suppress(Exception):
            return super()._load_index()
        return {}


class PackageCache(caching.FunctionCache):  # type: ignore[misc]
    if getattr(sys, "frozen", False):
        _impl_class = _FrozenStorage

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba's stamp stays in: in a frozen game, which has no sources, it covers the executable.
        stamp = self._impl.locator.get_source_stamp(), _digest(function.__module__)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: object, context: Any) -> Any:
        # Numba would first import all that it can compile, which takes longer than a small battle.
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def _index_key(self, signature: object, codegen: object) -> object:
        return super()._index_key(signature, codegen), bool(config.BOUNDSCHECK)


@cache
def _digest(module: str) -> str:
    """Hash the source of a module and of all it imports from fracas, however indirectly."""
    found, pending = set(), [module]
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            pending += _imports(name)
    return hashlib.sha256("".join(map(_source, sorted(found))).encode()).hexdigest()


@cache
def _imports(module: str) -> list[str]:
    modules = []
    for parent, names in _IMPORT.findall(_source(module)):
        modules.append(parent)
        if not _path(parent).with_suffix(".py").is_file():  # A package: names may be modules.
            modules += [f"{parent}.{name}" for name in re.findall(r"\w+", names)]
    return [name for name in modules if name != "fracas"]


@cache
def _source(module: str) -> str:
    files = [_path(module).with_suffix(".py"), _path(module) / "__init__.py"]
    return "".join(file.read_text(encoding="utf-8") for file in files if file.is_file())


def _path(module: str) -> Path:
    return _ROOT.joinpath(*module.split("."))
