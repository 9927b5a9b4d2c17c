"""Ridge regression."""

import numpy as np

from firth._arrays import Array


def ridge(inputs: Array, targets: Array, penalty: float) -> Array:
    """The W that minimises ‖inputs W - targets‖² + penalty ‖W‖². With no rows it is zeros."""
    inputs = inputs.astype(np.float64)
    gram = inputs.T @ inputs + penalty * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ targets).astype(np.float32)
