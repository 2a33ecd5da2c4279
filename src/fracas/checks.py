"""Turn what callers pass into clean values, or raise a ValueError that names the argument.

Arrays come back contiguous, writable and of one dtype, so that each kernel compiles once.
"""

import math
import numbers
import os
import reprlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fracas import limits

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
# One point or many. `ArrayLike` alone leaves out a game's own vectors, though NumPy reads them.
Points = ArrayLike | Any


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """A real number from `low` to `high`, both included. Never NaN."""
    plain = type(value) in (int, float)  # Far quicker to tell than a Real.
    if not plain and (isinstance(value, bool) or not isinstance(value, numbers.Real)):
        raise ValueError(f"{name} must be a number, not {reprlib.repr(value)}")
    if not low <= value <= high:
        span = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {span}, not {reprlib.repr(value)}")
    return float(max(min(value, 1e308), -1e308)) if isinstance(value, int) else float(value)


def whole(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> int:
    """A whole number from `low` to `high`, both included."""
    if type(value) is int and low <= value <= high:  # The usual case, in every step.
        return value
    if not number(name, value, low, high).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value}")
    return int(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)


def path(name: str, value: Any) -> Path:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise ValueError(f"{name} must be the name of a file or folder, not {reprlib.repr(value)}")
    return Path(os.fsdecode(value))


def array(name: str, value: ArrayLike, kinds: str = "iuf") -> NDArray[Any]:
    """Any rectangular array whose dtype is of one of the `kinds`. It may be the caller's own."""
    try:
        result = np.asarray(value)
    except (ValueError, TypeError):
        raise ValueError(f"{name} must be a rectangular array of numbers") from None
    if result.dtype.kind not in kinds:
        raise ValueError(f"{name} must hold numbers, not {reprlib.repr(value)}")
    return result


def for_kernels(values: NDArray[Any], dtype: type) -> NDArray[Any]:
    """The array itself if it is contiguous, writable and of this dtype, or else such a copy."""
    return values.astype(dtype, "C", copy=not values.flags.carray)


def finite(name: str, value: ArrayLike) -> Floats:
    """Finite numbers of any shape. The result may be the caller's own array."""
    result = for_kernels(array(name, value), np.float64)
    if np.count_nonzero(np.isfinite(result)) < result.size:  # On a few, twice as quick as all().
        raise ValueError(f"{name} must be finite, but holds NaN or infinity")
    return result


def point(name: str, value: ArrayLike) -> tuple[float, float]:
    result = finite(name, value)
    if result.shape != (2,):
        raise ValueError(f"{name} must be a point (x, y), but has shape {result.shape}")
    x, y = result.tolist()
    return x, y


def points(name: str, value: ArrayLike) -> Floats:
    """An (n, 2) array. One point counts as a set of one."""
    result = array(name, value)
    if result.size > 2 * limits.POINTS:  # Before it is copied.
        raise ValueError(f"{name} may hold at most {limits.POINTS:,} points, not {len(result):,}")
    result = finite(name, result)
    if result.shape[1:] == (2,):
        return result
    if result.shape not in ((0,), (2,)):
        raise ValueError(f"{name} must have shape (n, 2), not {result.shape}")
    return result.reshape(-1, 2)


def on_map(name: str, places: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """Points that all lie on a map of this [y, x] shape."""
    result = points(name, places)
    height, width = shape
    outside = (result < 0) | (result >= (width, height))
    if np.count_nonzero(outside):
        x, y = result[outside.any(axis=1)][0]
        raise ValueError(f"{name} ({x:g}, {y:g}) is off the map, which is {width} by {height}")
    return result


def tile(name: str, value: ArrayLike, shape: tuple[int, ...]) -> tuple[int, int]:
    """The tile that holds a point on the map."""
    x, y = point(name, value)
    if not (0 <= x < shape[1] and 0 <= y < shape[0]):
        on_map(name, (x, y), shape)
    return int(x), int(y)


def grid(name: str, value: ArrayLike, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    """A [y, x] grid in which nonzero means true. It may be the caller's own, in any layout."""
    result = array(name, value, "biuf")
    if result.ndim != 2 or not result.size:
        raise ValueError(f"{name} must be a [y, x] grid of tiles, but has shape {result.shape}")
    if shape is not None and result.shape != shape:
        raise ValueError(f"{name} must have the map's shape {shape}, not {result.shape}")
    if result.dtype.kind == "f" and np.isnan(result).any():
        raise ValueError(f"{name} must not hold NaN")
    return result
