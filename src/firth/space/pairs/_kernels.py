"""The inner loops of the searches. Indices are unsigned where it matters, which spares a test for negatives."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._jit import kernel
from firth.space._simd import LANES, SQUARE, above, add_product, bit_count, load, lowest_bit, store, transpose, zeros
from firth.space._terms import COMMON, PRODUCT, SKEW, term

_exact_term = kernel(term)
_F = np.float32


@kernel
def _weighted_log(a: np.float32, b: np.float32) -> np.float32:
    """a log(1 + b / a), with the logarithm within 1e-6. Unlike the library's, it can be vectorised."""
    bits = _F(_F(1) + b / (a + _F(1e-30))).view(np.int32)
    exponent = np.int32(bits - 0x3F3504F3) >> 23  # What is left lies between √½ and √2.
    rest = np.int32(bits - (exponent << 23)).view(np.float32)
    s = (rest - _F(1)) / (rest + _F(1))
    series = s * (_F(2) + s * s * (_F(2 / 3) + s * s * _F(0.412)))
    return a * (series + _F(np.int32(exponent)) * _F(0.6931472))


@kernel
def _common(a: np.float32, b: np.float32) -> np.float32:
    low, high = a if a < b else b, a if a > b else b
    size = low if low > -high else -high
    return size if size > 0 else _F(0)


@kernel
def panel_sums(kind: int, panel: Array, starts: Array, ends: Array, columns: Array, values: Array, sums: Array) -> None:
    """Set each query's sum with each target, over the contexts that `panel` holds: a lane for each query."""
    square, stride = np.empty(SQUARE * LANES, np.float32), sums.shape[1]
    for first in range(0, len(starts), SQUARE):
        for target in range(SQUARE):
            total, at = zeros(), np.uint64(target * LANES)
            cells = range(np.uint64(starts[first + target]), np.uint64(ends[first + target]))
            if kind == PRODUCT:
                for cell in cells:
                    total = add_product(total, load(panel, columns[cell] * LANES), values[cell])
                store(square, at, total)
                continue
            store(square, at, total)
            for cell in cells:
                b, row = values[cell], np.uint64(columns[cell] * LANES)
                if kind == COMMON:
                    for lane in range(np.uint64(LANES)):
                        square[at + lane] += _common(panel[row + lane], b)
                elif kind == SKEW:
                    for lane in range(np.uint64(LANES)):
                        square[at + lane] += _weighted_log(panel[row + lane], b)
                else:
                    for lane in range(np.uint64(LANES)):
                        a = panel[row + lane]
                        square[at + lane] += _F(0.5) * (_weighted_log(a, b) + _weighted_log(b, a))
        for lane in range(0, LANES, SQUARE):
            transpose(square, lane, sums, lane * stride + first, stride)


@kernel
def posting_sums(
    kind: int,
    queries: Array,
    weights: Array,
    spans: tuple[Array, Array],
    targets: Array,
    values: Array,
    first: int,
    sums: Array,
) -> None:
    """For each cell of the queries, add a term to the sum of each target in its context's postings, from `first` on."""
    terms, (starts, ends), shift = np.empty(1 << 16, np.float32), spans, np.uint64(first)
    for cell in range(len(queries)):
        a, row, start, end = weights[cell], sums[queries[cell]], np.uint64(starts[cell]), np.uint64(ends[cell])
        if kind == PRODUCT:
            for at in range(start, end):
                row[targets[at] - shift] += a * values[at]
            continue
        if kind == COMMON:
            for at in range(end - start):
                terms[at] = _common(a, values[start + at])
        elif kind == SKEW:
            for at in range(end - start):
                terms[at] = _weighted_log(a, values[start + at])
        else:
            for at in range(end - start):
                b = values[start + at]
                terms[at] = _F(0.5) * (_weighted_log(a, b) + _weighted_log(b, a))
        for at in range(end - start):
            row[targets[start + at] - shift] += terms[at]


@kernel
def first_postings(offsets: Array, targets: Array, contexts: Array, first: int) -> Array:
    """Where each context's postings reach the target `first`."""
    starts = np.empty(len(contexts), np.int64)
    for at in range(len(contexts)):
        low, high = offsets[contexts[at]], offsets[contexts[at] + 1]
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if targets[middle] < first else (low, middle)
        starts[at] = low
    return starts


@kernel
def _replace_least(keys: Array, ids: Array, row: int, key: np.float32, id_: int) -> None:
    """Each row of `keys` is a heap with its least first."""
    at, size = 0, keys.shape[1]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size:
            child += keys[row, child + 1] < keys[row, child]
        if keys[row, child] >= key:
            break
        keys[row, at], ids[row, at] = keys[row, child], ids[row, child]
        at = child
    keys[row, at], ids[row, at] = key, id_


