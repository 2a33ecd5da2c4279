"""Threads that join a kernel while it runs.

`prange` is out: its OpenMP layer kills a forked child, and its own layer aborts when two Python
threads call in.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from typing import Any

from numba import types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from fracas import limits


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def start(work: Callable[..., Any], *arguments: Any) -> Future[Any] | None:
    """Run `work` on a pooled thread. Returns None if there is none, as after the main one ends."""
    with suppress(RuntimeError):
        return _pool(os.getpid()).submit(work, *arguments)
    return None


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool per process: a forked child inherits its parent's pool, but not the threads."""
    return ThreadPoolExecutor(limits.THREADS, thread_name_prefix="fracas")


def peek(counters: NDArray[Any], index: int) -> int:
    """Read an int64 counter. In a kernel, all that its last writer did before is then visible."""
    return counters[index]


def publish(counters: NDArray[Any], index: int, value: int) -> int:
    """Set an int64 counter and return its old value. In a kernel this is atomic."""
    old, counters[index] = counters[index], value
    return old


def fetch_add(counters: NDArray[Any], index: int, amount: int) -> int:
    """Add to an int64 counter and return its old value. In a kernel this is atomic."""
    counters[index] += amount
    return counters[index] - amount


def claim(counters: NDArray[Any], index: int, value: int) -> bool:
    """Raise an int64 counter by one if it still has this value. In a kernel this is atomic."""
    unchanged = counters[index] == value
    counters[index] += unchanged
    return unchanged


def _atomic(plain: Callable[..., Any], returns: Any, emit: Callable[..., Any]) -> None:
    """Compile calls to `plain` as `emit(builder, pointer to the counter, other arguments)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        counters = context.make_array(signature.args[0])(context, builder, values[0])
        return emit(builder, builder.gep(counters.data, [values[1]]), *values[2:])

    def typer(counters: Any, index: Any, value: Any = None) -> Any:
        return returns(counters, *[types.int64] * (plain.__code__.co_argcount - 1))

    type_callable(plain)(lambda _: typer)
    lower_builtin(plain, types.Array, types.VarArg(types.Integer))(generate)


def _emit_update(operation: str, builder: Any, counter: Any, value: Any) -> Any:
    return builder.atomic_rmw(operation, counter, value, "acq_rel")


def _emit_claim(builder: Any, counter: Any, value: Any) -> Any:
    raised = builder.add(value, value.type(1))
    return builder.extract_value(builder.cmpxchg(counter, value, raised, "acq_rel", "acquire"), 1)


_atomic(peek, types.int64, lambda builder, counter: builder.load_atomic(counter, "acquire", 8))
_atomic(publish, types.int64, partial(_emit_update, "xchg"))
_atomic(fetch_add, types.int64, partial(_emit_update, "add"))
_atomic(claim, types.boolean, _emit_claim)
