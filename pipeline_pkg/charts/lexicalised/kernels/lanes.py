"""A SIMD vector type for Numba.

The charts' inner loops run over 15 or so symbols, too few for the loop vectoriser. These
operations treat `LANES` adjacent array entries as one value, which LLVM maps to the registers
of whatever CPU it finds. Nothing checks bounds: pad the last axis with `padded`.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_jitable, register_model

LANES = 16


@register_jitable
def padded(size: int) -> int:
    return (size + LANES - 1) // LANES * LANES


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    values = cgutils.unpack_tuple(builder, arguments[1])
    index = [
        context.cast(builder, value, kind, types.intp)
        for value, kind in zip(values, index_type, strict=True)
    ]
    return cgutils.get_item_pointer(context, builder, array_type, array, index)


def _vector_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector = context.get_value_type(Lanes(signature.args[0].dtype))
    return builder.bitcast(_address(context, builder, signature, arguments), vector.as_pointer())


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(vector, vector, mask)


def _repeat(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, LANES), None)
    return _shuffle(builder, builder.insert_element(empty, value, ir.IntType(32)(0)), [0] * LANES)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Read the entries that start at `array[index]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_vector_address(context, builder, signature, arguments), align=4)

    return Lanes(array.dtype)(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write the entries that start at `array[index]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _vector_address(context, builder, signature, arguments)
        builder.store(arguments[2], address, align=4)

    return types.void(array, index, Lanes(array.dtype)), generate


@intrinsic
def store_bytes(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write the whole parts of numbers from 0 to 255, in an array of bytes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        whole = builder.fptosi(arguments[2], ir.VectorType(ir.IntType(32), LANES))
        address = _vector_address(context, builder, signature, arguments)
        builder.store(builder.trunc(whole, ir.VectorType(ir.IntType(8), LANES)), address, align=1)

    return types.void(array, index, value), generate


@intrinsic
def spread(_: Any, array: Any, index: Any) -> Any:
    """Put the one entry `array[index]` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _repeat(builder, builder.load(_address(context, builder, signature, arguments)))

    return Lanes(array.dtype)(array, index), generate


@intrinsic
def fill(_: Any, like: Any, value: Any) -> Any:
    """Put a number in every lane, at the precision of the array `like`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _repeat(builder, context.cast(builder, arguments[1], value, like.dtype))

    return Lanes(like.dtype)(like, value), generate


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """Sum the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, size = arguments[0], LANES
        while size > 1:
            size //= 2
            low = _shuffle(builder, vector, list(range(size)))
            vector = builder.fadd(low, _shuffle(builder, vector, list(range(size, 2 * size))))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return lanes.dtype(lanes), generate


@intrinsic
def maximum(_: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return left(left, right), generate


def _define_arithmetic(operators: tuple[Any, ...], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            # "contract" lets a product and a sum fuse, and allows no other reordering.
            return getattr(builder, instruction)(*arguments, flags=("contract",))

        return left(left, right), generate

    # Numba compares the two signatures, annotations included, and a lambda can carry none.
    def implement(left, right):  # type: ignore[no-untyped-def]
        if isinstance(left, Lanes) and left == right:
            return lambda left, right: apply(left, right)
        return None

    for symbol in operators:
        overload(symbol)(implement)


_define_arithmetic((operator.add, operator.iadd), "fadd")
_define_arithmetic((operator.mul,), "fmul")
_define_arithmetic((operator.sub,), "fsub")
