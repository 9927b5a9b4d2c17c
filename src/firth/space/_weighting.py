"""The frame for weightings: a formula over cells, and the statistics that it learns once and replays.

To add a weighting:

1. Derive a frozen dataclass from `Weighting`, beside those like it: `_association.py` compares a count with chance,
   `_retrieval_weights.py` speaks of terms and documents, and `_adjustments.py` drops or scales cells. Its fields are
   its settings, which `__post_init__` checks. The first line of its docstring is shown by `--help`.
2. Write `formula`. It asks for the `statistics` that it needs, and returns a function from cells to their
   weights. Saving, replaying on new rows, threads and the memory budget then need no more code.

       @dataclass(frozen=True)
       class ColumnShare(Weighting):
           '''A count's share of its context's total, O / column total.'''

           _spec = "column-share"  # As in --weight column-share.
           needs = Values.COUNTS

           def formula(self, statistics: BlockStatistics) -> Formula:
               column_totals = statistics.totals(of_rows=False)
               return lambda cells: ratio(cells.values, column_totals(cells))

   `ratio` is from `_base._arrays`. To build on another weighting, derive from it and wrap `super().formula`. If it
   can make a negative weight out of positive values, override `gives`. `_step.py` lists the other hooks.
3. Import it in `firth/weight.py` and list it in `__all__` there. The command line and the contract test then have it.
   Try it: `firth space STORE NAME --weight column-share`.
4. Add its textbook formula to `tests/space/test_weights.py`, and a line to the table in `docs/spaces.md`.
5. Run `python docs/reference/generate.py` and `python -m tests.test_surface`, to renew the reference and record it.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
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
class CellRun:
    """The cells of a run of `rows`, laid end to end.

    `lengths` says how many cells each row has. `columns` and `values` have an entry for each cell.
    """

    rows: slice
    lengths: Array
    columns: Array
    values: Array


# A function that returns one number for each of the cells.
Formula = Callable[[CellRun], Array]


@dataclass
class Margin:
    """One number for each row of a matrix, or for each column, such as its total."""

    numbers: Array
    of_rows: bool

    def __call__(self, cells: CellRun) -> Array:
        """Return, for each cell, the number of its row or column."""
        if self.of_rows:
            return np.repeat(self.numbers[cells.rows], cells.lengths)
        return self.numbers.take(cells.columns)

    def map(self, function: Callable[[Array], Array]) -> "Margin":
        """Return the margin whose numbers are `function` of these."""
        return Margin(function(self.numbers), self.of_rows)


class BlockStatistics:
    """The statistics that a formula may ask of one block, which is the columns from one kind of context.

    Those of columns, or of the whole, are computed when the step is fitted, and kept by name in `learnt` for any later
    rows. Those of a row always come from that row. The names are saved in stores, so they must not change.
    """

    def __init__(self, block: Block, learnt: dict[str, Indexable]) -> None:
        self.block = block
        self.learnt = learnt

    def learn(self, name: str, compute: Callable[[], Any]) -> Array:
        """Return the array that was learnt under this name. If there is none yet, compute and keep it."""
        if name not in self.learnt:
            self.learnt[name] = np.atleast_1d(compute())
        known: Array = self.learnt[name][:]
        return known

    def number(self, name: str, compute: Callable[[], Any]) -> float:
        """Return a single number, which is learnt as `learn` learns an array."""
        return float(self.learn(name, compute)[0])

    def margin(self, name: str, compute: Callable[[], Array], *, of_rows: bool) -> Margin:
        """Return a number for each row, computed afresh, or for each column, learnt once."""
        numbers = compute() if of_rows else self.learn(name, compute)
        return Margin(numbers, of_rows)

    def sums(self, name: str, formula: Formula, *, of_rows: bool) -> Margin:
        """Return the formula's sum over the cells of each row or column."""
        return self.margin(name, lambda: sums(self.block.cells, formula, of_rows=of_rows), of_rows=of_rows)

    def maxima(self, *, of_rows: bool) -> Margin:
        """Return the greatest absolute value in each row or column."""
        sparse = self.block.cells

        def compute() -> Array:
            highest = np.zeros(sparse.height if of_rows else sparse.width, np.float32)
            place_of = Margin(np.arange(len(highest)), of_rows)
            for places, sizes in map_cells(sparse, lambda cells: (place_of(cells), np.abs(cells.values))):
                np.maximum.at(highest, places, sizes)
            return highest

        return self.margin("maxima", compute, of_rows=of_rows)

    def totals(self, *, of_rows: bool) -> Margin:
        """Return each row's or column's total of the raw counts, as it was before any row or column was left out."""
        totals = self.block.row_totals if of_rows else self.block.column_totals
        return self.margin("totals", lambda: totals[:], of_rows=of_rows)

    @property
    def total(self) -> float:
        """The sum of all the raw counts that the step was fitted on."""
        return self.number("total", lambda: self.block.total)

    @property
    def height(self) -> float:
        """The number of rows that the step was fitted on."""
        return self.number("height", lambda: self.block.cells.height)


