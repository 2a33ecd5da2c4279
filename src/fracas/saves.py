"""The file format of saves and replays: a NumPy .npz of named arrays, with notes in JSON."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, cast
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from fracas import checks, drafts, limits
from fracas.state.world import digest_of

PathName = str | os.PathLike[str]
VERSION = 2


class OtherKind(ValueError):
    """A replay was read as a save, or a save as a replay."""


class Snapshot(NamedTuple):
    arrays: dict[str, NDArray[Any]]
    notes: dict[str, Any]


def write(path: PathName, what: str, snapshot: Snapshot) -> None:
    """A failure leaves any old file whole."""
    header = {"format": f"fracas {what}", "version": VERSION, "notes": snapshot.notes}
    arrays: dict[str, Any] = dict(snapshot.arrays)
    try:
        arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    except (TypeError, ValueError) as error:
        raise ValueError(f"user_data must be what JSON can hold: {error}") from error
    arrays["digest"] = np.frombuffer(_digest(arrays), np.uint8)
    if sum(array.nbytes for array in arrays.values()) > limits.SAVE_BYTES - 2**20:
        raise ValueError(f"{path}: a {what} may unpack to at most {limits.SAVE_BYTES:,} bytes")
    with drafts.replacing(checks.path("path", path)) as file:
        np.savez_compressed(file, **arrays)


@contextmanager
def reading(path: PathName, what: str) -> Iterator[Snapshot]:
    """Read a file. Whatever is wrong with it, also as found in the block, becomes a ValueError."""
    try:
        yield _read(path, what)
    except FileNotFoundError:
        raise ValueError(f"{path}: no such file") from None
    except Exception as error:  # zipfile, zlib and NumPy each have their own kinds for damage.
        cause = "it is damaged, or another kind of file" if isinstance(error, BadZipFile) else error
        kind = OtherKind if isinstance(error, OtherKind) else ValueError
        raise kind(f"{path} cannot be read as a fracas {what}: {cause}") from error


def _read(path: PathName, what: str) -> Snapshot:
    with (
        checks.path("path", path).open("rb") as file,
        np.lib.npyio.NpzFile(file, allow_pickle=False) as archive,
    ):
        members = cast(ZipFile, archive.zip).infolist()
        if sum(member.file_size for member in members) > limits.SAVE_BYTES:
            raise ValueError(f"it unpacks to more than {limits.SAVE_BYTES:,} bytes")
        arrays = dict(archive)
    if "header" not in arrays or "digest" not in arrays:
        raise ValueError("it has no header")
    header = json.loads(arrays["header"].tobytes())
    if header["format"] != f"fracas {what}":
        raise OtherKind(f"it is a {header['format']!r}")
    if header["version"] not in range(1, VERSION + 1):
        raise ValueError(f"it has format version {header['version']!r}, and this fracas {VERSION}")
    if arrays.pop("digest").tobytes() != _digest(arrays):
        raise ValueError("it is damaged")
    del arrays["header"]
    return Snapshot(arrays, header["notes"])


def _digest(arrays: dict[str, NDArray[Any]]) -> bytes:
    return digest_of(dict(sorted(arrays.items())))
