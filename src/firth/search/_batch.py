"""The best few documents by BM25 for many plain queries at once, without scoring every match."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from firth._arrays import Array, offsets_of
from firth._tasks import run, slices
from firth.search._collection import Collection
from firth.search._query import Group, Node, Text
from firth.search._weights import in_documents
from firth.space._retrieval_weights import BM25

_QUERIES_IN_A_TASK = 128

Bag = Counter[int]


def bag_of(query: Node) -> Bag | None:
    """How often the query has each term, if it is no more than that."""
    if not isinstance(query, Group) or not query.is_optional or query.boost != 1:
        return None
    terms = [child.term if type(child) is Text and child.field is None else None for child in query.should]
    return None if None in terms else Counter(terms)  # type: ignore[arg-type]


def leaders(
    collection: Collection, weighting: BM25, bags: Sequence[Bag], k: int, allowed: Array | None
) -> list[tuple[Array, Array]]:
    """For each bag, documents that include the best k and their ties, and their scores."""
    from firth.search._kernels import contenders

    terms, numbers = np.unique(np.array([term for bag in bags for term in bag], np.uint64), return_inverse=True)
    boosts, edges = (
        np.array([n for bag in bags for n in bag.values()], np.float64),
        offsets_of(list(map(len, bags))).tolist(),
    )
    rows = collection.rows(terms)
    offsets, documents, weights = rows.offsets[:], rows.columns[:], in_documents(collection, weighting, rows)
    if allowed is not None:
        kept = np.flatnonzero(allowed[documents])
        offsets, documents, weights = kept.searchsorted(offsets), documents[kept], weights[kept]
    highest, filled = np.zeros(len(terms)), np.flatnonzero(np.diff(offsets))
    highest[filled] = np.maximum.reduceat(weights, offsets[filled])
    matrix, k = (offsets, documents, weights, highest), min(k, collection.size + 1)

    def answer(task: slice) -> list[tuple[Array, Array]]:
        sums, found, scores = (
            np.zeros(collection.size, np.float32),
            np.empty(collection.size + 1, np.int32),
            np.empty(collection.size),
        )
        answers = []
        for own in map(slice, edges[task], edges[task.start + 1 :]):
            count = contenders(*matrix, numbers[own], boosts[own], k, sums, found, scores)
            answers.append((found[:count].copy(), scores[:count].copy()))
        return answers

    return [entry for answers in run(answer, slices(len(bags), _QUERIES_IN_A_TASK)) for entry in answers]
