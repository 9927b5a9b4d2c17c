"""The compiled loops of the reductions. Each writes its result into arrays that it is given.

The first four serve `_tiles`, which says what tiles and panels are. A panel's rows stay in vector registers while
they are summed. An index is made unsigned where that saves Numba's test for a negative one.
"""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._jit import kernel
from firth.space._simd import LANES, add_in_any_order, add_product, load, store

# A tile is 2 to this power columns wide, which must be `_tiles.TILE`.
TILE_BITS = 10


@kernel
def gather(rows: Array, offsets: Array, columns: Array, values: Array, source: Array, target: Array) -> None:
    """Add tile @ source to `target`. The first four arrays are those of a `Tile`, and the last two are panels."""
    for run in range(len(rows)):
        total = load(target, rows[run] * LANES)
        for cell in range(offsets[run], offsets[run + 1]):
            total = add_product(total, load(source, columns[cell] * LANES), values[cell])
        store(target, rows[run] * LANES, total)


@kernel
def scatter(rows: Array, offsets: Array, columns: Array, values: Array, source: Array, target: Array) -> None:
    """Add tile.T @ source to `target`. The arrays are as in `gather`."""
    for run in range(len(rows)):
        vector = load(source, rows[run] * LANES)
        for cell in range(offsets[run], offsets[run + 1]):
            place = columns[cell] * LANES
            store(target, place, add_product(load(target, place), vector, values[cell]))


@kernel
def count_runs(lengths: Array, columns: Array, runs: Array, cells: Array) -> None:
    """Count each tile's `runs` and `cells`. A run is the cells of one row that lie in one tile.

    `lengths` and `columns` are those of a piece of a sparse matrix. Each row's columns must be in order.
    """
    cell = 0
    for row in range(len(lengths)):
        end = cell + lengths[row]
        while cell < end:
            start = cell
            tile = np.int64(columns[cell]) >> TILE_BITS
            while cell < end and columns[np.uint64(cell)] < (tile + 1) << TILE_BITS:
                cell += 1
            runs[tile] += 1
            cells[tile] += cell - start


@kernel
def copy_runs(
    piece: tuple[Array, Array, Array], next_runs: Array, next_cells: Array, tiles: tuple[Array, Array, Array, Array]
) -> None:
    """Copy each run of a piece of a sparse matrix to its tile, with columns that count from the tile's edge.

    `tiles` is the four arrays of a `Tile`, for all the tiles end to end. `next_runs` and `next_cells` give each tile's
    next free place in them, and are moved on.
    """
    lengths, columns, values = piece
    tile_rows, tile_offsets, tile_columns, tile_values = tiles
    cell = 0
    for row in range(len(lengths)):
        end = cell + lengths[row]
        while cell < end:
            tile = np.int64(columns[cell]) >> TILE_BITS
            place = next_cells[tile]
            tile_rows[next_runs[tile]] = row
            tile_offsets[next_runs[tile]] = place
            while cell < end and columns[np.uint64(cell)] < (tile + 1) << TILE_BITS:
                tile_columns[np.uint64(place)] = columns[np.uint64(cell)] & ((1 << TILE_BITS) - 1)
                tile_values[np.uint64(place)] = values[np.uint64(cell)]
                place += 1
                cell += 1
            next_runs[tile] += 1
            next_cells[tile] = place


@kernel
def agreement(offsets: Array, members: Array, vectors: Array, weights: Array, cosines: Array) -> None:
    """For each member of each group, put in `cosines` the cosine of its vector with the weighted sum of the others'.

    Group g is `members[offsets[g]:offsets[g + 1]]`. A member is a row of `vectors` and of `weights`.
    """
    total = np.empty(vectors.shape[1], np.float32)
    for group in range(len(offsets) - 1):
        for axis in range(len(total)):
            total[axis] = 0
        for place in range(offsets[group], offsets[group + 1]):
            vector = vectors[members[place]]
            weight = weights[members[place]]
            for axis in range(len(total)):
                total[axis] += weight * vector[axis]
        for place in range(offsets[group], offsets[group + 1]):
            vector = vectors[members[place]]
            weight = weights[members[place]]
            product = np.float32(0)
            member_square = np.float32(0)
            others_square = np.float32(0)
            for axis in range(len(total)):
                others = total[axis] - weight * vector[axis]
                product += others * vector[axis]
                member_square += vector[axis] * vector[axis]
                others_square += others * others
            cosines[place] = product / (np.sqrt(member_square * others_square) + 1e-9)


@kernel
def share_out(
    offsets: Array, columns: Array, values: Array, weights: Array, topics: Array, by_row: Array, by_column: Array
) -> None:
    """Share each cell among the topics in proportion to weights[row] × topics[column], and add the shares up.

    The first three arrays are compressed sparse rows. `weights` and `by_row` are rows × topics; `topics` and
    `by_column` are columns × topics. `by_column` is skipped if it is empty.
    """
    for row in range(len(offsets) - 1):
        row_weights = weights[row]
        row_total = by_row[row]
        for cell in range(offsets[row], offsets[row + 1]):
            chances = topics[columns[cell]]
            expected = np.float32(0)
            for topic in range(len(row_weights)):
                expected = add_in_any_order(expected, row_weights[topic] * chances[topic])
            scale = values[cell] / expected
            for topic in range(len(row_weights)):
                row_total[topic] += row_weights[topic] * chances[topic] * scale
            if len(by_column):
                column_total = by_column[columns[cell]]
                for topic in range(len(row_weights)):
                    column_total[topic] += row_weights[topic] * chances[topic] * scale


@kernel
def learn_cells(
    rows: Array, columns: Array, values: Array, left: Array, right: Array, rate: float, decay: float
) -> None:
    """For each cell, move its row's and its column's vector towards each other by the error in their product.

    The first three arrays have an entry for each cell. `left` has the rows' vectors and `right` the columns'.
    """
    for cell in range(len(values)):
        a = left[rows[cell]]
        b = right[columns[cell]]
        product = np.float32(0)
        squares = np.float32(0)
        for axis in range(len(a)):
            product = add_in_any_order(product, a[axis] * b[axis])
            squares = add_in_any_order(squares, a[axis] * a[axis] + b[axis] * b[axis])
        error = values[cell] - product
        # Long vectors take shorter steps, so that none overshoots.
        step = rate / (1 + rate * (squares + abs(error)))
        pull = np.float32(step * error)
        kept = np.float32(1 - step * decay)
        for axis in range(len(a)):
            old_a = a[axis]
            old_b = b[axis]
            a[axis] = kept * old_a + pull * old_b
            b[axis] = kept * old_b + pull * old_a
