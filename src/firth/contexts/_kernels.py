"""The compiled loop that counts plain windows. Importing this imports Numba."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from firth._base._arrays import Array
from firth._runtime._jit import kernel

# A packed token has its break in this many low bits, and its term above them.
BREAK_BITS = 3
_BREAK_MASK = (1 << BREAK_BITS) - 1
# The stream is read at random, so the windows of the token this many turns ahead are fetched early.
_LOOK_AHEAD = 8
_HALF_A_CACHE_LINE = 8  # In tokens.


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Ask the processor to bring `array[index]` into its cache. An index out of range does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        for_reading = cgutils.int32_t(0)
        into_every_cache = cgutils.int32_t(3)
        as_data = cgutils.int32_t(1)
        builder.call(function, [address, for_reading, into_every_cache, as_data])

    return types.void(array, types.intp), generate


@kernel
def count_windows(
    stream: Array,
    offsets: Array,
    positions: Array,
    kept_shares: Array,
    row_shares: Array,
    shape: tuple[int, int, int, int],
    size: float,
    slope: float,
    lengths: Array,
    columns: Array,
    values: Array,
    row_totals: Array,
    column_totals: Array,
) -> int:
    """Count the windows around `positions[offsets[row]:offsets[row + 1]]` for each row; return the number of cells.

    - `stream`: `term << BREAK_BITS | break` for each token. It starts with a document's break.
    - `kept_shares`, `row_shares`: the share that subsampling keeps of each term, and of each row's term.
    - `shape`: how many terms are contexts; what to add to the column of one on the right; the most tokens that a
      window spans on one side; and the weakest break that stops it.
    - `size`, `slope`: as in `Window`.

    Fills `lengths`, `columns` and `values` with the sparse rows, fills `row_totals`, and adds to `column_totals`.
    Each row is summed in a dense array, and a bitmap of the columns that were touched reads it out in order.
    """
    # Indices are unsigned, so that Numba does not test each for being negative.
    context_count, right_offset, reach, boundary = shape
    width = len(column_totals)
    sums = np.zeros(width + 1)  # The last takes the words that are not contexts.
    touched = np.zeros(width // 64 + 1, np.uint64)
    cell_count = 0
    for row in range(len(lengths)):
        for i in range(offsets[row], offsets[row + 1]):
            ahead = np.int64(positions[min(i + _LOOK_AHEAD, len(positions) - 1)])
            _prefetch(stream, ahead - _HALF_A_CACHE_LINE)
            _prefetch(stream, ahead + _HALF_A_CACHE_LINE)
            for is_right in range(2):
                place = np.int64(positions[i])
                step = 2 * is_right - 1
                shift = is_right * right_offset
                room = size
                # On the left, the stream's first break stops the window. On the right, its length must.
                for _ in range(min(reach, len(stream) - is_right * int(place + 1))):
                    # A break is kept with the later of the two tokens that it parts.
                    if room <= 0 or (stream[np.uint64(place + is_right)] & _BREAK_MASK) >= boundary:
                        break
                    place += step
                    term = stream[np.uint64(place)] >> BREAK_BITS
                    share = kept_shares[np.uint64(term)]
                    column = np.uint64(term + shift if term < context_count else width)
                    sums[column] += share * min(room * slope, 1.0)
                    touched[column >> np.uint64(6)] |= np.uint64(1) << (column & np.uint64(63))
                    room -= share

        # Read the row out, and clear `sums` and `touched` for the next.
        first_cell = cell_count
        total = 0.0
        for group in range(len(touched)):
            bits = touched[group]
            touched[group] = 0
            while bits:
                column = np.uint64(group * 64) + trailing_zeros(bits)
                bits &= bits - np.uint64(1)
                count = sums[column] * row_shares[row]
                sums[column] = 0
                total += count
                if column < np.uint64(width):
                    columns[np.uint64(cell_count)] = column
                    values[np.uint64(cell_count)] = count
                    column_totals[column] += count
                    cell_count += 1
        lengths[row] = cell_count - first_cell
        row_totals[row] = total
    return cell_count
