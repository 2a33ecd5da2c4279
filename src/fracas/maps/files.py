"""Read map files within a limit of size, and say where a fault lies."""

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


class Files:
    """The files of one map, which share one allowance of bytes."""

    def __init__(self) -> None:
        self._bytes_left = limits.MAP_FILE_BYTES

    def read(self, path: Path) -> bytes:
        self._bytes_left -= path.stat().st_size
        if not path.is_file():  # A pipe or a device might never end.
            raise ValueError("not a regular file")
        if self._bytes_left < 0:
            raise ValueError(f"a map's files may hold {limits.MAP_FILE_BYTES:,} bytes at most")
        return path.read_bytes()


def as_text(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"not UTF-8 text at byte {error.start}; save it as UTF-8") from None
