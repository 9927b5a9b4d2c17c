"""`firth.resources`: the user's choice of a memory budget and a cluster."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from firth._base._errors import InputError
from firth._runtime._budget import LEAST_BUDGET, Resources, current, using, written_size

_SIZE = re.compile(r"\s*(?P<number>\d+\.?\d*|\.\d+)\s*(?P<prefix>[mgt])(?P<binary>i?)b?\s*")
_POWER_OF_PREFIX = {"m": 2, "g": 3, "t": 4}


@contextmanager
def resources(*, memory: int | str | None = None, scheduler: Any = None) -> Iterator[None]:
    """Within this block, keep to a `memory` budget, and send tasks to a Dask `scheduler`.

    `memory` is a number of bytes, or a size such as `"2GB"`. `scheduler` is a `distributed.Client` or an address.
    What is not given stays as it was.

    >>> import firth
    >>> with firth.resources(memory="2GB"):
    ...     corpus = firth.Corpus.build("small.firth", texts=["She plays the violin."], space=False)
    >>> corpus.info().tokens
    4
    """
    budget = current().memory if memory is None else _bytes_of(memory)
    cluster = current().cluster
    with ExitStack() as stack:
        if scheduler is not None:
            from firth._runtime._cluster import connected  # Dask is an extra.

            cluster = stack.enter_context(connected(scheduler))
        with using(Resources(budget, cluster)):
            yield


def _bytes_of(memory: object) -> int:
    match = _SIZE.fullmatch(memory.lower()) if isinstance(memory, str) else None
    if match:
        base = 1024 if match["binary"] else 1000
        memory = int(float(match["number"]) * base ** _POWER_OF_PREFIX[match["prefix"]])
    if type(memory) is not int:
        raise InputError(f"Give the memory with its unit, as in 2GB, 1.5GB or 800MB, not {memory!r}.")
    if memory < LEAST_BUDGET:
        raise InputError(f"That is too little memory for any job. Give --memory {written_size(LEAST_BUDGET)} or more.")
    return memory
