"""Many named arrays that reach a kernel as one pointer.

A NamedTuple of thirty arrays costs 3 µs a call from Python and is two hundred arguments to every
helper, which makes compiling slow. A jitclass cannot be cached, and a StructRef counts references.
"""

import ctypes
import operator
from collections.abc import Container, Mapping
from typing import Any, ClassVar, Self

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)
from numpy.typing import NDArray

from fracas.jit.intrinsics import CACHE_LINE

_WORD = ir.IntType(64)
_SLOT = 3  # Words per member: its address and up to two extents.


def aligned_empty(count: int, dtype: Any) -> NDArray[Any]:
    """An array that begins on a cache line."""
    block = np.empty(count * np.dtype(dtype).itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(count, dtype, block, -block.ctypes.data % CACHE_LINE)


class Bundle:
    """Subclasses list their members in `LAYOUT`, as name: (dtype, dimensions).

    A member with no dimensions is one record. Members are read as attributes, in Python and in
    kernels alike. Python may replace a member, but never while a kernel is working on the bundle.
    """

    LAYOUT: ClassVar[dict[str, tuple[Any, int]]]
    _MEMBERS: ClassVar[dict[str, Any]]
    _EMPTY: ClassVar[dict[str, Any]]
    _numba_type_: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        layout = tuple((name, np.dtype(kind), ndim) for name, (kind, ndim) in cls.LAYOUT.items())
        cls._numba_type_ = _BundleType(cls.__name__, layout)
        cls._MEMBERS = {name: (_SLOT * slot, *rest) for slot, (name, *rest) in enumerate(layout)}
        cls._EMPTY = {name: np.empty((0,) * ndim, dtype) for name, dtype, ndim in layout}

    def __init__(self) -> None:
        """Records start as zeros, and arrays empty."""
        table = (ctypes.c_uint64 * (_SLOT * len(self.LAYOUT)))()
        vars(self).update(self._EMPTY, _table=table, _address=ctypes.addressof(table))
        vars(self)["_sizes"] = dict.fromkeys(self.LAYOUT, 0)  # In bytes.
        for name, (_, dtype, ndim) in self._MEMBERS.items():
            if not ndim:
                setattr(self, name, np.zeros((), dtype))

    def __setattr__(self, name: str, array: Any) -> None:
        slot, dtype, ndim = self._MEMBERS[name]
        array = np.asarray(array, dtype, order="C")
        if array.ndim != ndim:
            raise ValueError(f"{name} must have {ndim} dimensions, not {array.ndim}")
        self._table[slot : slot + 1 + ndim] = array.ctypes.data, *array.shape
        self._sizes[name] = array.nbytes
        vars(self)[name] = array if ndim else array[()]

    def __getattr__(self, name: str) -> Any:
        """A clone's members become arrays only when Python first asks for them."""
        if name not in self._MEMBERS:
            raise AttributeError(name)
        slot, dtype, ndim = self._MEMBERS[name]
        address, *shape = self._table[slot : slot + 1 + ndim]
        array = np.ndarray(shape, dtype, self._block, address - self._block_address)
        return vars(self).setdefault(name, array if ndim else array[()])

    def allot(self, lengths: Mapping[str, int]) -> None:
        """Replace members of one dimension by blank ones, which share a block of memory."""
        sizes = {name: rows * self._MEMBERS[name][1].itemsize for name, rows in lengths.items()}
        block, offset = aligned_empty(sum(sizes.values()) + CACHE_LINE * len(sizes), np.uint8), 0
        for name, size in sizes.items():
            setattr(self, name, block[offset : offset + size].view(self._MEMBERS[name][1]))
            offset += size + -size % CACHE_LINE

    def clone(self, shared: Container[str], rows: Mapping[str, int]) -> Self:
        """A copy in one block of memory, which is several times quicker than an array a member.

        Members that are `shared` are not copied, and any plain number must be among them. Of those
        in `rows`, only so many rows are copied.
        """
        twin, table = object.__new__(type(self)), type(self._table).from_buffer_copy(self._table)
        members, sizes = vars(twin), self._sizes.copy()
        room = sum(size + CACHE_LINE for name, size in sizes.items() if name not in shared)
        block = aligned_empty(room, np.uint8)
        address = block.ctypes.data
        members.update(_block=block, _block_address=address, _sizes=sizes)
        members.update(_table=table, _address=ctypes.addressof(table))
        for name, size in sizes.items():
            if name in shared:
                members[name] = getattr(self, name)
                continue
            slot, count = self._MEMBERS[name][0], rows.get(name)
            if size and count != 0:
                wanted = size if count is None else size // table[slot + 1] * count
                ctypes.memmove(address, table[slot], wanted)
            table[slot] = address
            address += size + -size % CACHE_LINE
        return twin


class _BundleType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, layout: tuple[tuple[str, Any, int], ...]) -> None:
        super().__init__(name)
        self.layout = layout

    @property
    def key(self) -> Any:
        """Cached code must not be used on another layout."""
        return self.name, self.layout

    def member(self, wanted: str) -> tuple[int, Any]:
        for slot, (name, dtype, ndim) in enumerate(self.layout):
            if name == wanted:
                element = numba.from_dtype(dtype)
                return slot, _Table(element, ndim, "C") if ndim else element
        raise AttributeError(f"{self.name} has no member {wanted}")


