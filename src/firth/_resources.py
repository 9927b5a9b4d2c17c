"""How much memory the work may use, and on which machines it runs."""

import math
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

from firth._errors import InputError

MB = 10**6
# Python, the libraries and the compiled kernels.
_BASE, _LEAST = 250 * MB, 500 * MB
# Of the rest, what long-lived arrays may hold before they go to files, and what a stage may work in.
_FOR_ARRAYS, _FOR_WORK = 0.4, 0.7
_UNITS = {"m": 2, "g": 3, "t": 4}


class UnfinishedError(InputError):
    """The job can be run again with other resources, so the stages that it has finished are kept."""


@dataclass(frozen=True)
class Resources:
    memory: int | None = None
    client: Any = None

    @property
    def budget(self) -> int:
        return self.memory or _default_budget()


_current = ContextVar("resources", default=Resources())  # noqa: B039  (frozen)
current = _current.get


@contextmanager
def resources(*, memory: int | str | None = None, scheduler: Any = None) -> Iterator[None]:
    """Within this block, keep to a `memory` budget such as `"2GB"`, and send tasks to a Dask `scheduler`.

    That is a `distributed.Client` or an address. What is not given stays as it was.
    """
    outer = current()
    budget = outer.memory if memory is None else _bytes_of(memory)
    with ExitStack() as stack:
        client = outer.client
        if scheduler is not None:
            from firth._cluster import connected

            client = stack.enter_context(connected(scheduler))
        stack.callback(_current.reset, _current.set(Resources(budget, client)))
        yield


def _bytes_of(memory: object) -> int:
    if isinstance(memory, str) and (match := re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*([mgt])(i?)b?\s*", memory.lower())):
        memory = int(float(match[1]) * (1024 if match[3] else 1000) ** _UNITS[match[2]])
    if type(memory) is not int:
        raise InputError(f"Give the memory with its unit, as in 2GB, 1.5GB or 800MB, not {memory!r}.")
    if memory < _LEAST:
        raise InputError(f"That is too little memory for any job. Give --memory {_written(_LEAST)} or more.")
    return memory


def _written(size: float) -> str:
    """Rounded up."""
    return f"{math.ceil(size / (100 * MB)) / 10:g}GB" if size > 950 * MB else f"{math.ceil(size / (50 * MB)) * 50}MB"


@cache
def _default_budget() -> int:
    import psutil

    return max(psutil.virtual_memory().total * 3 // 4, _LEAST)


def working_room() -> int:
    return int((current().budget - _BASE) * _FOR_WORK)


def has_room_for(size: int) -> bool:
    """Whether a long-lived array of so many bytes may stay in memory."""
    import psutil

    used = psutil.Process().memory_info()
    anonymous: int = used.rss - getattr(used, "shared", 0)
    return anonymous + size <= _BASE + (current().budget - _BASE) * _FOR_ARRAYS


def require(size: float, job: str, otherwise: str) -> None:
    """Refuse a job that needs `size` bytes to work in, if a budget is in force and has not that room."""
    if current().memory and size > working_room():
        needed, given = _written(_BASE + size / _FOR_WORK + 1), _written(current().budget)
        raise UnfinishedError(f"{job} does not fit in {given}. Give --memory {needed}, or {otherwise}.")
