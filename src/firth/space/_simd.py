"""64 numbers as one LLVM vector, so that their sums stay in registers. Numba's own loops go through memory.

Such a vector of single-precision numbers is called lanes. The functions here can be called only from kernels. Each is
a Numba intrinsic: it is given the types of its arguments, and returns its signature and a function that generates its
code. A kernel calls it without `typing_context`. Arrays must be contiguous, a place in one counts numbers from its
start whatever its shape, and no bounds are checked.

Numba's cache does not see changes here: touch the `_kernels.py` files too.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 64
# The side of the squares that `transpose` turns.
SQUARE = 16

_FLOAT = ir.FloatType()
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_SQUARE_ROW = ir.VectorType(_FLOAT, SQUARE)


class _Lanes(types.Type):  # type: ignore[misc]
    """Numba's type for lanes."""


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    """Tells Numba to hold lanes as one LLVM vector."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _Lanes("Lanes")


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, place: Any, vector_type: Any) -> Any:
    """Generate a pointer to the vector that starts at this place in an array."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [place]), vector_type.as_pointer())


def _broadcast(builder: Any, number: Any) -> Any:
    """Generate lanes that all hold this number."""
    first = builder.insert_element(_VECTOR(ir.Undefined), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))


@intrinsic  # type: ignore[untyped-decorator]
def zeros(typing_context: Any) -> Any:
    """Return lanes that are all zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _VECTOR(None)

    return _LANES(), generate


@intrinsic  # type: ignore[untyped-decorator]
def load(typing_context: Any, array: Any, place: Any) -> Any:
    """Return the lanes that start at this place in the array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, array, arguments[0], arguments[1], _VECTOR), align=4)

    return _LANES(array, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(typing_context: Any, array: Any, place: Any, lanes: Any) -> Any:
    """Write the lanes to the array, starting at this place."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _pointer(context, builder, array, arguments[0], arguments[1], _VECTOR), align=4)

    return types.void(array, types.intp, lanes), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_product(typing_context: Any, total: Any, lanes: Any, number: Any) -> Any:
    """Return total + lanes × number, as one fused operation where the processor has one."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(arguments[1], _broadcast(builder, arguments[2]), flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _LANES(total, lanes, types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_in_any_order(typing_context: Any, total: Any, term: Any) -> Any:
    """Return total + term, for single numbers, and let the compiler turn a loop of these into vector instructions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments, flags=["reassoc", "nsz"])

    return types.float32(types.float32, types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def transpose(typing_context: Any, source: Any, source_start: Any, target: Any, target_start: Any, stride: Any) -> Any:
    """Turn a square whose rows are LANES apart in `source` into one whose rows are `stride` apart in `target`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source_array, source_first, target_array, target_first, target_stride = arguments
        source_stride = source_first.type(LANES)
        half = SQUARE // 2

        def row_pointer(array_type: Any, array: Any, first: Any, step: Any, row: int) -> Any:
            place = builder.add(first, builder.mul(step, step.type(row)))
            return _pointer(context, builder, array_type, array, place, _SQUARE_ROW)

        def interleaving(start: int) -> Any:
            """Return the mask that takes numbers from two rows by turns, from `start` on."""
            return ir.VectorType(_INT, SQUARE)([start + n // 2 + n % 2 * SQUARE for n in range(SQUARE)])

        rows = [
            builder.load(row_pointer(source, source_array, source_first, source_stride, row), align=4)
            for row in range(SQUARE)
        ]
        masks = [interleaving(0), interleaving(half)]
        for _ in range(4):  # Four perfect shuffles transpose a square of side 2⁴.
            rows = [builder.shuffle_vector(rows[n], rows[n + half], mask) for n in range(half) for mask in masks]
        for row, values in enumerate(rows):
            builder.store(values, row_pointer(target, target_array, target_first, target_stride, row), align=4)

    return types.void(source, types.intp, target, types.intp, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def above(typing_context: Any, lanes: Any, bars: Any) -> Any:
    """Return an integer with a bit set for each lane that is above its bar. `bars` is lanes too, or one number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limits = arguments[1] if bars == _LANES else _broadcast(builder, arguments[1])
        return builder.bitcast(builder.fcmp_ordered(">", arguments[0], limits), ir.IntType(LANES))

    return types.int64(lanes, bars if bars == _LANES else types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(typing_context: Any, bits: Any) -> Any:
    """Return the place of the lowest bit that is set, or 64 if none is."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(typing_context: Any, bits: Any) -> Any:
    """Return how many bits are set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate
