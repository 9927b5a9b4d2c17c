"""Steps that drop or scale cells, whatever their weights."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from firth._base._arrays import Array, offsets_of, ratio
from firth._base._errors import InputError
from firth._base._settings import checked_number
from firth._runtime._tasks import run, slices
from firth.space._rows import Block, Rows
from firth.space._sparse import side_by_side
from firth.space._step import Size, Stage, State, Step, Values
from firth.space._weighting import BlockStatistics, CellRun, Formula, Weighting, squared_lengths, squares, sums

_CONTEXTS_AT_ONCE = 256
# Rounding must not lose a correlation that is exactly the minimum.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Threshold(Weighting):
    """Lin's threshold: keep the cells above `minimum`, and of those at most the `top` highest in each row.

    Each block of contexts has its own `top`. Of equal values, that in the earlier column is kept.

    >>> import firth, numpy
    >>> counts = firth.read_counts(numpy.array([[5, 1, 3, 4]]))
    >>> counts.fit(firth.weight.Threshold(top=2)).vector("1").tolist()
    [5.0, 0.0, 0.0, 4.0]
    """

    _spec = "threshold"

    minimum: float = 0.0
    _: KW_ONLY
    top: int | None = None

    def __post_init__(self) -> None:
        self.check_number("minimum", 0, 1e30)
        self.check_number("top", 1, whole=True, optional=True)

    def gives(self, incoming: Values) -> Values:
        # Counts are still counts, and nothing negative is left.
        return min(incoming, Values.NON_NEGATIVE)

    def formula(self, statistics: BlockStatistics) -> Formula:
        def weigh(cells: CellRun) -> Array:
            is_kept = cells.values > self.minimum
            if self.top:
                row_starts = np.repeat(offsets_of(cells.lengths)[:-1], cells.lengths)
                highest_first = np.lexsort((-cells.values, row_starts))
                ranks_in_row = np.arange(len(row_starts)) - row_starts
                is_kept[highest_first] &= ranks_in_row < self.top
            return np.where(is_kept, cells.values, 0)

        return weigh


@dataclass(frozen=True)
class Select(Weighting):
    """Feature selection: keep the `count` best columns from each kind of context.

    They are ranked `by` their `frequency`, the number of `rows` that have them, the `variance` of their values,
    or the `information` that they give about the rows, Σ p(row, context) PMI(row, context). The last needs raw counts.
    The other contexts keep their columns, which are left empty.
    """

    _spec = "select"

    count: int = 10_000
    _: KW_ONLY
    by: Literal["frequency", "rows", "variance", "information"] = "frequency"

    def __post_init__(self) -> None:
        self.check_number("count", 1, whole=True)
        self.check_choice("by", ("frequency", "rows", "variance", "information"))

    def gives(self, incoming: Values) -> Values:
        if self.by == "information":
            incoming.require(Values.COUNTS, "Selection by information")
        return incoming

    def formula(self, statistics: BlockStatistics) -> Formula:
        is_kept = statistics.margin("kept", lambda: _is_among_best(self._merits(statistics), self.count), of_rows=False)
        return lambda cells: cells.values * is_kept(cells)

    def _merits(self, statistics: BlockStatistics) -> Array:
        """Return a number for each column that is in proportion to what the columns are ranked by."""
        block = statistics.block
        row_totals = statistics.totals(of_rows=True)
        column_totals: Array = block.column_totals[:]

        def column_sums(formula: Formula) -> Array:
            return sums(block.cells, formula, of_rows=False)

        def information(cells: CellRun) -> Array:
            pmi = np.log(cells.values / row_totals(cells) * block.total / column_totals[cells.columns])
            weighted: Array = cells.values * pmi
            return weighted

        match self.by:
            case "rows":
                return column_sums(lambda cells: cells.values != 0)
            case "variance":
                return column_sums(squares) - ratio(column_sums(lambda cells: cells.values) ** 2, block.cells.height)
            case "information":
                return column_sums(information)
        return column_totals


def _is_among_best(merits: Array, count: int) -> Array:
    """Return a mask of the `count` highest merits. Of those equal in single precision, the earlier wins."""
    is_best = np.zeros(len(merits), bool)
    is_best[np.argsort(-merits.astype(np.float32), kind="stable")[:count]] = True
    return is_best


class _Correlations(NamedTuple):
    """Pairs of columns, as an array of 2 × pairs that has each in both orders, and the correlation of each pair."""

    pairs: Array
    values: Array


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

    def memory(self, size: Size) -> int:
        return 32 * size.cells

    def formula(self, statistics: BlockStatistics) -> Formula:
        from scipy import sparse

        width = statistics.block.cells.width
        computed = cache(lambda: self._strong_correlations(statistics.block))
        pairs = statistics.learn("pairs", lambda: computed().pairs)
        values = statistics.learn("correlations", lambda: computed().values)
        correlations = sparse.csr_array((values, tuple(pairs)), shape=(width, width))

        def weigh(cells: CellRun) -> Array:
            present = sparse.csr_array(
                (np.ones(len(cells.values)), cells.columns.astype(np.int64), offsets_of(cells.lengths)),
                shape=(len(cells.lengths), width),
            )
            divisors = present + present * (present @ correlations)
            weights: Array = cells.values / divisors.sorted_indices().data
            return weights

        return weigh

    def _strong_correlations(self, block: Block) -> _Correlations:
        """Return the pairs of common contexts whose presence in rows has a Pearson's r of at least `minimum`."""
        height = block.cells.height
        commonest = np.flatnonzero(_is_among_best(block.column_totals[:], self.contexts))
        present = (side_by_side([block.cells])[:, commonest] != 0).astype(np.float64)
        by_column = present.T.tocsr()
        row_counts = present.sum(axis=0)
        deviations = np.sqrt(row_counts * (height - row_counts))

        def correlate(part: slice) -> _Correlations:
            together = (by_column[part] @ present).toarray()
            r = ratio(
                height * together - np.outer(row_counts[part], row_counts), np.outer(deviations[part], deviations)
            )
            np.fill_diagonal(r[:, part], 0)
            first, second = np.nonzero(r >= self.minimum - _ROUNDING)
            return _Correlations(np.array([commonest[part][first], commonest[second]]), r[first, second])

        nothing = _Correlations(np.empty((2, 0), np.int64), np.empty(0))
        parts = [nothing, *run(correlate, slices(len(commonest), _CONTEXTS_AT_ONCE))]
        return _Correlations(np.hstack([part.pairs for part in parts]), np.concatenate([part.values for part in parts]))


