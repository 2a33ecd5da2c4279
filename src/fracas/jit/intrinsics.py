"""Single CPU instructions that Python has no word for. They work in compiled code only."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

CACHE_LINE = 64  # Bytes.
_FOR_READING, _KEEP_CLOSE, _DATA = 0, 3, 1


def _prefetch(_: Any, array: Any, index: Any, line: Any) -> Any:
    """Start to bring one line of an entry into the cache, so that the waits for many overlap.

    It is only a hint, so the index need not lie within the array.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        entry = builder.gep(
            context.make_array(array)(context, builder, values[0]).data, [values[1]]
        )
        offset = builder.mul(values[2], values[2].type(CACHE_LINE))
        address = builder.gep(builder.bitcast(entry, byte), [offset])
        builder.call(function, [address, *map(word, (_FOR_READING, _KEEP_CLOSE, _DATA))])
        return context.get_dummy_value()

    return types.none(array, types.int64, types.int64), generate


prefetch = intrinsic(_prefetch)
trailing_zeros = numbers.trailing_zeros
