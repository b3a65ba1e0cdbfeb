"""Arithmetic on 32 floats at once, for kernels.

LLVM vectorises a plain loop, but will not keep a row of sums in registers while an outer loop adds to it. Here the
order of every sum is written out, so it does not depend on the width of the machine's vectors.

numba's cache watches only a kernel's own file: after editing this one, delete __pycache__/solver.*.nbi.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

# Eight AVX registers: enough independent sums to hide the latency of a multiply-add.
LANES = 32
_CACHE_LINE = 64
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _Lanes(types.Type):
    pass


@register_model(_Lanes)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _Lanes("lanes")


def padded(rows: int, columns: int) -> NDArray[np.float64]:
    """Zeros, in rows of whole lanes that start on cache lines."""
    size = rows * (columns + -columns % LANES)
    room = np.zeros(size + _CACHE_LINE // 8)
    start = -room.ctypes.data % _CACHE_LINE // 8
    return room[start : start + size].reshape(rows, -1)


def _operation(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function that emits LLVM's instructions callable in kernels. An array reaches it as its address."""

    def declare(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            given = zip(signature.args[0], cgutils.unpack_tuple(builder, arguments[0]), strict=True)
            plain = [
                context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
                for kind, value in given
            ]
            return emit(builder, *plain) or context.get_dummy_value()

        def typed(_: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        operation: Callable[..., Any] = intrinsic(typed)
        return operation

    return declare


def _address(builder: Any, array: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(array, [start]), _VECTOR.as_pointer())


def _picked(builder: Any, lanes: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places))


def _folded(builder: Any, lanes: Any, combine: Callable[[Any, Any], Any]) -> Any:
    while half := lanes.type.count // 2:
        lanes = combine(*(_picked(builder, lanes, list(range(start, start + half))) for start in (0, half)))
    return builder.extract_element(lanes, ir.IntType(32)(0))


def _lower(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", one, other), one, other)


@_operation(_LANES)
def load(builder: Any, array: Any, start: Any) -> Any:
    """`start` counts through a contiguous array as if it were flat."""
    return builder.load(_address(builder, array, start), align=8)


@_operation(types.none)
def store(builder: Any, array: Any, start: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, array, start), align=8)


@_operation(_LANES)
def every(builder: Any, number: Any) -> Any:
    return _picked(builder, builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0)), [0] * LANES)


@_operation(_LANES)
def times(builder: Any, one: Any, other: Any) -> Any:
    return builder.fmul(one, other)


@_operation(_LANES)
def add_product(builder: Any, to: Any, one: Any, other: Any) -> Any:
    return builder.fadd(to, builder.fmul(one, other, flags=["contract"]), flags=["contract"])


@_operation(_LANES)
def lower(builder: Any, one: Any, other: Any) -> Any:
    """Lane by lane. A NaN in `one` loses."""
    return _lower(builder, one, other)


@_operation(types.float64)
def total(builder: Any, lanes: Any) -> Any:
    return _folded(builder, lanes, builder.fadd)


@_operation(types.float64)
def least(builder: Any, lanes: Any) -> Any:
    return _folded(builder, lanes, lambda one, other: _lower(builder, one, other))


@_operation(types.int64)
def first_at_most(builder: Any, lanes: Any, limits: Any) -> Any:
    """The first lane that does not exceed its limit, or LANES."""
    found = builder.bitcast(builder.fcmp_ordered("<=", lanes, limits), ir.IntType(LANES))
    return builder.zext(builder.cttz(found, ir.IntType(1)(0)), ir.IntType(64))


@_operation(_LANES)
def positive(builder: Any, lanes: Any) -> Any:
    """1 where a lane is above zero, and 0 elsewhere."""
    return builder.select(builder.fcmp_ordered(">", lanes, _VECTOR(0.0)), _VECTOR(1.0), _VECTOR(0.0))
