"""The best few documents by BM25 for many plain queries at once, without scoring every match."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from firth._base._arrays import Array
from firth._runtime._tasks import run, slices
from firth.corpus._analyser import places_in
from firth.search._collection import Collection
from firth.search._weights import in_documents
from firth.space._retrieval_weights import BM25

_QUERIES_IN_A_TASK = 256


def leaders(
    collection: Collection, weighting: BM25, bags: Sequence[list[int]], k: int, allowed: Array | None
) -> list[tuple[Array, Array]]:
    """For each list of terms, documents that include the best k and their ties, and their scores."""
    from firth.search._kernels import contenders

    matrix = collection.index.cached((weighting, collection.settings), lambda: _weighted(collection, weighting))
    rows, is_known = places_in(matrix["terms"], np.fromiter(chain.from_iterable(bags), np.uint64))
    owners = np.repeat(np.arange(len(bags)), list(map(len, bags)))[is_known]
    _, firsts, times = np.unique(owners << 32 | rows[is_known], return_index=True, return_counts=True)
    order = np.argsort(firsts)
    rows, boosts = rows[is_known][firsts[order]], times[order].astype(np.float64)
    edges = owners[firsts[order]].searchsorted(np.arange(len(bags) + 1)).tolist()
    offsets, documents, weights, highest = (
        _read_only(matrix[n]) for n in ("offsets", "documents", "weights", "highest")
    )
    cells, k = (offsets, documents, weights), min(k, collection.size + 1)
    is_allowed = np.ones(collection.size, bool) if allowed is None else allowed

    def answer(task: slice) -> list[tuple[Array, Array]]:
        found, totals = np.empty(collection.size, np.int32), np.empty(collection.size)
        queries = map(slice, edges[task], edges[task.start + 1 :])
        return [contenders(cells, highest, rows[own], boosts[own], k, is_allowed, found, totals) for own in queries]

    return [entry for answers in run(answer, slices(len(bags), _QUERIES_IN_A_TASK)) for entry in answers]


def _read_only(array: Array) -> Array:
    """As when it comes from disk: one type, so one compilation."""
    view = array.view()
    view.flags.writeable = False
    return view


def _weighted(collection: Collection, weighting: BM25) -> dict[str, Array]:
    """The whole matrix, with each row's highest weight."""
    rows = collection.rows(terms := collection.every_term())
    offsets, weights = rows.offsets[:], in_documents(collection, weighting, rows)
    highest, filled = np.zeros(len(terms)), np.flatnonzero(np.diff(offsets))
    highest[filled] = np.maximum.reduceat(weights, offsets[filled])
    return {"terms": terms, "offsets": offsets, "documents": rows.columns[:], "weights": weights, "highest": highest}