@kernel
def select(
    keys: Array,
    sums: Array,
    least_sum: float,
    own: Array,
    usable: Array,
    best: Array,
    floors: Array,
    slack: Array,
    relative_slack: float,
    bars: Array,
) -> Array:
    """The places in `keys` that are above a target's bar, or above a query's floor and close to its `best`.

    `best` is kept up to date, if it has any room. `own` is each query's place among the targets.
    """
    places, count, width = np.empty(keys.size, np.int32), 0, keys.shape[1]
    ids = np.empty(best.shape, np.int32)
    for query in range(len(own)):
        least = best[query, 0] if best.shape[1] else _F(-1e38)
        bar = max(floors[query], least - slack[query] - _F(relative_slack) * abs(least))
        for first in range(0, width, LANES):
            lanes = load(keys, query * width + first)
            bits = above(lanes, bar) | above(lanes, load(bars, first))
            if bits:
                bits &= above(load(sums, query * width + first), least_sum)
            while bits:
                target = first + lowest_bit(bits)
                bits &= bits - 1
                if usable[target] and target != own[query]:
                    places[count] = query * width + target
                    count += 1
                    if best.shape[1] and keys[query, target] > least:
                        _replace_least(best, ids, query, keys[query, target], target)
                        least = best[query, 0]
                        bar = max(floors[query], least - slack[query] - _F(relative_slack) * abs(least))
    return places[:count].copy()


@kernel
def offer(rows: Array, others: Array, keys: Array, best: Array, ids: Array, bars: Array) -> None:
    """Put each of `others` in its row's heap, if it beats the least, which `bars` copies."""
    for at in range(len(rows)):
        if keys[at] > bars[rows[at]]:
            _replace_least(best, ids, rows[at], keys[at], others[at])
            bars[rows[at]] = best[rows[at], 0]


@kernel
def exact_sums(
    kind: int,
    query: tuple[Array, Array, Array],
    matrix: tuple[Array, Array, Array],
    width: int,
    pairs: Array,
    targets: Array,
) -> Array:
    """The sum of each sparse query with its `targets`, which start at `pairs`. Rows are offsets, columns and values."""
    (starts, own_columns, own_values), (offsets, columns, values) = query, matrix
    dense, sums = np.zeros(width), np.zeros(len(targets))
    for at in range(len(pairs) - 1):
        for cell in range(starts[at], starts[at + 1]):
            dense[own_columns[cell]] = own_values[cell]
        for pair in range(pairs[at], pairs[at + 1]):
            total, cells = 0.0, range(np.uint64(offsets[targets[pair]]), np.uint64(offsets[targets[pair] + 1]))
            if kind == PRODUCT:
                for place in cells:
                    total += dense[np.uint32(columns[place])] * values[place]
            else:
                for place in cells:
                    a = dense[np.uint32(columns[place])]
                    if a != 0:
                        total += _exact_term(kind, a, values[place])
            sums[pair] = total
        for cell in range(starts[at], starts[at + 1]):
            dense[own_columns[cell]] = 0
    return sums


@kernel
def lowest_bits_of_minima(offsets: Array, columns: Array, values: Array, hashes: Array) -> Array:
    """For each row and each of 64 hash functions, the last bit of the least hash of a context with a positive value."""
    words, least = np.zeros(len(offsets) - 1, np.uint64), np.empty(64, np.uint32)
    for row in range(len(words)):
        least[:] = 0xFFFFFFFF
        for cell in range(offsets[row], offsets[row + 1]):
            if values[cell] > 0:
                own = hashes[columns[cell]]
                for bit in range(len(own)):
                    least[bit] = min(least[bit], own[bit])
        for bit in range(64):
            words[row] |= np.uint64(least[bit] & 1) << np.uint64(bit)
    return words


@kernel
def closest_signatures(signatures: Array, queries: Array, count: int) -> Array:
    """The `count` columns that differ from each query's in the fewest bits, end to end. Ties go to the first."""
    words, total = signatures.shape
    found, distances, filled = np.empty(len(queries) * count, np.int64), np.empty(total, np.uint16), 0
    for query in queries:
        distances[:] = 0
        for word in range(words):
            own, others = signatures[word, query], signatures[word]
            for at in range(total):
                distances[at] += bit_count(own ^ others[at])
        tally = np.zeros(64 * words + 1, np.int32)
        for distance in distances:
            tally[distance] += 1
        furthest, ties = 0, count
        while tally[furthest] < ties:
            ties -= tally[furthest]
            furthest += 1
        for at in range(total):
            if distances[at] < furthest or (distances[at] == furthest and ties):
                ties -= distances[at] == furthest
                found[filled] = at
                filled += 1
    return found
