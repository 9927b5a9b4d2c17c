"""Arrays that move to memory-mapped files when the budget is spent, or when other machines must read them."""

import math
import mmap
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import StoreError
from firth._runtime._budget import current, has_room_for, using

# The folder, within a store, for checkpoints and for the files that a cluster shares.
WORK = "firth.work"
# An array of fewer bytes is never worth a file.
_SMALL = 1 << 20


class MappedFile(mmap.mmap):
    """A mapping that knows its file, so that another process can be told the name in place of the contents."""

    path: Path | None = None

    @classmethod
    def of(cls, file: IO[bytes]) -> "MappedFile":
        """Map an open file for reading."""
        mapped = cls(file.fileno(), 0, access=mmap.ACCESS_READ)
        mapped.path = Path(file.name).absolute()
        return mapped


@dataclass(frozen=True)
class _Place:
    """Where scratch files go: in `folder`, or else the system's; or in `shared` if a cluster must see them."""

    folder: Path | None = None
    shared: Path | None = None


_place = ContextVar("place", default=_Place())  # noqa: B039  (frozen)


def shared_folder() -> Path | None:
    """Return the folder that the job shares with a cluster, if it runs on one."""
    return _place.get().shared


@contextmanager
def working_in(store: Path) -> Iterator[None]:
    """Within the block, enforce the budget and use any cluster, for a job on this store.

    Scratch files go on the store's disk, since the system's temporary folder may be in memory.
    """
    resources = current()
    with using(replace(resources, memory=resources.budget)), ExitStack() as stack:
        shared = None
        if resources.cluster:
            with explaining_failure():
                shared = stack.enter_context(resources.cluster.sharing(store.absolute() / WORK))
        folder = store if os.access(store, os.W_OK) else None
        with _placing(_Place(folder, shared)):
            yield


def unshared() -> AbstractContextManager[None]:
    """Within this block, keep arrays and tasks on this machine even if there is a cluster."""
    return _placing(_Place(_place.get().folder))


@contextmanager
def _placing(place: _Place) -> Iterator[None]:
    token = _place.set(place)
    try:
        yield
    finally:
        _place.reset(token)


def allocate(shape: int | tuple[int, ...], dtype: Any) -> Array:
    """Return an array of zeros, in memory if there is room and else in a mapped file."""
    size = math.prod(np.atleast_1d(shape).tolist()) * np.dtype(dtype).itemsize
    if _stays_in_memory(size, size):
        array = np.zeros(shape, dtype)
        array.reshape(-1).view(np.uint8)[:: mmap.PAGESIZE] = 0  # A page counts as used only once it is written.
        return array
    with explaining_failure(), _new_file() as file:
        # A write to a mapping that finds the disk full would kill the process.
        if hasattr(os, "posix_fallocate"):
            os.posix_fallocate(file.fileno(), 0, size)
        file.truncate(size)
        return _mapped(file, dtype).reshape(shape)


def kept(array: Array) -> Array:
    """Return the array, or a copy in a mapped file if there is no room to hold on to it."""
    if _stays_in_memory(array.nbytes, 0):
        return array
    growing = Growing(array.dtype)
    growing.append(array.reshape(-1))
    return growing.whole().reshape(array.shape)


class Growing:
    """An array that is made piece by piece, and is never held twice. It moves to a file when room runs out."""

    def __init__(self, dtype: Any) -> None:
        self._array = np.empty(0, dtype)
        self._file: IO[bytes] | None = None
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def append(self, more: Array) -> None:
        """Add values at the end."""
        size = self._size
        more = np.ascontiguousarray(more, self._array.dtype)
        self._size += len(more)
        if not self._file and _stays_in_memory(self._array.nbytes + more.nbytes, more.nbytes):
            self._array.resize(size + len(more), refcheck=False)
            self._array[size:] = more
            return
        with explaining_failure():
            if not self._file:
                self._file = _new_file()
                weakref.finalize(self, self._file.close)
                self._file.write(self._array.data)
                self._array = np.empty(0, self._array.dtype)
            self._file.write(more.data)

    def whole(self) -> Array:
        """Return all the values. Nothing may be added afterwards."""
        if not self._file:
            return self._array
        with explaining_failure(), self._file:
            self._file.flush()
            return _mapped(self._file, self._array.dtype)


def _stays_in_memory(size: int, new_bytes: int) -> bool:
    """Return whether to keep in memory an array of `size` bytes, of which `new_bytes` are not yet held."""
    return size < _SMALL or (not shared_folder() and has_room_for(new_bytes))


def _new_file() -> IO[bytes]:
    """Open a scratch file. Unless workers must find it, it has no name, so nothing is left if the process dies."""
    shared = shared_folder()
    if shared:
        return tempfile.NamedTemporaryFile(dir=shared, delete=False)
    return tempfile.TemporaryFile(dir=_place.get().folder)


def _mapped(file: IO[bytes], dtype: Any) -> Array:
    mapped = MappedFile(file.fileno(), 0)
    if shared_folder():
        mapped.path = Path(file.name)
        weakref.finalize(mapped, _delete, mapped.path)
    return np.frombuffer(mapped, dtype)


def _delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Turn a failure to write, such as a full disk, into a message."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot write a scratch file: {error.strerror or error}.") from error


def clear_work(store: Path) -> None:
    """Delete the checkpoints, and the files of any job on a cluster that is no longer running."""
    from filelock import FileLock

    with suppress(OSError):
        for path in list((store / WORK).iterdir()):
            if not path.is_dir():
                _delete(path)
                continue
            with suppress(OSError):
                with FileLock(path / "lock", timeout=0):
                    pass
                shutil.rmtree(path)
        (store / WORK).rmdir()
