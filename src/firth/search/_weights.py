"""The weightings of `firth.space`, replayed on a few rows of the term–document matrix, or on a query.

A weighting learns some *statistics* from a whole matrix, and then has a formula for any cell. Here the statistics are
worked out once for each collection, so that a query weighs only the rows of its terms.
"""

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, ratio, under
from firth.search._collection import Collection
from firth.space._retrieval_weights import TfIdf
from firth.space._rows import Block, Rows
from firth.space._sparse import Sparse
from firth.space._weighting import BlockStatistics, Weighting, map_cells

_NO_NAMES = Strings.of([])
_NO_NUMBERS = np.empty(0)


def document_weights(collection: Collection, weighting: Weighting, term_rows: Sparse) -> Array:
    """Return a weight for each cell of some rows of the collection's matrix. A phrase is weighed as one term."""
    return cell_weights(term_rows, weighting, _statistics(collection, weighting), collection.lengths)


def query_weights(collection: Collection, weighting: TfIdf, counts: Array, document_frequencies: Array) -> Array:
    """Return the weights of the terms that have these `counts` in a query."""
    statistics = idf_statistics(document_frequencies, collection.size)
    is_pivoted = weighting.scheme[2] == "u"
    if is_pivoted:
        statistics["pivot"] = _statistics(collection, TfIdf("nnu"))["pivot"]
    return cell_weights(one_row(counts), weighting, statistics)


def cell_weights(
    cells: Sparse, weighting: Weighting, statistics: dict[str, Indexable], lengths: Array | None = None
) -> Array:
    """Return a `float32` weight for each cell. `cells` and `lengths` are as in `block_of`."""
    formula = weighting.formula(BlockStatistics(block_of(cells, lengths), statistics))
    parts = map_cells(cells, lambda part: formula(part).astype(np.float32))
    return np.concatenate([np.empty(0, np.float32), *parts])


def idf_statistics(document_frequencies: Array, document_count: int) -> dict[str, Indexable]:
    """Return what `TfIdf` would learn from so many documents, if so many of them held the term of each column."""
    return {"documents": document_frequencies, "height": np.array([document_count])}


def block_of(cells: Sparse, lengths: Array | None = None) -> Block:
    """Return the cells as a block with no names. Its rows are documents; or terms, given the documents' `lengths`."""
    return Block(
        cells=cells,
        contexts=_NO_NAMES,
        slots=_NO_NAMES,
        column_contexts=_NO_NUMBERS,
        column_slots=_NO_NUMBERS,
        row_totals=_NO_NUMBERS,
        column_totals=_NO_NUMBERS if lengths is None else lengths,
        total=0,
        terms_are_rows=lengths is not None,
    )


def one_row(counts: Array) -> Sparse:
    """Return a matrix of one row, with a column for each count."""
    return Sparse(np.array([0, len(counts)]), np.arange(len(counts)), counts.astype(np.float32), len(counts))


def _statistics(collection: Collection, weighting: Weighting) -> dict[str, Indexable]:
    """Return what the weighting needs to know of the whole collection."""

    def learn_from_every_row() -> dict[str, Indexable]:
        block = block_of(collection.rows(collection.every_term()), collection.lengths)
        return under("0", weighting.learn(Rows(_NO_NAMES, _NO_NAMES, _NO_NUMBERS, [block])))

    def work_out() -> dict[str, Indexable]:
        if _needs_every_row(weighting):
            return dict(collection.index.cached((weighting, collection.settings), learn_from_every_row))
        # As in Lucene, documents that lack the field do not lower its mean length.
        mean_length = ratio(collection.lengths.sum(), np.count_nonzero(collection.lengths))
        return {"mean": np.atleast_1d(mean_length)}

    return collection.memo.get(weighting, work_out)


def _needs_every_row(weighting: Weighting) -> bool:
    """Return whether a cell's weight depends on the document's other terms, through their counts or their norm."""
    if not isinstance(weighting, TfIdf):
        return False
    frequency_letter = weighting.scheme[0]
    norm_letter = weighting.scheme[2]
    return frequency_letter in "aL" or norm_letter != "n"
