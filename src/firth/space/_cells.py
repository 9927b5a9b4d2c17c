"""Some rows of a sparse or a dense space, in the one form that measures work on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array


@dataclass
class RowValues:
    """Some rows of `width` columns, in double precision.

    If they are dense, `values` is rows × `width`. If they are sparse, it has their cells laid end to end, `lengths`
    says how many each row has, and `columns` where each stands.
    """

    values: Array
    width: int
    lengths: Array | None = None
    columns: Array | None = None

    @classmethod
    def of(cls, matrix: Any) -> "RowValues":
        """Return the rows of a NumPy array or a SciPy `csr_array`."""
        if isinstance(matrix, np.ndarray):
            return cls(matrix.astype(np.float64), matrix.shape[1])
        return cls(matrix.data.astype(np.float64), matrix.shape[1], np.diff(matrix.indptr), matrix.indices)

    @property
    def owners(self) -> Array:
        """The row of each sparse cell."""
        assert self.lengths is not None
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def total(self, values: Array) -> Array:
        """Return each row's sum of `values`, which are laid out as the rows' own are.

        Sparse cells are added strictly in order, as the kernels add them.
        """
        if self.lengths is None:
            sums: Array = values.sum(axis=1)
            return sums
        return np.bincount(self.owners, values, len(self.lengths)).astype(np.float64, copy=False)

    def divided(self, divisors: Array) -> Array:
        """Return the values with each row divided by its divisor. A row whose divisor is zero is left as it is."""
        divisors = np.where(divisors, divisors, 1)
        cell_divisors = divisors[:, None] if self.lengths is None else np.repeat(divisors, self.lengths)
        quotients: Array = self.values / cell_divisors
        return quotients

    def proportions(self) -> Array:
        """Return the values with each row scaled to sum to 1."""
        return self.divided(self.total(self.values))

    def mean(self) -> "RowValues":
        """Return one row that is the mean of these."""
        if self.lengths is None or self.columns is None:
            return RowValues(self.values.mean(axis=0)[None], self.width)
        columns, places = np.unique(self.columns, return_inverse=True)
        means = np.bincount(places, self.values) / len(self.lengths)
        return RowValues(means, self.width, np.array([len(columns)]), columns)


@dataclass(frozen=True)
class Side:
    """Rows made ready to stand on one side of a measure, as the queries or as what they are compared with.

    - `values`: for each of the measure's sums, what the rows bring to it, laid out as in `RowValues`.
    - `sizes`: a number for each row, if the measure needs one: f2 or f3 in the formula of `_measures`.
    """

    values: list[Array]
    sizes: Array | None = None

    def sizes_at(self, index: Any) -> Array | None:
        """Return the sizes of some of the rows, or None if the measure needs none."""
        return None if self.sizes is None else self.sizes[index]
