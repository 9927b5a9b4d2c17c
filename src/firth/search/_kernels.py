"""The compiled search for a query's best few documents: MaxScore, over one window of documents at a time."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._jit import kernel

# Partial sums are in single precision, so a document is given up only if it falls short by more than their error.
_SLACK = 0.999
# Windows start narrow, to raise the bar cheaply, and stop growing while their sums still fit in the processor's cache.
_NARROWEST = 256
_WIDEST = 65_536
# MaxScore could pass over terms worth nearly the whole bar, but would then have too many documents to look up.
_MOST_PASSED = 0.3
# The least single-precision number above 0.
_TINY = 1e-45

# The offsets, documents and weights of a sparse matrix with a row for each term.
TermRows = tuple[Array, Array, Array]


@kernel
def _weight(matrix: TermRows, term: int, document: int) -> float:
    """Return one cell, or 0, by a binary search with no branches to mispredict."""
    offsets, documents, weights = matrix
    low = offsets[term]
    size = offsets[term + 1] - offsets[term]
    while size > 1:
        half = size >> 1
        low += half * (documents[np.uint64(low + half)] <= document)
        size -= half
    return float(weights[low]) if size and documents[low] == document else 0.0


@kernel
def _replace_least(heap: Array, value: float) -> None:
    """Put the value in a binary heap, in the place of the least, which stands first."""
    node = 0
    while 2 * node + 1 < len(heap):
        child = 2 * node + 1
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= value:
            break
        heap[node] = heap[child]
        node = child
    heap[node] = value


@kernel
def _add_to_window(
    matrix: TermRows, start: int, stop: int, boost: float, first: int, sums: Array, entry: float, risen: Array
) -> int:
    """Add a term's cells from `start` to the `sums` of the window that begins at the document `first`.

    Each document whose sum reaches `entry` joins `risen`, whose first number is how many have. It returns the term's
    first cell beyond the window, or `stop`.
    """
    _, documents, weights = matrix
    # Unsigned indices spare Numba its test for negative ones.
    cell = np.uint64(start)
    end = np.uint64(stop)
    factor = np.float32(boost)
    least = np.float32(entry)
    while cell < end:
        place = np.uint64(documents[cell] - first)
        if place >= np.uint64(len(sums)):
            break
        before = sums[place]
        after = before + factor * weights[cell]
        sums[place] = after
        if after >= least and before < least:
            risen[0] += 1
            risen[risen[0]] = place
        cell += np.uint64(1)
    return np.int64(cell)  # type: ignore[return-value]


@kernel
def contenders(
    matrix: TermRows, highest: Array, terms: Array, boosts: Array, k: int, allowed: Array, kept: Array, totals: Array
) -> tuple[Array, Array]:
    """Return allowed documents that include the best k and all that tie with them, and their scores.

    The bar, `heap[0]`, is a score that k documents are known to reach. As it rises, the terms that can add least are
    passed: they are no longer read through, but only looked up for documents that come near it. `highest` has each
    row's highest weight. `kept` and `totals` are scratch space, with room for every document.
    """
    offsets, documents, _ = matrix
    bounds = highest[terms] * boosts
    weakest_first = np.argsort(bounds)
    next_cells = offsets[terms]
    stops = offsets[terms + 1]
    heap = np.zeros(k)
    window = np.empty(_WIDEST, np.float32)
    risen = np.empty(_WIDEST + 1, np.int32)
    width = _NARROWEST
    kept_count = 0
    passed = 0
    passed_bound = 0.0  # The most that the passed terms can add together.
    while True:
        while passed < len(weakest_first) and passed_bound + bounds[weakest_first[passed]] < _MOST_PASSED * heap[0]:
            passed_bound += bounds[weakest_first[passed]]
            passed += 1

        # The window begins at the next document that has a term which is still read.
        first = len(allowed)
        for n in weakest_first[passed:]:
            if next_cells[n] < stops[n]:
                first = min(first, documents[next_cells[n]])
        if first == len(allowed):
            break

        sums = window[:width]
        width = min(4 * width, _WIDEST)
        sums[:] = 0
        risen[0] = 0
        entry = max(heap[0] * _SLACK - passed_bound, _TINY)
        for n in weakest_first[passed:]:
            next_cells[n] = _add_to_window(matrix, next_cells[n], stops[n], boosts[n], first, sums, entry, risen)

        # Look up the passed terms, strongest first, for as long as the document could still reach the bar.
        for place in risen[1 : risen[0] + 1]:
            total = np.float64(sums[place])
            unread = passed
            unread_bound = passed_bound
            while unread and total + unread_bound >= heap[0] * _SLACK:
                unread -= 1
                total += boosts[weakest_first[unread]] * _weight(matrix, terms[weakest_first[unread]], first + place)
                unread_bound -= bounds[weakest_first[unread]]
            if total >= heap[0] * _SLACK and allowed[first + place]:
                kept[kept_count] = first + place
                totals[kept_count] = total
                kept_count += 1
                if total > heap[0]:
                    _replace_least(heap, total)

    best = kept[:kept_count][totals[:kept_count] >= heap[0] * _SLACK]
    scores = np.zeros(len(best))
    for i in range(len(best)):
        for n in range(len(terms)):  # In the order of an exhaustive search, so that the sums are the same.
            scores[i] += np.float64(_weight(matrix, terms[n], best[i])) * boosts[n]
    return best, scores
