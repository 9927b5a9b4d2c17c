"""The inner loops of the searches. Indices are unsigned where it matters, which spares a test for negatives.

`kind` says which term a measure sums, as in `_terms`, where `a` is a query's value and `b` a target's. `_sums` explains
panels and postings, and `_exact` keys, heaps, floors and bars.
"""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._jit import kernel
from firth.space._simd import LANES, SQUARE, above, add_product, bit_count, load, lowest_bit, store, transpose, zeros
from firth.space._terms import COMMON, PRODUCT, SKEW, term

LOWEST_KEY = np.float32(-1e38)

_exact_term = kernel(term)
# Each constant is wrapped in this, or it would turn the arithmetic into double precision.
_single = np.float32
_BITS_OF_ROOT_HALF = 0x3F3504F3
_MANTISSA_BITS = 23
_LOG_2 = np.float32(0.6931472)
_MOST_POSTINGS = 1 << 16


@kernel
def _weighted_log(a: np.float32, b: np.float32) -> np.float32:
    """Return a log(1 + b / a), with the logarithm within 1e-6. Unlike the library's, it can be vectorised."""
    # Write 1 + b / a as 2^exponent × rest, where the rest lies between √½ and √2.
    bits = _single(_single(1) + b / (a + _single(1e-30))).view(np.int32)
    exponent = np.int32(bits - _BITS_OF_ROOT_HALF) >> _MANTISSA_BITS
    rest = np.int32(bits - (exponent << _MANTISSA_BITS)).view(np.float32)
    # log(rest) = 2s + 2s³/3 + 2s⁵/5 + …, and the last factor here is raised to stand for the later terms.
    s = (rest - _single(1)) / (rest + _single(1))
    series = s * (_single(2) + s * s * (_single(2 / 3) + s * s * _single(0.412)))
    return a * (series + _single(np.int32(exponent)) * _LOG_2)


@kernel
def _common(a: np.float32, b: np.float32) -> np.float32:
    """Return the lesser of the two sizes if the signs agree, or else 0."""
    low = a if a < b else b
    high = a if a > b else b
    size = low if low > -high else -high
    return size if size > 0 else _single(0)


@kernel
def panel_sums(kind: int, panel: Array, starts: Array, ends: Array, columns: Array, values: Array, sums: Array) -> None:
    """Set `sums`, lanes × targets, to each query's sum with each target over the contexts that the `panel` holds.

    Target `n` has the `columns` and `values` from `starts[n]` to `ends[n]`.
    """
    # A few targets' sums are gathered as targets × lanes, and then transposed into place.
    gathered = np.empty(SQUARE * LANES, np.float32)
    stride = sums.shape[1]
    for first_target in range(0, len(starts), SQUARE):
        for target in range(SQUARE):
            total = zeros()
            slot = np.uint64(target * LANES)
            cells = range(np.uint64(starts[first_target + target]), np.uint64(ends[first_target + target]))
            if kind == PRODUCT:
                for cell in cells:
                    total = add_product(total, load(panel, columns[cell] * LANES), values[cell])
                store(gathered, slot, total)
                continue
            store(gathered, slot, total)
            for cell in cells:
                b = values[cell]
                panel_row = np.uint64(columns[cell] * LANES)
                if kind == COMMON:
                    for lane in range(np.uint64(LANES)):
                        gathered[slot + lane] += _common(panel[panel_row + lane], b)
                elif kind == SKEW:
                    for lane in range(np.uint64(LANES)):
                        gathered[slot + lane] += _weighted_log(panel[panel_row + lane], b)
                else:
                    for lane in range(np.uint64(LANES)):
                        a = panel[panel_row + lane]
                        gathered[slot + lane] += _single(0.5) * (_weighted_log(a, b) + _weighted_log(b, a))
        for lane in range(0, LANES, SQUARE):
            transpose(gathered, lane, sums, lane * stride + first_target, stride)