@dataclass(frozen=True)
class Weighting(Step):
    """A step that weighs each block apart, cell by cell. A cell that is zero stays zero, so nothing becomes dense."""

    stage = Stage.WEIGHTING

    @abstractmethod
    def formula(self, statistics: BlockStatistics) -> Formula:
        """Internal: return the function that weighs the matrix's cells.

        Ask for every statistic here, and not inside that function: what is asked for here is what is learnt.
        """

    def gives(self, incoming: Values) -> Values:
        # Weights are no longer counts, but most weightings keep non-negative values non-negative.
        return max(incoming, Values.NON_NEGATIVE)

    def learn(self, rows: Rows) -> State:
        state: dict[str, Indexable] = {}
        for number, block in enumerate(rows.blocks):
            statistics = BlockStatistics(block, {})
            self.formula(statistics)  # Making the formula fills `statistics.learnt`.
            state |= prefixed(str(number), statistics.learnt)
        return state

    def apply(self, state: State, rows: Rows) -> None:
        with stage("Weighting", len(rows.blocks)) as advance:
            for number, block in enumerate(rows.blocks):
                statistics = BlockStatistics(block, under(str(number), state))
                rewrite(block.cells, self.formula(statistics))
                advance(1)


def map_cells(sparse: Sparse, work: Callable[[CellRun], Any]) -> Iterator[Any]:
    """Cut the matrix into runs of rows, and yield in order what `work` returns for each. It runs in parallel."""
    parts = balanced_slices(sparse.offsets[:], _CELLS_AT_ONCE)
    return spread(lambda rows: work(CellRun(rows, *sparse.piece(rows))), parts, batch_size=32)


def rewrite(sparse: Sparse, formula: Formula) -> None:
    """Replace each value by the formula's, in place, and drop the zeros."""

    def weigh(cells: CellRun) -> Piece:
        weights = formula(cells).astype(np.float32, copy=False)
        kept = np.flatnonzero(weights != 0)
        row_ends = np.searchsorted(kept, np.cumsum(cells.lengths))
        return np.diff(row_ends, prepend=0), cells.columns[kept], weights[kept]

    sparse.overwrite(map_cells(sparse, weigh))


def sums(sparse: Sparse, formula: Formula, *, of_rows: bool) -> Array:
    """Return the formula's sum over the cells of each row or column, in double precision."""
    if of_rows:
        parts = map_cells(sparse, lambda cells: row_sums(cells.lengths, formula(cells).astype(np.float64, copy=False)))
        return np.concatenate([np.empty(0), *parts])
    totals = np.zeros(sparse.width)
    for columns, values in map_cells(sparse, lambda cells: (cells.columns, formula(cells))):
        np.add.at(totals, columns, values.astype(np.float64, copy=False))
    return totals


def squares(cells: CellRun) -> Array:
    """Return the square of each cell's value, in double precision."""
    result: Array = np.square(cells.values, dtype=np.float64)
    return result


def squared_lengths(sparse: Sparse) -> Array:
    """Return each row's squared Euclidean length."""
    return sums(sparse, squares, of_rows=True)


def row_norms(blocks: Sequence[Sparse]) -> Array:
    """Return each row's Euclidean length, across blocks that stand side by side."""
    norms: Array = np.sqrt(sum(map(squared_lengths, blocks)))
    return norms
