"""Writing a store: one writer at a time, and all of a change or none of it."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from firth._base._arrays import Indexable
from firth._base._errors import FirthError, StoreError, UnfinishedError
from firth._base._report import note
from firth._runtime._scratch import WORK, clear_work, working_in
from firth.store._cache import FOLDER as CACHES
from firth.store._cache import sealed
from firth.store._pack import Pack, Seal, write_pack
from firth.store._snapshot import (
    FORMAT,
    MANIFEST,
    PACK_NAME,
    checksum_of,
    parse_manifest,
    read_manifest,
)

LOCK = "firth.lock"
DRAFT = "firth.json.new"
SYSTEM_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


class Transaction:
    """One change to a store: new packs, and then a new manifest that names them.

    Readers see nothing of it until `commit`. `last_pack` is the highest number that a pack has had.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.written: list[Path] = []
        self.manifest: bytes | None = None
        matches = (PACK_NAME.fullmatch(path.name) for path in folder.iterdir())
        self.last_pack = max((int(match[1]) for match in matches if match), default=0)
        with suppress(StoreError):  # A name is never used twice, even after its pack is deleted.
            self.last_pack = max(self.last_pack, parse_manifest(folder, read_manifest(folder))["last_pack"])

    def write(self, kind: str, arrays: Mapping[str, Indexable], details: Mapping[str, Any]) -> Pack:
        """Write a new pack, whose name starts with its `kind`, and return it open."""
        with _explaining_failure(self.folder):
            path = self._next_path(kind)
            return Pack(path, write_pack(path, arrays, details))

    def adopt(self, kind: str, finished: Path) -> Pack:
        """Take in a checkpoint's pack, which stays where it is too, in case this change is interrupted."""
        with _explaining_failure(self.folder):
            seal = sealed(finished).seal
            path = self._next_path(kind)
            try:
                path.hardlink_to(finished)
            except OSError:  # Some file systems have no links.
                return self.receive(path.name, seal, sealed(finished).chunks())
            return Pack(path, seal)

    def _next_path(self, kind: str) -> Path:
        self.last_pack += 1
        self.written.append(self.folder / f"{kind}-{self.last_pack:06}.pack")
        return self.written[-1]

    def receive(self, name: str, seal: Seal, chunks: Iterable[bytes]) -> Pack:
        """Copy in another store's pack, under a name that the last commit does not use."""
        path = self.folder / name
        self.written.append(path)
        with _explaining_failure(self.folder):
            path.unlink(missing_ok=True)
            with path.open("xb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            try:
                pack = Pack(path, seal)
                pack.check()
            except StoreError:
                raise StoreError(f"The source's {name} is damaged, or was cut short. The copy is unchanged.") from None
        pack.release()
        return pack

    def commit(self, content: Mapping[str, Any], packs: Iterable[Pack]) -> None:
        """Make `content` and `packs` the whole of the store."""
        seals = {pack.path.name: pack.seal for pack in packs}
        manifest = {"format": FORMAT, "last_pack": self.last_pack, "packs": seals, "content": content}
        self.manifest = json.dumps(manifest | {"checksum": checksum_of(manifest)}, indent=1).encode()
        with _explaining_failure(self.folder):
            with (self.folder / DRAFT).open("wb") as file:
                file.write(self.manifest)
                file.flush()
                os.fsync(file.fileno())
            _sync_folder(self.folder)
            (self.folder / DRAFT).replace(self.folder / MANIFEST)
            _sync_folder(self.folder)
            _delete(path for path in self.folder.iterdir() if PACK_NAME.fullmatch(path.name) and path.name not in seals)

    def abandon(self) -> None:
        """Delete what this change has written, unless it was committed."""
        # The failure may have come just after the rename, so only the disk knows if the commit happened.
        manifest = self.folder / MANIFEST
        with suppress(OSError):
            if not (manifest.exists() and manifest.read_bytes() == self.manifest):
                _delete([*self.written, self.folder / DRAFT])


@contextmanager
def changing(folder: Path) -> Iterator[Transaction]:
    """Lock an existing store, and give a transaction on it."""
    with _locked(folder), _transaction(folder) as transaction:
        yield transaction


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / LOCK, timeout=0)
    with _explaining_failure(folder):
        try:
            lock.acquire()
        except Timeout:
            raise StoreError(f"Another writer is changing {folder}. Try again when it has finished.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _transaction(folder: Path) -> Iterator[Transaction]:
    """Give a transaction, and clear away what it does not commit. An interrupted one keeps its checkpoints."""
    transaction = Transaction(folder)
    try:
        with working_in(folder):
            yield transaction
    except FirthError as error:
        if not isinstance(error, UnfinishedError):
            clear_work(folder)
        raise
    except KeyboardInterrupt:
        if any((folder / WORK).glob("*.pack")):
            note("The finished stages are kept. Run the same command again to go on.")
        raise
    finally:
        transaction.abandon()
    clear_work(folder)


@contextmanager
def creating(folder: Path, *, force: bool) -> Iterator[Transaction]:
    """Start a store in a new or empty folder or, with `force`, over another, which lasts until the commit."""
    is_new = not folder.exists()
    with _explaining_failure(folder):
        if not is_new and not _holds_only_a_store(folder):
            raise StoreError(f"{folder} exists and is not a firth store. Name a new or empty folder.")
        folder.mkdir(parents=True, exist_ok=True)
    started = False
    try:
        with _locked(folder):
            if (folder / MANIFEST).exists() and not force:
                raise StoreError(f"{folder} is already a store. Use --force to replace it, or firth add.")
            started = True
            with _transaction(folder) as transaction:
                yield transaction
    finally:
        if started and not (folder / MANIFEST).exists():
            _delete([folder / LOCK])
            if is_new:
                with suppress(OSError):
                    folder.rmdir()


def _holds_only_a_store(folder: Path) -> bool:
    """Return whether this is a store, an empty folder, or the remains of a first build that was killed."""
    if not folder.is_dir():
        return False
    names = {path.name for path in folder.iterdir()} - SYSTEM_LITTER
    packs = set(filter(PACK_NAME.fullmatch, names))
    if MANIFEST in names:
        return bool(packs) or b'"last_pack"' in (folder / MANIFEST).read_bytes()
    remains = {LOCK, DRAFT, WORK}
    if packs:
        remains |= {*packs, CACHES}
    return names <= remains


@contextmanager
def _explaining_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot write to {folder}: {error.strerror or error}.") from error


def _sync_folder(folder: Path) -> None:
    if os.name != "nt":  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _delete(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with suppress(OSError):  # On Windows a reader may hold it; the next commit tries again.
            path.unlink()
