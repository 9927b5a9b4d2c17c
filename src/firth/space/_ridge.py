"""Ridge regression."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._blas import repeatably


def ridge(inputs: Array, targets: Array, penalty: float) -> Array:
    """The W that minimises ‖inputs W - targets‖² + penalty ‖W‖². With no rows it is zeros."""
    from sklearn.linear_model import Ridge

    shape = inputs.shape[1], targets.shape[1]
    if not len(inputs):
        return np.zeros(shape, np.float32)
    with repeatably():
        fitted = Ridge(penalty, fit_intercept=False).fit(inputs.astype(np.float64), targets)
    weights: Array = fitted.coef_.T.reshape(shape).astype(np.float32)
    return weights
