"""Compile the small functions that kernels call, at the least cost in time.

Left to itself, Numba compiles a function again for each mix of 32-bit and 64-bit arguments, and
optimises it and makes machine code of it again inside each of its callers, at every depth.
Here arguments are widened, and only the kernel at the top is optimised.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite.binding import Linkage
from numba import types
from numba.core import codegen, compiler, registry
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin


class _Unfinished(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into a kernel."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A kernel with its helpers. Told that nobody else calls them, LLVM makes them much quicker."""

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
        return super().compile_extra(function)


def register(function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Let compiled code call a function, with positional arguments."""

    @cache
    def compiled(arguments: tuple[Any, ...]) -> Any:
        target, flags = registry.cpu_target, compiler.Flags()
        target.options.parse_as_flags(flags, {"nopython": True, **options})
        flags.no_compile = flags.no_cpython_wrapper = True
        library = _Unfinished(target.target_context.codegen(), function.__qualname__)
        contexts = target.typing_context, target.target_context
        return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, library)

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
