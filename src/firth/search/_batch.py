"""The best few documents by BM25 for many plain queries at once, without scoring every match."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from firth._base._arrays import Array
from firth._runtime._tasks import run, slices
from firth.corpus._analyser import places_in
from firth.search._collection import Collection
from firth.search._weights import document_weights
from firth.space._retrieval_weights import BM25

_QUERIES_IN_A_TASK = 256

# Some documents, in any order, that include a query's best k and all that tie with them; and their scores. The kernel
# returns this for each query, so it is a bare tuple.
Contenders = tuple[Array, Array]


def contenders_of_bags(
    collection: Collection, weighting: BM25, bags: Sequence[list[int]], k: int, allowed: Array | None
) -> list[Contenders]:
    """Return the contenders for each bag of terms. `allowed` is a mask of the documents that may be hits."""
    from firth.search._kernels import contenders

    matrix = collection.index.cached((weighting, collection.settings), lambda: _weight_matrix(collection, weighting))
    cells = (_read_only(matrix["offsets"]), _read_only(matrix["documents"]), _read_only(matrix["weights"]))
    highest = _read_only(matrix["highest"])
    rows, boosts, bag_offsets = _distinct_rows(matrix["terms"], bags)
    k = min(k, collection.size + 1)
    is_allowed = np.ones(collection.size, bool) if allowed is None else allowed

    def answer(task: slice) -> list[Contenders]:
        scratch_documents = np.empty(collection.size, np.int32)
        scratch_totals = np.empty(collection.size)
        answers = []
        for number in range(task.start, task.stop):
            bag = slice(bag_offsets[number], bag_offsets[number + 1])
            answers.append(
                contenders(cells, highest, rows[bag], boosts[bag], k, is_allowed, scratch_documents, scratch_totals)
            )
        return answers

    return list(chain.from_iterable(run(answer, slices(len(bags), _QUERIES_IN_A_TASK))))


def _distinct_rows(known_terms: Array, bags: Sequence[list[int]]) -> tuple[Array, Array, list[int]]:
    """Return the matrix's row for each distinct known term of each bag in turn, its count, and where each bag starts.

    Terms stay in the order of their first use, so that scores are summed as they are for a single query.
    """
    rows, is_known = places_in(known_terms, np.fromiter(chain.from_iterable(bags), np.uint64))
    rows = rows[is_known]
    bag_numbers = np.repeat(np.arange(len(bags)), list(map(len, bags)))[is_known]
    _, first_uses, counts = np.unique(bag_numbers << 32 | rows, return_index=True, return_counts=True)
    order = np.argsort(first_uses)
    first_uses = first_uses[order]
    bag_offsets = bag_numbers[first_uses].searchsorted(np.arange(len(bags) + 1))
    return rows[first_uses], counts[order].astype(np.float64), bag_offsets.tolist()


def _read_only(array: Array) -> Array:
    """Return a view that is read-only, as the array is when it comes from disk: one type, so one compilation."""
    view = array.view()
    view.flags.writeable = False
    return view


def _weight_matrix(collection: Collection, weighting: BM25) -> dict[str, Array]:
    """Return the whole weighted matrix, with a row for each of the sorted `terms`, and each row's `highest` weight."""
    terms = collection.every_term()
    rows = collection.rows(terms)
    offsets = rows.offsets[:]
    weights = document_weights(collection, weighting, rows)
    filled_rows = np.flatnonzero(np.diff(offsets))
    highest = np.zeros(len(terms))
    highest[filled_rows] = np.maximum.reduceat(weights, offsets[filled_rows])
    return {"terms": terms, "offsets": offsets, "documents": rows.columns[:], "weights": weights, "highest": highest}
