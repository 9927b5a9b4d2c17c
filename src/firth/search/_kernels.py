import numpy as np

from firth._base._arrays import Array
from firth._runtime._jit import kernel

# Partial sums are in single precision, so a document is given up only if it falls short by more than their error.
_SLACK = 0.999
# Windows start narrow, to raise the bar cheaply, and stop growing while their sums still fit in the processor's cache.
_NARROWEST, _WIDEST = 256, 65_536
# MaxScore could pass over terms worth nearly the whole bar, but would then have too many documents to look up.
_MOST_PASSED = 0.3

# Offsets, documents and weights, with a row for each term.
Matrix = tuple[Array, Array, Array]


@kernel
def _weight(matrix: Matrix, term: int, document: int) -> float:
    """A binary search with no branches to mispredict."""
    offsets, documents, weights = matrix
    low, size = offsets[term], offsets[term + 1] - offsets[term]
    while size > 1:
        half = size >> 1
        low += half * (documents[np.uint64(low + half)] <= document)
        size -= half
    return float(weights[low]) if size and documents[low] == document else 0.0


@kernel
def _offer(heap: Array, value: float) -> None:
    """Put it in the place of the least, which stands first."""
    at = 0
    while 2 * at + 1 < len(heap):
        child = 2 * at + 1
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= value:
            break
        heap[at], at = heap[child], child
    heap[at] = value


@kernel
def _add(
    matrix: Matrix, cell: int, stop: int, boost: float, first: int, sums: Array, entry: float, risen: Array
) -> int:
    """Add a term's weights to the window that starts at `first`, and return the first cell beyond it.

    Each document whose sum reaches `entry` joins `risen`, whose first number is how many have.
    """
    _, documents, weights = matrix
    at, end, factor, least = np.uint64(cell), np.uint64(stop), np.float32(boost), np.float32(entry)
    while at < end:
        place = np.uint64(documents[at] - first)
        if place >= np.uint64(len(sums)):
            break
        held = sums[place]
        sums[place] = total = held + factor * weights[at]
        if total >= least and held < least:
            risen[0] += 1
            risen[risen[0]] = place
        at += np.uint64(1)
    return np.int64(at)  # type: ignore[return-value]


@kernel
def contenders(
    matrix: Matrix, highest: Array, terms: Array, boosts: Array, k: int, allowed: Array, found: Array, totals: Array
) -> tuple[Array, Array]:
    """MaxScore, a window at a time: documents that include the best k and all that tie with them, and their scores.

    The bar is a score that k documents are known to reach. As it rises, the terms that can add least are no longer
    read through, but only looked up for documents that come near it. `found` and `totals` are scratch space.
    """
    offsets, documents, _ = matrix
    bounds, cells, stops = highest[terms] * boosts, offsets[terms], offsets[terms + 1]
    order, heap = np.argsort(bounds), np.zeros(k)
    room, risen = np.empty(_WIDEST, np.float32), np.empty(_WIDEST + 1, np.int32)
    count, passed, rest, width = 0, 0, 0.0, _NARROWEST
    while True:
        while passed < len(order) and rest + bounds[order[passed]] < _MOST_PASSED * heap[0]:
            rest += bounds[order[passed]]
            passed += 1
        first = len(allowed)
        for n in order[passed:]:
            if cells[n] < stops[n]:
                first = min(first, documents[cells[n]])
        if first == len(allowed):
            break
        sums, width = room[:width], min(4 * width, _WIDEST)
        sums[:], risen[0], entry = 0, 0, max(heap[0] * _SLACK - rest, 1e-45)
        for n in order[passed:]:
            cells[n] = _add(matrix, cells[n], stops[n], boosts[n], first, sums, entry, risen)
        for place in risen[1 : risen[0] + 1]:
            total, left, unread = np.float64(sums[place]), rest, passed
            while unread and total + left >= heap[0] * _SLACK:
                unread -= 1
                total += boosts[order[unread]] * _weight(matrix, terms[order[unread]], first + place)
                left -= bounds[order[unread]]
            if total >= heap[0] * _SLACK and allowed[first + place]:
                found[count], totals[count] = first + place, total
                count += 1
                if total > heap[0]:
                    _offer(heap, total)
    best = found[:count][totals[:count] >= heap[0] * _SLACK]
    scores = np.zeros(len(best))
    for at in range(len(best)):
        for n in range(len(terms)):  # In the order of an exhaustive search, so that the sums are the same.
            scores[at] += np.float64(_weight(matrix, terms[n], best[at])) * boosts[n]
    return best, scores
