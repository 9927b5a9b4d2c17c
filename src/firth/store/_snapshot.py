"""Reading a store: the manifest, and all the packs that it names, opened at once."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from firth._base._errors import StoreError
from firth._runtime._scratch import WORK
from firth.store._pack import Pack, damaged

FORMAT = 1
MANIFEST = "firth.json"
PACK_NAME = re.compile(r"[a-z]+-(\d{6,})\.pack")


@dataclass(frozen=True)
class Snapshot:
    """The files of one commit, which stay readable whatever is committed later.

    `content` is the part of the manifest that says what the packs are for. `_api.Commit` reads it.
    """

    manifest: bytes
    content: dict[str, Any]
    packs: dict[str, Pack]


def checksum_of(manifest: dict[str, Any]) -> str:
    """Return the checksum of a manifest that does not yet hold one."""
    return xxh3_64_hexdigest(json.dumps(manifest, sort_keys=True).encode())


def read_manifest(folder: Path) -> bytes:
    """Return the bytes of the store's manifest, or say why the folder has none."""
    try:
        return (folder / MANIFEST).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        if (folder / WORK).is_dir():
            raise StoreError(f"{folder} is not yet built. If its build was stopped, run it again to go on.") from None
        problem = f"{folder} is not a firth store" if folder.exists() else f"There is no store at {folder}"
        raise StoreError(f"{problem}. Make one with: firth build STORE INPUT") from None
    except OSError as error:
        raise StoreError(f"Cannot read the store {folder}: {error.strerror}.") from error


def parse_manifest(folder: Path, text: bytes) -> dict[str, Any]:
    """Return the manifest, if it is unaltered and of a format that this firth reads. `folder` is for messages."""
    try:
        manifest: dict[str, Any] = json.loads(text)
        is_newer = manifest["format"] > FORMAT
    except (ValueError, TypeError, KeyError):
        raise damaged(folder / MANIFEST, "cannot be read") from None
    if is_newer:
        raise StoreError(
            f"{folder} has store format {manifest['format']}, and this firth reads up to format {FORMAT}. "
            "Upgrade firth."
        )
    if manifest.pop("checksum", None) != checksum_of(manifest):
        raise damaged(folder / MANIFEST, "has been altered")
    if not all(map(PACK_NAME.fullmatch, manifest["packs"])):
        raise damaged(folder / MANIFEST, "names a file that is no part of a store")
    return manifest


def open_snapshot(folder: Path, last: Snapshot | None = None) -> Snapshot:
    """Open the latest commit. It shares unchanged packs with `last`, and is `last` itself if nothing has changed."""
    text = read_manifest(folder)
    if last and last.manifest == text:
        return last
    while True:
        try:
            return _opened(folder, text, last.packs if last else {})
        except FileNotFoundError as error:
            # A writer may have committed, and cleared up, since the manifest was read.
            newer_text = read_manifest(folder)
            if newer_text == text:
                raise damaged(Path(error.filename), "is missing") from None
            text = newer_text
        except OSError as error:
            raise StoreError(f"Cannot read the store {folder}: {error.strerror}.") from error


def _opened(folder: Path, manifest_text: bytes, open_packs: dict[str, Pack]) -> Snapshot:
    manifest = parse_manifest(folder, manifest_text)
    packs = {}
    for name, seal in manifest["packs"].items():
        is_open = name in open_packs and open_packs[name].seal == seal
        packs[name] = open_packs[name] if is_open else Pack(folder / name, seal)
    return Snapshot(manifest_text, manifest["content"], packs)
