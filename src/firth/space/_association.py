"""Weights that compare a count O with the count E that independence would give: row total × column total / N."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from firth._base._arrays import Array, ratio
from firth.space._step import Values
from firth.space._weighting import BlockStatistics, CellRun, Formula, Weighting

# Rounding must not turn independence into a weight.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class _Information(Weighting):
    """What `PMI` and `PPMI` share. They differ in which cells they keep."""

    needs = Values.COUNTS

    smoothing: float = 1.0
    _: KW_ONLY
    shift: float = 1.0
    laplace: float = 0.0
    discount: bool = False

    def __post_init__(self) -> None:
        self.check_number("smoothing", 0, 1)
        self.check_number("shift", 1e-6, 1e6)
        self.check_number("laplace", 0, 1e6)
        self.check_flags("discount")

    @abstractmethod
    def is_kept(self, pmi: Array) -> Array:
        """Internal: return whether each of these weights stays. The others become zero."""

    def formula(self, statistics: BlockStatistics) -> Formula:
        # O / E is O × (1 / row total) × (1 / p(context)), so a cell takes two products and no division.
        row_totals = statistics.totals(of_rows=True)
        added_to_row = self.laplace * statistics.block.cells.width
        row_factors = row_totals.map(lambda totals: ratio(1 / self.shift, totals + added_to_row).astype(np.float32))
        column_factors = statistics.margin("inverses", lambda: self._inverse_probabilities(statistics), of_rows=False)
        column_totals = statistics.totals(of_rows=False) if self.discount else None

        def weigh(cells: CellRun) -> Array:
            ratios = (cells.values + np.float32(self.laplace)) * row_factors(cells) * column_factors(cells)
            pmi: Array = np.log(ratios, out=np.zeros_like(ratios), where=ratios > 0)
            if column_totals is not None:
                lesser_totals = np.minimum(row_totals(cells), column_totals(cells))
                pmi *= cells.values / (cells.values + 1) * lesser_totals / (lesser_totals + 1)
            pmi *= self.is_kept(pmi)
            return pmi

        return weigh

    def _inverse_probabilities(self, statistics: BlockStatistics) -> Array:
        """Return 1 / p(context) for each column, after smoothing."""
        added_to_column = self.laplace * statistics.block.cells.height
        totals = statistics.block.column_totals[:] + added_to_column
        smoothed = np.where(totals > 0, totals**self.smoothing, 0)
        # Contexts that were left out keep their share of the probability.
        kept_share = ratio(totals.sum(), statistics.block.total + added_to_column * len(totals))
        return ratio(smoothed.sum(), smoothed * kept_share).astype(np.float32)


@dataclass(frozen=True)
class PMI(_Information):
    """Pointwise mutual information, log(O / E), in nats.

    O is a cell's count, and E is row total × column total / N, the count that chance would give. Each setting
    counters its bias towards rare events.

    - `smoothing`: p(context) is in proportion to its count to this power.
    - `shift`: subtract its logarithm, as skip-gram does with that many negative samples.
    - `laplace`: add this to every count, seen or not, before taking probabilities.
    - `discount`: multiply by O / (O + 1) × m / (m + 1), where m is the lesser total (Pantel and Lin).

    Here E is 2 for every cell, so the first row has log(3 / 2) and log(1 / 2):

    >>> import firth, numpy
    >>> space = firth.read_counts(numpy.array([[3, 1], [1, 3]])).fit(firth.weight.PMI())
    >>> space.vector("1").astype(float).round(3).tolist()
    [0.405, -0.693]
    """

    _spec = "pmi"

    def gives(self, incoming: Values) -> Values:
        return Values.ANY

    def is_kept(self, pmi: Array) -> Array:
        kept: Array = np.abs(pmi) > _ROUNDING
        return kept


@dataclass(frozen=True)
class PPMI(_Information):
    """Positive pointwise mutual information, max(0, log(O / E)).

    O is a cell's count, and E is row total × column total / N, the count that chance would give.

    - `smoothing`: p(context) is in proportion to its count to this power. 1 is the textbook formula.
    - `shift`, `laplace`, `discount`: as in `PMI`.
    - `threshold`: weights up to this become zero, which saves memory and time.

    >>> import firth, numpy
    >>> space = firth.read_counts(numpy.array([[3, 1], [1, 3]])).fit(firth.weight.PPMI())
    >>> space.vector("1").astype(float).round(3).tolist()
    [0.405, 0.0]
    """

    _spec = "ppmi"

    smoothing: float = 0.75
    _: KW_ONLY
    threshold: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("threshold", 0, 1e6)

    def is_kept(self, pmi: Array) -> Array:
        return pmi > self.threshold + _ROUNDING


@dataclass(frozen=True)
class _Contingency:
    """The 2 × 2 table of each of some cells: O, E, the totals of its row and its column, and N."""

    observed: Array
    expected: Array
    row_totals: Array
    column_totals: Array
    total: float


@dataclass(frozen=True)
class _Association(Weighting):
    """A score of how far O is from E. A cell with O below E is dropped or, if `signed`, negative."""

    needs = Values.COUNTS

    _: KW_ONLY
    signed: bool = False

    def __post_init__(self) -> None:
        self.check_flags("signed")

    def gives(self, incoming: Values) -> Values:
        return Values.ANY if self.signed else Values.NON_NEGATIVE

    @abstractmethod
    def score(self, table: _Contingency) -> Array:
        """Internal: return each cell's score. Only its size matters, since it is given the sign of O - E."""

    def formula(self, statistics: BlockStatistics) -> Formula:
        row_totals = statistics.totals(of_rows=True)
        column_totals = statistics.totals(of_rows=False)
        total = statistics.total

        def weigh(cells: CellRun) -> Array:
            observed = cells.values.astype(np.float64)
            in_row = row_totals(cells)
            in_column = column_totals(cells)
            expected = ratio(in_row * in_column, total)
            excess = ratio(observed - expected, expected)
            is_kept = (np.abs(excess) if self.signed else excess) > _ROUNDING
            table = _Contingency(observed, expected, in_row, in_column, total)
            return np.where(is_kept, np.copysign(self.score(table), excess), 0)

        return weigh


