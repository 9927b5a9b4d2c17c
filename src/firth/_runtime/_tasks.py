"""Running pure tasks on threads or on a cluster, with results that do not depend on how many there are."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from itertools import pairwise
from typing import TypeVar

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, quiet, showing
from firth._runtime._budget import MB, current, working_room
from firth._runtime._scratch import shared_folder, unshared

Task = TypeVar("Task")
Result = TypeVar("Result")

_USUAL_TASK_MEMORY = 100 * MB
_is_alone = ContextVar("is_alone", default=False)


def thread_count() -> int:
    """Return `FIRTH_THREADS`, or else the number of cores that this process may use."""
    setting = os.environ.get("FIRTH_THREADS", "").strip()
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"FIRTH_THREADS must be a whole number from 1 up, not {setting!r}.")
    return int(setting)


def run(
    work: Callable[[Task], Result], tasks: Iterable[Task], *, max_threads: int = 64, memory: int = 0
) -> Iterator[Result]:
    """Yield `work(task)` for each task in order, drawing only a few tasks ahead so that memory stays bounded.

    It uses up to `max_threads`, and fewer if the budget has no room for that many tasks of `memory` bytes each.
    A task sees its caller's context, such as the budget. Its notes are given with its result, so their order repeats.
    The pool lives for one call, so other callers and forked children share nothing.
    """
    if _is_alone.get() or (isinstance(tasks, list) and len(tasks) < 2):
        yield from map(work, tasks)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    threads = min(thread_count(), max_threads)
    if memory or current().memory:
        affordable = working_room() // (memory or _USUAL_TASK_MEMORY)
        threads = max(1, min(threads, affordable))
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[tuple[Result, list[str]]]] = deque()
    try:
        for task in tasks:
            # Two threads cannot be in one context at once, so each task has a copy.
            waiting.append(pool.submit(copy_context().run, _perform, work, task))
            if len(waiting) > threads:
                yield _delivered(*waiting.popleft().result())
        while waiting:
            yield _delivered(*waiting.popleft().result())
    finally:
        pool.shutdown(cancel_futures=True)


def _perform(work: Callable[[Task], Result], task: Task) -> tuple[Result, list[str]]:
    """Run one task in a worker thread, and return its result and its notes."""
    # The caller shows the progress. What is small enough for one thread is not worth sending on to a cluster.
    with quiet() as notes, showing(None), unshared():
        return work(task), notes


def _delivered(result: Result, notes: list[str]) -> Result:
    for message in notes:
        note(message)
    return result


def run_all(work: Callable[[Task], object], tasks: Iterable[Task]) -> None:
    """Run every task for its effect, such as filling its own part of an array."""
    for _ in run(work, tasks):
        pass


def spread(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    max_threads: int = 64,
    memory: int = 0,
    batch_size: int = 1,
) -> Iterator[Result]:
    """Like `run`, for work that changes nothing and so may go to a cluster. It is sent `batch_size` tasks at a time."""
    cluster = current().cluster
    folder = shared_folder()
    if cluster and folder:
        return cluster.results(folder, work, tasks, batch_size)
    return run(work, tasks, max_threads=max_threads, memory=memory)


@contextmanager
def alone() -> Iterator[None]:
    """Start no threads within this block. It is for a task on a cluster, whose worker has threads of its own."""
    token = _is_alone.set(True)
    try:
        yield
    finally:
        _is_alone.reset(token)


def release_memory() -> None:
    """Hand back to the system what other threads have freed. glibc holds on to about 300 MB of it after indexing."""
    import ctypes

    if sys.platform == "linux":
        trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
        if trim:
            trim(0)


def slices(length: int, step: int) -> list[slice]:
    """Cut `range(length)` into runs of `step`. The last may be shorter."""
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def balanced_slices(offsets: Array, load: int) -> list[slice]:
    """Cut items into runs of about `load` work each, where item i's work is `offsets[i + 1] - offsets[i]`."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + load, offsets[-1], load))
    edges = np.unique(np.concatenate([[0], cuts, [len(offsets) - 1]])).tolist()
    return [slice(start, stop) for start, stop in pairwise(edges)]
