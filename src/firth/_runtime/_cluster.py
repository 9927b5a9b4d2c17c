"""Tasks on Dask. Only names of files go through it: a task and its result are files in a folder that all can see.

A task only reads its inputs, and writes a new file, so it can be run again at any time.
"""

import re
import shutil
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

from filelock import FileLock

from firth._base._errors import FirthError, InputError, UnfinishedError, import_extra
from firth._base._report import note, quiet
from firth._base._version import VERSION
from firth._runtime._parcels import read_parcel, write_parcel
from firth._runtime._tasks import alone

distributed = import_extra("distributed", "dask", "A cluster")

_SECONDS_TO_CONNECT = 5
_SECONDS_FOR_A_WORKER = 15
_SECONDS_FOR_A_RETURN = 120
_RETRIES = 2
_LOCAL_ADDRESS = re.compile(r"^inproc:|//(127\.|localhost:|\[::1\])")
_loading = Lock()


@contextmanager
def connected(scheduler: Any) -> Iterator["DaskCluster"]:
    """Give the cluster behind a `distributed.Client` or an address. A connection made here ends with the block."""
    if isinstance(scheduler, distributed.Client):
        yield DaskCluster(scheduler)
        return
    if not isinstance(scheduler, str):
        raise InputError(f"The scheduler is an address or a distributed.Client, not {scheduler!r}.")
    try:
        client = distributed.Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}. Start one: dask scheduler") from None
    with client:
        yield DaskCluster(client)


class DaskCluster:
    """The client's side of a cluster."""

    def __init__(self, client: Any) -> None:
        self._client = client

    @contextmanager
    def sharing(self, parent: Path) -> Iterator[Path]:
        """Make a new folder in `parent`, and give it once every worker has shown that it can use it."""
        parent.mkdir(exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="shared-", dir=parent))
        try:
            with FileLock(folder / "lock"):
                with self._blaming_the_scheduler():
                    self._check_workers(folder)
                yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                parent.rmdir()

    def results(self, folder: Path, work: Callable[[Any], Any], tasks: Iterable[Any], batch_size: int) -> Iterator[Any]:
        """Yield each task's result in order. Only a few tasks are out at a time, so the folder never holds many."""
        client = self._client
        with self._blaming_the_scheduler():
            is_local = bool(_LOCAL_ADDRESS.search(client.scheduler.address))
            most_waiting = 2 * max(sum(client.nthreads().values()), 1)
            work_file = write_parcel(work, folder, is_local=is_local)
            waiting: deque[tuple[Any, Path]] = deque()
            try:
                for batch in _batches(tasks, batch_size):
                    batch_file = write_parcel(batch, folder, is_local=is_local)
                    future = client.submit(_perform, work_file, batch_file, pure=False, retries=_RETRIES)
                    waiting.append((future, batch_file))
                    if len(waiting) > most_waiting:
                        yield from self._collected(*waiting.popleft())
                while waiting:
                    yield from self._collected(*waiting.popleft())
            finally:
                work_file.unlink(missing_ok=True)
                for future, _ in waiting:
                    future.release()

    @contextmanager
    def _blaming_the_scheduler(self) -> Iterator[None]:
        """Give one message for the errors of many kinds that a client raises when it has lost its scheduler."""
        try:
            yield
        except (Exception, CancelledError) as error:
            is_broken_off = isinstance(error, distributed.comm.CommClosedError | CancelledError)
            if (is_broken_off or self._client.status != "running") and not isinstance(error, FirthError):
                raise UnfinishedError("The scheduler has gone. Run this again once it is back.") from error
            raise

    def _check_workers(self, folder: Path) -> None:
        # A local function is sent whole, so it runs even on a worker that lacks firth.
        def fault_of_worker(folder: str, version: str) -> str | None:
            import importlib.util
            import os

            if not os.access(folder, os.R_OK | os.W_OK):
                return f"cannot write to {folder}. It needs the store at the same path, as the same user"
            installed = importlib.util.find_spec("firth") and importlib.import_module("firth").__version__
            return None if installed == version else f"needs firth {version}, and has {installed or 'none'}"

        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            address = self._client.scheduler.address
            raise UnfinishedError(f"The scheduler has no worker. Start one: dask worker {address}") from None
        faults = self._client.run(fault_of_worker, str(folder), VERSION, on_error="ignore")
        for worker, fault in faults.items():
            if fault:
                raise UnfinishedError(f"The worker at {worker} {fault}.")

    def _collected(self, future: Any, batch_file: Path) -> list[Any]:
        """Return the results of one batch, give its notes, and delete its files."""
        result_file = self._awaited(future)
        future.release()
        results, notes = read_parcel(result_file)
        result_file.unlink()
        batch_file.unlink()
        for message in notes:
            note(message)
        return list(results)

    def _awaited(self, future: Any) -> Path:
        """Return the future's result. Dask would wait for ever if every worker went, so this keeps watch."""
        worker_last_seen = time.monotonic()
        is_noted = False
        while True:
            try:
                return Path(future.result(timeout=5))
            except distributed.KilledWorker:
                raise UnfinishedError("Workers die on one task. Give them more memory, and --memory-limit 0.") from None
            except TimeoutError:
                if self._client.nthreads():
                    worker_last_seen = time.monotonic()
                    is_noted = False
                elif not is_noted:
                    note(f"Every worker has gone. Waiting up to {_SECONDS_FOR_A_RETURN} s for one to come back.")
                    is_noted = True
                if time.monotonic() - worker_last_seen > _SECONDS_FOR_A_RETURN:
                    raise UnfinishedError("Every worker has gone. Run this again once some are back.") from None


def _batches(tasks: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(tasks)
    while batch := list(islice(remaining, size)):
        yield batch


def _perform(work_file: Path, batch_file: Path) -> Path:
    """On a worker: run a batch of tasks, and return the file that holds their results and notes."""
    try:
        with _loading:
            _use_one_blas_thread()
            work = _read_work(work_file)
        batch = read_parcel(batch_file)
    except FileNotFoundError as error:
        raise UnfinishedError(f"A worker cannot see {error.filename}. It needs the store at the same path.") from None
    with quiet() as notes, alone():
        results = [work(task) for task in batch]
    return write_parcel((results, notes), work_file.parent, is_local=True)


# All the batches of a job share one function, which a worker reads once.
_read_work = lru_cache(1)(read_parcel)


@cache
def _use_one_blas_thread() -> None:
    """Hold BLAS to one thread for the rest of the worker's life."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, user_api="blas")
