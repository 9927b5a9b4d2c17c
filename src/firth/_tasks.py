"""Running pure tasks on threads or on a cluster, with results that do not depend on how many there are."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import numpy as np

from firth._arrays import Array
from firth._errors import InputError
from firth._resources import MB, current, working_room
from firth._scratch import shared_folder

Task = TypeVar("Task")
Result = TypeVar("Result")

_USUAL_TASK = 100 * MB
_is_alone = ContextVar("is_alone", default=False)


def thread_count() -> int:
    setting = os.environ.get("FIRTH_THREADS", "").strip()
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"FIRTH_THREADS must be a whole number from 1 up, not {setting!r}.")
    return int(setting)


def run(work: Callable[[Task], Result], tasks: Iterable[Task], *, most: int = 64, memory: int = 0) -> Iterator[Result]:
    """Yield each task's result in order, drawing only a few tasks ahead so that memory stays bounded.

    A task works in `memory` bytes. The pool lives for one call, so other callers and forked children share nothing.
    """
    if _is_alone.get() or (isinstance(tasks, list) and len(tasks) < 2):
        yield from map(work, tasks)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    threads = min(thread_count(), most)
    if memory or current().memory:
        threads = max(1, min(threads, working_room() // (memory or _USUAL_TASK)))
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            waiting.append(pool.submit(work, task))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def spread(
    work: Callable[[Task], Result], tasks: Iterable[Task], *, most: int = 64, memory: int = 0, together: int = 1
) -> Iterator[Result]:
    """Like `run`, for work that changes nothing and so may go to a cluster. Short tasks go there `together`."""
    if not (folder := shared_folder()):
        return run(work, tasks, most=most, memory=memory)
    from firth._cluster import results

    return results(current().client, folder, work, tasks, together)


@contextmanager
def alone() -> Iterator[None]:
    """For a task on a cluster, whose worker has its own threads."""
    token = _is_alone.set(True)
    try:
        yield
    finally:
        _is_alone.reset(token)


def run_all(work: Callable[[Task], object], tasks: Iterable[Task]) -> None:
    deque(run(work, tasks), maxlen=0)


def release_memory() -> None:
    """glibc holds on to what other threads have freed: about 300 MB after indexing. This hands it back."""
    import ctypes

    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def slices(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def balanced_slices(offsets: Array, load: int) -> list[slice]:
    """Cut items into runs of about `load` work each; item i's work is `offsets[i + 1] - offsets[i]`."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + load, offsets[-1], load))
    edges = np.unique(np.concatenate([[0], cuts, [len(offsets) - 1]])).tolist()
    return list(map(slice, edges, edges[1:]))
