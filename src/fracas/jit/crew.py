"""Threads that join a kernel while it runs.

`prange` is out: its OpenMP layer kills a forked child, and its own layer aborts when two Python
threads call in.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from fracas import limits


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def start(work: Callable[..., Any], *arguments: Any) -> Future[Any]:
    """Run `work` on a pooled thread."""
    return _pool(os.getpid()).submit(work, *arguments)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool per process: a forked child inherits its parent's pool, but not the threads."""
    return ThreadPoolExecutor(limits.THREADS, thread_name_prefix="fracas")


def fetch_add(counters: NDArray[Any], index: int, amount: int) -> int:
    """Add to an int64 counter and return its old value. In a kernel this is atomic."""
    counters[index] += amount
    return counters[index] - amount


def peek(counters: NDArray[Any], index: int) -> int:
    """Read an int64 counter. In a kernel, all that its last writer did before is then visible."""
    return counters[index]


def _pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    counters = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.gep(counters.data, [values[1]])


def _atomic_add(_: Any, counters: Any, index: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _pointer(context, builder, signature, values)
        return builder.atomic_rmw("add", pointer, values[2], "acq_rel")

    return types.int64(counters, types.int64, types.int64), generate


def _atomic_load(_: Any, counters: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(_pointer(context, builder, signature, values), "acquire", 8)

    return types.int64(counters, types.int64), generate


_add, _load = intrinsic(_atomic_add), intrinsic(_atomic_load)
overload(fetch_add)(
    lambda counters, index, amount: lambda counters, index, amount: _add(counters, index, amount)
)
overload(peek)(lambda counters, index: lambda counters, index: _load(counters, index))
