"""The frame for weightings: a formula over cells, and the statistics that it learns once and replays."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, prefixed, under
from firth._base._report import stage
from firth._runtime._tasks import balanced_slices, spread
from firth.space._rows import Block, Rows
from firth.space._sparse import Piece, Sparse, row_sums
from firth.space._step import Stage, State, Step, Values

_CELLS_AT_ONCE = 1 << 18


@dataclass
class WeightedCells:
    """The cells of some rows."""

    rows: slice
    lengths: Array
    columns: Array
    values: Array


Formula = Callable[[WeightedCells], Array]


@dataclass
class Margin:
    """One number for each row, or for each column. Call it for each cell's."""

    numbers: Array
    of_rows: bool

    def __call__(self, cells: WeightedCells) -> Array:
        return np.repeat(self.numbers[cells.rows], cells.lengths) if self.of_rows else self.numbers.take(cells.columns)

    def map(self, function: Callable[[Array], Array]) -> "Margin":
        return Margin(function(self.numbers), self.of_rows)


def each_part(sparse: Sparse, work: Callable[[WeightedCells], Any]) -> Iterator[Any]:
    parts = balanced_slices(sparse.offsets[:], _CELLS_AT_ONCE)
    return spread(lambda rows: work(WeightedCells(rows, *sparse.piece(rows))), parts, together=32)


def sums(sparse: Sparse, formula: Formula, *, of_rows: bool) -> Array:
    if of_rows:
        parts = each_part(sparse, lambda cells: row_sums(cells.lengths, formula(cells).astype(np.float64, copy=False)))
        return np.concatenate([np.empty(0), *parts])
    totals = np.zeros(sparse.width)
    for columns, values in each_part(sparse, lambda cells: (cells.columns, formula(cells))):
        np.add.at(totals, columns, values.astype(np.float64, copy=False))
    return totals


def squares(cells: WeightedCells) -> Array:
    result: Array = np.square(cells.values, dtype=np.float64)
    return result


def squared_lengths(sparse: Sparse) -> Array:
    return sums(sparse, squares, of_rows=True)


def ratio(top: Any, bottom: Any) -> Array:
    """Zero where `bottom` is."""
    result: Array = np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom != 0)
    return result


class Matrix:
    """A block, and what a step has learnt of it.

    What is said of columns, or of the whole, is learnt from the first rows and kept for new ones. What is said
    of a row always comes from that row.
    """

    def __init__(self, block: Block, learnt: dict[str, Indexable]) -> None:
        self.block, self.learnt = block, learnt

    def learn(self, name: str, compute: Callable[[], Any]) -> Array:
        if name not in self.learnt:
            self.learnt[name] = np.atleast_1d(compute())
        known: Array = self.learnt[name][:]
        return known

    def number(self, name: str, compute: Callable[[], Any]) -> float:
        return float(self.learn(name, compute)[0])

    def margin(self, name: str, compute: Callable[[], Array], *, of_rows: bool) -> Margin:
        return Margin(compute() if of_rows else self.learn(name, compute), of_rows)

    def sums(self, name: str, formula: Formula, *, of_rows: bool) -> Margin:
        return self.margin(name, lambda: sums(self.block.cells, formula, of_rows=of_rows), of_rows=of_rows)

    def maxima(self, *, of_rows: bool) -> Margin:
        sparse = self.block.cells

        def compute() -> Array:
            highest = np.zeros(sparse.height if of_rows else sparse.width, np.float32)
            places = Margin(np.arange(len(highest)), of_rows)
            for where, sizes in each_part(sparse, lambda cells: (places(cells), np.abs(cells.values))):
                np.maximum.at(highest, where, sizes)
            return highest

        return self.margin("maxima", compute, of_rows=of_rows)

    def totals(self, *, of_rows: bool) -> Margin:
        """Of the counts, before any row or column was left out."""
        totals = self.block.row_totals if of_rows else self.block.column_totals
        return self.margin("totals", lambda: totals[:], of_rows=of_rows)

    @property
    def total(self) -> float:
        return self.number("total", lambda: self.block.total)

    @property
    def height(self) -> float:
        return self.number("height", lambda: self.block.cells.height)


@dataclass(frozen=True)
class Weighting(Step):
    """Weighs each block apart. A cell that is zero stays zero, so nothing becomes dense."""

    stage = Stage.WEIGHTING

    @abstractmethod
    def formula(self, matrix: Matrix) -> Formula: ...

    def _gives(self, given: Values) -> Values:
        return max(given, Values.NON_NEGATIVE)

    def learn(self, rows: Rows) -> State:
        state: dict[str, Indexable] = {}
        for n, block in enumerate(rows.blocks):
            self.formula(matrix := Matrix(block, {}))
            state |= prefixed(str(n), matrix.learnt)
        return state

    def apply(self, state: State, rows: Rows) -> None:
        with stage("Weighting", len(rows.blocks)) as advance:
            for n, block in enumerate(rows.blocks):
                rewrite(block.cells, self.formula(Matrix(block, under(str(n), state))))
                advance(1)


def rewrite(sparse: Sparse, formula: Formula) -> None:
    """Replace each value by the formula's, and drop the zeros."""

    def weigh(cells: WeightedCells) -> Piece:
        weights = formula(cells).astype(np.float32, copy=False)
        kept = np.flatnonzero(weights != 0)
        return np.diff(np.searchsorted(kept, np.cumsum(cells.lengths)), prepend=0), cells.columns[kept], weights[kept]

    sparse.overwrite(each_part(sparse, weigh))
