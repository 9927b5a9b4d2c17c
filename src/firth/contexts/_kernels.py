from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from firth._base._arrays import Array
from firth._runtime._jit import kernel

BREAK_BITS = 3
_LOOK_AHEAD = 8


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(array, types.intp), generate


@kernel
def count_windows(
    stream: Array,
    offsets: Array,
    positions: Array,
    keep: Array,
    row_keep: Array,
    shape: tuple[int, int, int, int],
    size: float,
    slope: float,
    lengths: Array,
    columns: Array,
    values: Array,
    row_totals: Array,
    column_totals: Array,
) -> int:
    """Count the windows around `positions[offsets[row]:offsets[row + 1]]`; return the number of cells.

    `stream` holds term << BREAK_BITS | break, and starts with a document's break. Each row is
    summed in a dense array, and a bitmap of the columns that were touched reads it out in order.
    """
    contexts, right_shift, reach, boundary = shape
    width = len(column_totals)
    sums = np.zeros(width + 1)  # The last takes the words that are not contexts.
    touched = np.zeros(width // 64 + 1, np.uint64)
    cells = 0
    for row in range(len(lengths)):
        for at in range(offsets[row], offsets[row + 1]):
            ahead = np.int64(positions[min(at + _LOOK_AHEAD, len(positions) - 1)])
            _prefetch(stream, ahead - 8)
            _prefetch(stream, ahead + 8)
            for is_right in range(2):
                place, step, shift = np.int64(positions[at]), 2 * is_right - 1, is_right * right_shift
                room = size
                for _ in range(min(reach, len(stream) - is_right * int(place + 1))):
                    if room <= 0 or stream[np.uint64(place + is_right)] & 7 >= boundary:
                        break
                    place += step
                    term = stream[np.uint64(place)] >> BREAK_BITS
                    kept = keep[np.uint64(term)]
                    column = np.uint64(term + shift if term < contexts else width)
                    sums[column] += kept * min(room * slope, 1.0)
                    touched[column >> np.uint64(6)] |= np.uint64(1) << (column & np.uint64(63))
                    room -= kept
        first, total = cells, 0.0
        for word in range(len(touched)):
            bits = touched[word]
            touched[word] = 0
            while bits:
                column = np.uint64(word * 64) + trailing_zeros(bits)
                bits &= bits - np.uint64(1)
                count = sums[column] * row_keep[row]
                sums[column] = 0
                total += count
                if column < np.uint64(width):
                    columns[np.uint64(cells)], values[np.uint64(cells)] = column, count
                    column_totals[column] += count
                    cells += 1
        lengths[row], row_totals[row] = cells - first, total
    return cells
