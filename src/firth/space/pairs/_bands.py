"""Banding, which turns signatures into candidate pairs without comparing every two rows.

A *band* is a run of a signature, taken as one number. The rows that agree on a band share a *bucket*, and any two rows
that share a bucket are candidates. The thesaurus and the search for duplicate documents both work so.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._runtime._tasks import run


def band_buckets(band_values: Callable[[int], Array], band_count: int) -> Array:
    """Return the number of each row's bucket in each band, rows × bands. No two bands share a number.

    `band_values(n)` gives every row's value for band `n`.
    """

    def buckets(band: int) -> Array:
        values = band_values(band)
        return np.unique(values, return_inverse=True)[1] + band * len(values)

    return np.array(list(run(buckets, range(band_count)))).T


def bucket_members(buckets: Array) -> Any:
    """Return a sparse matrix of truth values, rows × buckets. Its product with its transpose has the candidates."""
    from scipy import sparse

    row_count, band_count = buckets.shape
    return sparse.csr_array((np.ones(buckets.size, bool), buckets.ravel(), np.arange(row_count + 1) * band_count))
