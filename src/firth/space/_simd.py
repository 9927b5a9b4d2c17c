"""64 numbers as one LLVM vector, so that their sums stay in registers. Numba's own loops go through memory.

Numba's cache does not see changes here: touch the `_kernels.py` files too.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 64
SQUARE = 16

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR, _STRIP = ir.VectorType(_FLOAT, LANES), ir.VectorType(_FLOAT, SQUARE)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _Lanes("Lanes")


def _pointer(context: Any, builder: Any, kind: Any, array: Any, at: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def zeros(typing_context: Any) -> Any:
    return _LANES(), lambda *_: _VECTOR(None)


@intrinsic  # type: ignore[untyped-decorator]
def load(typing_context: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, array, arguments[0], arguments[1], _VECTOR), align=4)

    return _LANES(array, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(typing_context: Any, array: Any, at: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _pointer(context, builder, array, arguments[0], arguments[1], _VECTOR), align=4)

    return types.void(array, types.intp, lanes), generate


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))


@intrinsic  # type: ignore[untyped-decorator]
def add_product(typing_context: Any, total: Any, lanes: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(arguments[1], _spread(builder, arguments[2]), flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _LANES(total, lanes, types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_in_any_order(typing_context: Any, total: Any, term: Any) -> Any:
    """Lets the compiler turn a sum of single numbers into vector instructions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments, flags=["reassoc", "nsz"])

    return types.float32(types.float32, types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def transpose(typing_context: Any, source: Any, start: Any, target: Any, at: Any, stride: Any) -> Any:
    """Turn a square whose rows are LANES apart in `source` into one whose rows are `stride` apart in `target`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def strip(kind: Any, array: Any, first: Any, step: Any, row: int) -> Any:
            return _pointer(
                context, builder, kind, array, builder.add(first, builder.mul(step, step.type(row))), _STRIP
            )

        half, apart = SQUARE // 2, arguments[1].type(LANES)
        rows = [builder.load(strip(source, arguments[0], arguments[1], apart, row), align=4) for row in range(SQUARE)]
        masks = [
            ir.VectorType(_INT, SQUARE)([low + n // 2 + n % 2 * SQUARE for n in range(SQUARE)]) for low in (0, half)
        ]
        for _ in range(4):  # Four perfect shuffles.
            rows = [builder.shuffle_vector(rows[n], rows[n + half], mask) for n in range(half) for mask in masks]
        for row, values in enumerate(rows):
            builder.store(values, strip(target, arguments[2], arguments[3], arguments[4], row), align=4)

    return types.void(source, types.intp, target, types.intp, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def above(typing_context: Any, lanes: Any, bars: Any) -> Any:
    """A bit for each lane that is above its bar. `bars` is lanes too, or one number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limits = arguments[1] if bars == _LANES else _spread(builder, arguments[1])
        return builder.bitcast(builder.fcmp_ordered(">", arguments[0], limits), ir.IntType(LANES))

    return types.int64(lanes, bars if bars == _LANES else types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(typing_context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.cttz(arguments[0], ir.IntType(1)(0))


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(typing_context: Any, bits: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])
