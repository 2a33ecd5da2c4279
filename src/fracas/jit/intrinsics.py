"""Single CPU instructions that Python has no word for. They work in compiled code only."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

_LINE = 64  # Bytes.
_FOR_WRITING, _KEEP_CLOSE, _DATA = 1, 3, 1


def _prefetcher(whole: bool) -> Any:
    def prefetch(_: Any, record: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
            kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
            function = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
            for offset in range(0, record.size if whole else 1, _LINE):
                address = builder.gep(builder.bitcast(values[0], byte), [word(offset)])
                builder.call(function, [address, *map(word, (_FOR_WRITING, _KEEP_CLOSE, _DATA))])
            return context.get_dummy_value()

        return types.none(record), generate

    return intrinsic(prefetch)


# Start to bring a record, or its first fields, into the cache, so that many waits overlap.
prefetch, prefetch_head = _prefetcher(whole=True), _prefetcher(whole=False)
trailing_zeros = numbers.trailing_zeros
