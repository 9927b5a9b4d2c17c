"""Ando's iterative scaling."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import balanced_slices, run
from firth.space._reduction import Reduction, row_lengths
from firth.space._rows import Rows
from firth.space._sparse import side_by_side
from firth.space._step import State
from firth.space._svd import signs_of
from firth.space._weighting import ratio, squared_lengths

# With less than this share of its squared length left, a row is fully accounted for.
_NOTHING_LEFT = 1e-9
_EXACT_UP_TO = 200
_TOLERANCE = 1e-2
_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class IterativeScaling(Reduction):
    """Ando's iterative scaling: like SVD, but small topics are not drowned by large ones.

    The rows start at unit length. For each dimension, what is left of each row, r, is scaled by ‖r‖^`scaling`; the
    first right singular vector of those becomes a column of P, and is taken out of every r. A row's vector is
    x P. With `scaling` at 0, that is the SVD of the unit rows.
    """

    _spec = "iterative-scaling"

    _: KW_ONLY
    scaling: float = 2.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("scaling", 0, 20)

    def _learn(self, rows: Rows) -> State:
        from scipy.sparse import linalg

        units, lengths = side_by_side(rows.cells).astype(np.float64), row_lengths(rows)
        units.data *= np.repeat(ratio(1, np.sqrt(sum(map(squared_lengths, rows.cells)))), lengths)
        residuals, chance = _Residuals(units, self._rank(rows)), np.random.default_rng(0)
        with serial_blas(), stage("Reducing", self._rank(rows)) as advance:
            while residuals.found < self._rank(rows) and (left := residuals.squares()).any():
                scales = (left / left.max()) ** (self.scaling / 2) * (left > 0)

                def gram(vector: Array, scales: Array = scales) -> Array:
                    image: Array = scales * residuals.gram(scales * vector.ravel())
                    return image

                if len(rows) <= _EXACT_UP_TO:
                    first = np.linalg.eigh(scales[:, None] * residuals.whole_gram() * scales)[1][:, -1]
                else:
                    operator = linalg.LinearOperator((len(rows), len(rows)), gram, dtype=np.float64)
                    start = chance.standard_normal(len(rows))
                    first = linalg.eigsh(operator, 1, which="LA", v0=start, ncv=12, tol=_TOLERANCE)[1][:, 0]
                residuals.take_out(scales * first)
                advance(1)
        projection = np.ascontiguousarray(residuals.axes[: residuals.found].T, np.float32)
        strengths = np.linalg.norm(residuals.images[: residuals.found], axis=1)
        return {"projection": projection * signs_of(projection), "strengths": strengths}


class _Residuals:
    """R = X - X P Pᵀ, which would be dense, as X, the rows of Pᵀ and their images under X."""

    def __init__(self, units: Any, rank: int) -> None:
        self.units, self.found = units, 0
        self.axes, self.images = np.zeros((rank, units.shape[1])), np.zeros((rank, units.shape[0]))
        turned = units.T.tocsr()
        self._columns = [
            turned[part] for part in balanced_slices(turned.indptr, max(units.nnz // 4 + 1, _CELLS_AT_ONCE))
        ]

    def squares(self) -> Array:
        """Each row's squared length."""
        left = (np.diff(self.units.indptr) > 0) - np.einsum("ij,ij->j", self.images, self.images)
        return np.where(left > _NOTHING_LEFT, left, 0)

    def gram(self, vector: Array) -> Array:
        """R Rᵀ times a vector."""
        images, each = self.images[: self.found], run if len(self._columns) > 1 else map
        image: Array = sum(each(lambda part: (part @ vector) @ part, self._columns)) - (images @ vector) @ images
        return image

    def whole_gram(self) -> Array:
        gram: Array = (self.units @ self.units.T).toarray() - self.images.T @ self.images
        return gram

    def take_out(self, mixture: Array) -> None:
        """Take the direction of this mixture of the rows out of all of them."""
        axis, known = mixture @ self.units, self.axes[: self.found]
        for _ in range(2):  # The second time mends the rounding of the first.
            axis -= (known @ axis) @ known
        self.axes[self.found] = axis / np.linalg.norm(axis)
        self.images[self.found] = self.units @ self.axes[self.found]
        self.found += 1
