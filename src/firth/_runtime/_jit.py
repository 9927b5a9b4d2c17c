"""Compiling kernels. Importing this imports Numba, so only `_kernels` modules do."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function on its first call. It releases the GIL, and is cached on disk where that is possible."""
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No folder for the cache can be written.
        return cast(Function, numba.njit(**options)(function))
