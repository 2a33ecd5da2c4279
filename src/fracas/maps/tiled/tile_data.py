"""Unpack the tile ids of a chunk, from any of Tiled's encodings."""

import array
import base64
import sys
import zlib
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.maps.tiled.schema import GID_MASK, Chunk, Layer

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BYTES_PER_TILE = 4
_FILLER = " \t\r\n,"
_NO_SPACE = str.maketrans("", "", " \t\r\n")
_UNPACKERS: dict[str, Any] = {
    "zlib": zlib.decompressobj,
    "gzip": lambda: zlib.decompressobj(wbits=16 + zlib.MAX_WBITS),
    "zstd": zstd.ZstdDecompressor,
}


def tile_ids(layer: Layer, chunk: Chunk) -> NDArray[np.uint32]:
    """Global ids as a [y, x] grid, without their flip bits. 0 is no tile."""
    count = chunk.width * chunk.height
    if isinstance(chunk.data, list):
        ids = _from_list(chunk.data)
    elif not isinstance(chunk.data, str) or not chunk.data.strip(_FILLER):
        raise ValueError("the tile data is missing")
    elif layer.encoding == "csv":
        ids = _from_csv(chunk.data, count)
    elif layer.encoding == "base64":
        ids = _from_base64(chunk.data, layer.compression, count)
    else:
        raise ValueError(f"encoding must be csv or base64, not {layer.encoding!r}")
    _check_count(len(ids), count)
    return (ids & GID_MASK).astype(np.uint32, copy=False).reshape(chunk.height, chunk.width)


def _check_count(found: int, count: int) -> None:
    if found != count:
        raise ValueError(f"the data holds {found:,} tiles, but its size calls for {count:,}")


def _from_list(numbers: list[Any]) -> NDArray[Any]:
    with suppress(TypeError, OverflowError):
        ids = np.asarray(array.array("d", numbers))  # Stricter than NumPy, which parses strings.
        if (np.abs(ids) < 2**32).all() and (ids == np.floor(ids)).all():
            return ids.astype(np.int64)
    raise ValueError("the tile data must be a list of whole numbers of 32 bits")


def _from_csv(text: str, count: int) -> NDArray[Any]:
    line = text.strip(_FILLER).replace("\n", " ").replace("\r", " ")
    _check_count(line.count(",") + 1, count)  # Before it is parsed, which takes far more memory.
    try:
        return np.loadtxt([line], np.int64, comments=None, delimiter=",", ndmin=1)
    except ValueError:
        raise ValueError("the tile data must be whole numbers with commas between") from None


def _from_base64(text: str, compression: str, count: int) -> NDArray[Any]:
    try:
        content = base64.b64decode(text.translate(_NO_SPACE), validate=True)
    except ValueError as error:
        raise ValueError(f"the tile data is not valid base64: {error}") from None
    if compression:
        content = _unpack(content, compression, count * BYTES_PER_TILE)
    if len(content) % BYTES_PER_TILE:
        raise ValueError("the tile data ends in the middle of a tile")
    return np.frombuffer(content, "<u4")


def _unpack(packed: bytes, compression: str, size: int) -> bytes:
    """Unpack no further than just past the size that is due, whatever the stream holds."""
    if compression not in _UNPACKERS:
        raise ValueError(f"compression must be one of {', '.join(_UNPACKERS)}, not {compression!r}")
    unpacker = _UNPACKERS[compression]()
    try:
        content = unpacker.decompress(packed, size + 1)
    except (zlib.error, zstd.ZstdError) as error:
        raise ValueError(f"the {compression} data is damaged: {error}") from None
    if len(content) > size:
        raise ValueError(f"the {compression} data holds more tiles than its size calls for")
    if not unpacker.eof:
        raise ValueError(f"the {compression} data is cut short")
    return content
