"""A measure's exact scores for given rows, in double precision and without compiled code."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._runtime._tasks import balanced_slices, slices
from firth.space._cells import RowValues, Side
from firth.space._measures import Measure
from firth.space._model import Model
from firth.space._terms import term

# Few enough for the working arrays to stay in the cache.
_CELLS_AT_ONCE = 1 << 16


def rounded(scores: Array) -> Array:
    """Return scores to 12 places, so that equal ones tie whatever order their terms were summed in."""
    result: Array = np.round(scores, 12) + 0.0  # Adding zero turns -0.0 into 0.0.
    return result


def cells_of(model: Model, rows: Array) -> RowValues:
    """Return the values of one or more of the model's rows. A single row is read without reading all."""
    if len(rows) > 1:
        return RowValues.of(model.matrix[rows])
    row = int(rows[0])
    if model.rows.vectors is not None:
        return RowValues.of(model.rows.vectors[row][None])
    columns, values = model.rows.sparse_row(row)
    return RowValues(values, model.rows.width, np.array([len(values)]), columns)


def _batches(model: Model, rows: Array) -> Iterator[slice]:
    """Cut a list of rows into runs with a bounded number of cells."""
    if model.rows.vectors is not None:
        dimensions = len(model.rows.vectors[0])
        return iter(slices(len(rows), max(_CELLS_AT_ONCE // dimensions, 1)))
    if len(rows) < 2:
        return iter(slices(len(rows), 1))
    cell_counts = np.diff(model.matrix.indptr)[rows]
    return iter(balanced_slices(offsets_of(cell_counts), 4 * _CELLS_AT_ONCE))


@dataclass
class RowScorer:
    """Compares one row, the query, with others. The query's values are held dense."""

    model: Model
    measure: Measure
    query: Side

    @classmethod
    def of(cls, model: Model, measure: Measure, rows: list[int]) -> "RowScorer":
        """Return a scorer whose query is the mean of these rows."""
        cells = cells_of(model, np.array(rows))
        if len(rows) > 1:
            cells = cells.mean()
        query = measure.side(cells, is_query=True)
        if cells.columns is not None:
            dense_values = [np.bincount(cells.columns, values, cells.width) for values in query.values]
            query = Side(dense_values, query.sizes)
        return cls(model, measure, query)

    def terms(self, cells: RowValues) -> tuple[list[Array], Array | None]:
        """Return what each cell adds to each of the measure's sums, and the sizes of the cells' rows."""
        side = self.measure.side(cells, is_query=False)
        query_values = self.query.values
        if cells.columns is not None:
            query_values = [values.take(cells.columns) for values in query_values]
        terms = [term(self.measure.term_kind, x, y) for x, y in zip(query_values, side.values, strict=True)]
        return terms, side.sizes

    def scores(self, rows: Array) -> tuple[Array, Array]:
        """Return each row's score, and whether it may be a neighbour: a sparse one must have something in common."""
        scores = np.empty(len(rows))
        is_related = np.ones(len(rows), bool)
        for batch in _batches(self.model, rows):
            cells = cells_of(self.model, rows[batch])
            terms, sizes = self.terms(cells)
            sums = list(map(cells.total, terms))
            keys = self.measure.key(sums, self.query.sizes, sizes)
            scores[batch] = rounded(self.measure.finish(keys))
            if cells.columns is not None:
                is_related[batch] = sums[0] > 0
        return scores, is_related

    def similarity(self, row: int) -> float:
        """Return the score of one row."""
        scores, _ = self.scores(np.array([row]))
        return float(scores[0])
