"""Products of a sparse tile with a dense panel, whose rows stay in vector registers while they are summed."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from firth._arrays import Array
from firth._jit import kernel

PANEL = 64
TILE_BITS = 10

_VECTOR = ir.VectorType(ir.FloatType(), PANEL)


class _PanelRow(types.Type):  # type: ignore[misc]
    """One row of a panel as a single LLVM vector. Numba's own loops would go through memory at each cell."""


@register_model(_PanelRow)
class _PanelRowModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_ROW = _PanelRow("PanelRow")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [builder.mul(row, row.type(PANEL))]), _VECTOR.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def _load(typing_context: Any, panel: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _ROW(panel, row), generate


@intrinsic  # type: ignore[untyped-decorator]
def _store(typing_context: Any, panel: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(panel, row, vector), generate


@intrinsic  # type: ignore[untyped-decorator]
def _add_scaled(typing_context: Any, total: Any, scale: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[1], ir.IntType(32)(0))
        scales = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), PANEL)(None))
        product = builder.fmul(scales, arguments[2], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _ROW(total, types.float32, vector), generate


@kernel
def gather(rows: Array, offsets: Array, columns: Array, values: Array, source: Array, target: Array) -> None:
    """target += tile @ source"""
    for at in range(len(rows)):
        total = _load(target, rows[at])
        for cell in range(offsets[at], offsets[at + 1]):
            total = _add_scaled(total, values[cell], _load(source, columns[cell]))
        _store(target, rows[at], total)


@kernel
def scatter(rows: Array, offsets: Array, columns: Array, values: Array, source: Array, target: Array) -> None:
    """target += tile.T @ source"""
    for at in range(len(rows)):
        vector = _load(source, rows[at])
        for cell in range(offsets[at], offsets[at + 1]):
            _store(target, columns[cell], _add_scaled(_load(target, columns[cell]), values[cell], vector))


@kernel
def find_runs(lengths: Array, columns: Array, rows: Array, starts: Array) -> int:
    """Cut each row, whose columns are sorted, into runs that lie in one tile. Returns how many there are."""
    count = cell = 0
    for row in range(len(lengths)):
        end = cell + lengths[row]
        while cell < end:
            rows[count], starts[count] = row, cell
            count += 1
            limit = ((columns[cell] >> TILE_BITS) + 1) << TILE_BITS
            while cell < end and columns[np.uint64(cell)] < limit:
                cell += 1
    starts[count] = cell
    return count


@kernel
def copy_runs(starts: Array, offsets: Array, columns: Array, values: Array, local: Array, copied: Array) -> None:
    """Copy the run at each of `starts` to its place in `offsets`, counting columns from the tile's edge."""
    for run in range(len(starts)):
        for step in range(offsets[run + 1] - offsets[run]):
            local[offsets[run] + step] = columns[starts[run] + step] & (1 << TILE_BITS) - 1
            copied[offsets[run] + step] = values[starts[run] + step]


@kernel
def agreement(offsets: Array, members: Array, vectors: Array, weights: Array, cosines: Array) -> None:
    """For each member of each group, the cosine of its vector with the weighted sum of the others'."""
    total = np.empty(vectors.shape[1], np.float32)
    for group in range(len(offsets) - 1):
        for axis in range(len(total)):
            total[axis] = 0
        for at in range(offsets[group], offsets[group + 1]):
            vector, weight = vectors[members[at]], weights[members[at]]
            for axis in range(len(total)):
                total[axis] += weight * vector[axis]
        for at in range(offsets[group], offsets[group + 1]):
            vector, weight = vectors[members[at]], weights[members[at]]
            product = own = others = np.float32(0)
            for axis in range(len(total)):
                rest = total[axis] - weight * vector[axis]
                product += rest * vector[axis]
                own += vector[axis] * vector[axis]
                others += rest * rest
            cosines[at] = product / (np.sqrt(own * others) + 1e-9)


@intrinsic  # type: ignore[untyped-decorator]
def _add_in_any_order(typing_context: Any, total: Any, term: Any) -> Any:
    """Lets the compiler turn a sum into vector instructions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments, flags=["reassoc", "nsz"])

    return types.float32(types.float32, types.float32), generate


@kernel
def share_out(
    offsets: Array, columns: Array, values: Array, weights: Array, topics: Array, by_row: Array, by_column: Array
) -> None:
    """Share each cell among the topics in proportion to weights[row] × topics[column], and add the shares up.

    `by_column` is skipped if it is empty.
    """
    for row in range(len(offsets) - 1):
        own, total = weights[row], by_row[row]
        for cell in range(offsets[row], offsets[row + 1]):
            topic, expected = topics[columns[cell]], np.float32(0)
            for axis in range(len(own)):
                expected = _add_in_any_order(expected, own[axis] * topic[axis])
            scale = values[cell] / expected
            for axis in range(len(own)):
                total[axis] += own[axis] * topic[axis] * scale
            if len(by_column):
                target = by_column[columns[cell]]
                for axis in range(len(own)):
                    target[axis] += own[axis] * topic[axis] * scale


@kernel
def learn_cells(
    rows: Array, columns: Array, values: Array, left: Array, right: Array, rate: float, decay: float
) -> None:
    """For each cell, move its row's and its column's vector towards each other by the error in their product."""
    for cell in range(len(values)):
        a, b = left[rows[cell]], right[columns[cell]]
        product = squares = np.float32(0)
        for axis in range(len(a)):
            product = _add_in_any_order(product, a[axis] * b[axis])
            squares = _add_in_any_order(squares, a[axis] * a[axis] + b[axis] * b[axis])
        # Long vectors take shorter steps, so that none overshoots.
        step = rate / (1 + rate * (squares + abs(values[cell] - product)))
        pull, kept = np.float32(step * (values[cell] - product)), np.float32(1 - step * decay)
        for axis in range(len(a)):
            a[axis], b[axis] = kept * a[axis] + pull * b[axis], kept * b[axis] + pull * a[axis]