class _Table(types.Array):  # type: ignore[misc]
    """An array whose indices do not wrap round. That is quicker, and a bounds check catches -1."""

    def __init__(self, element: Any, ndim: int, layout: str) -> None:
        super().__init__(element, ndim, layout, name=f"table({element}, {ndim})")


def _unwrapped(operation: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        table, index, *rest = signature.args
        unsigned = (
            types.uintp
            if isinstance(index, types.Integer)
            else types.UniTuple(types.uintp, len(index))
        )
        plain = signature.return_type(table.copy(), unsigned, *rest)
        position = context.cast(builder, values[1], index, unsigned)
        return context.get_function(operation, plain)(builder, (values[0], position, *values[2:]))

    return lower


class _BundleModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, bundle_type: _BundleType) -> None:
        super().__init__(manager, bundle_type, _WORD.as_pointer())


class _MemberTypes(AttributeTemplate):  # type: ignore[misc]
    key = _BundleType

    def generic_resolve(self, bundle_type: _BundleType, name: str) -> Any:
        return bundle_type.member(name)[1]


def _unbox(_: _BundleType, bundle: Any, call: Any) -> Any:
    address = call.pyapi.object_getattr_string(bundle, "_address")
    pointer = call.pyapi.long_as_voidptr(address)
    call.pyapi.decref(address)
    return NativeValue(call.builder.bitcast(pointer, _WORD.as_pointer()))


def _load_member(
    context: Any, builder: Any, bundle_type: _BundleType, table: Any, name: str
) -> Any:
    slot, member = bundle_type.member(name)

    def word(offset: int) -> Any:
        value = builder.load(builder.gep(table, [_WORD(slot * _SLOT + offset)]))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # May leave loops.
        return value

    if isinstance(member, types.Record):
        return builder.inttoptr(word(0), context.get_value_type(member))
    array = context.make_array(member)(context, builder)
    itemsize = _WORD(context.get_abi_sizeof(context.get_data_type(member.dtype)))
    shape = [word(1 + axis) for axis in range(member.ndim)]
    strides = [builder.mul(extent, itemsize) for extent in shape[1:]] + [itemsize]
    data = builder.inttoptr(word(0), array.data.type)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=itemsize, meminfo=None
    )
    return array._getvalue()


register_model(_Table)(models.ArrayModel)
for _index in (types.Integer, types.UniTuple):
    lower_builtin(operator.getitem, _Table, _index)(_unwrapped(operator.getitem))
    lower_builtin(operator.setitem, _Table, _index, types.Any)(_unwrapped(operator.setitem))
register_model(_BundleType)(_BundleModel)
infer_getattr(_MemberTypes)
unbox(_BundleType)(_unbox)
lower_getattr_generic(_BundleType)(_load_member)
