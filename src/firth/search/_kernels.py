import numpy as np

from firth._arrays import Array
from firth._jit import kernel

# Partial sums are in single precision, so a document is given up only if it falls short by more than their error.
_SLACK = 0.999


@kernel
def _bar(sums: Array, documents: Array, heap: Array, bar: float) -> float:
    """The k-th highest of the documents' sums if that is above `bar`, where `heap` has room for k."""
    size = len(heap)
    if len(documents) < size:
        return bar
    heap[:] = bar
    for document in documents:
        value = sums[np.uint32(document)]
        if value > heap[0]:
            at = 0
            while (child := 2 * at + 1) < size:
                if child + 1 < size and heap[child + 1] < heap[child]:
                    child += 1
                if heap[child] >= value:
                    break
                heap[at], at = heap[child], child
            heap[at] = value
    return float(heap[0])


@kernel
def _seek(documents: Array, low: int, high: int, wanted: int) -> int:
    """The place of `wanted` among `documents[low:high]`, or -1. It has no branches to mispredict."""
    size = high - low
    if not size:
        return -1
    while size > 1:
        half = size >> 1
        low += half * (documents[np.uint64(low + half)] <= wanted)
        size -= half
    return low if documents[low] == wanted else -1


@kernel
def contenders(
    offsets: Array,
    documents: Array,
    weights: Array,
    highest: Array,
    terms: Array,
    boosts: Array,
    k: int,
    sums: Array,
    found: Array,
    scores: Array,
) -> int:
    """MaxScore, a term at a time. Fills `found` with documents that include the best k and all that tie with them,
    and `scores` with their scores, summed just as an exhaustive search does. Returns how many there are.

    Terms are taken from the one that can add most. Once the rest together could not lift a new document into the
    best k, they are only looked up for the documents that still have a chance. `sums` is zeros, and is left so.
    """
    bounds = highest[terms] * boosts
    order = np.argsort(-bounds)
    heap = np.empty(k, np.float32)
    rest, bar, count, done = bounds.sum(), 0.0, 0, 0
    while done < len(order) and rest >= bar * _SLACK:
        term, boost = terms[order[done]], np.float32(boosts[order[done]])
        own, values = documents[offsets[term] : offsets[term + 1]], weights[offsets[term] : offsets[term + 1]]
        for at in range(len(own)):
            document = np.uint32(own[at])
            found[np.uint64(count)] = document
            count += sums[document] == 0
            sums[document] += boost * values[at]
        rest -= bounds[order[done]]
        done += 1
        bar = _bar(sums, own, heap, bar)
    while True:
        kept, least = 0, bar * _SLACK - max(rest, 0)
        for at in range(count):
            document = np.uint32(found[at])
            stays = sums[document] >= least
            sums[document] *= stays
            found[np.uint64(kept)] = document
            kept += stays
        count = kept
        if done == len(order):
            break
        term, boost = terms[order[done]], np.float32(boosts[order[done]])
        low, high = offsets[term], offsets[term + 1]
        if count * 24 > high - low:
            for cell in range(np.uint64(low), np.uint64(high)):
                document = np.uint32(documents[cell])
                sums[document] += boost * weights[cell] * (sums[document] > 0)
        else:
            for at in range(count):
                if (place := _seek(documents, low, high, found[at])) >= 0:
                    sums[found[at]] += boost * weights[place]
        rest -= bounds[order[done]]
        done += 1
        bar = _bar(sums, found[:count], heap, bar)
    for at in range(count):
        sums[found[at]] = scores[at] = 0
        for n in range(len(terms)):
            if (place := _seek(documents, offsets[terms[n]], offsets[terms[n] + 1], found[at])) >= 0:
                scores[at] += np.float64(weights[place]) * boosts[n]
    return count
