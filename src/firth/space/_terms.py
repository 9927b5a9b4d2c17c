"""What one shared context adds to a comparison: the f1 of Turney and Pantel's equation 15."""

from typing import Any

import numpy as np

PRODUCT, COMMON, SKEW, MIXTURE = range(4)
# Turns 0 log(b / 0) into 0, and changes nothing else.
_TINY = 1e-290


def term(kind: int, a: Any, b: Any) -> Any:
    """Zero if `a` or `b` is. It takes arrays, and is also compiled for single numbers."""
    if kind == PRODUCT:
        return a * b
    if kind == COMMON:  # The lesser size, if the signs agree.
        return np.maximum(np.maximum(np.minimum(a, b), -np.maximum(a, b)), 0.0)
    if kind == SKEW:
        return a * np.log1p(b / (a + _TINY))
    return (a * np.log1p(b / (a + _TINY)) + b * np.log1p(a / (b + _TINY))) / 2
