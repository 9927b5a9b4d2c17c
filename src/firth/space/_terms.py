"""What one shared context adds to a comparison: the f1 of Turney and Pantel's equation 15."""

from typing import Any

import numpy as np

# The kinds of term. They are plain numbers so that compiled kernels can take them.
PRODUCT = 0  # a b
COMMON = 1  # The lesser size of a and b, if their signs agree.
SKEW = 2  # a log(1 + b / a)
MIXTURE = 3  # The mean of SKEW both ways.
# Turns 0 log(b / 0) into 0, and changes nothing else.
_TINY = 1e-290


def term(kind: int, a: Any, b: Any) -> Any:
    """Return this kind of term for the values `a` and `b`. It is 0 if either is, so only shared contexts count.

    It takes arrays, and is also compiled for single numbers.
    """
    if kind == PRODUCT:
        return a * b
    if kind == COMMON:
        return np.maximum(np.maximum(np.minimum(a, b), -np.maximum(a, b)), 0.0)
    if kind == SKEW:
        return a * np.log1p(b / (a + _TINY))
    return (a * np.log1p(b / (a + _TINY)) + b * np.log1p(a / (b + _TINY))) / 2
