"""Ando's iterative scaling."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array, ratio
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import balanced_slices, run
from firth.space._reduction import Reduction
from firth.space._rows import Rows
from firth.space._sparse import side_by_side
from firth.space._step import State
from firth.space._svd import signs_of
from firth.space._weighting import row_norms

# With less than this share of its squared length left, a row is fully accounted for.
_NOTHING_LEFT = 1e-9
# With more rows than this, each dimension is found by Lanczos iteration, to within the tolerance.
_EXACT_UP_TO = 200
_TOLERANCE = 1e-2
_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class IterativeScaling(Reduction):
    """Ando's iterative scaling: like SVD, but small topics are not drowned by large ones.

    The rows start at unit length. For each of the `dimensions`, what is left of each row, r, is scaled by
    ‖r‖^`scaling`; the first right singular vector of those becomes a column of P, and is taken out of every r. A row's
    vector is x P. With `scaling` at 0, that is the SVD of the unit rows.
    """

    _spec = "iterative-scaling"

    _: KW_ONLY
    scaling: float = 2.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("scaling", 0, 20)

    def learn_dimensions(self, rows: Rows) -> State:
        # This brings in SciPy's own BLAS, which must be loaded before it can be held to one thread.
        import scipy.sparse.linalg  # noqa: F401

        units = side_by_side(rows.cells).astype(np.float64)
        units.data *= np.repeat(ratio(1, row_norms(rows.cells)), rows.cells_in_each_row())
        rank = self._rank(rows)
        residuals = _Residuals(units, rank)
        generator = np.random.default_rng(0)
        with serial_blas(), stage("Reducing", rank) as advance:
            for _ in range(rank):
                squares = residuals.squared_lengths()
                if not squares.any():
                    break
                scales = (squares / squares.max()) ** (self.scaling / 2) * (squares > 0)
                residuals.take_out(scales * residuals.first_left_vector(scales, generator))
                advance(1)
        projection = np.ascontiguousarray(residuals.axes[: residuals.axis_count].T, np.float32)
        strengths = np.linalg.norm(residuals.images[: residuals.axis_count], axis=1)
        return {"projection": projection * signs_of(projection), "strengths": strengths}


class _Residuals:
    """What is left of the unit rows X once some axes are taken out: R = X - X P Pᵀ.

    R would be dense, so it is held as X, the `axes`, which are the rows of Pᵀ, and their `images` under X. Only the
    first `axis_count` rows of those two are filled.
    """

    def __init__(self, units: Any, rank: int) -> None:
        height, width = units.shape
        self.units = units
        self.axis_count = 0
        self.axes = np.zeros((rank, width))
        self.images = np.zeros((rank, height))
        by_column = units.T.tocsr()
        parts = balanced_slices(by_column.indptr, max(units.nnz // 4 + 1, _CELLS_AT_ONCE))
        self._column_parts = [by_column[part] for part in parts]

    def squared_lengths(self) -> Array:
        """Return the squared length of each row of R."""
        at_first = np.diff(self.units.indptr) > 0  # 1, or 0 for an empty row.
        left = at_first - np.einsum("ij,ij->j", self.images, self.images)
        return np.where(left > _NOTHING_LEFT, left, 0)

    def first_left_vector(self, scales: Array, generator: "np.random.Generator") -> Array:
        """Return the first left singular vector of R, once each of its rows is multiplied by its scale."""
        from scipy.sparse import linalg

        height = len(scales)
        if height <= _EXACT_UP_TO:
            gram = (self.units @ self.units.T).toarray() - self.images.T @ self.images
            _, eigenvectors = np.linalg.eigh(scales[:, None] * gram * scales)
        else:
            operator = linalg.LinearOperator(
                (height, height), lambda vector: scales * self._gram_times(scales * vector.ravel()), dtype=np.float64
            )
            start = generator.standard_normal(height)
            _, eigenvectors = linalg.eigsh(operator, 1, which="LA", v0=start, ncv=12, tol=_TOLERANCE)
        first: Array = eigenvectors[:, -1]
        return first

    def _gram_times(self, vector: Array) -> Array:
        """Return R Rᵀ times a vector."""
        images = self.images[: self.axis_count]
        of_units = sum(run(lambda part: (part @ vector) @ part, self._column_parts))
        result: Array = of_units - (images @ vector) @ images
        return result

    def take_out(self, mixture: Array) -> None:
        """Take the direction of this mixture of the rows out of all of them."""
        axis = mixture @ self.units
        earlier = self.axes[: self.axis_count]
        for _ in range(2):  # The second time mends the rounding of the first.
            axis -= (earlier @ axis) @ earlier
        self.axes[self.axis_count] = axis / np.linalg.norm(axis)
        self.images[self.axis_count] = self.units @ self.axes[self.axis_count]
        self.axis_count += 1
