"""The resources in force: how much memory the work may use, and the cluster that it may run on.

They are held in a context variable, so each caller has its own, and `_tasks` carries them into worker threads.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from firth._base._errors import UnfinishedError

MB = 10**6
LEAST_BUDGET = 500 * MB
# What Python, the libraries and the compiled kernels take before any work.
_OVERHEAD = 250 * MB
# Of the rest of the budget: what long-lived arrays may hold before they go to files, and what a stage may work in.
_SHARE_FOR_ARRAYS = 0.4
_SHARE_FOR_WORK = 0.7


class Cluster(Protocol):
    """Other machines that can run tasks. `_cluster.DaskCluster` is the one kind."""

    def sharing(self, parent: Path) -> AbstractContextManager[Path]:
        """Make a folder in `parent` that every worker can use, for as long as the block lasts."""

    def results(self, folder: Path, work: Callable[[Any], Any], tasks: Iterable[Any], batch_size: int) -> Iterator[Any]:
        """Yield each task's result in order, sending `batch_size` tasks at a time through the shared `folder`."""


@dataclass(frozen=True)
class Resources:
    """`memory` is in bytes. While it is None, no job is refused for its size."""

    memory: int | None = None
    cluster: Cluster | None = None

    @property
    def budget(self) -> int:
        """The bytes to plan for: `memory`, or else three quarters of the machine's."""
        return self.memory or _default_budget()


_in_force = ContextVar("resources", default=Resources())  # noqa: B039  (frozen)


def current() -> Resources:
    """Return the resources in force."""
    return _in_force.get()


@contextmanager
def using(resources: Resources) -> Iterator[None]:
    """Put these resources in force within the block."""
    token = _in_force.set(resources)
    try:
        yield
    finally:
        _in_force.reset(token)


@cache
def _default_budget() -> int:
    import psutil

    return max(psutil.virtual_memory().total * 3 // 4, LEAST_BUDGET)


def working_room() -> int:
    """Return the bytes that one stage of the work may use for its temporary arrays."""
    return int((current().budget - _OVERHEAD) * _SHARE_FOR_WORK)


def has_room_for(size: int) -> bool:
    """Return whether a long-lived array of `size` bytes may stay in memory."""
    import psutil

    used = psutil.Process().memory_info()
    # The system can drop the pages of mapped files, so they do not count.
    anonymous: int = used.rss - getattr(used, "shared", 0)
    return anonymous + size <= _OVERHEAD + (current().budget - _OVERHEAD) * _SHARE_FOR_ARRAYS


def require(size: float, job: str, otherwise: str) -> None:
    """Refuse a job that needs `size` bytes to work in, if a budget is in force and has not that room.

    The message names the `job` and the budget that it needs, and ends with the advice in `otherwise`.
    """
    if current().memory and size > working_room():
        needed = written_size(_OVERHEAD + size / _SHARE_FOR_WORK + 1)
        given = written_size(current().budget)
        raise UnfinishedError(f"{job} does not fit in {given}. Give --memory {needed}, or {otherwise}.")


def written_size(size: float) -> str:
    """Return a number of bytes as `--memory` takes it, rounded up."""
    if size > 950 * MB:
        return f"{math.ceil(size / (100 * MB)) / 10:g}GB"
    return f"{math.ceil(size / (50 * MB)) * 50}MB"
