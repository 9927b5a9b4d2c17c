"""Tasks on Dask. Only names of files go through it: a task and its result are files in a folder that all can see.

A task only reads its inputs, and writes a new file, so it can be run again at any time.
"""

import pickle
import re
import shutil
import tempfile
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from filelock import FileLock

import firth
from firth._errors import FirthError, InputError, import_extra
from firth._memo import Memo
from firth._report import note, quiet
from firth._resources import UnfinishedError
from firth._scratch import Mapped, explaining_failure
from firth._tasks import alone

distributed = import_extra("distributed", "dask", "A cluster")
cloudpickle = import_extra("cloudpickle", "dask", "A cluster")

# Seconds to wait for the scheduler, for a first worker, and for any to come back.
_TO_CONNECT, _FOR_A_WORKER, _FOR_A_RETURN = 5, 15, 120
_RETRIES = 2
_loading = Lock()


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    if isinstance(scheduler, distributed.Client):
        yield scheduler
        return
    if not isinstance(scheduler, str):
        raise InputError(f"The scheduler is an address or a distributed.Client, not {scheduler!r}.")
    try:
        client = distributed.Client(scheduler, timeout=_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}. Start one: dask scheduler") from None
    with client:
        yield client


@contextmanager
def sharing(client: Any, parent: Path) -> Iterator[Path]:
    """A new folder, once every worker has shown that it can use it."""
    parent.mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="shared-", dir=parent))
    try:
        with FileLock(folder / "lock"):
            with _blaming_the_scheduler(client):
                _check_workers(client, folder)
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            parent.rmdir()


@contextmanager
def _blaming_the_scheduler(client: Any) -> Iterator[None]:
    """A client that has lost it raises errors of many kinds, as it tries to connect again and then closes."""
    try:
        yield
    except (Exception, CancelledError) as error:
        is_cut_off = isinstance(error, distributed.comm.CommClosedError | CancelledError) or client.status != "running"
        if is_cut_off and not isinstance(error, FirthError):
            raise UnfinishedError("The scheduler has gone. Run this again once it is back.") from error
        raise


def _check_workers(client: Any, folder: Path) -> None:
    def fault(folder: str, version: str) -> str | None:
        """Local, so that it is sent whole to a worker that lacks firth."""
        import importlib.util
        import os

        if not os.access(folder, os.R_OK | os.W_OK):
            return f"cannot write to {folder}. It needs the store at the same path, as the same user"
        own = importlib.util.find_spec("firth") and importlib.import_module("firth").__version__
        return None if own == version else f"needs firth {version}, and has {own or 'none'}"

    try:
        client.wait_for_workers(1, timeout=_FOR_A_WORKER)
    except TimeoutError:
        raise UnfinishedError(
            f"The scheduler has no worker. Start one: dask worker {client.scheduler.address}"
        ) from None
    for worker, found in client.run(fault, str(folder), firth.__version__, on_error="ignore").items():
        if found:
            raise UnfinishedError(f"The worker at {worker} {found}.")


def results(
    client: Any, folder: Path, work: Callable[[Any], Any], tasks: Iterable[Any], together: int
) -> Iterator[Any]:
    """In order. Only a few tasks are out at a time, so that the folder never holds many."""
    with _blaming_the_scheduler(client):
        is_near = bool(re.search(r"^inproc:|//(127\.|localhost:|\[::1\])", client.scheduler.address))
        ahead = 2 * max(sum(client.nthreads().values()), 1)
        job, remaining, waiting = _dumped(work, folder, is_near), iter(tasks), deque[tuple[Any, Path]]()
        try:
            while batch := list(islice(remaining, together)):
                path = _dumped(batch, folder, is_near)
                waiting.append((client.submit(_perform, job, path, pure=False, retries=_RETRIES), path))
                if len(waiting) > ahead:
                    yield from _collected(client, *waiting.popleft())
            while waiting:
                yield from _collected(client, *waiting.popleft())
        finally:
            job.unlink(missing_ok=True)
            for future, _ in waiting:
                future.release()


def _collected(client: Any, future: Any, task: Path) -> list[Any]:
    last_seen, is_noted = time.monotonic(), False
    while True:
        try:
            path = future.result(timeout=5)
            break
        except distributed.KilledWorker:
            raise UnfinishedError("Workers die on one task. Give them more memory, and --memory-limit 0.") from None
        except TimeoutError:
            if client.nthreads():
                last_seen, is_noted = time.monotonic(), False
            elif not is_noted:
                note(f"Every worker has gone. Waiting up to {_FOR_A_RETURN} s for one to come back.")
                is_noted = True
            if time.monotonic() - last_seen > _FOR_A_RETURN:
                raise UnfinishedError("Every worker has gone. Run this again once some are back.") from None
    future.release()
    found, notes = _loaded(path)
    for own in (path, task):
        own.unlink()
    for message in notes:
        note(message)
    return list(found)


def _perform(job: Path, tasks: Path) -> Path:
    """On a worker."""
    try:
        with _loading:
            _use_one_blas_thread()
            work = _job(job)
        batch = _loaded(tasks)
    except FileNotFoundError as error:
        raise UnfinishedError(f"A worker cannot see {error.filename}. It needs the store at the same path.") from None
    with quiet() as notes, alone():
        return _dumped((list(map(work, batch)), notes), job.parent, True)


@cache
def _use_one_blas_thread() -> None:
    """For the rest of the worker's life."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, user_api="blas")


def _loaded(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)


_job = lru_cache(1)(_loaded)


def _dumped(value: object, folder: Path, is_near: bool) -> Path:
    with explaining_failure(), (path := folder / uuid.uuid4().hex).open("xb") as file:
        pickler = _Pickler(file, protocol=5)
        pickler.is_near = is_near
        pickler.dump(value)
    return path


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc, name-defined]
    """What lies in a mapped file is sent as its place there. If all `is_near`, they share one cache of the disk."""

    is_near = False

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Memo):
            return Memo, ()
        if isinstance(value, Mapped):
            if not self.is_near:
                value.flush()
            return _reopened, (value.path,)
        if isinstance(value, memoryview):
            return memoryview, (np.asarray(value),)
        if type(value) is np.ndarray and value.size and (mapped := _file_behind(value)):
            start = value.ctypes.data - np.frombuffer(mapped, np.uint8).ctypes.data
            return np.ndarray, (value.shape, value.dtype, mapped, start, value.strides)
        return super().reducer_override(value)


def _reopened(path: Path) -> Mapped:
    with path.open("rb") as file:
        return Mapped.of(file)


def _file_behind(owner: Any) -> Mapped | None:
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    return owner if isinstance(owner, Mapped) and owner.path and owner.path.exists() else None
