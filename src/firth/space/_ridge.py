"""Ridge regression by its normal equations, which can be summed a batch of rows at a time."""

from collections.abc import Iterable

import numpy as np

from firth._base._arrays import Array
from firth._runtime._blas import serial_blas


def ridge(inputs: Array, targets: Array, penalty: float) -> Array:
    """Return the W that minimises ‖inputs W - targets‖² + penalty ‖W‖², in single precision. With no rows it is 0."""
    with serial_blas():
        return ridge_from_moments([moments(inputs.astype(np.float64), targets)], penalty).astype(np.float32)


def moments(inputs: Array, targets: Array) -> Array:
    """Return all that the regression needs of some rows: inputsᵀ inputs, with inputsᵀ targets to its right."""
    return np.hstack([inputs.T @ inputs, inputs.T @ targets]).astype(np.float64)


def ridge_from_moments(batches: Iterable[Array], penalty: float) -> Array:
    """Return W in double precision, from the `moments` of one or more batches. Call it within `serial_blas`."""
    total = sum(batches, np.zeros(1))
    width = len(total)
    return np.linalg.solve(total[:, :width] + penalty * np.eye(width), total[:, width:])
