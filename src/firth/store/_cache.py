"""Arrays that are derived on first use. They are saved beside the store's packs if that is possible.

A cache takes no lock and is in no manifest, so making one never holds up a writer. Its file's name says what it was
derived from, its `fingerprint`, and carries its seal.
"""

import os
import re
import secrets
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from firth._base._arrays import Array, Indexable
from firth._base._errors import StoreError
from firth._base._version import VERSION
from firth.store._pack import Pack, Seal, write_pack
from firth.store._snapshot import MANIFEST

FOLDER = "cache"
_MOST_FOR_ONE_FINGERPRINT = 48
_NAME = re.compile(r"(?P<fingerprint>[0-9a-f]{16})-[0-9a-f]{16}-(?P<footer>\d+)-(?P<checksum>[0-9a-f]+)\.(pack|part)")


def cached(
    store: Path, fingerprint: str, settings: object, derive: Callable[[], Mapping[str, Indexable]]
) -> dict[str, Array]:
    """Return the arrays that `derive` gives, from a cache if there is one.

    They must follow wholly from the `fingerprint`, a checksum of the data, and the `repr` of the `settings`.
    """
    folder = store / FOLDER
    stem = f"{fingerprint}-{xxh3_64_hexdigest(repr((VERSION, settings)).encode())}"
    for path in _files(folder):
        if path.name.startswith(stem) and path.suffix == ".pack":
            # One that is damaged, empty or just deleted is derived again.
            with suppress(OSError, StoreError, ValueError):
                return {name: array[:] for name, array in sealed(path).arrays.items()}
    arrays = {name: array[:] for name, array in derive().items()}
    if (store / MANIFEST).exists():
        with suppress(OSError):  # The store may be read-only.
            save_sealed(folder, stem, arrays, {})
            _drop_oldest(folder, fingerprint)
    return arrays


def _drop_oldest(folder: Path, fingerprint: str) -> None:
    by_age = sorted((path for path in _files(folder) if path.name.startswith(fingerprint)), key=os.path.getmtime)
    for path in by_age[:-_MOST_FOR_ONE_FINGERPRINT]:
        path.unlink()


def keep_caches(store: Path, fingerprints: Collection[str]) -> None:
    """Delete the caches of every fingerprint but these."""
    for path in _files(store / FOLDER):
        if path.name.partition("-")[0] not in fingerprints:
            with suppress(OSError):
                path.unlink()


def _files(folder: Path) -> list[Path]:
    try:
        return [path for path in folder.iterdir() if _NAME.fullmatch(path.name)]
    except OSError:
        return []


def sealed(path: Path) -> Pack:
    """Open a pack that `save_sealed` wrote, by the seal in its name."""
    *_, footer, checksum = path.stem.split("-")
    return Pack(path, Seal(size=path.stat().st_size, footer=int(footer), checksum=checksum))


def save_sealed(
    folder: Path, stem: str, arrays: Mapping[str, Indexable], details: Mapping[str, Any], *, sync: bool = False
) -> Path:
    """Write a pack under a name that carries its seal, and return its path.

    It appears whole or not at all, however many write it at once.
    """
    folder.mkdir(exist_ok=True)
    draft = folder / f"{stem}-{os.getpid()}-{secrets.token_hex(8)}.part"
    try:
        seal = write_pack(draft, arrays, details, sync=sync)
        return draft.replace(folder / f"{stem}-{seal['footer']}-{seal['checksum']}.pack")
    finally:
        draft.unlink(missing_ok=True)