@kernel
def posting_sums(
    kind: int, cells: tuple[Array, Array, Array, Array], targets: Array, values: Array, first_target: int, sums: Array
) -> None:
    """Add to `sums`, queries × the targets from `first_target` on, a term for each posting of each query's cells.

    `cells` has each cell's query, its value, and where its context's postings start and end in `targets` and `values`.
    """
    queries, query_values, starts, ends = cells
    terms = np.empty(_MOST_POSTINGS, np.float32)
    shift = np.uint64(first_target)
    for cell in range(len(queries)):
        a = query_values[cell]
        query_sums = sums[queries[cell]]
        start = np.uint64(starts[cell])
        end = np.uint64(ends[cell])
        if kind == PRODUCT:
            for posting in range(start, end):
                query_sums[targets[posting] - shift] += a * values[posting]
            continue
        # Dearer terms are worked out in a loop that can be vectorised, and scattered afterwards.
        if kind == COMMON:
            for n in range(end - start):
                terms[n] = _common(a, values[start + n])
        elif kind == SKEW:
            for n in range(end - start):
                terms[n] = _weighted_log(a, values[start + n])
        else:
            for n in range(end - start):
                b = values[start + n]
                terms[n] = _single(0.5) * (_weighted_log(a, b) + _weighted_log(b, a))
        for n in range(end - start):
            query_sums[targets[start + n] - shift] += terms[n]


@kernel
def first_postings(offsets: Array, targets: Array, contexts: Array, first_target: int) -> Array:
    """Return where each context's postings reach `first_target`, by binary search."""
    starts = np.empty(len(contexts), np.int64)
    for n in range(len(contexts)):
        low = offsets[contexts[n]]
        high = offsets[contexts[n] + 1]
        while low < high:
            middle = (low + high) >> 1
            if targets[middle] < first_target:
                low = middle + 1
            else:
                high = middle
        starts[n] = low
    return starts


@kernel
def _replace_least(heaps: Array, neighbours: Array, row: int, key: np.float32, neighbour: int) -> None:
    """Put a key in a row's heap in place of its least. `neighbours` says whose each key is."""
    size = heaps.shape[1]
    node = 0
    while 2 * node + 1 < size:
        child = 2 * node + 1
        if child + 1 < size:
            child += heaps[row, child + 1] < heaps[row, child]  # The lesser child, without a branch.
        if heaps[row, child] >= key:
            break
        heaps[row, node] = heaps[row, child]
        neighbours[row, node] = neighbours[row, child]
        node = child
    heaps[row, node] = key
    neighbours[row, node] = neighbour


@kernel
def select(
    keys: Array,
    sums: Array,
    least_sum: float,
    query_columns: Array,
    is_usable: Array,
    heaps: Array,
    floors: Array,
    slack: Array,
    relative_slack: float,
    bars: Array,
) -> Array:
    """Return the flat places in `keys`, queries × targets, of the pairs that might count.

    Such a key is above its target's bar, or else above its query's floor and within the slack of the query's heap.
    Its sum is above `least_sum`, and its target is usable and is not the query, whose column is in `query_columns`.
    The `heaps` are kept up to date, if they have any room.
    """
    places = np.empty(keys.size, np.int32)
    count = 0
    width = keys.shape[1]
    unread_neighbours = np.empty(heaps.shape, np.int32)
    for query in range(len(query_columns)):
        least = heaps[query, 0] if heaps.shape[1] else LOWEST_KEY
        bar = max(floors[query], least - slack[query] - _single(relative_slack) * abs(least))
        for first in range(0, width, LANES):
            lanes = load(keys, query * width + first)
            passing = above(lanes, bar) | above(lanes, load(bars, first))
            if passing:
                passing &= above(load(sums, query * width + first), least_sum)
            while passing:
                target = first + lowest_bit(passing)
                passing &= passing - 1
                if is_usable[target] and target != query_columns[query]:
                    places[count] = query * width + target
                    count += 1
                    if heaps.shape[1] and keys[query, target] > least:
                        _replace_least(heaps, unread_neighbours, query, keys[query, target], target)
                        least = heaps[query, 0]
                        bar = max(floors[query], least - slack[query] - _single(relative_slack) * abs(least))
    return places[:count].copy()


