"""The shared weightings, replayed on a few rows of the term–document matrix, or on a query."""

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, under
from firth.search._collection import Collection
from firth.space._retrieval_weights import TfIdf
from firth.space._rows import Block, Rows
from firth.space._sparse import Sparse
from firth.space._weighting import Matrix, Weighting, each_part, ratio

_UNNAMED, _NONE = Strings.of([]), np.empty(0)


def block_of(cells: Sparse, lengths: Array | None = None) -> Block:
    """Rows of documents; or, given the documents' `lengths`, rows of terms. Nothing has a name."""
    totals = _NONE if lengths is None else lengths
    return Block(cells, _UNNAMED, _UNNAMED, _NONE, _NONE, _NONE, totals, 0, terms_are_rows=lengths is not None)


def rows_of(block: Block) -> Rows:
    return Rows(_UNNAMED, _UNNAMED, _NONE, [block])


def weighed(cells: Sparse, weighting: Weighting, learnt: dict[str, Indexable], lengths: Array | None = None) -> Array:
    """A weight for each cell."""
    formula = weighting.formula(Matrix(block_of(cells, lengths), learnt))
    parts = each_part(cells, lambda part: formula(part).astype(np.float32))
    return np.concatenate([np.empty(0, np.float32), *parts])


def in_documents(collection: Collection, weighting: Weighting, terms: Sparse) -> Array:
    """The weights of some rows of terms. A phrase is weighed as a term of its own."""
    return weighed(terms, weighting, _learnt(collection, weighting), collection.lengths)


def in_query(collection: Collection, weighting: TfIdf, counts: Array, having: Array) -> Array:
    """The weights of terms with these counts in one text, if `having` documents hold each."""
    learnt: dict[str, Indexable] = {"documents": having, "height": np.array([collection.size])}
    if weighting.scheme[2] == "u":
        learnt["pivot"] = _learnt(collection, TfIdf("nnu"))["pivot"]
    return weighed(one_row(counts), weighting, learnt)


def one_row(counts: Array) -> Sparse:
    return Sparse(np.array([0, len(counts)]), np.arange(len(counts)), counts.astype(np.float32), len(counts))


def _learnt(collection: Collection, weighting: Weighting) -> dict[str, Indexable]:
    def fit() -> dict[str, Indexable]:
        every_row = collection.rows(collection.every_term())
        return under("0", weighting.learn(rows_of(block_of(every_row, collection.lengths))))

    def start() -> dict[str, Indexable]:
        if isinstance(weighting, TfIdf) and (weighting.scheme[0] in "aL" or weighting.scheme[2] != "n"):
            return dict(collection.index.cached((weighting, collection.settings), fit))
        # As in Lucene, documents that lack the field do not lower its mean length.
        return {"mean": np.atleast_1d(ratio(collection.lengths.sum(), np.count_nonzero(collection.lengths)))}

    return collection.memo.get(weighting, start)
