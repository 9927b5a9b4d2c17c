"""Weights that compare a count O with the count E that independence would give: row total × column total / N."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from firth._base._arrays import Array
from firth.space._step import Values
from firth.space._weighting import Formula, Matrix, WeightedCells, Weighting, ratio

# Rounding must not turn independence into a weight.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class _Information(Weighting):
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
    def _is_kept(self, pmi: Array) -> Array: ...

    def formula(self, matrix: Matrix) -> Formula:
        row_totals, width = matrix.totals(of_rows=True), matrix.block.cells.width
        by_row = row_totals.map(lambda t: ratio(1 / self.shift, t + self.laplace * width).astype(np.float32))
        by_column = matrix.margin("inverses", lambda: self._inverse_probabilities(matrix), of_rows=False)
        column_totals = matrix.totals(of_rows=False) if self.discount else None

        def formula(cells: WeightedCells) -> Array:
            ratios = (cells.values + np.float32(self.laplace)) * by_row(cells) * by_column(cells)
            pmi: Array = np.log(ratios, out=np.zeros_like(ratios), where=ratios > 0)
            if column_totals:
                least = np.minimum(row_totals(cells), column_totals(cells))
                pmi *= cells.values / (cells.values + 1) * least / (least + 1)
            pmi *= self._is_kept(pmi)
            return pmi

        return formula

    def _inverse_probabilities(self, matrix: Matrix) -> Array:
        added = self.laplace * matrix.block.cells.height
        totals = matrix.block.column_totals[:] + added
        smoothed = np.where(totals > 0, totals**self.smoothing, 0)
        # Contexts that were left out keep their share of the probability.
        share = ratio(totals.sum(), matrix.block.total + added * len(totals))
        return ratio(smoothed.sum(), smoothed * share).astype(np.float32)


@dataclass(frozen=True)
class PMI(_Information):
    """Pointwise mutual information, log(O / E), in nats.

    Each setting counters its bias towards rare events.

    - `smoothing`: p(context) is in proportion to its count to this power.
    - `shift`: subtract its logarithm, as skip-gram does with that many negative samples.
    - `laplace`: add this to every count, seen or not, before taking probabilities.
    - `discount`: multiply by O / (O + 1) × m / (m + 1), where m is the lesser total (Pantel and Lin).
    """

    _spec = "pmi"

    def _gives(self, given: Values) -> Values:
        return Values.ANY

    def _is_kept(self, pmi: Array) -> Array:
        kept: Array = np.abs(pmi) > _ROUNDING
        return kept


@dataclass(frozen=True)
class PPMI(_Information):
    """Positive pointwise mutual information, max(0, log(O / E)).

    The settings are `PMI`'s, but `smoothing` is 0.75; 1 is the textbook formula. Weights up to `threshold`
    become zero, which saves memory and time.
    """

    _spec = "ppmi"

    smoothing: float = 0.75
    _: KW_ONLY
    threshold: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("threshold", 0, 1e6)

    def _is_kept(self, pmi: Array) -> Array:
        return pmi > self.threshold + _ROUNDING


@dataclass(frozen=True)
class _Association(Weighting):
    """A cell with O below E is dropped or, if `signed`, negative."""

    needs = Values.COUNTS

    _: KW_ONLY
    signed: bool = False

    def __post_init__(self) -> None:
        self.check_flags("signed")

    def _gives(self, given: Values) -> Values:
        return Values.ANY if self.signed else Values.NON_NEGATIVE

    @abstractmethod
    def _score(self, observed: Array, expected: Array, row: Array, column: Array, total: float) -> Array: ...

    def formula(self, matrix: Matrix) -> Formula:
        rows, columns, total = matrix.totals(of_rows=True), matrix.totals(of_rows=False), matrix.total

        def formula(cells: WeightedCells) -> Array:
            observed, row, column = cells.values.astype(np.float64), rows(cells), columns(cells)
            expected = ratio(row * column, total)
            excess = ratio(observed - expected, expected)
            is_kept = (np.abs(excess) if self.signed else excess) > _ROUNDING
            return np.where(is_kept, np.copysign(self._score(observed, expected, row, column, total), excess), 0)

        return formula


def _information(observed: Array, expected: Array) -> Array:
    """O log(O / E), and 0 where either is."""
    ratios = ratio(observed, expected)
    result: Array = observed * np.log(ratios, out=np.zeros_like(ratios), where=ratios > 0)
    return result


@dataclass(frozen=True)
class LocalPMI(_Association):
    """Local mutual information, O log(O / E)."""

    _spec = "local-pmi"

    def _score(self, observed: Array, expected: Array, row: Array, column: Array, total: float) -> Array:
        return _information(observed, expected)


@dataclass(frozen=True)
class TScore(_Association):
    """The t-score, (O - E) / √O.

    With `variance="expected"` it is (O - E) / √E, which is in proportion to Curran's t-test weight.
    """

    _spec = "t-score"

    variance: Literal["observed", "expected"] = "observed"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_choice("variance", ("observed", "expected"))

    def _score(self, observed: Array, expected: Array, row: Array, column: Array, total: float) -> Array:
        return ratio(observed - expected, np.sqrt(observed if self.variance == "observed" else expected))


@dataclass(frozen=True)
class LogLikelihood(_Association):
    """Dunning's G², 2 Σ O log(O / E) over the cell's 2 × 2 table."""

    _spec = "log-likelihood"

    def _score(self, observed: Array, expected: Array, row: Array, column: Array, total: float) -> Array:
        rest = total - row - column
        table = [(observed, expected), (rest + observed, rest + expected)]
        table += [(margin - observed, margin - expected) for margin in (row, column)]
        score: Array = 2 * np.sum([_information(*cell) for cell in table], axis=0)
        return score


@dataclass(frozen=True)
class ChiSquared(_Association):
    """Pearson's χ², Σ (O - E)² / E over the cell's 2 × 2 table."""

    _spec = "chi-squared"

    def _score(self, observed: Array, expected: Array, row: Array, column: Array, total: float) -> Array:
        return ratio((observed - expected) ** 2 * total**2, expected * (total - row) * (total - column))


@dataclass(frozen=True)
class Dice(Weighting):
    """Dice's coefficient, 2 O / (row total + column total)."""

    _spec = "dice"
    needs = Values.COUNTS

    def formula(self, matrix: Matrix) -> Formula:
        rows, columns = matrix.totals(of_rows=True), matrix.totals(of_rows=False)
        return lambda cells: ratio(2 * cells.values, rows(cells) + columns(cells))
