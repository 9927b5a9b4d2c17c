"""Holding BLAS to one thread. It splits its sums by thread count, so firth threads over fixed blocks itself."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_lock = threading.Lock()
# A token for each block that holds the limit, and each limited library with the threads that it had before.
_holders: set[object] = set()
_originals: dict[str, tuple[Any, int]] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread within the block.

    The limit is the whole process's, so only the last thread to leave lifts it. It reaches the libraries that are
    loaded already. SciPy has its own, so import that first.
    """
    from threadpoolctl import ThreadpoolController

    libraries = ThreadpoolController().select(user_api="blas").lib_controllers
    holder = object()
    try:
        with _lock:
            _holders.add(holder)
            for library in libraries:
                _originals.setdefault(library.filepath, (library, library.num_threads))
                _set_threads(library, 1)
        yield
    finally:
        with _lock:
            _holders.discard(holder)
            while _originals and not _holders:
                _, (library, threads) = _originals.popitem()
                _set_threads(library, threads)


def _set_threads(library: Any, count: int) -> None:
    library.set_num_threads(count)
    # threadpoolctl 3.8 ignores all other threads until this one lets go.
    if hasattr(library, "clear_controlling_thread"):
        library.clear_controlling_thread()


@contextmanager
def repeatably() -> Iterator[None]:
    """Like `serial_blas`, for scikit-learn and Faiss, which split their sums among OpenMP's threads too.

    OpenMP's limit is each thread's own.
    """
    import sklearn  # noqa: F401  It loads its OpenMP and SciPy's BLAS, which the limits would otherwise miss.
    from threadpoolctl import threadpool_limits

    with serial_blas(), threadpool_limits(1, user_api="openmp"):
        yield
