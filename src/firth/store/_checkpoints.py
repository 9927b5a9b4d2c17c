"""Checkpoints: the finished stages of a change, which it finds again if it was interrupted before its commit.

A stage's file is named by a checksum of all that it follows from, so it can never be out of date.
"""

import pickle
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from xxhash import xxh3_128

from firth._base._arrays import Indexable
from firth._base._errors import StoreError
from firth._base._version import VERSION
from firth._runtime._scratch import WORK
from firth.store._cache import save_sealed, sealed
from firth.store._pack import Pack


@dataclass(frozen=True)
class Checkpoint:
    """The place for one stage's result, which may or may not be there yet."""

    folder: Path
    key: str

    @classmethod
    def of(cls, store: Path, *causes: object) -> "Checkpoint":
        """Return the checkpoint of the stage that follows from these causes. They are only hashed, never stored."""
        checksum = xxh3_128()
        pickler = pickle.Pickler(SimpleNamespace(write=checksum.update), 4)
        pickler.fast = True  # Equal values give equal bytes, whether or not they are one object.
        pickler.dump((VERSION, causes))
        return cls(store.absolute() / WORK, checksum.hexdigest())

    def finished(self) -> Pack | None:
        """Return the stage's result, if an earlier run saved it whole."""
        for path in self.folder.glob(f"{self.key}-*.pack"):
            with suppress(OSError, StoreError, ValueError):
                pack = sealed(path)
                pack.check()
                pack.release()
                return pack
        return None

    def finish(self, arrays: Mapping[str, Indexable], details: Mapping[str, Any], *, sync: bool = False) -> Path:
        """Save the stage's result, and return its file."""
        try:
            return save_sealed(self.folder, self.key, arrays, details, sync=sync)
        except OSError as error:
            raise StoreError(f"Cannot write to {self.folder.parent}: {error.strerror or error}.") from error
