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


def larger(lanes: Lanes, other: Lanes | float) -> Lanes:
    return np.maximum(lanes, other)


def below(lanes: Lanes, value: float) -> int:
    """The set of lanes that are less than `value`."""
    return int(_BITS[lanes < value].sum())


def equal(lanes: Lanes, value: float) -> int:
    """The set of lanes that equal `value`."""
    return int(_BITS[lanes == value].sum())


def only(lanes: Lanes, chosen: int) -> Lanes:
    """The chosen lanes, with infinity in the others."""
    return np.where(_BITS & chosen, lanes, np.inf)


def least(lanes: Lanes) -> float:
    return float(lanes.min())


def greatest(lanes: Lanes) -> float:
    return float(lanes.max())


def first(chosen: int) -> int:
    """The lowest lane of a set that is not empty."""
    return (chosen & -chosen).bit_length() - 1


# The rest teaches Numba the same operations.

_DOUBLE, _WORD, _LANE = ir.DoubleType(), ir.IntType(64), ir.IntType(32)
_VECTOR = ir.VectorType(_DOUBLE, WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes_type: _LanesType) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


def _teach(function: Any, signature: Any, emit: Callable[..., Any]) -> None:
    """Compile calls of `function` to `emit(builder, *arguments)`, with floats spread over lanes."""

    def result(left: Any, right: Any = None) -> Any:
        given = tuple(types.unliteral(kind) for kind in (left, right) if kind is not None)
        return signature.return_type if given == signature.args else None

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if function is load:
            values = [context.make_array(_ROW)(context, builder, values[0]).data]
        return emit(builder, *(_spread(builder, value) for value in values))

    type_callable(function)(lambda _: result)
    lower_builtin(function, *signature.args)(lower)


def _spread(builder: Any, value: Any) -> Any:
    if value.type != _DOUBLE:
        return value
    lanes = builder.insert_element(_VECTOR(None), value, _LANE(0))
    return builder.shuffle_vector(lanes, lanes, ir.VectorType(_LANE, WIDTH)(None))


def _load(builder: Any, row: Any) -> Any:
    return builder.load(builder.bitcast(row, _VECTOR.as_pointer()), align=8)


def _larger(builder: Any, lanes: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", lanes, other), lanes, other)


def _compare(relation: str, builder: Any, lanes: Any, other: Any) -> Any:
    flags = builder.fcmp_ordered(relation, lanes, other)
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), _WORD)


def _only(builder: Any, lanes: Any, chosen: Any) -> Any:
    bits = builder.trunc(chosen, ir.IntType(WIDTH))
    flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), WIDTH))
    return builder.select(flags, lanes, _VECTOR([np.inf] * WIDTH))


def _reduce(operation: str, builder: Any, lanes: Any) -> Any:
    name = f"llvm.vector.reduce.{operation}.v{WIDTH}f64"
    reduce = get_or_insert_function(builder.module, ir.FunctionType(_DOUBLE, [_VECTOR]), name)
    return builder.call(reduce, [lanes], fastmath=["nnan"])  # This flag changes no rounding.


def _first(builder: Any, chosen: Any) -> Any:
    return builder.cttz(chosen, ir.IntType(1)(1))


_LANES, _ROW, _FLOAT, _INT = _LanesType("Lanes"), types.float64[::1], types.float64, types.int64
register_model(_LanesType)(_LanesModel)
for _signature in _LANES(_LANES, _LANES), _LANES(_LANES, _FLOAT), _LANES(_FLOAT, _LANES):
    _teach(operator.add, _signature, ir.IRBuilder.fadd)
    _teach(operator.sub, _signature, ir.IRBuilder.fsub)
    _teach(operator.mul, _signature, ir.IRBuilder.fmul)
    _teach(larger, _signature, _larger)
_teach(load, _LANES(_ROW), _load)
_teach(below, _INT(_LANES, _FLOAT), partial(_compare, "<"))
_teach(equal, _INT(_LANES, _FLOAT), partial(_compare, "=="))
_teach(only, _LANES(_LANES, _INT), _only)
_teach(least, _FLOAT(_LANES), partial(_reduce, "fmin"))
_teach(greatest, _FLOAT(_LANES), partial(_reduce, "fmax"))
_teach(first, _INT(_INT), _first)
