"""Read map files within limits, and say where a fault lies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fracas import limits


@contextmanager
def blame(place: object) -> Iterator[None]:
    """Put the name of a file, layer or object in front of any fault found within the block."""
    try:
        yield
    except OSError as error:
        raise ValueError(f"{place}: {error.strerror or error}") from None
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


class Allowance:
    """A limit that is used up bit by bit, before the work that it stands for is done."""

    def __init__(self, limit: int, unit: str) -> None:
        self._left = limit
        self._refusal = f"past the limit of {limit:,} {unit}"

    def spend(self, amount: float) -> None:
        if amount > self._left:
            raise ValueError(self._refusal)
        self._left -= int(amount)


class Files:
    """The files of one map, which share one allowance of bytes."""

    def __init__(self) -> None:
        self._bytes = Allowance(limits.MAP_FILE_BYTES, "bytes in a map's files")

    def read(self, path: Path) -> str:
        self._bytes.spend(path.stat().st_size)
        if not path.is_file():  # A pipe or a device might never end.
            raise ValueError("not a regular file")
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise ValueError(f"not UTF-8 text at byte {error.start}; save it as UTF-8") from None
