"""Eight floats that a kernel handles as one value, in the CPU's vector registers.

LLVM does not vectorise loops this short by itself. Lanes add, subtract and multiply, with each
other or with a float, and round exactly as floats do. They must not hold NaN. A set of lanes is an
int with one bit for each. In plain Python, lanes are a NumPy array.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable

from fracas.checks import Floats

WIDTH = 8
Lanes = Floats

_BITS = 1 << np.arange(WIDTH)


def load(row: Floats) -> Lanes:
    """The lanes of a contiguous row of `WIDTH` floats."""
    return row.copy()


def store(row: Floats, lanes: Lanes) -> None:
    row[:] = lanes


def spread(value: float) -> Lanes:
    return np.full(WIDTH, value)


def larger(lanes: Lanes, other: Lanes | float) -> Lanes:
    return np.maximum(lanes, other)


def below(lanes: Lanes | float, value: Lanes | float) -> int:
    """The set of lanes that are less than `value`."""
    return int(_BITS[lanes < value].sum())


def equal(lanes: Lanes, value: Lanes | float) -> int:
    """The set of lanes that equal `value`."""
    return int(_BITS[lanes == value].sum())


def blend(chosen: int, lanes: Lanes | float, others: Lanes | float) -> Lanes:
    """`lanes` in the chosen lanes, and `others` in the rest."""
    return np.where(_BITS & chosen, lanes, others)


def shifted(lanes: Lanes) -> Lanes:
    """Each lane holds what the one before it did, and the first what the last did."""
    return np.roll(lanes, 1)


def least(lanes: Lanes) -> float:
    return float(lanes.min())


def greatest(lanes: Lanes) -> float:
    return float(lanes.max())


def first(chosen: int) -> int:
    """The lowest lane of a set that is not empty."""
    return int(chosen & -chosen).bit_length() - 1


# The rest teaches Numba the same operations.

_DOUBLE, _WORD, _LANE, _FLAG = ir.DoubleType(), ir.IntType(64), ir.IntType(32), ir.IntType(1)
_VECTOR = ir.VectorType(_DOUBLE, WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes_type: _LanesType) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


_LANES, _ROW, _FLOAT, _INT = _LanesType("Lanes"), types.float64[::1], types.float64, types.int64
_PAIRS = (_LANES, _LANES), (_LANES, _FLOAT), (_FLOAT, _LANES)


def _teach(function: Any, emit: Callable[..., Any], result: Any, *forms: tuple[Any, ...]) -> None:
    """Compile calls with any of these argument types to `emit(builder, *arguments)`."""

    def result_type(one: Any, two: Any = None, three: Any = None) -> Any:
        given = tuple(types.unliteral(kind) for kind in (one, two, three) if kind is not None)
        return result if given in forms else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *map(partial(_operand, context, builder), signature.args, values))

    type_callable(function)(lambda _: result_type)
    for form in forms:
        lower_builtin(function, *form)(lower)


def _operand(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A row becomes a pointer to lanes, and a float fills every lane."""
    if kind == _ROW:
        row = context.make_array(kind)(context, builder, value)
        return builder.bitcast(row.data, _VECTOR.as_pointer())
    if kind == _FLOAT:
        lanes = builder.insert_element(_VECTOR(None), value, _LANE(0))
        return builder.shuffle_vector(lanes, lanes, ir.VectorType(_LANE, WIDTH)(None))
    return value


def _store(builder: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, row, align=8)


def _larger(builder: Any, lanes: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", lanes, other), lanes, other)


def _compare(relation: str, builder: Any, lanes: Any, other: Any) -> Any:
    flags = builder.fcmp_ordered(relation, lanes, other)
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), _WORD)


def _blend(builder: Any, chosen: Any, lanes: Any, others: Any) -> Any:
    bits = builder.trunc(chosen, ir.IntType(WIDTH))
    return builder.select(builder.bitcast(bits, ir.VectorType(_FLAG, WIDTH)), lanes, others)


def _shifted(builder: Any, lanes: Any) -> Any:
    sources = ir.VectorType(_LANE, WIDTH)([(lane - 1) % WIDTH for lane in range(WIDTH)])
    return builder.shuffle_vector(lanes, lanes, sources)


def _reduce(operation: str, builder: Any, lanes: Any) -> Any:
    name = f"llvm.vector.reduce.{operation}.v{WIDTH}f64"
    reduce = get_or_insert_function(builder.module, ir.FunctionType(_DOUBLE, [_VECTOR]), name)
    return builder.call(reduce, [lanes], fastmath=["nnan"])  # This flag changes no rounding.


register_model(_LanesType)(_LanesModel)
_teach(operator.add, ir.IRBuilder.fadd, _LANES, *_PAIRS)
_teach(operator.sub, ir.IRBuilder.fsub, _LANES, *_PAIRS)
_teach(operator.mul, ir.IRBuilder.fmul, _LANES, *_PAIRS)
_teach(load, partial(ir.IRBuilder.load, align=8), _LANES, (_ROW,))
_teach(store, _store, types.none, (_ROW, _LANES))
_teach(spread, lambda _, lanes: lanes, _LANES, (_FLOAT,))
_teach(larger, _larger, _LANES, *_PAIRS)
_teach(below, partial(_compare, "<"), _INT, *_PAIRS)
_teach(equal, partial(_compare, "=="), _INT, *_PAIRS)
_teach(blend, _blend, _LANES, *((_INT, *pair) for pair in _PAIRS))
_teach(shifted, _shifted, _LANES, (_LANES,))
_teach(least, partial(_reduce, "fmin"), _FLOAT, (_LANES,))
_teach(greatest, partial(_reduce, "fmax"), _FLOAT, (_LANES,))
_teach(first, lambda builder, chosen: builder.cttz(chosen, _FLAG(1)), _INT, (_INT,))
