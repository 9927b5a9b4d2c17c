"""Weightings: steps that turn each count into a measure of how much it says."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._arrays import Array
from firth._errors import InputError
from firth._report import stage
from firth._settings import checked_number
from firth._tasks import balanced_slices, run
from firth.space._rows import Block, Rows
from firth.space._sparse import Piece, Sparse, row_sums
from firth.space._step import Stage, State, Step

_CELLS_AT_ONCE = 1 << 18


def _reweight(cells: Sparse, row_factors: Array, formula: Callable[[Array, Array, Array], Array]) -> None:
    """Replace each value by `formula(value, its row's factor, its column)`, and drop the zeros."""

    def weigh(rows: slice) -> Piece:
        lengths, columns, values = cells.piece(rows)
        weights = formula(values, np.repeat(row_factors[rows], lengths), columns)
        kept = np.flatnonzero(weights != 0)
        return np.diff(np.searchsorted(kept, np.cumsum(lengths)), prepend=0), columns[kept], weights[kept]

    cells.overwrite(run(weigh, balanced_slices(cells.offsets[:], _CELLS_AT_ONCE)))


def _reciprocal(values: Array) -> Array:
    result: Array = np.divide(1, values, out=np.zeros(len(values)), where=values > 0)
    return result


@dataclass(frozen=True)
class PPMI(Step):
    """Positive pointwise mutual information: max(0, log(p(context | row) / p(context))), in nats.

    PMI overrates rare contexts, so p(context) is taken in proportion to its count to the power `smoothing`;
    1 is the textbook formula. Weights up to `threshold` become zero, which saves memory and time.
    """

    _stage = Stage.WEIGHTING
    _needs_counts = True

    smoothing: float = 0.75
    _: KW_ONLY
    threshold: float = 0.0

    def __post_init__(self) -> None:
        self._check_number("smoothing", 0, 1)
        self._check_number("threshold", 0)

    def _fit(self, rows: Rows) -> State:
        return {str(n): self._inverse_probabilities(block) for n, block in enumerate(rows.blocks)}

    def _inverse_probabilities(self, block: Block) -> Array:
        totals = block.column_totals[:]
        smoothed = np.where(totals > 0, totals**self.smoothing, 0)
        # Contexts that were left out keep their share of the probability.
        scale = totals.sum() / block.total / smoothed.sum() if totals.any() else 0
        return _reciprocal(smoothed * scale).astype(np.float32)

    def _apply(self, state: State, rows: Rows) -> None:
        with stage("Weighting", len(rows.blocks)) as advance:
            for n, block in enumerate(rows.blocks):
                self._weigh(block, state[str(n)][:])
                advance(1)

    def _weigh(self, block: Block, inverse_probabilities: Array) -> None:
        # Rounding must not turn independence, a ratio of exactly 1, into a weight.
        least = np.exp(self.threshold) * (1 + 1e-6)

        def formula(counts: Array, inverse_totals: Array, columns: Array) -> Array:
            ratios = counts * inverse_totals * inverse_probabilities.take(columns)
            weights: Array = np.log(np.maximum(ratios, 1)) * (ratios > np.float32(least))
            return weights

        _reweight(block.cells, _reciprocal(block.row_totals[:]).astype(np.float32), formula)


def squared_lengths(cells: Sparse) -> Array:
    def of(rows: slice) -> Array:
        lengths, _, values = cells.piece(rows)
        return row_sums(lengths, np.square(values, dtype=np.float64))

    return np.concatenate([np.empty(0), *run(of, balanced_slices(cells.offsets[:], _CELLS_AT_ONCE))])


@dataclass(frozen=True)
class Balance(Step):
    """Scale the blocks of contexts so that their Frobenius norms stand in the ratio `shares`.

    Otherwise the block with the most cells would outweigh the rest. The first block keeps its size.
    """

    _stage = Stage.WEIGHTING

    shares: Sequence[float]

    def __post_init__(self) -> None:
        if not isinstance(self.shares, Iterable):
            raise InputError(f"Balance takes a list of shares, one for each block, not {self.shares!r}.")
        self._set("shares", tuple(checked_number("A block's share", share, 1e-6) for share in self.shares))

    def _check(self, blocks: int) -> None:
        if len(self.shares) != blocks:
            raise InputError(f"Balance needs one share for each context: {blocks}, not {len(self.shares)}.")

    def _fit(self, rows: Rows) -> State:
        norms = np.sqrt([squared_lengths(cells).sum() for cells in rows.cells])
        scales = np.array(self.shares) * _reciprocal(norms)
        return {"scales": scales / next(iter(scales[scales > 0]), 1)}

    def _apply(self, state: State, rows: Rows) -> None:
        for cells, scale in zip(rows.cells, state["scales"][:].tolist(), strict=True):
            np.multiply(cells.values[:], scale, out=cells.values[:])