@kernel
def offer(rows: Array, neighbours: Array, keys: Array, heaps: Array, heap_neighbours: Array, bars: Array) -> None:
    """Put each of the `neighbours` in the heap of its row, if its key beats that row's bar, and raise the bar."""
    for n in range(len(rows)):
        if keys[n] > bars[rows[n]]:
            _replace_least(heaps, heap_neighbours, rows[n], keys[n], neighbours[n])
            bars[rows[n]] = heaps[rows[n], 0]


@kernel
def exact_sums(
    kind: int,
    queries: tuple[Array, Array, Array],
    matrix: tuple[Array, Array, Array],
    width: int,
    pair_offsets: Array,
    targets: Array,
) -> Array:
    """Return the sum for each pair, in double precision. Query `n` is paired with the `targets` from `pair_offsets[n]`.

    `queries` and `matrix` are sparse rows, as offsets, columns and values.
    """
    query_offsets, query_columns, query_values = queries
    offsets, columns, values = matrix
    dense_query = np.zeros(width)
    sums = np.zeros(len(targets))
    for query in range(len(pair_offsets) - 1):
        for cell in range(query_offsets[query], query_offsets[query + 1]):
            dense_query[query_columns[cell]] = query_values[cell]
        for pair in range(pair_offsets[query], pair_offsets[query + 1]):
            total = 0.0
            target_cells = range(np.uint64(offsets[targets[pair]]), np.uint64(offsets[targets[pair] + 1]))
            if kind == PRODUCT:
                for place in target_cells:
                    total += dense_query[np.uint32(columns[place])] * values[place]
            else:
                for place in target_cells:
                    a = dense_query[np.uint32(columns[place])]
                    if a != 0:
                        total += _exact_term(kind, a, values[place])
            sums[pair] = total
        for cell in range(query_offsets[query], query_offsets[query + 1]):
            dense_query[query_columns[cell]] = 0
    return sums


@kernel
def lowest_bits_of_minima(offsets: Array, columns: Array, values: Array, hashes: Array) -> Array:
    """Return 64 bits for each sparse row: for each hash function, the last bit of the least hash of its contexts.

    `hashes` is contexts × 64 functions. Only contexts with positive values count.
    """
    signatures = np.zeros(len(offsets) - 1, np.uint64)
    minima = np.empty(64, np.uint32)
    for row in range(len(signatures)):
        minima[:] = 0xFFFFFFFF
        for cell in range(offsets[row], offsets[row + 1]):
            if values[cell] > 0:
                context_hashes = hashes[columns[cell]]
                for bit in range(len(context_hashes)):
                    minima[bit] = min(minima[bit], context_hashes[bit])
        for bit in range(64):
            signatures[row] |= np.uint64(minima[bit] & 1) << np.uint64(bit)
    return signatures


@kernel
def closest_signatures(signatures: Array, queries: Array, count: int) -> Array:
    """Return the `count` columns that differ from each query's in the fewest bits, end to end. Ties go to the first."""
    part_count, column_count = signatures.shape
    closest = np.empty(len(queries) * count, np.int64)
    distances = np.empty(column_count, np.uint16)
    filled = 0
    for query in queries:
        distances[:] = 0
        for part in range(part_count):
            query_bits = signatures[part, query]
            all_bits = signatures[part]
            for column in range(column_count):
                distances[column] += bit_count(query_bits ^ all_bits[column])
        # A tally finds the furthest distance that is wanted, and how many columns are wanted at it, without a sort.
        tally = np.zeros(64 * part_count + 1, np.int32)
        for distance in distances:
            tally[distance] += 1
        furthest = 0
        ties = count
        while tally[furthest] < ties:
            ties -= tally[furthest]
            furthest += 1
        for column in range(column_count):
            if distances[column] < furthest or (distances[column] == furthest and ties):
                ties -= distances[column] == furthest
                closest[filled] = column
                filled += 1
    return closest
