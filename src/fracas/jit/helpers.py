"""Compile the small functions that kernels call, at the least cost in time.

Left to itself, Numba compiles a function again for each mix of 32-bit and 64-bit arguments, and
links it, optimises it and makes machine code of it again inside each of its callers, at every
depth. Here arguments are widened, and only the kernel at the top is linked and optimised.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from llvmlite.binding import Linkage
from numba import types
from numba.core import codegen, compiler, registry, typed_passes, untyped_passes
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

# These serve closures and arithmetic on whole arrays, which code that may not allocate has none of.
_NEEDLESS_PASSES = (untyped_passes.InlineClosureLikes, typed_passes.NopythonRewrites)


class _Unfinished(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into a kernel."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _Whole(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A kernel with its helpers. Told that nobody else calls them, LLVM makes them much quicker."""

    def finalize(self) -> None:
        linked = self._linking_libraries
        for library in linked:  # It grows on the way, by the helpers of helpers.
            if isinstance(library, _Unfinished):
                linked += [called for called in library._linking_libraries if called not in linked]
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        # Numba's own way optimises twice, to prune reference counts, of which there are none.
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with _no_garbage_collection():
            return super().compile_extra(function)


class _HelperCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0] not in _NEEDLESS_PASSES]
        return [pipeline]


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Numba makes millions of objects and keeps most, so looking for garbage only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def register(function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Let compiled code call a function, with positional arguments."""

    @cache
    def compiled(arguments: tuple[Any, ...]) -> Any:
        target, flags = registry.cpu_target, compiler.Flags()
        target.options.parse_as_flags(flags, {"nopython": True, **options})
        flags.no_compile = flags.no_cpython_wrapper = True
        library = _Unfinished(target.target_context.codegen(), function.__qualname__)
        contexts = target.typing_context, target.target_context
        pipeline = _HelperCompiler(*contexts, library, arguments, None, flags, {})
        return pipeline.compile_extra(function)

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return None if keywords else compiled(tuple(map(_widened, arguments))).signature

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = compiled(signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, values)

    infer_global(function, types.Function(Call))
    lower_builtin(function, types.VarArg(types.Any))(lower)


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.Integer) and kind.bitwidth < 64:
        return types.int64
    if isinstance(kind, types.Tuple | types.UniTuple):
        return types.BaseTuple.from_types([_widened(member) for member in kind])
    return {types.float32: types.float64, types.complex64: types.complex128}.get(kind, kind)
