"""Arrays that are derived on first use. They are saved beside the store's packs if that is possible.

A cache takes no lock and is in no manifest, so making one never holds up a writer. Its file's name says what it was
derived from, its `basis`, and carries its seal.
"""

import os
import re
import secrets
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

import firth
from firth._base._arrays import Array, Indexable
from firth._base._errors import StoreError
from firth.store._pack import Pack, Seal, write_pack
from firth.store._snapshot import MANIFEST

FOLDER = "cache"
_MOST_FOR_ONE_BASIS = 48
_NAME = re.compile(r"(?P<basis>[0-9a-f]{16})-[0-9a-f]{16}-(?P<footer>\d+)-(?P<checksum>[0-9a-f]+)\.(pack|part)")


def cached(
    store: Path, basis: str, settings: object, derive: Callable[[], Mapping[str, Indexable]]
) -> dict[str, Array]:
    """What `derive` gives, which must follow from the basis and the `repr` of the settings."""
    folder, stem = store / FOLDER, f"{basis}-{xxh3_64_hexdigest(repr((firth.__version__, settings)).encode())}"
    for path in _files(folder):
        if path.name.startswith(stem) and path.suffix == ".pack" and (arrays := _opened(path)) is not None:
            return arrays
    arrays = {name: array[:] for name, array in derive().items()}
    if (store / MANIFEST).exists():
        with suppress(OSError):
            save_sealed(folder, stem, arrays, {})
            own = sorted((path for path in _files(folder) if path.name.startswith(basis)), key=os.path.getmtime)
            for path in own[:-_MOST_FOR_ONE_BASIS]:
                path.unlink()
    return arrays


def keep_caches(store: Path, bases: Collection[str]) -> None:
    """Delete those of any other basis."""
    for path in _files(store / FOLDER):
        if path.name.partition("-")[0] not in bases:
            with suppress(OSError):
                path.unlink()


def _files(folder: Path) -> list[Path]:
    try:
        return [path for path in folder.iterdir() if _NAME.fullmatch(path.name)]
    except OSError:
        return []


def _opened(path: Path) -> dict[str, Array] | None:
    try:
        return {name: array[:] for name, array in sealed(path).arrays.items()}
    except (OSError, StoreError, ValueError):  # Damaged, empty or just deleted: it is derived again.
        return None


def sealed(path: Path) -> Pack:
    """A pack that `save_sealed` wrote."""
    *_, footer, checksum = path.stem.split("-")
    return Pack(path, Seal(size=path.stat().st_size, footer=int(footer), checksum=checksum))


def save_sealed(
    folder: Path, stem: str, arrays: Mapping[str, Indexable], details: Mapping[str, Any], *, sync: bool = False
) -> Path:
    """Whole or not at all, however many write it at once, under a name that carries its seal."""
    folder.mkdir(exist_ok=True)
    draft = folder / f"{stem}-{os.getpid()}-{secrets.token_hex(8)}.part"
    try:
        seal = write_pack(draft, arrays, details, sync=sync)
        return draft.replace(folder / f"{stem}-{seal['footer']}-{seal['checksum']}.pack")
    finally:
        draft.unlink(missing_ok=True)