@dataclass(frozen=True)
class Balance(Step):
    """Scale each kind of context, so that their Frobenius norms stand in the ratio `shares`.

    A block is the columns of one kind of context, and `shares` has a number for each, in the order in which they were
    counted. Otherwise the block with the most cells would outweigh the rest. The first block keeps its size.
    """

    _spec = "balance"
    stage = Stage.WEIGHTING

    shares: Sequence[float]

    def __post_init__(self) -> None:
        if not isinstance(self.shares, Iterable):
            raise InputError(f"Balance takes a list of shares, one for each block, not {self.shares!r}.")
        self.set_field("shares", tuple(checked_number("A block's share", share, 1e-6, 1e6) for share in self.shares))

    def gives(self, incoming: Values) -> Values:
        return max(incoming, Values.NON_NEGATIVE)

    def check_blocks(self, block_count: int) -> None:
        if len(self.shares) != block_count:
            raise InputError(f"Balance needs one share for each context: {block_count}, not {len(self.shares)}.")

    def learn(self, rows: Rows) -> State:
        norms = np.sqrt([squared_lengths(cells).sum() for cells in rows.cells])
        scales = ratio(np.array(self.shares), norms)
        # An empty block has no size to keep, so the first that has cells sets the scale.
        first_scale = next(iter(scales[scales > 0]), 1)
        return {"scales": scales / first_scale}

    def apply(self, state: State, rows: Rows) -> None:
        for cells, scale in zip(rows.cells, state["scales"][:].tolist(), strict=True):
            np.multiply(cells.values[:], scale, out=cells.values[:])