def _information(observed: Array, expected: Array) -> Array:
    """Return O log(O / E), or 0 where O or E is 0."""
    ratios = ratio(observed, expected)
    result: Array = observed * np.log(ratios, out=np.zeros_like(ratios), where=ratios > 0)
    return result


@dataclass(frozen=True)
class LocalPMI(_Association):
    """Local mutual information, O log(O / E).

    O and E are as in `PMI`. Multiplying by O favours frequent pairs.

    - `signed`: keep a cell with O below E, as a negative weight. Otherwise it is dropped.
    """

    _spec = "local-pmi"

    def score(self, table: _Contingency) -> Array:
        return _information(table.observed, table.expected)


@dataclass(frozen=True)
class TScore(_Association):
    """The t-score, (O - E) / √O.

    O and E are as in `PMI`.

    - `variance`: with `expected` it is (O - E) / √E, which is in proportion to Curran's t-test weight.
    - `signed`: keep a cell with O below E, as a negative weight. Otherwise it is dropped.
    """

    _spec = "t-score"

    variance: Literal["observed", "expected"] = "observed"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_choice("variance", ("observed", "expected"))

    def score(self, table: _Contingency) -> Array:
        variances = table.observed if self.variance == "observed" else table.expected
        return ratio(table.observed - table.expected, np.sqrt(variances))


@dataclass(frozen=True)
class LogLikelihood(_Association):
    """Dunning's G², 2 Σ O log(O / E) over the cell's 2 × 2 table.

    The table splits all the counts by whether they are in the cell's row, and whether they are in its column.

    - `signed`: keep a cell with O below E, as a negative weight. Otherwise it is dropped.
    """

    _spec = "log-likelihood"

    def score(self, table: _Contingency) -> Array:
        observed = table.observed
        expected = table.expected
        outside = table.total - table.row_totals - table.column_totals
        quarters = [
            _information(observed, expected),  # In the row and the column.
            _information(outside + observed, outside + expected),  # In neither.
            _information(table.row_totals - observed, table.row_totals - expected),
            _information(table.column_totals - observed, table.column_totals - expected),
        ]
        scores: Array = 2 * np.sum(quarters, axis=0)
        return scores


@dataclass(frozen=True)
class ChiSquared(_Association):
    """Pearson's χ², Σ (O - E)² / E over the cell's 2 × 2 table.

    The table is as in `LogLikelihood`.

    - `signed`: keep a cell with O below E, as a negative weight. Otherwise it is dropped.
    """

    _spec = "chi-squared"

    def score(self, table: _Contingency) -> Array:
        # All four cells of the table have the same (O - E)², so their sum is one fraction.
        return ratio(
            (table.observed - table.expected) ** 2 * table.total**2,
            table.expected * (table.total - table.row_totals) * (table.total - table.column_totals),
        )


@dataclass(frozen=True)
class Dice(Weighting):
    """Dice's coefficient, 2 O / (row total + column total).

    O is a cell's count.
    """

    _spec = "dice"
    needs = Values.COUNTS

    def formula(self, statistics: BlockStatistics) -> Formula:
        row_totals = statistics.totals(of_rows=True)
        column_totals = statistics.totals(of_rows=False)
        return lambda cells: ratio(2 * cells.values, row_totals(cells) + column_totals(cells))
