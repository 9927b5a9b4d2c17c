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
    """Equal scores must tie, whatever order their terms were summed in."""
    result: Array = np.round(scores, 12) + 0.0
    return result


def cells_of(model: Model, rows: Array) -> RowValues:
    if len(rows) > 1:
        return RowValues.of(model.matrix[rows])
    if model.rows.vectors is not None:  # One row is read without reading all.
        return RowValues.of(model.rows.vectors[int(rows[0])][None])
    columns, values = model.rows.sparse_row(int(rows[0]))
    return RowValues(values, model.rows.width, np.array([len(values)]), columns)


def batches(model: Model, rows: Array) -> Iterator[slice]:
    """Cut a list of rows into runs with a bounded number of cells."""
    if model.rows.vectors is not None:
        return iter(slices(len(rows), max(_CELLS_AT_ONCE // len(model.rows.vectors[0]), 1)))
    if len(rows) < 2:
        return iter(slices(len(rows), 1))
    return iter(balanced_slices(offsets_of(np.diff(model.matrix.indptr)[rows]), 4 * _CELLS_AT_ONCE))


@dataclass
class RowScorer:
    """Compares one row, the query, with others. The query's values are held dense."""

    model: Model
    measure: Measure
    query: Side

    @classmethod
    def of(cls, model: Model, measure: Measure, rows: list[int]) -> "RowScorer":
        """The query is the mean of these rows."""
        cells = cells_of(model, np.array(rows))
        if len(rows) > 1 and cells.columns is None:
            cells = RowValues(cells.values.mean(axis=0)[None], cells.width)
        elif len(rows) > 1 and cells.columns is not None:
            columns, places = np.unique(cells.columns, return_inverse=True)
            cells = RowValues(
                np.bincount(places, cells.values) / len(rows), cells.width, np.array([len(columns)]), columns
            )
        side = measure._side(cells, True)
        if cells.columns is not None:
            side = Side([np.bincount(cells.columns, values, cells.width) for values in side.values], side.sizes)
        return cls(model, measure, side)

    def terms(self, cells: RowValues) -> tuple[list[Array], Array | None]:
        """What each cell adds to each of the measure's sums, and the rows' sizes."""
        side, kind = self.measure._side(cells, False), self.measure._term
        own = self.query.values if cells.columns is None else [v.take(cells.columns) for v in self.query.values]
        return [term(kind, a, b) for a, b in zip(own, side.values, strict=True)], side.sizes

    def score(self, sums: list[Array], sizes: Array | None) -> Array:
        scores: Array = self.measure._finish(self.measure._key(sums, self.query.sizes, sizes))
        return scores

    def scores(self, rows: Array) -> tuple[Array, Array]:
        """Each row's score, and whether it may be a neighbour: a sparse one must have something in common."""
        scores, related = np.empty(len(rows)), np.ones(len(rows), bool)
        for batch in batches(self.model, rows):
            cells = cells_of(self.model, rows[batch])
            terms, sizes = self.terms(cells)
            sums = list(map(cells.total, terms))
            scores[batch] = rounded(self.score(sums, sizes))
            if cells.columns is not None:
                related[batch] = sums[0] > 0
        return scores, related
