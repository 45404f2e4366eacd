"""One number for each of ``LANES`` cases, as a value that kernels keep in vector registers.

numba vectorises only loops over arrays, which cost a trip to memory for every factor. These are
LLVM's own vector operations, which it maps to whatever instructions the processor has.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

LANES = 32

intrinsic: Callable[..., Any] = extending.intrinsic

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_ZEROS = ir.Constant(_VECTOR, None)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = LanesType()


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [arguments[1]])


def _pick(builder: Any, vector: Any, places: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places)
    return builder.shuffle_vector(vector, vector, mask)


@intrinsic
def load(typing: Any, array: Any, place: Any) -> Any:
    """The lanes at a place in a flat array of floats, which has ``LANES`` numbers to a place."""

    def build(context: Any, builder: Any, *call: Any) -> Any:
        return builder.load(_address(context, builder, *call), align=8)

    return _LANES(array, types.int64), build


@intrinsic
def store(typing: Any, array: Any, place: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return types.void(array, types.int64, _LANES), build


@intrinsic
def repeat(typing: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_ZEROS, arguments[0], ir.IntType(32)(0))
        return _pick(builder, first, [0] * LANES)

    return _LANES(types.float64), build


@intrinsic
def total(typing: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0]
        while half := vector.type.count // 2:
            low, high = (_pick(builder, vector, [*range(at, at + half)]) for at in (0, half))
            vector = builder.fadd(low, high)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return types.float64(_LANES), build


def _lanewise(operation: Callable[[Any, Any, Any], Any]) -> Any:
    def typer(typing: Any, a: Any, b: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda _, builder, __, values: operation(builder, *values)

    return intrinsic(typer)


plus = _lanewise(ir.IRBuilder.fadd)
times = _lanewise(ir.IRBuilder.fmul)
over = _lanewise(
    lambda builder, a, b: builder.select(
        builder.fcmp_ordered(">", b, _ZEROS), builder.fdiv(a, b), _ZEROS
    )
)
"""Division in which 0/0 is 0."""
