"""Every Numba option that fracas uses.

A `kernel` is compiled code that Python calls. A `helper` is compiled into the kernels that call
it, and is plain Python when Python calls it. Neither may allocate: the caller brings the arrays.
That spares all reference counting, which is slow to compile and slower between threads.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from fracas.jit import helpers
from fracas.jit.cache import PackageCache

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: a battle must come out the same on every CPU.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and run without the GIL."""
    compiled = numba.njit(nogil=True, pipeline_class=helpers.KernelCompiler, **_OPTIONS)(function)
    with suppress(RuntimeError):  # With no writable folder, each process compiles anew.
        compiled._cache = PackageCache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Let kernels call this function."""
    helpers.register(function, _OPTIONS)
    return function


def on_first_compile(announce: Callable[[], object]) -> AbstractContextManager[Any]:
    """Within the block, call `announce` once if any kernel has to be compiled."""
    pending = [announce]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if pending:
                pending.pop()()

        def on_end(self, _: object) -> None:
            pass

    return event.install_listener("numba:compile", Listener())
