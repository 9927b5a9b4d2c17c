"""Pickles that pass between a client and its workers. An array in a mapped file travels as its place in that file.

Parcels last only as long as one job. A store never holds a pickle.
"""

import pickle
import uuid
from pathlib import Path
from typing import Any

import numpy as np

from firth._base._errors import import_extra
from firth._base._memo import Memo
from firth._runtime._scratch import MappedFile, explaining_failure

cloudpickle = import_extra("cloudpickle", "dask", "A cluster")


def write_parcel(value: object, folder: Path, *, is_local: bool) -> Path:
    """Pickle `value` to a new file in `folder`, and return its path.

    If the reader `is_local` it shares this machine's cache of the disk, so mapped files need not be flushed.
    """
    path = folder / uuid.uuid4().hex
    with explaining_failure(), path.open("xb") as file:
        pickler = _Pickler(file, protocol=5)
        pickler.is_local = is_local
        pickler.dump(value)
    return path


def read_parcel(path: Path) -> Any:
    """Return the value that `write_parcel` wrote."""
    with path.open("rb") as file:
        return pickle.load(file)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc, name-defined]
    is_local = False

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Memo):
            return Memo, ()
        if isinstance(value, MappedFile):
            if not self.is_local:
                value.flush()
            return _reopened, (value.path,)
        if isinstance(value, memoryview):
            return memoryview, (np.asarray(value),)
        mapped = _file_behind(value) if type(value) is np.ndarray and value.size else None
        if mapped:
            offset = value.ctypes.data - np.frombuffer(mapped, np.uint8).ctypes.data
            return np.ndarray, (value.shape, value.dtype, mapped, offset, value.strides)
        return super().reducer_override(value)


def _reopened(path: Path) -> MappedFile:
    with path.open("rb") as file:
        return MappedFile.of(file)


def _file_behind(array: Any) -> MappedFile | None:
    """Return the mapped file that an array is a view of, if another process could open it."""
    owner = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    return owner if isinstance(owner, MappedFile) and owner.path and owner.path.exists() else None
