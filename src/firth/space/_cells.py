"""Some rows of a sparse or a dense space, in the one form that measures work on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array


@dataclass
class RowValues:
    """Values in double precision: a matrix or, with `lengths` and `columns`, sparse rows laid end to end."""

    values: Array
    width: int
    lengths: Array | None = None
    columns: Array | None = None

    @classmethod
    def of(cls, matrix: Any) -> "RowValues":
        """The rows of a NumPy array or a SciPy `csr_array`."""
        if isinstance(matrix, np.ndarray):
            return cls(matrix.astype(np.float64), matrix.shape[1])
        return cls(matrix.data.astype(np.float64), matrix.shape[1], np.diff(matrix.indptr), matrix.indices)

    @property
    def owners(self) -> Array:
        """The row of each sparse cell."""
        assert self.lengths is not None
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def total(self, values: Array) -> Array:
        """Each row's sum. Sparse cells are added strictly in order, as the kernels add them."""
        if self.lengths is None:
            sums: Array = values.sum(axis=1)
            return sums
        return np.bincount(self.owners, values, len(self.lengths)).astype(np.float64, copy=False)

    def divided(self, divisors: Array) -> Array:
        """Each row over its own divisor, unless that is zero."""
        divisors = np.where(divisors, divisors, 1)
        spread = divisors[:, None] if self.lengths is None else np.repeat(divisors, self.lengths)
        quotients: Array = self.values / spread
        return quotients

    def proportions(self) -> Array:
        return self.divided(self.total(self.values))


@dataclass(frozen=True)
class Side:
    """Rows made ready for a measure: their values for each of its sums, and their `sizes`, f2 or f3, if it has any."""

    values: list[Array]
    sizes: Array | None = None

    def sizes_at(self, index: Any) -> Array | None:
        return None if self.sizes is None else self.sizes[index]
