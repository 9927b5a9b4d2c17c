"""Steps that drop or scale cells, whatever their weights."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, Literal

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._errors import InputError
from firth._base._settings import checked_number
from firth._runtime._tasks import run, slices
from firth.space._rows import Rows
from firth.space._sparse import side_by_side
from firth.space._step import Size, Stage, State, Step, Values
from firth.space._weighting import Formula, Matrix, WeightedCells, Weighting, ratio, squared_lengths, squares, sums


@dataclass(frozen=True)
class Threshold(Weighting):
    """Lin's threshold: keep the cells above `minimum`, and of those at most the `top` highest in each row."""

    _spec = "threshold"

    minimum: float = 0.0
    _: KW_ONLY
    top: int | None = None

    def __post_init__(self) -> None:
        self.check_number("minimum", 0, 1e30)
        self.check_number("top", 1, whole=True, optional=True)

    def _gives(self, given: Values) -> Values:
        return min(given, Values.NON_NEGATIVE)

    def formula(self, matrix: Matrix) -> Formula:
        def formula(cells: WeightedCells) -> Array:
            is_kept = cells.values > self.minimum
            if self.top:
                starts = np.repeat(offsets_of(cells.lengths)[:-1], cells.lengths)
                is_kept[np.lexsort((-cells.values, starts))] &= np.arange(len(starts)) - starts < self.top
            return np.where(is_kept, cells.values, 0)

        return formula


@dataclass(frozen=True)
class Select(Weighting):
    """Feature selection: keep the `count` best contexts of each block.

    They are ranked `by` their `frequency`, the number of `rows` that have them, the `variance` of their values,
    or the `information` that they give about the rows, Σ p(row, context) PMI(row, context).
    """

    _spec = "select"

    count: int = 10_000
    _: KW_ONLY
    by: Literal["frequency", "rows", "variance", "information"] = "frequency"

    def __post_init__(self) -> None:
        self.check_number("count", 1, whole=True)
        self.check_choice("by", ("frequency", "rows", "variance", "information"))

    def _gives(self, given: Values) -> Values:
        if self.by == "information":
            given.require(Values.COUNTS, "Selection by information")
        return given

    def formula(self, matrix: Matrix) -> Formula:
        is_kept = matrix.margin("kept", lambda: _best(self._merits(matrix), self.count), of_rows=False)
        return lambda cells: cells.values * is_kept(cells)

    def _merits(self, matrix: Matrix) -> Array:
        block, rows = matrix.block, matrix.totals(of_rows=True)
        totals: Array = block.column_totals[:]

        def summed(formula: Formula) -> Array:
            return sums(block.cells, formula, of_rows=False)

        match self.by:
            case "rows":
                return summed(lambda cells: cells.values != 0)
            case "variance":
                return summed(squares) - ratio(summed(lambda cells: cells.values) ** 2, block.cells.height)
            case "information":
                return summed(lambda c: c.values * np.log(c.values / rows(c) * block.total / totals[c.columns]))
        return totals


def _best(merits: Array, count: int) -> Array:
    is_best = np.zeros(len(merits), bool)
    is_best[np.argsort(-merits.astype(np.float32), kind="stable")[:count]] = True
    return is_best


@dataclass(frozen=True)
class Decorrelate(Weighting):
    """Lower the weight of correlated contexts where they occur together, as Church proposed for terms.

    A cell is divided by 1 + Σ r, over the row's other contexts whose presence has a correlation r of at least
    `minimum` with its own. So two that always go together count as one. Only the `contexts` commonest take part.
    """

    _spec = "decorrelate"

    minimum: float = 0.3
    _: KW_ONLY
    contexts: int = 5000

    def __post_init__(self) -> None:
        self.check_number("minimum", 0.01, 1)
        self.check_number("contexts", 2, 50_000, whole=True)

    def _memory(self, size: Size) -> int:
        return 32 * size.cells

    def formula(self, matrix: Matrix) -> Formula:
        from scipy import sparse

        width, found = matrix.block.cells.width, cache(lambda: self._correlations(matrix))
        pairs, values = matrix.learn("pairs", lambda: found()[0]), matrix.learn("correlations", lambda: found()[1])
        correlations = sparse.csr_array((values, tuple(pairs)), shape=(width, width))

        def formula(cells: WeightedCells) -> Array:
            layout = cells.columns.astype(np.int64), offsets_of(cells.lengths)
            present = sparse.csr_array((np.ones(len(cells.values)), *layout), shape=(len(cells.lengths), width))
            weights: Array = cells.values / (present + present * (present @ correlations)).sorted_indices().data
            return weights

        return formula

    def _correlations(self, matrix: Matrix) -> tuple[Array, Array]:
        block = matrix.block
        chosen, height = np.flatnonzero(_best(block.column_totals[:], self.contexts)), block.cells.height
        present = (side_by_side([block.cells])[:, chosen] != 0).astype(np.float64)
        by_column, having = present.T.tocsr(), present.sum(axis=0)
        spread = np.sqrt(having * (height - having))

        def strong(part: slice) -> tuple[Any, Any]:
            both = (by_column[part] @ present).toarray()
            r = ratio(height * both - np.outer(having[part], having), np.outer(spread[part], spread))
            np.fill_diagonal(r[:, part], 0)
            a, b = np.nonzero(r >= self.minimum - 1e-9)
            return np.array([chosen[part][a], chosen[b]]), r[a, b]

        parts = [(np.empty((2, 0), np.int64), np.empty(0)), *run(strong, slices(len(chosen), 256))]
        return np.hstack([pairs for pairs, _ in parts]), np.concatenate([values for _, values in parts])


@dataclass(frozen=True)
class Balance(Step):
    """Scale the blocks of contexts so that their Frobenius norms stand in the ratio `shares`.

    Otherwise the block with the most cells would outweigh the rest. The first block keeps its size.
    """

    _spec = "balance"
    stage = Stage.WEIGHTING

    shares: Sequence[float]

    def __post_init__(self) -> None:
        if not isinstance(self.shares, Iterable):
            raise InputError(f"Balance takes a list of shares, one for each block, not {self.shares!r}.")
        self.set_field("shares", tuple(checked_number("A block's share", share, 1e-6, 1e6) for share in self.shares))

    def _gives(self, given: Values) -> Values:
        return max(given, Values.NON_NEGATIVE)

    def _check(self, blocks: int) -> None:
        if len(self.shares) != blocks:
            raise InputError(f"Balance needs one share for each context: {blocks}, not {len(self.shares)}.")

    def learn(self, rows: Rows) -> State:
        scales = ratio(np.array(self.shares), np.sqrt([squared_lengths(cells).sum() for cells in rows.cells]))
        return {"scales": scales / next(iter(scales[scales > 0]), 1)}

    def apply(self, state: State, rows: Rows) -> None:
        for cells, scale in zip(rows.cells, state["scales"][:].tolist(), strict=True):
            np.multiply(cells.values[:], scale, out=cells.values[:])
