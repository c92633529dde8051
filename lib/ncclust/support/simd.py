"""Short vectors for kernels, held in SIMD registers on any processor.

numba does not vectorise a dynamic program that keeps several arrays, since they might overlap. With these types a
kernel says itself what runs side by side. A vector fills a cache line. Offsets count the cells of a C-ordered array,
whatever its shape, and nothing checks them. Sums and differences of int16 saturate.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from ncclust.support.compiled import compiled

BYTES = 64
LANES, SHORT_LANES = BYTES // 8, BYTES // 2  # of 64-bit numbers, and of int16

_INDEX = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, 8 * BYTES // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Register(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.count))


@compiled
def aligned(cells: int, dtype: Any) -> np.ndarray:
    """An uninitialised array that starts a cache line, since a store across two is slow."""
    spare = np.empty(cells + BYTES, dtype)
    first = -np.int64(spare.ctypes.data) % BYTES // spare.itemsize
    return spare[first : first + cells]


def _address(context: Any, builder: Any, signature: Any, arguments: Any, count: int) -> Any:
    cell = builder.gep(context.make_array(signature.args[0])(context, builder, arguments[0]).data, [arguments[1]])
    return builder.bitcast(cell, ir.VectorType(context.get_value_type(signature.args[0].dtype), count).as_pointer())


def _shuffled(builder: Any, first: Any, second: Any, lanes: Iterable[int]) -> Any:
    order = list(lanes)
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(order))(order))


def _call(builder: Any, name: str, *vectors: Any) -> Any:
    """One of LLVM's functions of integer vectors."""
    kind = vectors[0].type
    signature, name = ir.FunctionType(kind, [kind] * len(vectors)), f"llvm.{name}.v{kind.count}{kind.element}"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


@intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    kind = Lanes(types.float64 if array.dtype == types.float32 else array.dtype)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cells = builder.load(_address(context, builder, signature, arguments, kind.count), align=1)
        return cells if kind.dtype == array.dtype else builder.fpext(cells, context.get_value_type(kind))

    return kind(array, types.intp), emit


@intrinsic(prefer_literal=True)
def load_column(typing: Any, array: Any, column: Any, width: Any) -> Any:
    """Of a table with a row for each two lanes. The column and the width are constants."""
    kind = Lanes(array.dtype)
    size = kind.count // 2 * width.literal_value
    cells = [lane // 2 * width.literal_value + column.literal_value for lane in range(kind.count)]

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table = builder.load(_address(context, builder, signature, (arguments[0], _INDEX(0)), size), align=1)
        return _shuffled(builder, table, table, cells)

    return kind(array, column, width), emit


@intrinsic
def store(typing: Any, array: Any, offset: Any, value: Any) -> Any:
    """Floats are float64 in registers, and either kind in arrays."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, cells = _address(context, builder, signature, arguments, value.count), arguments[2]
        if value.dtype != array.dtype:
            cells = builder.fptrunc(cells, ir.VectorType(ir.FloatType(), value.count))
        builder.store(cells, address, align=1)

    return types.none(array, types.intp, value), emit


@intrinsic
def spread(typing: Any, value: Any) -> Any:
    """One number in every lane."""
    kind = Lanes(value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(context.get_value_type(kind)(None), arguments[0], _INDEX(0))
        return _shuffled(builder, first, first, [0] * kind.count)

    return kind(value), emit


@intrinsic
def spread_two(typing: Any, array: Any, offset: Any) -> Any:
    """One cell in the even lanes, and the next in the odd ones."""
    kind = Lanes(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        both, address = ir.IntType(2 * kind.dtype.bitwidth), _address(context, builder, signature, arguments, 2)
        cells = builder.load(builder.bitcast(address, both.as_pointer()), align=1)
        first = builder.insert_element(ir.VectorType(both, kind.count // 2)(None), cells, _INDEX(0))
        return builder.bitcast(_shuffled(builder, first, first, [0] * (kind.count // 2)), context.get_value_type(kind))

    return kind(array, types.intp), emit


@intrinsic(prefer_literal=True)
def shifted(typing: Any, before: Any, value: Any, steps: Any) -> Any:
    """Moved up by a constant number of lanes; the last ones of `before` enter."""
    lanes = range(value.count - steps.literal_value, 2 * value.count - steps.literal_value)
    return value(before, value, steps), lambda _, builder, __, given: _shuffled(builder, given[0], given[1], lanes)


@intrinsic
def evens_in_turn(typing: Any, first: Any, second: Any) -> Any:
    """first[0], second[0], first[2], second[2] and so on."""
    lanes = [lane + side for lane in range(0, first.count, 2) for side in (0, first.count)]
    return first(first, first), lambda _, builder, __, pair: _shuffled(builder, pair[0], pair[1], lanes)


def _rearranging(lanes: Callable[[int], Iterable[int]]) -> Any:
    def rearranged(typing: Any, value: Any) -> Any:
        return value(value), lambda _, builder, __, given: _shuffled(builder, given[0], given[0], lanes(value.count))

    return intrinsic(rearranged)


mirrored = _rearranging(lambda count: reversed(range(count)))
spread_last = _rearranging(lambda count: [count - 1] * count)


@intrinsic
def total(typing: Any, value: Any) -> Any:
    """The sum of a vector of floats."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rest = arguments[0]
        while half := rest.type.count // 2:
            rest = builder.fadd(*(_shuffled(builder, rest, rest, range(start, start + half)) for start in (0, half)))
        return builder.extract_element(rest, _INDEX(0))

    return value.dtype(value), emit


@intrinsic
def larger(typing: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        compare = builder.fcmp_ordered if isinstance(first.dtype, types.Float) else builder.icmp_signed
        return builder.select(compare(">", *pair), *pair)

    return first(first, first), emit


@intrinsic
def high_product(typing: Any, first: Any, second: Any) -> Any:
    """first * second >> 16, of int16."""

    def emit(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        wide = ir.VectorType(ir.IntType(32), first.count)
        product = builder.mul(*(builder.sext(factor, wide) for factor in pair))
        return builder.trunc(builder.lshr(product, wide([16] * first.count)), pair[0].type)

    return first(first, first), emit


@intrinsic
def bits_set(typing: Any, value: Any) -> Any:
    return value(value), lambda _, builder, __, given: _call(builder, "ctpop", *given)


@intrinsic
def below(typing: Any, first: Any, second: Any) -> Any:
    """A bit for each of eight integer lanes, the first lowest: whether first < second."""

    def emit(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        return builder.bitcast(builder.icmp_signed("<", *pair), ir.IntType(8))

    return types.uint8(first, first), emit


def _define(operation: Callable[[Any, Any], Any], name: str, saturating: str = "") -> None:
    def emit(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        dtype = signature.return_type.dtype
        if isinstance(dtype, types.Float):
            return getattr(builder, f"f{name}")(*pair, flags=["contract"])
        return (
            _call(builder, saturating, *pair) if saturating and dtype == types.int16 else getattr(builder, name)(*pair)
        )

    type_callable(operation)(lambda _: lambda one, other: one if isinstance(one, Lanes) and one == other else None)
    lower_builtin(operation, Lanes, Lanes)(emit)


_define(operator.add, "add", "sadd.sat")
_define(operator.sub, "sub", "ssub.sat")
_define(operator.mul, "mul")
_define(operator.and_, "and_")
_define(operator.xor, "xor")
