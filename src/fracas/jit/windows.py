"""Test a window of an array in one go. These work in compiled code only.

Each returns a set: an int whose bit `n` tells about `array[start + n]`. The array must be long
enough for the whole window, and the caller cuts the set down to the entries that it means.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fracas.jit import helper

WIDE = 64  # Entries in a window over a whole table.
NARROW = 16  # Entries in a window over one unit's neighbours.

_WORD, _LANE = ir.IntType(64), ir.IntType(32)


@helper
def lowest(count: int) -> int:
    """The set of a window's first `count` entries."""
    return -1 if count >= WIDE else (1 << count) - 1


def _load(context: Any, builder: Any, kind: Any, array: Any, start: Any, width: int) -> Any:
    array = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, builder.add(start, _WORD(width - 1)), array.nitems)
    window = ir.VectorType(context.get_data_type(kind.dtype), width)
    return builder.load(
        builder.bitcast(builder.gep(array.data, [start]), window.as_pointer()), align=1
    )


def _spread(builder: Any, value: Any, width: int) -> Any:
    window = builder.insert_element(ir.VectorType(value.type, width)(None), value, _LANE(0))
    return builder.shuffle_vector(window, window, ir.VectorType(_LANE, width)(None))


def _as_set(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _WORD)


def _integer_test(width: int, emit: Callable[[Any, Any, Any], Any]) -> Any:
    def test(_: Any, array: Any, start: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            window = _load(context, builder, array, values[0], values[1], width)
            return _as_set(builder, emit(builder, window, _spread(builder, values[2], width)))

        return types.int64(array, types.int64, array.dtype), generate

    return intrinsic(test)


def _inside(_: Any, xs: Any, ys: Any, start: Any, x: Any, y: Any, radius: Any) -> Any:
    """The points of a narrow window that lie in a circle, worked out in single floats."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        x, y, radius = (_spread(builder, value, NARROW) for value in values[3:])
        across = builder.fsub(_load(context, builder, xs, values[0], values[2], NARROW), x)
        down = builder.fsub(_load(context, builder, ys, values[1], values[2], NARROW), y)
        square = builder.fadd(builder.fmul(across, across), builder.fmul(down, down))
        return _as_set(builder, builder.fcmp_ordered("<=", square, builder.fmul(radius, radius)))

    return types.int64(xs, ys, types.int64, *[types.float32] * 3), generate


def _size(_: Any, chosen: Any) -> Any:
    """How many entries a set has."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


# Called as `test(array, start, value)`. Only `equal_to` has a narrow window.
at_most = _integer_test(
    WIDE, lambda builder, window, value: builder.icmp_signed("<=", window, value)
)
equal_to = _integer_test(
    NARROW, lambda builder, window, value: builder.icmp_signed("==", window, value)
)
with_bits = _integer_test(
    WIDE, lambda builder, window, bits: builder.icmp_signed("==", builder.and_(window, bits), bits)
)
inside = intrinsic(_inside)
size = intrinsic(_size)


@helper
def between(array: Any, start: int, count: int, low: int, end: int) -> int:
    """Of a wide window of an array's first `count` entries, those from `low` up to `end`."""
    below_end = at_most(array, start, end - 1) & lowest(count - start)
    return int(below_end & ~at_most(array, start, low - 1))
