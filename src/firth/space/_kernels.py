"""Products of a sparse tile with a dense panel, whose rows stay in vector registers while they are summed."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._jit import kernel
from firth.space._simd import LANES, add_in_any_order, add_product, load, store

TILE_BITS = 10


@kernel
def gather(rows: Array, offsets: Array, columns: Array, values: Array, source: Array, target: Array) -> None:
    """target += tile @ source"""
    for at in range(len(rows)):
        total = load(target, rows[at] * LANES)
        for cell in range(offsets[at], offsets[at + 1]):
            total = add_product(total, load(source, columns[cell] * LANES), values[cell])
        store(target, rows[at] * LANES, total)


@kernel
def scatter(rows: Array, offsets: Array, columns: Array, values: Array, source: Array, target: Array) -> None:
    """target += tile.T @ source"""
    for at in range(len(rows)):
        vector = load(source, rows[at] * LANES)
        for cell in range(offsets[at], offsets[at + 1]):
            place = columns[cell] * LANES
            store(target, place, add_product(load(target, place), vector, values[cell]))


@kernel
def count_runs(lengths: Array, columns: Array, runs: Array, cells: Array) -> None:
    """Each row, whose columns are sorted, is cut into runs that lie in one tile. Count each tile's runs and cells."""
    cell = 0
    for row in range(len(lengths)):
        end = cell + lengths[row]
        while cell < end:
            start, tile = cell, np.int64(columns[cell]) >> TILE_BITS
            while cell < end and columns[np.uint64(cell)] < (tile + 1) << TILE_BITS:
                cell += 1
            runs[tile] += 1
            cells[tile] += cell - start


@kernel
def copy_runs(
    piece: tuple[Array, Array, Array], runs: Array, cells: Array, tiles: tuple[Array, Array, Array, Array]
) -> None:
    """Copy each run to its tile, whose next free places are `runs` and `cells`. Columns count from the tile's edge."""
    (lengths, columns, values), (rows, offsets, local, copied) = piece, tiles
    cell = 0
    for row in range(len(lengths)):
        end = cell + lengths[row]
        while cell < end:
            tile = np.int64(columns[cell]) >> TILE_BITS
            place = cells[tile]
            rows[runs[tile]], offsets[runs[tile]] = row, place
            while cell < end and columns[np.uint64(cell)] < (tile + 1) << TILE_BITS:
                local[np.uint64(place)] = columns[np.uint64(cell)] & (1 << TILE_BITS) - 1
                copied[np.uint64(place)] = values[np.uint64(cell)]
                place += 1
                cell += 1
            runs[tile] += 1
            cells[tile] = place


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
                expected = add_in_any_order(expected, own[axis] * topic[axis])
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
            product = add_in_any_order(product, a[axis] * b[axis])
            squares = add_in_any_order(squares, a[axis] * a[axis] + b[axis] * b[axis])
        # Long vectors take shorter steps, so that none overshoots.
        step = rate / (1 + rate * (squares + abs(values[cell] - product)))
        pull, kept = np.float32(step * (values[cell] - product)), np.float32(1 - step * decay)
        for axis in range(len(a)):
            a[axis], b[axis] = kept * a[axis] + pull * b[axis], kept * b[axis] + pull * a[axis]
